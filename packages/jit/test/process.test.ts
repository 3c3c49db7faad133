import { spawnSync } from "node:child_process";
import { fileURLToPath } from "node:url";
import { expect, test } from "vitest";

const SCRIPT = `
import { createRequire } from "node:module";
import { Program } from "./packages/builder/src/index.ts";
import { jit } from "./packages/jit/src/index.ts";

const hasKoffi = () => Object.keys(createRequire(import.meta.url).cache).some((file) => file.includes("koffi"));
const program = new Program();
const { symbol } = program.function("last", [], "void", (f) => f.call(program.import("leave", [], "void")));
program.module.initializers.push({ kind: "destructor", priority: 65535, symbol });
program.function("quit", [], "void", (f) => f.call(program.import("exit", ["i32"], "void"), 3));
console.log(String(hasKoffi()));
const code = jit(program.module, { imports: { leave: () => console.log("destroyed") } });
console.log(String(hasKoffi()));
`;

test.each([
  ["", 0],
  ['code.function("quit")()', 3],
])("koffi is loaded at the first use, and destructors run at the exit (%s)", (ending, expected) => {
  const cwd = fileURLToPath(new URL("../../..", import.meta.url));
  const args = ["--import=tsx", "--input-type=module", "--eval", SCRIPT + ending];
  const { stdout, stderr, status } = spawnSync(process.execPath, args, { cwd, encoding: "utf8" });
  expect([stdout, stderr, status]).toEqual(["false\ntrue\ndestroyed\n", "", expected]);
});
