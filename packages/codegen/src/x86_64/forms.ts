/** Finds instructions by type and by condition, for the hand-written parts of the back end. */
import { Opcode, type Type } from "@rucc/ir";
import { sizeOf } from "@rucc/ir/internal";
import { type InstForm, x86_64 } from "@rucc/target";
import { COND_NAMES, RegClass } from "@rucc/target/internal";
import { classOfType } from "../context/shapes.ts";
import type { Input, Step } from "../rules/rule.ts";

export function form(name: string): InstForm {
  return x86_64.INSTRUCTIONS.get(name);
}

/** The instructions whose names have each condition in place of `*`, by condition. */
export function family(pattern: string): InstForm[] {
  return COND_NAMES.flatMap((cond) => x86_64.INSTRUCTIONS.find(pattern.replace("*", cond)) ?? []);
}

/** The name of the instruction that loads (`rm`) or stores (`mr`) a type. For an f80 it moves 16 bytes. */
export function moveName(type: Type, shape: "rm" | "mr"): string {
  const isFloat = classOfType(type) === RegClass.Float;
  const bits = sizeOf(type) * 8;
  // A narrow load that wrote only part of a register would wait for the rest of it.
  if (shape === "rm" && bits < 32) return `movzx_rm_${bits}`;
  return `${isFloat ? "fmov" : "mov"}_${shape}_${bits}`;
}

export const LEA = form("lea_rm_64");
export const LEA_32 = form("lea_rm_32");
export const LOAD_WORD = form("mov_rm_64");
export const STORE_WORD = form("mov_mr_64");
export const JUMP = form("jmp");
export const SET_STACK = form("set_stack");
export const BRANCHES = family("jcc_*");

/** One instruction of a rule. */
export function x64(name: string, ...inputs: Input[]): Step {
  return { kind: "step", forms: [form(name)], inputs };
}

/** The immediates of `roundsd` and its like. None raises the inexact flag, and `nearest` goes by the present mode. */
export const ROUNDING_MODES = [
  [Opcode.Floor, 9],
  [Opcode.Ceil, 10],
  [Opcode.FTrunc, 11],
  [Opcode.Nearest, 12],
] as const;
