import { riscv64 } from "@rucc/target";
import { rv } from "@rucc/target/internal";
import type { InstructionWriter } from "../instruction-writer.ts";
import { RvAssembler } from "./assembler.ts";
import { format } from "./syntax.ts";

export const RISCV64: InstructionWriter = {
  registers: riscv64.REGS,
  stackPointer: rv.SP,
  returnAddress: riscv64.REGS.dwarfNumber(rv.RA),
  returnAddressDepth: 0,
  filler: 0,
  // An object, too, is compressed already and offers the linker nothing to shorten, so the distances in its tables stay true.
  preamble: [".option\trvc", ".option\tnorelax"],
  createAssembler: (names, system, debugInfo) => new RvAssembler(names, system, debugInfo),
  format,
};
