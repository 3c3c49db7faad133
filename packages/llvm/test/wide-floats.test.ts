import { Interpreter } from "@rucc/ir";
import { expect, test } from "vitest";
import { importAll } from "./import.ts";

const run = (type, call, operand) => {
  const text = `define ${type} @f() {\n %r = call ${type} ${call.replace("?", operand)}\n ret ${type} %r\n}`;
  return new Interpreter(importAll(`${text}\ndeclare ${type} ${call.replace(/ (\?|\d+)/g, "")}`)).call("f")[0];
};

test.each([
  ["7FFF8000000000000001", 0],
  ["FFFFC000000000000000", 1],
  ["FFFF8000000000000000", 2],
  ["FFFEFFFFFFFFFFFFFFFF", 3],
  ["80007FFFFFFFFFFFFFFF", 4],
  ["80000000000000000000", 5],
  ["00000000000000000000", 6],
  ["00000000000000000001", 7],
  ["00018000000000000000", 8],
  ["7FFF8000000000000000", 9],
  ["3FFF4000000000000000", 0],
  ["7FFF0000000000000000", 0],
])("the x86_fp80 %s is in class %i and no other", (bits, expected) => {
  const isIn = (bit) => run("i1", `@llvm.is.fpclass.f80(x86_fp80 ?, i32 ${1 << bit})`, `0xK${bits}`) === 1n;
  expect([0, 1, 2, 3, 4, 5, 6, 7, 8, 9].filter(isIn)).toEqual([expected]);
});

test.each([
  ["403DFFFFFFFFFFFFFFFD", 2n ** 63n - 2n],
  ["403E8000000000000000", 2n ** 63n - 1n],
  ["FFFF8000000000000000", -(2n ** 63n)],
  ["7FFFC000000000000000", 0n],
])("the x86_fp80 %s saturates to %s", (bits, expected) => {
  expect(run("i64", "@llvm.fptosi.sat.i64.f80(x86_fp80 ?)", `0xK${bits}`)).toBe(expected);
});

test("an fp128 has its low half first", () => {
  expect(run("i8", "@llvm.fptoui.sat.i8.f128(fp128 ?)", "0xL00000000000000014001400000000000")).toBe(5n);
});
