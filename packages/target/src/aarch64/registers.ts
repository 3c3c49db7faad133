import type { PhysReg } from "@rucc/base/internal";
import { RegisterFile } from "../register-file.ts";

/** x16 and x17 are never allocated. A linker's veneers may destroy them, and so may any one instruction of ours. */
export const SCRATCH: PhysReg = 16;
export const FP: PhysReg = 29;
export const LR: PhysReg = 30;
/** Where an instruction cannot name the stack pointer, this number is the zero register instead. */
export const SP: PhysReg = 31;

export const XS: readonly PhysReg[] = Array.from({ length: 31 }, (_, index) => index);
export const VS: readonly PhysReg[] = Array.from({ length: 32 }, (_, index) => 32 + index);

export const REGS = new RegisterFile([
  { name: "gpr", size: 8, registers: [...XS.map((reg) => `x${reg}`), "sp"], dwarfNumbers: [...XS, SP] },
  {
    name: "fpr",
    size: 16,
    registers: VS.map((_, index) => `v${index}`),
    dwarfNumbers: VS.map((_, index) => 64 + index),
  },
]);
