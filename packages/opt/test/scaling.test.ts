import { describe, expect, test } from "vitest";
import { countWork } from "../../../tools/count-work.js";
import * as shapes from "./shapes.js";

const { Source } = await import("@rucc/base");
const { parseModule } = await import("@rucc/ir");
const { optimiseFunctions, PASSES } = await import("../src/index.ts");

const work = (module, passes) =>
  countWork(["opt", "ir", "base"], () => optimiseFunctions(module, { passes }, () => undefined));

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
