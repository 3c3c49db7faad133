import { Interpreter } from "@rucc/ir";
import { expect, test } from "vitest";
import { Program, struct } from "../src/index.ts";

/** The lanes of what `build` gives, or its one number. */
function evaluate(build) {
  const program = new Program();
  let type;
  program.function("f", ["ptr"], "void", (f, result) => {
    const value = build(f, program);
    ({ type } = value);
    f.store(value, result);
  });
  const interpreter = new Interpreter(program.module);
  const address = interpreter.memory.allocate(16);
  interpreter.memory.write(address, new Uint8Array(16));
  interpreter.call("f", [address]);
  const [, sign, bits, count] = /^(.)(\d+)(?:x(\d+))?$/.exec(type);
  const name = `${bits === "64" && sign !== "f" ? "Big" : ""}${{ i: "Int", u: "Uint", f: "Float" }[sign]}${bits}Array`;
  const lanes = Array.from(new globalThis[name](interpreter.memory.read(address, 16).slice().buffer), Number);
  return count === undefined ? lanes[0] : lanes;
}

const ints = (f) => f.const("i32x4", [1, -2, 3, -4]);
const shorts = (f, type = "i16x8") => f.bitcast(f.const("i16x8", [1, -2, 300, -400, 127, 128, 255, 256]), type);
const twice = (lanes) => [...lanes, ...lanes];

test.each([
  [(f) => f.add(ints(f), 10), [11, 8, 13, 6]],
  [(f) => f.mul(ints(f), [1, 2, 3, 4]), [1, -4, 9, -16]],
  [(f) => f.abs(ints(f)), [1, 2, 3, 4]],
  [(f) => f.not(f.neg(ints(f))), [0, -3, 2, -5]],
  [(f) => f.max(ints(f), 2), [2, 2, 3, 2]],
  [(f) => f.min(f.convert(ints(f), "u32x4"), 2), [1, 2, 2, 2]],
  [(f) => f.shr(ints(f), f.const("u8", 1)), [0, -1, 1, -2]],
  [(f) => f.rotr(f.const("u64x2", [4, 8]), 2), [1, 2]],
  [(f) => f.sqrt(f.abs(f.const("f64x2", [-4, 9]))), [2, 3]],
  [(f) => f.fma(f.convert(ints(f), "f32x4"), 0.5, 1), [1.5, 0, 2.5, -1]],
  [(f) => f.convert(f.const("f64x2", [-1.5, 7.9]), "i64x2"), [-1, 7]],
  [(f) => f.splat("u64x2", f.const("u64", 7)), [7, 7]],
  [(f) => f.vector("f64x2", [f.convert(f.lane(ints(f), 1), "f64"), 0.5]), [-2, 0.5]],
  [(f) => f.withLane(ints(f), 2, 9), [1, -2, 9, -4]],
  [(f) => f.shuffle(ints(f), [5, 6, 7, 8], [7, 0, 0, 5]), [8, 1, 1, 6]],
  [(f) => f.lane(f.swizzle(f.bitcast(ints(f), "u8x16"), 8), 15), 3],
  [(f) => f.mask("lt", ints(f), 0), [0, -1, 0, -1]],
  [(f) => f.mask("ge", f.convert(ints(f), "u32x4"), 3), [0, -1, -1, -1]],
  [(f) => f.bitmask(f.mask("ne", f.const("f64x2", [1, NaN]), [1, NaN])), 2],
  [(f) => f.select(f.mask("gt", ints(f), 0), f.const("f32x4", 1), 2), [1, 2, 1, 2]],
  [(f) => f.select(false, ints(f), 2), [2, 2, 2, 2]],
  [(f) => f.addSat(ints(f), 2 ** 31 - 2), [2 ** 31 - 1, 2 ** 31 - 4, 2 ** 31 - 1, 2 ** 31 - 6]],
  [(f) => f.subSat(f.const("u64x2", [1, 5]), 2), [0, 3]],
  [(f) => f.lane(f.average(f.const("u8x16", 255), 254), 0), 255],
  [(f) => f.dot(shorts(f), 2), [-2, -200, 510, 1022]],
  [(f) => f.widen(shorts(f))[0], [1, -2, 300, -400]],
  [(f) => f.widen(f.convert(ints(f), "u32x4"))[1], [3, 2 ** 32 - 4]],
  [(f) => f.narrow("f32x4", ...f.widen(f.const("f32x4", [1, 2, 3, 4]))), [1, 2, 3, 4]],
  [(f) => f.narrow("u8x16", shorts(f), shorts(f)), twice([1, 254, 44, 112, 127, 128, 255, 0])],
  [(f) => f.narrowSat("u8x16", shorts(f), shorts(f)), twice([1, 0, 255, 0, 127, 128, 255, 255])],
  [(f) => f.narrowSat("i8x16", shorts(f), shorts(f)), twice([1, -2, 127, -128, 127, 127, 127, 127])],
  [(f) => f.narrowSat("i8x16", shorts(f, "u16x8"), shorts(f, "u16x8")), twice([1, 127, 127, 127, 127, 127, 127, 127])],
  [(f) => f.reduce("min", ints(f)), -4],
  [(f) => f.reduce("add", f.const("f32x4", [2 ** 30, 1, -(2 ** 30), 1])), 2],
  [(f) => f.variable("i32x4", [1, 2, 3, 4]).get(), [1, 2, 3, 4]],
  [
    (f, program) =>
      f.call(
        program.function("g", ["i32x4"], "i32x4", (g, x) => g.return(g.neg(x))),
        ints(f),
      ),
    [-1, 2, -3, 4],
  ],
])("%s", (build, expected) => {
  expect(evaluate(build)).toEqual(expected);
});

