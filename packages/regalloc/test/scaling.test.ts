import { describe, expect, test } from "vitest";
import { countWork } from "../../../tools/count-work.js";

const { Environment, FastAllocator, GreedyAllocator, LinearScanAllocator, LocalAllocator, TreeAllocator } =
  await import("../src/index.ts");
const shapes = await import("./shapes.js");

const work = (Allocator, func) =>
  countWork(["regalloc", "base"], () => new Allocator().run(func, new Environment([0, 1, 2, 3], [3])));

describe.each(Object.entries({ FastAllocator, GreedyAllocator, LinearScanAllocator, LocalAllocator, TreeAllocator }))(
  "%s",
  (_, Allocator) => {
    test.each(Object.entries(shapes))("does at most 12 times the work on 10 times the %s", async (_, shape) => {
      const small = await work(Allocator, shape(3000));
      expect(small).toBeGreaterThan(3000);
      expect((await work(Allocator, shape(30_000))) / small).toBeLessThan(12);
    });
  },
);
