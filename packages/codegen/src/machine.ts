import type { Convention, InstructionSet, TargetInfo } from "@rucc/target";
import type { Backend } from "./backend.ts";
import { X86_64 } from "./x86_64/backend.ts";

/** An architecture under one calling convention. */
export class Machine {
  readonly convention: Convention;
  readonly instructions: InstructionSet;
  /** @internal */
  readonly backend: Backend;

  private constructor(backend: Backend, convention: Convention) {
    this.convention = convention;
    this.instructions = backend.instructions;
    this.backend = backend;
  }

  static x86_64(convention: Convention): Machine {
    return new Machine(X86_64, convention);
  }

  /** The machine for a target, or undefined if there is no back end for it. */
  static forTarget({ triple, convention }: TargetInfo): Machine | undefined {
    return triple.arch === "x86_64" && convention !== undefined ? Machine.x86_64(convention) : undefined;
  }
}
