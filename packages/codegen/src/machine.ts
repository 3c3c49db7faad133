import type { Signature } from "@rucc/ir";
import type { Arch, Convention, InstructionSet, TargetInfo } from "@rucc/target";
import { createBackend } from "./aarch64/backend.ts";
import type { Backend } from "./backend.ts";
import { X86_64 } from "./x86_64/backend.ts";

const BACKENDS: Partial<Record<Arch, () => Backend>> = { x86_64: () => X86_64, aarch64: createBackend };

/** An architecture, and the calling convention of the platform: `WIN64` stands for Windows. */
export class Machine {
  readonly convention: Convention;
  /** Those that a signature may name instead. */
  readonly conventions: readonly Convention[];
  readonly instructions: InstructionSet;
  /** @internal */
  readonly backend: Backend;

  private constructor(backend: Backend, convention: Convention) {
    this.convention = convention;
    this.conventions = backend.conventions;
    this.instructions = backend.instructions;
    this.backend = backend;
  }

  /** @internal It must be one of `conventions`. */
  conventionOf({ convention: wanted }: Signature): Convention {
    if (wanted === undefined || wanted === this.convention.name) return this.convention;
    return this.conventions.find(({ name }) => name === wanted) as Convention;
  }

  static x86_64(convention: Convention): Machine {
    return new Machine(X86_64, convention);
  }

  static aarch64(convention: Convention): Machine {
    return new Machine(createBackend(), convention);
  }

  /** The machine for a target, or undefined if there is no back end for it. */
  static forTarget({ triple, convention }: TargetInfo): Machine | undefined {
    const backend = BACKENDS[triple.arch];
    return convention === undefined || backend === undefined ? undefined : new Machine(backend(), convention);
  }
}
