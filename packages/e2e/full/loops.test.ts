import { testLoops } from "../test/loops/agreement.ts";
import { EMULATED_AARCH64, EMULATED_RISCV64, EMULATED_X86_64, HOST } from "../test/records.ts";

testLoops(400, process.env.RUCC_SHORT ? 200 : 2000, [
  HOST,
  { ...EMULATED_X86_64, cpu: "x86-64-v3" },
  EMULATED_AARCH64,
  EMULATED_RISCV64,
]);
