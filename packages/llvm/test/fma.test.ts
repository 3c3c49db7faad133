import { Opcode } from "@rucc/ir";
import { expect, test } from "vitest";
import { importAll, interpret } from "./import.ts";

const text = (intrinsic, type, triple) => `target triple = "${triple}-unknown-linux-gnu"
declare ${type} @llvm.${intrinsic}(${type}, ${type}, ${type})
define ${type} @f(${type} %a, ${type} %b, ${type} %c) {
  %r = call ${type} @llvm.${intrinsic}(${type} %a, ${type} %b, ${type} %c)
  ret ${type} %r
}`;

test.each([
  ["fma.f64", "double", "x86_64", 30, true],
  ["fma.f32", "float", "x86_64", 15, true],
  ["fmuladd.f64", "double", "x86_64", 30, false],
  ["fmuladd.f64", "double", "aarch64", 30, true],
  ["fmuladd.f32", "float", "aarch64", 15, true],
])(
  "%s of %s on %s keeps the low digits of the product only if it is fused",
  (intrinsic, type, triple, digits, isFused) => {
    const small = 2 ** -digits;
    const results = interpret(text(intrinsic, type, triple)).call("f", [1 + small, 1 - small, -1]);
    expect(results).toEqual([isFused ? -small * small : 0]);
  },
);

test("the product does not overflow on the way", () => {
  const results = interpret(text("fma.f64", "double", "x86_64")).call("f", [Number.MAX_VALUE, 2, -Number.MAX_VALUE]);
  expect(results).toEqual([Number.MAX_VALUE]);
});

test("fmuladd of fp128 is not fused on AArch64, which has no instruction for it", () => {
  const func = importAll(text("fmuladd.f128", "fp128", "aarch64")).functions[0].load();
  expect(func.opcode(func.firstInst(func.entry))).toBe(Opcode.FMul);
});
