import { type Arch, type Convention, TargetInfo } from "@rucc/target";
import { type InstructionSet, withImplied } from "@rucc/target/internal";
import { createBackend as aarch64 } from "./aarch64/backend.ts";
import type { Backend, SystemLowering } from "./backend.ts";
import { Platform } from "./context/platform.ts";
import { createBackend as riscv64 } from "./riscv64/backend.ts";
import { X86_64 } from "./x86_64/backend.ts";

const BACKENDS: Readonly<Record<Arch, () => Backend>> = { x86_64: () => X86_64, aarch64, riscv64 };

/** A target, with the code generator for its architecture and its system. */
export class Machine {
  readonly convention: Convention;
  /** Those that a signature may name instead. */
  readonly conventions: readonly Convention[];
  readonly instructions: InstructionSet;
  /** @internal */
  readonly platform: Platform;
  /** @internal */
  readonly backend: Backend;
  /** @internal */
  readonly system: SystemLowering;

  private constructor(platform: Platform, backend: Backend, system: SystemLowering) {
    this.convention = platform.convention;
    this.conventions = platform.conventions;
    this.instructions = backend.instructions;
    this.platform = platform;
    this.backend = backend;
    this.system = system;
  }

  /** For the system whose C convention has this one's name: Linux for `SYSV`, and Windows for `WIN64`. */
  static x86_64(convention: Convention): Machine {
    return Machine.withConvention("x86_64", convention);
  }

  static aarch64(convention: Convention): Machine {
    return Machine.withConvention("aarch64", convention);
  }

  static riscv64(convention: Convention): Machine {
    return Machine.withConvention("riscv64", convention);
  }

  /** The machine for a target, or undefined if there is no back end for it. */
  static forTarget(target: TargetInfo): Machine | undefined {
    return target.convention && Machine.create(target, target.convention);
  }

  /**
   * The same for a processor that has these extensions too.
   *
   * @throws CompileError for one that the architecture does not have.
   */
  withFeatures(names: readonly string[]): Machine {
    const { target, convention, conventions, features } = this.platform;
    const all = [...new Set([...features, ...withImplied(target.triple.arch, names)])];
    return new Machine(new Platform(target, convention, conventions, all), this.backend, this.system);
  }

  private static withConvention(arch: Arch, convention: Convention): Machine {
    const target = TargetInfo.withConvention(convention.name);
    const machine = target?.triple.arch === arch ? Machine.create(target, convention) : undefined;
    if (machine === undefined) throw new TypeError(`${arch} has no convention named ${convention.name}`);
    return machine;
  }

  private static create(target: TargetInfo, convention: Convention): Machine | undefined {
    const backend = BACKENDS[target.triple.arch]();
    const system = backend.systems[target.system.os];
    return system && new Machine(new Platform(target, convention, backend.conventions), backend, system);
  }
}
