/** AAPCS64 under QEMU. RUCC_SEEDS=n runs n random signatures, and RUCC_FIRST_SEED=s starts from another. */
import { AAPCS64 } from "../test/abi/aarch64/platforms.ts";
import { testKinds } from "../test/abi/kinds.ts";
import { testSignatures } from "../test/abi/signatures.ts";
import { Toolchain } from "../test/abi/toolchain.ts";
import { scratchFolder } from "../test/native.ts";

const first = Number(process.env.RUCC_FIRST_SEED ?? 0);
const count = Number(process.env.RUCC_SEEDS ?? (process.env.RUCC_SHORT ? 40 : 400));
const tools = new Toolchain(AAPCS64, scratchFolder());

testKinds(tools);
testSignatures(tools, first, count);
