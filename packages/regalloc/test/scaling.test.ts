import { Session } from "node:inspector/promises";
import { afterAll, describe, expect, test } from "vitest";

// V8 counts how often each block of the allocator's own code runs, so no loop can escape the count. It counts only in
// code that is loaded after it starts.
const session = new Session();
session.connect();
await session.post("Profiler.enable");
await session.post("Profiler.startPreciseCoverage", { callCount: true, detailed: true });
afterAll(() => session.disconnect());
const { Environment, FastAllocator, GreedyAllocator, LinearScanAllocator, LocalAllocator, TreeAllocator } =
  await import("../src/index.ts");
const shapes = await import("./shapes.js");

async function work(Allocator, func) {
  await session.post("Profiler.takePreciseCoverage");
  new Allocator().run(func, new Environment([0, 1, 2, 3], [3]));
  const { result } = await session.post("Profiler.takePreciseCoverage");
  const ranges = result
    .filter(({ url }) => url.includes("/src/"))
    .flatMap(({ functions }) => functions.flatMap((f) => f.ranges));
  return ranges.reduce((sum, { count }) => sum + count, 0);
}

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
