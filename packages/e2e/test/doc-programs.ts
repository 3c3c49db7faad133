/** Runs the programs that docs show, as a user who installed the packages would. */
import fs from "node:fs";
import path from "node:path";
import { buildSync } from "esbuild";
import { expect } from "vitest";
import { ROOT, run, scratchFolder } from "./native.ts";

export const folder = scratchFolder();
fs.symlinkSync(path.join(ROOT, "node_modules"), path.join(folder, "node_modules"));

/** The command that runs a program, with rucc's packages taken from their source. */
export function bundled(entry) {
  const outfile = path.join(folder, `${path.parse(entry).name}.mjs`);
  const tsconfig = path.join(ROOT, "tsconfig.json");
  buildSync({
    entryPoints: [entry],
    outfile,
    tsconfig,
    bundle: true,
    platform: "node",
    format: "esm",
    external: ["commander"],
  });
  return [process.execPath, outfile];
}

export const inFolder = (command) => run(command, { cwd: folder, env: { ...process.env, FORCE_COLOR: "0" } });

export function expectToPrintItsComments(code) {
  const entry = path.join(folder, "block.js");
  fs.writeFileSync(entry, code);
  const output = inFolder(bundled(entry)).replaceAll("\t", " ");
  expect(code).toContain("// ");
  for (const [, shown] of code.matchAll(/\/\/ (.*)/g)) expect(output).toContain(shown);
}

export const EXAMPLES = [
  ["kernel.ts", /is 1\.7183\n/],
  ["ir-alone.ts", /^20! = 2432902008176640000\nbroken.rir:9:\d+: error: .*takes 2 arguments/],
  ["regalloc-alone.ts", /move \[0\], [xy]\n[^]*mul [xy], [xy], [xy]\nwrite [xy]\n$/],
  ["target-alone.ts", /linux-gnu: 16 bytes.*an i64.*as i64 and f64\n.*windows-gnu: 16 bytes.*an i32.*by reference\n$/],
];
export const MINI_TOUR = "fib(30) = 832040\nprimes under a million: 78498\nnorm: 1.87082869\ncollatz(27): 111\ntrue\n";
