// Bundles the `rucc` package from the TypeScript source, where esbuild can inline enums across packages.
// It finds packages through tsconfig.json's paths, so it works under npm as well as pnpm.
import fs from "node:fs";
import { createRequire } from "node:module";
import { fileURLToPath } from "node:url";
import { build } from "esbuild";
import { inlineAccessors } from "./inline-accessors.js";
import { licencesOf } from "./licences.js";

process.chdir(fileURLToPath(new URL("..", import.meta.url)));
const LAUNCH = "packages/bundle/src/launch";
const inlining = inlineAccessors([`${LAUNCH}/command.ts`, `${LAUNCH}/library.ts`], "tsconfig.json", {
  AllocFunction: "MachineFunc",
});
const common = {
  absWorkingDir: process.cwd(),
  tsconfig: "tsconfig.json",
  bundle: true,
  minifySyntax: true,
  target: "node20",
  outdir: "dist",
  metafile: true,
};

// For browsers and bundlers. The entries share chunks, so that there is one copy of each class.
const modules = await build({
  ...common,
  plugins: [inlining],
  entryPoints: ["packages/bundle/src/*.ts"],
  outExtension: { ".js": ".mjs" },
  format: "esm",
  splitting: true,
  external: ["node:*"],
});

/**
 * An import of one of Node's modules is its exports themselves, where esbuild would copy each behind a getter. An unused one
 * is dropped. Commander's of `child_process`, which would bring in streams and sockets, is for a feature that we do not use.
 */
const builtIns = {
  name: "built-ins",
  setup(build) {
    build.onResolve({ filter: /^node:/ }, ({ path, kind, importer }) => {
      if (path === "node:child_process" && importer.includes("commander")) return { path, namespace: "unused" };
      return kind === "import-statement" ? { path, namespace: "built-in", sideEffects: false } : undefined;
    });
    build.onLoad({ filter: /./, namespace: "unused" }, () => ({ contents: "" }));
    build.onLoad({ filter: /./, namespace: "built-in" }, ({ path }) => {
      const names = Object.keys(process.getBuiltinModule(path)).filter((name) => /^[a-z]\w*$/i.test(name));
      const named = names.map((name) => `export const ${name} = /* @__PURE__ */ (() => all.${name})();`);
      return { contents: [`const all = require("${path}");`, "export default all;", ...named].join("\n") };
    });
  },
};

// For Node itself, where a script starts faster than a module does and can have a code cache.
const script = { ...common, platform: "node", define: { "import.meta.url": "__filename" } };
const compilers = await build({
  ...script,
  plugins: [builtIns, inlining],
  entryPoints: [`${LAUNCH}/command.ts`, `${LAUNCH}/library.ts`],
  minifyWhitespace: true,
  lineLimit: 200,
});
const launchers = await build({
  ...script,
  plugins: [builtIns],
  entryPoints: ["cli", "starter", "client", "server", "load-library"].map((name) => `${LAUNCH}/${name}.ts`),
});

const metafiles = [modules, compilers, launchers].map(({ metafile }) => metafile);
const written = { "dist/package.json": '{ "type": "commonjs" }\n', "dist/licences.txt": licencesOf(metafiles) };
for (const entry of ["node", "jit"]) {
  const { exports } = modules.metafile.outputs[`dist/${entry}.mjs`];
  written[`dist/cached-${entry}.mjs`] = `import loaded from "./load-library.js";
export const { ${exports.join(", ")} } = loaded.library.${entry};
`;
}
for (const [file, text] of Object.entries(written)) fs.writeFileSync(file, text);

createRequire(import.meta.url)("../dist/library.js").writeBridges("dist");

const outputs = Object.assign(written, ...metafiles.map(({ outputs }) => outputs));
for (const file of fs.readdirSync("dist"))
  if (/\.m?js$/.test(file) && !(`dist/${file}` in outputs)) fs.rmSync(`dist/${file}`);
