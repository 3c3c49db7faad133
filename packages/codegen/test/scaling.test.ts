import { describe, expect, test } from "vitest";
import { countWork } from "../../../tools/count-work.js";
import * as shapes from "./shapes.js";

const { Source } = await import("@rucc/base");
const { parseModule } = await import("@rucc/ir");
const { compile } = await import("../src/index.ts");
const { SYSV } = await import("./compile.ts");

/** The work in this package, and in the analyses that it calls. The allocators have their own test. */
function work(text, level) {
  const { functions, names } = parseModule(new Source("shape.rir", text));
  return countWork(["codegen", "base"], () => compile(functions[0].load(), names, SYSV, { level, regalloc: "fast" }));
}

describe.each([0, 2])("level %i", (level) => {
  test.each(Object.entries(shapes))("does at most 12 times the work on 10 times the %s", async (_, shape) => {
    const small = await work(shape(200), level);
    expect(small).toBeGreaterThan(20_000);
    expect((await work(shape(2000), level)) / small).toBeLessThan(12);
  });
});
