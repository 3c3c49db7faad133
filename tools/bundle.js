// Bundles the `rucc` package from the TypeScript source, where esbuild can inline enums across packages.
// It finds packages through tsconfig.json's paths, so it works under npm as well as pnpm.
import { writeFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { buildSync } from "esbuild";

const root = fileURLToPath(new URL("..", import.meta.url));
const common = { absWorkingDir: root, tsconfig: "tsconfig.json", bundle: true, minifySyntax: true, target: "node20" };

// CommonJS starts faster than a module does, and the command is started once for every file.
buildSync({
  ...common,
  entryPoints: ["packages/driver/src/cli.ts"],
  outfile: "dist/cli.js",
  platform: "node",
  format: "cjs",
});
writeFileSync(`${root}dist/package.json`, '{ "type": "commonjs" }\n');
buildSync({ ...common, entryPoints: ["tools/library.js"], outfile: "dist/index.mjs", format: "esm" });
