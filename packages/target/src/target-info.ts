import type { ScalarName } from "@rucc/base";
import { AAPCS64 } from "./aarch64/conventions.ts";
import type { Convention } from "./convention.ts";
import type { Arch, Os, Triple } from "./triple.ts";
import { SYSV, WIN64 } from "./x86_64/conventions.ts";

export type ObjectFormat = "elf" | "coff" | "mach-o";

const FORMATS: Record<Os, ObjectFormat> = { linux: "elf", windows: "coff", darwin: "mach-o" };
const CONVENTIONS: Partial<Record<Arch, Partial<Record<Os, Convention>>>> = {
  aarch64: { linux: AAPCS64 },
  x86_64: { linux: SYSV, windows: WIN64 },
};

const COMMON_TYPES = {
  bool: "i1",
  char: "i8",
  short: "i16",
  int: "i32",
  "long long": "i64",
  __int128: "i128",
  size_t: "i64",
  pointer: "ptr",
  float: "f32",
  double: "f64",
} as const;

/** C's scalar types. Whether one is signed makes no difference to its layout. */
export type CType = keyof typeof COMMON_TYPES | "long" | "long double" | "wchar_t";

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

  /** The scalar that stands for a C type here, to give to `structLayout` or `unionLayout`. */
  scalarOf(type: CType): ScalarName {
    const { arch, os, msvc } = this.triple;
    if (type === "long") return os === "windows" ? "i32" : "i64";
    if (type === "wchar_t") return os === "windows" ? "i16" : "i32";
    if (type !== "long double") return COMMON_TYPES[type];
    if (arch === "x86_64") return msvc ? "f64" : "f80";
    return os === "linux" ? "f128" : "f64";
  }
}
