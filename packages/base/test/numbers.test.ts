import { expect, test } from "vitest";
import * as base from "../src/internal.ts";

test("alignment is exact past 32 bits", () => {
  expect([base.alignUp(0, 8), base.alignUp(9, 8), base.alignUp(2 ** 40 + 1, 16)]).toEqual([0, 16, 2 ** 40 + 16]);
  expect([0, 1, 1.5, 6, 2 ** 31, 2 ** 32 + 2 ** 33].filter(base.isPowerOfTwo)).toEqual([1, 2 ** 31]);
});

test("ranges and masks are right at their ends", () => {
  expect([-129, -128, 127, 128].filter(base.fitsInt8)).toEqual([-128, 127]);
  expect([-(2 ** 31) - 1, -(2 ** 31), 2 ** 31].filter(base.fitsInt32)).toEqual([-(2 ** 31)]);
  expect([1, 12, 1 << 31].map(base.lowestBit)).toEqual([0, 2, 31]);
});

test("a 64-bit integer splits into halves and joins again", () => {
  for (const value of [0n, -1n, 2n ** 31n, 2n ** 63n - 1n, -(2n ** 63n)]) {
    expect(base.joinHalves(base.lowHalf(value), base.highHalf(value))).toBe(value);
  }
});

test("a constraint and a register give back what they were made of", () => {
  const reg = base.physReg(1, 31);
  const early = base.throughout(base.def(base.Policy.Fixed, reg));
  const fields = (c) => [base.policyOf(c), base.isDef(c), base.isThroughout(c), base.detailOf(c)];
  expect(fields(early)).toEqual([base.Policy.Fixed, true, true, reg]);
  expect(fields(base.use())).toEqual([base.Policy.Register, false, false, 0]);
  expect([...base.masksOfRegs([reg, base.physReg(0, 2)])]).toEqual([4, 1 << 31, 0, 0]);
});

test("random numbers follow from the seed and spread evenly", () => {
  const draw = (seed) => {
    const random = new base.Random(seed);
    return Array.from({ length: 6000 }, () => random.below(6));
  };
  expect(draw(1)).toEqual(draw(1));
  expect(draw(1)).not.toEqual(draw(2));
  for (let face = 0; face < 6; face++)
    expect(Math.abs(draw(1).filter((n) => n === face).length - 1000)).toBeLessThan(120);
  expect(new base.Random(1).shuffled([1, 2, 3, 4, 5]).sort()).toEqual([1, 2, 3, 4, 5]);
});
