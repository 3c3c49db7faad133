// Checks that each package's source imports only what the architecture allows, and declares exactly what it imports.
// Imports of types count as any others do.
import fs from "node:fs";
import path from "node:path";
import { fileURLToPath } from "node:url";
import ts from "typescript";

const LAYERS = {
  base: [],
  ir: ["base"],
  target: ["base"],
  regalloc: ["base"],
  object: ["base"],
  viewer: ["base", "regalloc"],
  mir: ["base", "target"],
  llvm: ["base", "ir", "target"],
  tree: ["base", "ir"],
  opt: ["base", "ir"],
  builder: ["base", "ir", "opt"],
  codegen: ["base", "ir", "target", "mir", "regalloc"],
  asm: ["base", "target", "mir", "object"],
  module: ["base", "ir", "target", "mir", "opt", "codegen", "asm", "object", "viewer"],
  jit: ["base", "ir", "builder", "target", "codegen", "object", "module"],
  driver: ["base", "ir", "target", "regalloc", "object", "mir", "llvm", "tree", "opt", "codegen", "asm", "module"],
};
/** The rest must run in a browser. */
const MAY_USE_NODE = ["driver", "jit"];

/** The folders of a package, in rows. Each imports only from itself and from rows before its own. */
const ROWS = {
  target: [["x86_64", "aarch64", "riscv64", "systems"]],
  codegen: [
    ["analysis"],
    ["rules"],
    ["context"],
    ["expand", "lower", "frame", "layout"],
    ["x86_64", "aarch64", "riscv64"],
  ],
  asm: [["dwarf"], ["x86_64", "aarch64", "riscv64", "elf", "coff", "macho"]],
  object: [["x86_64", "aarch64", "riscv64", "libraries"], ["link"], ["elf", "coff", "macho"]],
};

const packages = process.argv[2] ?? fileURLToPath(new URL("../packages", import.meta.url));
const faults = [];

function importsOf(file) {
  // The scanner overlooks `export * as name from`.
  const text = fs.readFileSync(file, "utf8").replace(/^export \* as \w+/gm, "export *");
  return ts.preProcessFile(text).importedFiles.map(({ fileName }) => fileName);
}

function mayImportFolder(rows, from, to) {
  const [ownFolder, folder] = [from, to].map((file) => file.split("/")[0]);
  const [ownRow, row] = [ownFolder, folder].map((name) => rows.findIndex((row) => row.includes(name)));
  return ownFolder === folder || ownRow < 0 || row < ownRow;
}

/** One circle for each import that closes one in a depth-first walk. */
function circlesOf(graph) {
  const [circles, trail, seen] = [[], [], new Set()];
  const visit = (file) => {
    if (trail.includes(file)) circles.push([...trail.slice(trail.indexOf(file)), file]);
    if (seen.has(file)) return;
    seen.add(file);
    trail.push(file);
    graph.get(file)?.forEach(visit);
    trail.pop();
  };
  for (const file of graph.keys()) visit(file);
  return circles;
}

function checkPackage(name, manifest) {
  if (!(name in LAYERS)) faults.push(`${name} has no layer`);
  const root = path.join(packages, name, "src");
  const files = fs.readdirSync(root, { recursive: true }).map((file) => file.replaceAll(path.sep, "/"));
  const graph = new Map(files.filter((file) => file.endsWith(".ts")).map((file) => [file, new Set()]));
  const unused = new Set(Object.keys(manifest.dependencies ?? {}));

  for (const [file, siblings] of graph) {
    for (const specifier of importsOf(path.join(root, file))) {
      const fault = (why) => faults.push(`${name}/src/${file} imports ${specifier}, ${why}`);
      const dependency = specifier.split("/", specifier.startsWith("@") ? 2 : 1).join("/");
      unused.delete(dependency);
      if (specifier.startsWith(".")) {
        const sibling = path.posix.join(path.posix.dirname(file), specifier);
        siblings.add(sibling);
        if (sibling.startsWith("../../")) fault("which is outside the package");
        else if (!mayImportFolder(ROWS[name] ?? [], file, sibling)) fault("whose folder is not below its own");
      } else if (specifier.startsWith("node:")) {
        if (!MAY_USE_NODE.includes(name)) fault("which a browser does not have");
      } else if (dependency.startsWith("@rucc/") && !LAYERS[name]?.includes(dependency.slice("@rucc/".length))) {
        fault("which is not below it");
      } else if (manifest.dependencies?.[dependency] === undefined) {
        fault("which its package.json does not list");
      }
    }
  }
  for (const dependency of unused) faults.push(`${name} lists ${dependency} and does not import it`);
  for (const circle of circlesOf(graph)) faults.push(`${name} has an import circle: ${circle.join(" -> ")}`);
}

for (const name of fs.readdirSync(packages)) {
  const manifest = JSON.parse(fs.readFileSync(path.join(packages, name, "package.json"), "utf8"));
  if (!manifest.private) checkPackage(name, manifest);
}
for (const fault of faults) console.error(fault);
process.exitCode = faults.length === 0 ? 0 : 1;
