import { Source, structLayout } from "@rucc/base";
import { Program, struct } from "@rucc/builder";
import { parseModule } from "@rucc/ir";
import { describe, expect, test } from "vitest";
import { callback, jit } from "../src/index.ts";
import { compiled } from "./compiled.ts";

const POINT = struct({ x: "f32", y: "f32" });
const CASES = [
  ["floats in registers", POINT, { x: 1.5, y: -2 }],
  ["mixed classes", struct({ count: "u32", mean: "f64" }), { count: 2 ** 32 - 1, mean: 0.1 }],
  ["three bytes", struct({ on: "bool", level: "i8", tag: "u8" }), { on: true, level: -3, tag: 200 }],
  ["packed", struct({ tag: "u8", word: "u64" }, { pack: 1 }), { tag: 1, word: 2n ** 63n }],
  ["aligned", struct({ wide: "i128" }, { align: 16 }), { wide: -(2n ** 100n) }],
  [
    "nested, with arrays",
    struct({ corners: [POINT, 2], one: ["i16", 1], next: "ptr" }),
    {
      corners: [
        { x: 1, y: 2 },
        { x: 3, y: 4 },
      ],
      one: [-5],
      next: 4096n,
    },
  ],
  ["without names", structLayout(["i32", { type: "f64", count: 2 }]), [-1, [0.5, 2]]],
];

describe.each([0, 2])("at level %i", (level) => {
  test.each(CASES)("a struct crosses both ways: %s", (_, type, value) => {
    const relay = { params: ["i32", type, type], result: type };
    const body = (f, [target, given]) => f.return(f.callPointer(relay, target, 7, given, given));
    let seen;
    const last = callback(relay, (...args) => ((seen = args), args[2]));
    expect(compiled(["ptr", type], type, body, { level })(last, value)).toEqual(value);
    expect(seen).toEqual([7, value, value]);
  });

  test("several results are an array, both ways", () => {
    const result = ["u8", "f64", "i64", "bool", "u32", "f32", "ptr"];
    const values = [255, 0.5, -1n, true, 2 ** 31, 1.5, 8n];
    const type = { params: [], result };
    const call = compiled(["ptr"], result, (f, [target]) => f.return(...f.callPointer(type, target)), { level });
    expect(call(callback(type, () => values))).toEqual(values);
    expect(() => call(callback(type, () => [1]))).toThrow("the results of a callback must be an array of 7");
  });
});

test("native code finds each field in its place, and a pointer in one may be a view", () => {
  const slice = struct({ skip: "u8", items: "ptr", weights: ["f64", 2] });
  const { skip, items, weights } = slice.offsets;
  const weigh = compiled([slice], "f64", (f, [given]) => {
    const item = f.load("f64", f.element("f64", f.load("ptr", given, items), f.load("u8", given, skip)));
    f.return(f.mul(item, f.load("f64", given, weights + 8)));
  });
  expect(weigh({ skip: 1, items: Float64Array.of(2, 3), weights: Float64Array.of(10, 100) })).toBe(300);
});

test("by name in IR text, a struct is an array of its fields", () => {
  const program = new Program();
  program.function("same", [POINT], POINT, (f, point) => f.return(point));
  expect(jit(parseModule(new Source("same.rir", String(program)))).function("same")([1, 2])).toEqual([1, 2]);
});

test("a getter that calls native code does not disturb the other arguments", () => {
  const twice = compiled(["f32"], "f32", (f, [x]) => f.return(f.add(x, x)));
  const scale = compiled(["f32", POINT], "f32", (f, [by, point]) => f.return(f.mul(by, f.load("f32", point, 4))));
  expect(
    scale(10, {
      x: 0,
      get y() {
        return twice(3);
      },
    }),
  ).toBe(60);
});

test.each([
  [3, TypeError, "parameter 1 (struct) of @f must be an object, not 3"],
  [
    { at: { x: 1 }, ids: [1, 2] },
    TypeError,
    "field y of field at of parameter 1 (struct) of @f must be a number, not undefined",
  ],
  [{ at: { x: 1, y: 2 }, ids: [1] }, RangeError, "field ids of parameter 1 (struct) of @f must have 2 elements, not 1"],
  [
    { at: { x: 1, y: 2 }, ids: [1, 256] },
    RangeError,
    "element 1 of field ids of parameter 1 (struct) of @f must be an integer from 0 to 255",
  ],
])("a wrong struct is refused: %j", (value, kind, message) => {
  const take = compiled([struct({ at: POINT, ids: ["u8", 2] })], "void", () => {});
  expect(() => take(value)).toThrow(kind);
  expect(() => take(value)).toThrow(message);
});
