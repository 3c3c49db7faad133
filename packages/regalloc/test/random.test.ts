import { isDef } from "@rucc/base/internal";
import { expect, test } from "vitest";
import {
  AllocationError,
  check,
  FastAllocator,
  GreedyAllocator,
  LinearScanAllocator,
  LocalAllocator,
  randomFunction,
  TreeAllocator,
  validate,
} from "../src/index.ts";

const SEEDS = Number(process.env.RUCC_SEEDS ?? 500);

test.each([
  ["fast", FastAllocator],
  ["greedy", GreedyAllocator],
  ["linear-scan", LinearScanAllocator],
  ["local", LocalAllocator],
  ["tree", TreeAllocator],
])("%s passes the checker on random functions", (_, Allocator) => {
  const allocator = new Allocator();
  for (let seed = 0; seed < SEEDS; seed++) {
    const { func, environment } = randomFunction(seed);
    validate(func, environment);
    expect(() => check(func, environment, allocator.run(func, environment)), `seed ${seed}`).not.toThrow();
  }
});

test("a seed always gives the same function", () => {
  expect(randomFunction(7).func.blocks).toEqual(randomFunction(7).func.blocks);
  expect(randomFunction(7).func.blocks).not.toEqual(randomFunction(8).func.blocks);
});

test("the checker catches a use that is sent to a slot nothing has written", () => {
  let damaged = 0;
  for (let seed = 0; seed < 100; seed++) {
    const { func, environment } = randomFunction(seed);
    const allocation = new FastAllocator().run(func, environment);
    const uses = Array.from({ length: func.operandTotal }, (_, operand) => operand).filter(
      (operand) => !isDef(func.constraint(operand)),
    );
    if (uses.length === 0) continue;
    const victim = uses[seed % uses.length];
    allocation.setLocation(victim, allocation.createSlot(func.classOf(func.vreg(victim))));
    expect(() => check(func, environment, allocation), `seed ${seed}`).toThrow(AllocationError);
    damaged++;
  }
  expect(damaged).toBeGreaterThan(80);
});
