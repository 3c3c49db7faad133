import { describe } from "vitest";
import { batchesOf, interpret, testNatively } from "../test/random/agreement.ts";
import { range } from "../test/random/operations.ts";
import { randomModule } from "../test/random/program.ts";
import { EMULATED } from "./emulated.ts";

describe.each(batchesOf(process.env.RUCC_SHORT ? 6 : 80))("random programs $from to $to under QEMU", ({ from, to }) => {
  const seeds = range(from, to);
  let checksums;
  describe.each(EMULATED)("$target", (platform) => {
    testNatively(platform, seeds, () => (checksums ??= interpret(randomModule(seeds), seeds)));
  });
});
