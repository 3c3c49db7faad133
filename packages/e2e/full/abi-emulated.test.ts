/** AAPCS64 and lp64d under QEMU. RUCC_SEEDS=n runs n random signatures, and RUCC_FIRST_SEED=s starts from another. */
import { describe } from "vitest";
import { AAPCS64 } from "../test/abi/aarch64/platforms.ts";
import { testKinds } from "../test/abi/kinds.ts";
import { LP64D } from "../test/abi/riscv64/platforms.ts";
import { testDepartures, testSignatures } from "../test/abi/signatures.ts";
import { Toolchain } from "../test/abi/toolchain.ts";
import { scratchFolder } from "../test/native.ts";

const first = Number(process.env.RUCC_FIRST_SEED ?? 0);
const count = Number(process.env.RUCC_SEEDS ?? (process.env.RUCC_SHORT ? 40 : 400));
const folder = scratchFolder();

describe.each([AAPCS64, LP64D])("$name", (platform) => {
  const tools = new Toolchain(platform, folder);
  testKinds(tools);
  if (platform.departures.length > 0) testDepartures(tools);
  testSignatures(tools, first, count);
});
