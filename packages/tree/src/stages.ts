import type { Module } from "@rucc/ir";
import { canonicalise } from "./canonicalise.ts";
import { checkProgram } from "./check.ts";
import { flatten } from "./flatten.ts";
import { lower } from "./lower.ts";
import { share } from "./share.ts";
import type { Program, Stmt } from "./tree.ts";

/** The program after each pass. Every one is a valid program that means what the first does. */
export interface Stages {
  readonly shared: Program;
  readonly canonical: Program;
  readonly flat: Program;
}

/** @throws CompileError if the program is not valid. */
export function stagesOf(program: Program): Stages {
  checkProgram(program);
  const shared = mapBodies(program, share);
  const canonical = mapBodies(shared, canonicalise);
  return { shared, canonical, flat: mapBodies(canonical, flatten) };
}

/** @throws CompileError if the program is not valid. */
export function lowerProgram(program: Program): Module {
  return lower(stagesOf(program).flat);
}

function mapBodies(program: Program, pass: (body: readonly Stmt[]) => Stmt[]): Program {
  return {
    ...program,
    procedures: program.procedures.map((procedure) => ({ ...procedure, body: pass(procedure.body) })),
  };
}
