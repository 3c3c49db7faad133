import fs from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { expectToPrintItsComments } from "../test/doc-programs.ts";
import { ROOT } from "../test/native.ts";

const COUNT = process.env.RUCC_SHORT ? 1000 : 10_000;

test(`the allocator in the guide passes the checker on ${COUNT} random functions`, () => {
  const guide = fs.readFileSync(path.join(ROOT, "docs/allocating.md"), "utf8");
  const [, code] = [...guide.matchAll(/^```js\n(.*?)^```/gms)].at(-1);
  expect(code).toContain("testAllocator(mine, 200)");
  expectToPrintItsComments(code.replace("testAllocator(mine, 200)", `testAllocator(mine, ${COUNT})`));
});
