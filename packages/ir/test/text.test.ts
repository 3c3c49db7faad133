import { readFileSync } from "node:fs";
import { Source } from "@rucc/base";
import { expect, test } from "vitest";
import { parseModule, printModule, verifyModule } from "../src/index.ts";

test("every construct parses, verifies and prints in a form that reads back the same", async () => {
  const module = parseModule(
    new Source("everything.rir", readFileSync(new URL("text/everything.rir", import.meta.url))),
  );
  verifyModule(module);
  const text = printModule(module);
  await expect(text).toMatchFileSnapshot("text/everything.printed.rir");
  expect(printModule(parseModule(new Source("printed.rir", text)))).toBe(text);
});
