// Writes the types of the `rucc` package to dist/types: those files that its entries reach, without `@internal`
// members. The package bundles its siblings, so imports of them become relative ones.
import fs from "node:fs";
import path from "node:path";
import { fileURLToPath } from "node:url";
import ts from "typescript";

process.chdir(fileURLToPath(new URL("..", import.meta.url)));
const ENTRIES = "packages/bundle/src";
const OUTPUT = "dist/types";
const SPECIFIER = /(?<=(?:from |import[ (])")[^"]+/g;

const overrides = { noEmit: false, emitDeclarationOnly: true, stripInternal: true };
const { options } = ts.getParsedCommandLineOfConfigFile("tsconfig.json", overrides, ts.sys);
const entries = fs
  .readdirSync(ENTRIES)
  .filter((file) => file.endsWith(".ts"))
  .map((file) => path.resolve(ENTRIES, file));
const program = ts.createProgram(entries, options);

function declarationsOf(file) {
  let text;
  const { diagnostics } = program.emit(program.getSourceFile(file), (_, emitted) => (text = emitted));
  if (diagnostics.length > 0) throw new Error(ts.formatDiagnostics(diagnostics, ts.createCompilerHost(options)));
  return text;
}

fs.rmSync(OUTPUT, { recursive: true, force: true });
const reached = new Set(entries);
for (const file of reached) {
  const text = declarationsOf(file).replace(SPECIFIER, (specifier) => {
    const { resolvedModule } = ts.resolveModuleName(specifier, file, options, ts.sys);
    if (resolvedModule?.extension !== ".ts") return specifier;
    reached.add(path.resolve(resolvedModule.resolvedFileName));
    const relative = path.relative(path.dirname(file), resolvedModule.resolvedFileName).replaceAll(path.sep, "/");
    return (relative.startsWith(".") ? relative : `./${relative}`).replace(/\.ts$/, ".js");
  });
  const destination = path.join(OUTPUT, path.relative(".", file)).replace(/\.ts$/, ".d.ts");
  fs.mkdirSync(path.dirname(destination), { recursive: true });
  fs.writeFileSync(destination, text);
}
fs.writeFileSync(path.join(OUTPUT, "package.json"), '{ "type": "module" }\n');
