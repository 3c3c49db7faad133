/** The way to run RISC-V code here. A system's one convention has no name in the IR. */
import { riscv64 } from "@rucc/target";
import { RISCV64 } from "../../../full/emulated.ts";

const CLANG = process.env.RUCC_CLANG ?? "clang-19";
const isByReference = ({ type }) => riscv64.LP64D.classify(type.ir, "argument") === "reference";

export const LP64D = {
  name: "lp64d under QEMU",
  target: RISCV64.target,
  compilers: { gcc: [RISCV64.compiler], clang: [CLANG, `--target=${RISCV64.target}`] },
  launcher: RISCV64.launcher,
  harness: import.meta.dirname,
  // Here gcc writes no unwind tables for C unless it is asked.
  flags: ["-fasynchronous-unwind-tables"],
  convention: undefined,
  conventions: [undefined],
  hasF80: false,
  hasHomogeneous: true,
  departures: [],
  canForward: ({ isVariadic, args }) => !isVariadic && !args.some(isByReference),
};
