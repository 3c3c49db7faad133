import type { PhysReg } from "@rucc/base/internal";
import { RegisterFile } from "../register-file.ts";

export const RAX: PhysReg = 0;
export const RCX: PhysReg = 1;
export const RDX: PhysReg = 2;
export const RBX: PhysReg = 3;
export const RSP: PhysReg = 4;
export const RBP: PhysReg = 5;
export const RSI: PhysReg = 6;
export const RDI: PhysReg = 7;
export const R8: PhysReg = 8;
export const R9: PhysReg = 9;
export const R10: PhysReg = 10;
export const R11: PhysReg = 11;
export const R12: PhysReg = 12;
export const R13: PhysReg = 13;
export const R14: PhysReg = 14;
export const R15: PhysReg = 15;

export const GPRS: readonly PhysReg[] = Array.from({ length: 16 }, (_, index) => index);
export const XMMS: readonly PhysReg[] = GPRS.map((index) => 32 + index);

const LEGACY = ["ax", "cx", "dx", "bx", "sp", "bp", "si", "di"];

/** The name of the low `bits` of a general register. */
export function gprName(reg: PhysReg, bits: number): string {
  if (reg >= R8) return `r${reg}${bits === 8 ? "b" : bits === 16 ? "w" : bits === 32 ? "d" : ""}`;
  if (bits === 8) return `${LEGACY[reg].replace("x", "")}l`;
  return `${bits === 16 ? "" : bits === 32 ? "e" : "r"}${LEGACY[reg]}`;
}

export const REGS = new RegisterFile([
  {
    name: "gpr",
    size: 8,
    registers: GPRS.map((reg) => gprName(reg, 64)),
    dwarfNumbers: [0, 2, 1, 3, 7, 6, 4, 5, 8, 9, 10, 11, 12, 13, 14, 15],
  },
  {
    name: "xmm",
    size: 16,
    registers: XMMS.map((_, index) => `xmm${index}`),
    dwarfNumbers: XMMS.map((_, index) => 17 + index),
  },
]);
