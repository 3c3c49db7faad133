// Addons for whichever system this is. These also run on macOS and on Windows.
import fs from "node:fs";
import path from "node:path";
import { Program } from "@rucc/builder";
import { compileModule } from "@rucc/module";
import { expect, test } from "vitest";
import { sample } from "./addon/sample.ts";
import { ROOT, RUCC, run, scratchFolder } from "./native.ts";

const folder = scratchFolder();
const write = (file, contents) => fs.writeFileSync(path.join(folder, file), contents);
const node = (...args) => run([process.execPath, ...args], { cwd: folder }).trim();
const rucc = (...args) => run([...RUCC, ...args], { cwd: folder });

test.each([0, 2])("at level %i its functions are exports, and their faults are errors", (level) => {
  write("sample.node", compileModule(sample(), { emit: "addon", level }));
  fs.copyFileSync(path.join(import.meta.dirname, "addon/use.cjs"), path.join(folder, "use.cjs"));
  expect(node("use.cjs")).toBe("ok");
});

test("TypeScript accepts right uses and catches wrong ones", () => {
  write("typed.node.d.ts", compileModule(sample(), { emit: "addon-types" }));
  write(
    "user.cts",
    `import addon = require("./typed.node");
    addon.sum(new Float64Array(1), 1) satisfies number;
    addon.length("text") satisfies bigint;
    addon.divide(1, 2) satisfies [number, number];
    addon.flip({ x: 1, y: 2 }).x satisfies number;
    // @ts-expect-error
    addon.add(1n, 2);
    // @ts-expect-error
    addon.secret();`,
  );
  const flags = ["--strict", "--noEmit", "--module", "nodenext", "--target", "es2022"];
  expect(node(path.join(ROOT, "node_modules/typescript/bin/tsc"), ...flags, "user.cts")).toBe("");
});

test("the command joins inputs and objects, and writes the types beside the addon", () => {
  const returning = (name, line) =>
    `func @${name}(i32) -> i32 {\nentry(%x: i32):\n    %y = ${line}\n    return %y\n}\n`;
  write("linked.rir", returning("linked", "add %x, 1"));
  write("first.rir", `declare func @linked(i32) -> i32\n${returning("first", "call @linked(%x)")}`);
  write("second.rir", returning("second", "sdiv 100, %x"));
  rucc("-c", "linked.rir", "-o", "linked.o");
  rucc("--emit=addon", "-O2", "first.rir", "second.rir", "linked.o", "-lm", "-o", "joined.node");
  const script =
    'a = require("./joined.node"); try { a.second(0) } catch (e) { [Object.keys(a), a.first(1), e.message].join() }';
  expect(node("-p", script)).toMatch(/^first,second,2,division by zero in @second at second.rir:3:\d+$/);
  expect(fs.readFileSync(path.join(folder, "joined.node.d.ts"), "utf8")).toContain(
    '"second": (arg1: number) => number;',
  );
});

test.each([
  [["-shared"], "-shared cannot be used with --emit=addon"],
  [["--linker=cc"], "an addon needs rucc's own linker"],
  [["-o", "-"], "an addon needs a file to go to"],
])("the command refuses %s", (flags, message) => {
  expect(() => rucc("--emit=addon", path.join(ROOT, "examples/gcd.rir"), ...flags)).toThrow(message);
});

test.each([
  [
    "lanes",
    ["f32x4"],
    '@lanes has the type "f32x4", which cannot cross between JavaScript and native code; make it local or hidden',
  ],
  ["abort", [], "an addon needs the name abort for itself"],
])("a function %s that cannot be exported is refused", (name, params, message) => {
  const program = new Program();
  program.function(name, params, "void", () => {});
  expect(() => compileModule(program.module, { emit: "addon" })).toThrow(message);
});
