/** Checks a config, and turns its declarations into constraints. */
import { type Constraint, def, Policy, throughout, use } from "@rucc/base/internal";
import { AllocationError } from "../function.ts";
import type { Config, InstructionDeclaration, OperandDeclaration } from "./types.ts";

export interface Declaration {
  /** Undefined for an input that must be a plain value. */
  readonly inputs: readonly (Constraint | undefined)[];
  /** For a call these are uses, since nothing can be held throughout an instruction that destroys every register. */
  readonly temporaries: readonly Constraint[];
  readonly output: Constraint | undefined;
  readonly isCall: boolean;
}

const MAX_REGISTERS = 32;

export function readDeclarations({ registers, instructions }: Config): Map<string, Declaration> {
  if (registers.length === 0 || registers.length > MAX_REGISTERS || new Set(registers).size !== registers.length) {
    throw new AllocationError(`a config needs 1 to ${MAX_REGISTERS} registers with different names`);
  }
  return new Map(
    Object.entries(instructions).map(([name, declared = {}]) => [name, readDeclaration(name, declared, registers)]),
  );
}

function readDeclaration(name: string, declared: InstructionDeclaration, registers: readonly string[]): Declaration {
  const constrain = (role: typeof use, operand: OperandDeclaration): Constraint => {
    if (operand.type === "any") return role(Policy.Anywhere);
    if (operand.type === "stack") return role(Policy.Stack);
    if (operand.type !== "register")
      throw new AllocationError(`${name} cannot have an operand of type ${operand.type} there`);
    if (operand.id === undefined) return role();
    if (registers.includes(operand.id)) return role(Policy.Fixed, registers.indexOf(operand.id));
    throw new AllocationError(`${name} names ${operand.id}, which is not among the registers`);
  };

  const { inputs = [], output = { type: "any" }, call: isCall = false, scratch = [], temporary = scratch } = declared;
  // A result that may be anywhere is best in a register, if the temporaries leave one.
  const inRegister = output?.type === "any" && temporary.length < registers.length;
  return {
    inputs: inputs.map((input) => (input.type === "js" ? undefined : constrain(use, input))),
    temporaries: temporary.map((operand) => (isCall ? constrain(use, operand) : throughout(constrain(def, operand)))),
    output: output === null ? undefined : inRegister ? def() : constrain(def, output),
    isCall,
  };
}
