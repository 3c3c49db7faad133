import { Session } from "node:inspector/promises";
import { afterAll, describe, expect, test } from "vitest";
import * as shapes from "./shapes.js";

// V8 counts how often each block of our code runs, in code that is loaded after it starts.
const session = new Session();
session.connect();
await session.post("Profiler.enable");
await session.post("Profiler.startPreciseCoverage", { callCount: true, detailed: true });
afterAll(() => session.disconnect());
const { Source } = await import("@rucc/base");
const { parseModule } = await import("@rucc/ir");
const { compile } = await import("../src/index.ts");
const { SYSV } = await import("./compile.ts");

/** The work in this package, and in the analyses that it calls. The allocators have their own test. */
async function work(text, level) {
  const module = parseModule(new Source("shape.rir", text));
  await session.post("Profiler.takePreciseCoverage");
  compile(module.functions[0].load(), module.names, SYSV, { level, regalloc: "fast" });
  const { result } = await session.post("Profiler.takePreciseCoverage");
  const ranges = result
    .filter(({ url }) => /\/(codegen|base)\/src\//.test(url))
    .flatMap(({ functions }) => functions.flatMap((f) => f.ranges));
  return ranges.reduce((sum, { count }) => sum + count, 0);
}

describe.each([0, 2])("level %i", (level) => {
  test.each(Object.entries(shapes))("does at most 12 times the work on 10 times the %s", async (_, shape) => {
    const small = await work(shape(200), level);
    expect(small).toBeGreaterThan(20_000);
    expect((await work(shape(2000), level)) / small).toBeLessThan(12);
  });
});
