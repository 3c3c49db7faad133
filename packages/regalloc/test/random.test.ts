import { expect, test } from "vitest";
import { check, FastAllocator, randomFunction, validate } from "../src/index.ts";

const SEEDS = Number(process.env.RUCC_SEEDS ?? 500);

test("the fast allocator passes the checker on random functions", () => {
  const allocator = new FastAllocator();
  for (let seed = 0; seed < SEEDS; seed++) {
    const { func, environment } = randomFunction(seed);
    validate(func, environment);
    expect(() => check(func, environment, allocator.run(func, environment)), `seed ${seed}`).not.toThrow();
  }
});
