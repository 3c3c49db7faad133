/** e2e/full/vectors.test.ts runs each operation against clang. These are the constants, and the shape of the code. */
import { printModule } from "@rucc/ir";
import { expect, test } from "vitest";
import { importAll, interpret } from "./import.ts";

const define = (result, ...lines) => `define ${result} @f(ptr %p, ptr %q) {\n${lines.join("\n")}\n}\n`;
const accesses = (...lines) =>
  printModule(importAll(define("void", ...lines, "ret void"))).match(/load \w+|store|\badd/g);

test("lanes that share bytes, and splats, are laid out in a variable", () => {
  const [packed, repeated] = importAll(`@a = global <3 x i3> <i3 1, i3 2, i3 7>
@b = global <3 x i16> splat (i16 258)`).data;
  expect([...packed.bytes]).toEqual([0b11_010_001, 1]);
  expect([...repeated.bytes]).toEqual([2, 1, 2, 1, 2, 1]);
});

test("a constant expression can be a vector of addresses", () => {
  const text = `@g = global [3 x i32] [i32 5, i32 6, i32 7]
declare <2 x i32> @llvm.experimental.stepvector.v2i32()
${define(
  "i32",
  "%steps = call <2 x i32> @llvm.experimental.stepvector.v2i32()",
  "%one = extractelement <2 x i32> %steps, i32 1",
  "%at = extractelement <2 x ptr> getelementptr (i32, ptr @g, <2 x i64> <i64 0, i64 2>), i32 %one",
  "%r = load i32, ptr %at",
  "ret i32 %r",
)}`;
  expect(interpret(text).call("f", [0n, 0n]).map(Number)).toEqual([7]);
});

test("a vector of 16 bytes stays whole, a wider one is split, and an odd one goes lane by lane", () => {
  const doubled = (type) =>
    accesses(`%v = load ${type}, ptr %p`, `%w = add ${type} %v, %v`, `store ${type} %w, ptr %q`);
  expect(doubled("<16 x i8>")).toEqual(["load i8x16", "add", "store"]);
  expect(doubled("<8 x i32>")).toEqual(["load i32x4", "load i32x4", "add", "add", "store", "store"]);
  expect(doubled("<3 x i32>").filter((name) => name === "add")).toHaveLength(3);
});

test.each([
  ["x86_64-unknown-linux-gnu", "", "f64"],
  ["x86_64-unknown-linux-gnu", "win64cc", "v128"],
  ["x86_64-w64-windows-gnu", "", "v128"],
  ["x86_64-w64-windows-gnu", "x86_64_sysvcc", "f64"],
])("on %s %s, a vector argument of 8 bytes is a %s", (triple, convention, carrier) => {
  const module = importAll(`target triple = "${triple}"\ndeclare ${convention} void @f(<2 x float>)`);
  expect(printModule(module)).toContain(`(${carrier})`);
});
