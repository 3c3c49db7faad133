/** Finds instructions by name, type and condition. Nothing here runs until the target is first used. */
import { Type } from "@rucc/ir";
import { sizeOf } from "@rucc/ir/internal";
import { aarch64 } from "@rucc/target";
import { a64 as isa } from "@rucc/target/internal";
import type { Input, Step } from "../rules/rule.ts";

export function form(name: string): isa.A64Form {
  return aarch64.instructions().get(name);
}

/** The instructions whose names have each condition in place of `*`, by condition. */
export function family(pattern: string): isa.A64Form[] {
  return isa.COND_NAMES.map((cond) => form(pattern.replace("*", cond)));
}

/** How the names of a type's loads and stores end. */
export function accessName(type: Type): string {
  return `${type === Type.F32 || type === Type.F64 ? "f" : ""}${sizeOf(type) * 8}`;
}

/** The letter in `sxtb` or `uxth`. */
export function widthLetter(type: Type): string {
  return type === Type.I8 ? "b" : type === Type.I16 ? "h" : "w";
}

/** One instruction of a rule. */
export function a64(name: string, ...inputs: Input[]): Step {
  return { kind: "step", forms: [form(name)], inputs };
}