test.each([
  ["lt(): the operands are i32x4; mask() compares vectors", (f) => f.lt(ints(f), 0)],
  ["the right operand has 2 lanes, and must be i32x4", (f) => f.add(ints(f), [1, 2])],
  ["256 does not fit in u8", (f) => f.const("u8x16", 256)],
  ["the operand is i32x4, and must be a float or a vector of floats", (f) => f.sqrt(ints(f))],
  ["the index is 4, and must be a number from 0 to 3", (f) => f.lane(ints(f), 4)],
  ["the indexes must be an array of 4 numbers from 0 to 7", (f) => f.shuffle(ints(f), 0, [0, 1, 2, 8])],
  ["i32x4 cannot become f64x2", (f) => f.convert(ints(f), "f64x2")],
  ["i32x4 cannot become u8x16", (f) => f.narrow("u8x16", ints(f), ints(f))],
  ["the mask is i32x4, and must be i16x8", (f) => f.select(ints(f), shorts(f), 0)],
  ["32 is not a count for i32x4", (f) => f.shl(ints(f), 32)],
  ["must be a vector of integers", (f) => f.reduce("min", f.const("f64x2", 0))],
  ["i32 is not a vector", (f) => f.splat("i32", 0)],
  ["the operand must be a parameter", (f) => f.unaliased(f.slot("i8"))],
  ["the region belongs to another program", (f) => f.load("i8", null, 0, { region: new Program().region() })],
])("%s", (message, misuse) => {
  expect(() => evaluate(misuse)).toThrow(message);
});

test("a vector in a struct is aligned to its size", () => {
  expect(struct({ tag: "u8", lanes: "f32x4" })).toMatchObject({ size: 32, offsets: { lanes: 16 } });
});

test("the interpreter reports a load in the wrong region, and a write to what was read as immutable", () => {
  const overlay = (pick) => (f, program) => {
    const [slot, regions] = [program.global(4), [program.region(), program.region()]];
    f.store(f.const("i32", 5), slot, 0, { region: regions[0] });
    return f.load("i32", slot, 0, { region: pick(regions) });
  };
  expect(evaluate(overlay(([same]) => same))).toBe(5);
  expect(evaluate(overlay(() => undefined))).toBe(5);
  expect(() => evaluate(overlay(([, other]) => other))).toThrow("of what was stored in region");
  const rewrite = (f, program) => {
    const slot = program.global(4);
    f.store(f.const("i32", 5), slot);
    f.store(f.load("i32", slot, 0, { immutable: true }), slot);
    return f.const("i32", 0);
  };
  expect(() => evaluate(rewrite)).toThrow("which has been read as immutable");
});
