import { Session } from "node:inspector/promises";
import { afterAll, describe, expect, test } from "vitest";
import * as shapes from "./shapes.js";

// V8 counts how often each block of our code runs, so no loop can escape the count. It counts only in code that is
// loaded after it starts.
const session = new Session();
session.connect();
await session.post("Profiler.enable");
await session.post("Profiler.startPreciseCoverage", { callCount: true, detailed: true });
afterAll(() => session.disconnect());
const { Source } = await import("@rucc/base");
const { parseModule } = await import("@rucc/ir");
const { optimiseFunctions, PASSES } = await import("../src/index.ts");

async function work(module, passes) {
  await session.post("Profiler.takePreciseCoverage");
  optimiseFunctions(module, { passes }, () => undefined);
  const { result } = await session.post("Profiler.takePreciseCoverage");
  const ranges = result
    .filter(({ url }) => /\/(opt|ir|base)\/src\//.test(url))
    .flatMap(({ functions }) => functions.flatMap((f) => f.ranges));
  return ranges.reduce((sum, { count }) => sum + count, 0);
}

function read(text) {
  const module = parseModule(new Source("shape.rir", text));
  for (const definition of module.functions) definition.verified = true;
  return module;
}

describe.each(Object.entries(shapes))("with 8 times the %s", (_, shape) => {
  const [small, large] = [shape(200), shape(1600)].map(read);
  const pipelines = [...PASSES.map((pass) => [pass, [pass]]), ["the pipeline", PASSES]];
  test.each(pipelines)("%s does at most 11 times the work", async (_, passes) => {
    const little = await work(small, passes);
    expect(little).toBeGreaterThan(2000);
    expect((await work(large, passes)) / little).toBeLessThan(11);
  });
});
