import { structLayout, unionLayout } from "@rucc/base";
import { describe, expect, test } from "vitest";
import { byValue, Module, printModule, signature, structResult, Type, verifyModule } from "../src/index.ts";
import { errorOf, parse, read } from "./cases.ts";

const layoutOf = (text) => parse(`declare func @f(${text})`).symbols[0].signature.params[0].layout;

function declaring(declared) {
  const module = new Module();
  module.declareFunction("f", declared);
  return module;
}

test("structs, conventions, tail calls and the words of Windows print as they were written", () => {
  const text = read("text/abi.rir");
  const module = parse(text);
  verifyModule(module);
  expect(printModule(module)).toBe(text);
});

test.each([
  ["struct(i8, f64[2], i16)", structLayout(["i8", { type: "f64", count: 2 }, "i16"])],
  ["union(i8[9], struct(f32, f32))", unionLayout([{ type: "i8", count: 9 }, structLayout(["f32", "f32"])])],
  ["struct(i8, i32 at 1, size 5, align 1)", structLayout(["i8", "i32"], { pack: 1 })],
  ["struct(i8, size 32, align 32)", structLayout(["i8"], { align: 32 })],
  ["union(i8[5], i32, size 6, align 2)", unionLayout([{ type: "i8", count: 5 }, "i32"], { pack: 2 })],
])("%s is the layout that the helpers give", (text, layout) => {
  expect(layoutOf(text)).toEqual(layout);
  expect(printModule(declaring(signature([byValue(layout)])))).toContain(`@f(${text})`);
});

test("a size that is left out follows the stated alignment", () => {
  expect(layoutOf("struct(i8, i32 at 1, align 1)").size).toBe(5);
});

test("text nests 64 deep and no deeper", () => {
  const nested = (depth) => `declare func @f(${"struct(".repeat(depth)}i8${")".repeat(depth)})`;
  expect(() => verifyModule(parse(nested(64)))).not.toThrow();
  for (const depth of [65, 100_000]) expect(errorOf(() => parse(nested(depth)))).toContain("nest at most 64 deep");
});

describe("a faulty signature from the API names the parameter, and still prints", () => {
  const withField = (field) => ({ size: 8, align: 4, fields: [{ type: "i32", count: 1, offset: 0, ...field }] });
  const cyclic = withField({});
  cyclic.fields[0].type = cyclic;
  let shared = structLayout(["i8"]);
  for (let level = 0; level < 60; level++) shared = unionLayout([shared, shared]);

  test.each([
    ["has no layout", undefined],
    ["has a layout that contains itself", cyclic],
    ["has more than 65536 fields", shared],
    ["has size 1.5", { size: 1.5, align: 1, fields: [] }],
    ["has alignment NaN", { size: 1, align: NaN, fields: [] }],
    ["has a field, 1, that has the unknown type 'int'", withField({ type: "int" })],
    ["has a field, 1, that has the unknown type 'toString'", withField({ type: "toString" })],
    ["has a field, 1, that has the unknown type '4'", withField({ type: Type.I32 })],
    ["has a field, 1, that has count 1.5", withField({ count: 1.5 })],
    ["has a field, 1.1, that has offset 0.5", withField({ type: withField({ offset: 0.5 }) })],
  ])("%s", (message, layout) => {
    const module = declaring(signature([Type.I32, byValue(layout)]));
    expect(errorOf(() => verifyModule(module))).toContain(`parameter 2 ${message}`);
    expect(printModule(module)).toContain("@f(i32, struct(");
  });

  test.each([
    ["'stdcall' is not a calling convention", signature([], [], undefined, "stdcall")],
    ["result 1 is not a scalar", signature([], [structResult(structLayout(["i8"]))])],
    ["parameter 1 has the unknown type 99", signature([99])],
    ["parameter 1 is sret, so its type must be ptr", signature([{ kind: "sret", type: Type.I64 }])],
  ])("%s", (message, declared) => {
    expect(errorOf(() => verifyModule(declaring(declared)))).toContain(message);
  });
});
