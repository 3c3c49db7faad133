import { masksOfRegs, type PhysReg } from "@rucc/base/internal";
import type { Convention } from "../convention.ts";
import { classifySysV, classifyWin64 } from "./classify.ts";
import { GPRS, R12, R13, R14, R15, R8, R9, RAX, RBP, RBX, RCX, RDI, RDX, RSI, RSP, XMMS } from "./registers.ts";

function saving(calleeSaved: readonly PhysReg[]): Pick<Convention, "calleeSaved" | "clobbers"> {
  const clobbered = [...GPRS, ...XMMS].filter((reg) => reg !== RSP && !calleeSaved.includes(reg));
  return { calleeSaved, clobbers: masksOfRegs(clobbered) };
}

/** The System V AMD64 convention. C has at most two results of a class; the further registers are the ones LLVM uses. */
export const SYSV: Convention = {
  name: "sysv",
  classify: classifySysV,
  argumentAlign: ({ align }) => align,
  intArgs: [RDI, RSI, RDX, RCX, R8, R9],
  floatArgs: XMMS.slice(0, 8),
  positional: false,
  backfills: true,
  alignsPairs: false,
  packsStack: false,
  stacksUnnamed: false,
  largeByReference: false,
  intResults: [RAX, RDX, RCX],
  floatResults: XMMS.slice(0, 4),
  x87Results: 2,
  sretArgument: undefined,
  sretResult: RAX,
  ...saving([RBX, RBP, R12, R13, R14, R15]),
  homeSize: 0,
  redZone: 128,
  stackAlign: 16,
  vaListSize: 24,
};

/** The Microsoft x64 convention. C has one result; the further registers are the ones LLVM uses. */
export const WIN64: Convention = {
  name: "win64",
  classify: classifyWin64,
  argumentAlign: ({ align }) => align,
  intArgs: [RCX, RDX, R8, R9],
  floatArgs: XMMS.slice(0, 4),
  positional: true,
  backfills: true,
  alignsPairs: false,
  packsStack: false,
  stacksUnnamed: false,
  largeByReference: true,
  intResults: [RAX, RDX, RCX],
  floatResults: XMMS.slice(0, 4),
  x87Results: 2,
  sretArgument: undefined,
  sretResult: RAX,
  ...saving([RBX, RBP, RSI, RDI, R12, R13, R14, R15, ...XMMS.slice(6)]),
  homeSize: 32,
  redZone: 0,
  stackAlign: 16,
  vaListSize: 8,
};

/** The same on every system. */
export const TAIL: Convention = { ...SYSV, name: "tail", calleePops: true };
