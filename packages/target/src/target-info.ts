/** The one place where architecture, convention, format and system meet: a row for each target. */
import { CompileError, type ScalarName } from "@rucc/base";
import { AAPCS64, APPLE } from "./aarch64/conventions.ts";
import type { Convention } from "./convention.ts";
import type { Feature } from "./cpus.ts";
import { LP64D } from "./riscv64/conventions.ts";
import type { ObjectFormat, System } from "./system.ts";
import { parseTriple, type Triple } from "./triple.ts";
import { SYSV, WIN64 } from "./x86_64/conventions.ts";

interface Row {
  readonly triple: string;
  readonly longDouble: ScalarName;
  /** Without one, rucc knows the target's C types, and has no back end for it. */
  readonly convention?: Convention;
  readonly features: readonly Feature[];
  readonly hasVectors: boolean;
}

const X86_64 = { longDouble: "f80", features: ["sse2"], hasVectors: true } as const;
const AARCH64 = { longDouble: "f128", features: ["neon", "fma"], hasVectors: true } as const;
const RISCV64 = { longDouble: "f128", features: ["fma"], hasVectors: false } as const;

const ROWS: readonly Row[] = [
  { triple: "x86_64-unknown-linux-gnu", ...X86_64, convention: SYSV },
  { triple: "aarch64-unknown-linux-gnu", ...AARCH64, convention: AAPCS64 },
  { triple: "x86_64-unknown-linux-musl", ...X86_64, convention: SYSV },
  { triple: "aarch64-unknown-linux-musl", ...AARCH64, convention: AAPCS64 },
  { triple: "x86_64-w64-windows-gnu", ...X86_64, convention: WIN64 },
  { triple: "x86_64-pc-windows-msvc", ...X86_64, convention: WIN64, longDouble: "f64" },
  { triple: "arm64-apple-macos", ...AARCH64, convention: APPLE, longDouble: "f64", features: ["neon", "fma", "crc"] },
  { triple: "x86_64-apple-macos", ...X86_64 },
  { triple: "riscv64-unknown-linux-gnu", ...RISCV64, convention: LP64D },
];

/** Those that there is a back end for. The first is the target where nothing names one. */
export const TRIPLES: readonly string[] = ROWS.filter((row) => row.convention !== undefined).map((row) => row.triple);

function rowOf({ canonical }: Triple): Row | undefined {
  return ROWS.find((row) => parseTriple(row.triple)?.canonical === canonical);
}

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
  readonly system: System;
  readonly objectFormat: ObjectFormat;
  /** The C calling convention, where there is a table for it. */
  readonly convention: Convention | undefined;
  /** What every processor of the target has. */
  readonly features: readonly Feature[];
  /** Whether it has registers of 16 bytes. Without them, vectors are done lane by lane. */
  readonly hasVectors: boolean;
  private readonly longDouble: ScalarName;

  /** @throws CompileError if its architecture and its system are known, but not together. */
  constructor(triple: Triple) {
    const row = rowOf(triple);
    if (row === undefined) throw new CompileError(`there is no target ${triple.text}; there are ${TRIPLES.join(", ")}`);
    this.triple = triple;
    this.system = triple.system;
    this.objectFormat = triple.system.format;
    this.convention = row.convention;
    this.features = row.features;
    this.hasVectors = row.hasVectors;
    this.longDouble = row.longDouble;
  }

  /** @internal The target of a triple, if there is one. */
  static find(text: string): TargetInfo | undefined {
    const triple = parseTriple(text);
    return triple && rowOf(triple) && new TargetInfo(triple);
  }

  /** @internal The first target whose C convention has this name. */
  static withConvention(name: string): TargetInfo | undefined {
    const row = ROWS.find(({ convention }) => convention?.name === name);
    return row && TargetInfo.find(row.triple);
  }

  /** @internal Undefined if rucc does not link for it. */
  get libraryFolders(): readonly string[] | undefined {
    return this.system.libraryFolders[this.triple.arch];
  }

  /** The scalar that stands for a C type here, to give to `structLayout` or `unionLayout`. */
  scalarOf(type: CType): ScalarName {
    const { long, wchar } = this.system;
    return { ...COMMON_TYPES, long, wchar_t: wchar, "long double": this.longDouble }[type];
  }
}

/** From Node's names to a triple's. */
const HOST_NAMES: Partial<Record<string, string>> = {
  x64: "x86_64",
  arm64: "aarch64",
  linux: "unknown-linux-gnu",
  win32: "w64-windows-gnu",
  darwin: "apple-darwin",
};

/** A browser is no platform to compile for, so there it is the first of those that rucc knows. */
export function hostTriple(): string {
  const { process: host } = globalThis as { readonly process?: { readonly arch?: string; readonly platform: string } };
  return host?.arch === undefined
    ? TRIPLES[0]
    : [host.arch, host.platform].map((name) => HOST_NAMES[name] ?? name).join("-");
}
