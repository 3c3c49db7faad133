/** Finds instructions by name and type. Nothing here runs until the target is first used. */
import { Type } from "@rucc/ir";
import { isFloat, sizeOf } from "@rucc/ir/internal";
import { riscv64 } from "@rucc/target";
import type { rv as isa } from "@rucc/target/internal";
import type { Input, Step } from "../rules/rule.ts";

export function form(name: string): isa.RvForm {
  return riscv64.instructions().get(name);
}

/** The letter in `lh`, `sw` or `amoadd.d`. */
export function sizeLetter(type: Type): string {
  return "bhwd"[Math.log2(sizeOf(type))];
}

/** An i32 is loaded with its sign, as other instructions leave one. What is narrower is loaded with zeros. */
export function loadName(type: Type): string {
  return `${isFloat(type) ? "f" : ""}l${sizeLetter(type)}${sizeOf(type) < sizeOf(Type.I32) ? "u" : ""}`;
}

export function storeName(type: Type): string {
  return `${isFloat(type) ? "f" : ""}s${sizeLetter(type)}`;
}

/** One instruction of a rule. */
export function rv(name: string, ...inputs: Input[]): Step {
  return { kind: "step", forms: [form(name)], inputs };
}
