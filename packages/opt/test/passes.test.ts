import { readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { Source } from "@rucc/base";
import { parseModule, printModule } from "@rucc/ir";
import { expect, test } from "vitest";
import { optimiseModule, PASSES } from "../src/index.ts";

test.each(PASSES)("%s, alone, gives its golden file and leaves its input as it was", async (pass) => {
  const path = fileURLToPath(new URL(`golden/${pass}`, import.meta.url));
  const module = parseModule(new Source(`${pass}.rir`, readFileSync(`${path}.rir`)));
  // The text form has no way to say this.
  if (pass === "order-lanes") for (const { load } of module.functions) load().hasSplitVectors = true;
  const before = printModule(module);
  const after = printModule(optimiseModule(module, { passes: [pass], verify: true }));
  await expect(after).toMatchFileSnapshot(`${path}.after.rir`);
  expect(printModule(module)).toBe(before);
});
