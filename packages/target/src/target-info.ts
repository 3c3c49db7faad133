import type { Convention } from "./convention.ts";
import type { Arch, Os, Triple } from "./triple.ts";
import { SYSV, WIN64 } from "./x86_64/conventions.ts";

export type ObjectFormat = "elf" | "coff" | "mach-o";

const FORMATS: Record<Os, ObjectFormat> = { linux: "elf", windows: "coff", darwin: "mach-o" };
const CONVENTIONS: Partial<Record<Arch, Record<Os, Convention>>> = {
  x86_64: { linux: SYSV, windows: WIN64, darwin: SYSV },
};

/** What follows from a triple. */
export class TargetInfo {
  readonly triple: Triple;
  readonly objectFormat: ObjectFormat;
  /** The C calling convention, where there is a table for it. */
  readonly convention: Convention | undefined;

  constructor(triple: Triple) {
    this.triple = triple;
    this.objectFormat = FORMATS[triple.os];
    this.convention = CONVENTIONS[triple.arch]?.[triple.os];
  }
}
