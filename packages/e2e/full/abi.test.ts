/** Random signatures on every platform. RUCC_SEEDS=n runs n of them on each, and RUCC_FIRST_SEED=s starts from another. */
import { describe } from "vitest";
import { testKinds } from "../test/abi/kinds.ts";
import { testDepartures, testSignatures } from "../test/abi/signatures.ts";
import { Toolchain } from "../test/abi/toolchain.ts";
import { MS_ABI, SYSV, WINDOWS } from "../test/abi/x86_64/platforms.ts";
import { scratchFolder } from "../test/native.ts";

const first = Number(process.env.RUCC_FIRST_SEED ?? 0);
const count = Number(process.env.RUCC_SEEDS ?? (process.env.RUCC_SHORT ? 60 : 2000));
const folder = scratchFolder();

describe.each([SYSV, MS_ABI, WINDOWS])("$name", (platform) => {
  const tools = new Toolchain(platform, folder);
  testKinds(tools);
  testSignatures(tools, first, count);
  if (!process.env.RUCC_SHORT) testDepartures(tools);
});
