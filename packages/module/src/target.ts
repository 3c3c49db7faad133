import { CompileError } from "@rucc/base";
import { Machine } from "@rucc/codegen";
import type { Module } from "@rucc/ir";
import { parseTriple, TargetInfo } from "@rucc/target";

export const DEFAULT_TRIPLE = "x86_64-unknown-linux-gnu";
const TRIPLES = [DEFAULT_TRIPLE, "x86_64-w64-windows-gnu", "x86_64-pc-windows-msvc"];

export interface Target {
  readonly info: TargetInfo;
  readonly machine: Machine;
}

/** The target that was asked for, or else the module's own. If there are both, they must agree. */
export function chooseTarget(module: Module, requested: string | undefined): Target {
  const text = requested ?? module.triple ?? DEFAULT_TRIPLE;
  const triple = parseTriple(text);
  const info = triple && new TargetInfo(triple);
  const machine = info && Machine.forTarget(info);
  if (info === undefined || machine === undefined) {
    throw new CompileError(`there is no back end for ${text}; rucc compiles for ${TRIPLES.join(", ")}`);
  }
  const own = parseTriple(module.triple ?? text);
  if (own?.arch !== info.triple.arch || own.os !== info.triple.os) {
    throw new CompileError(`the input was written for ${module.triple ?? text}, and the target is ${text}`);
  }
  return { info, machine };
}
