/** An operating system with its C library, as data. What it asks of one architecture's code is in codegen. */
import type { ScalarName } from "@rucc/base";

export type Arch = "x86_64" | "aarch64" | "riscv64";
export type Os = "linux" | "windows" | "darwin";
export type ObjectFormat = "elf" | "coff" | "mach-o";

export interface System {
  readonly os: Os;
  /** The C library, or on Windows the toolchain. Code for one does not fit another. */
  readonly environment: "gnu" | "musl" | "msvc" | "apple";
  /** How a triple names it, after the architecture. */
  readonly spelling: RegExp;
  readonly format: ObjectFormat;
  /** What stands before a C name in an object. */
  readonly symbolPrefix?: string;
  readonly long: ScalarName;
  readonly wchar: ScalarName;
  /** Whether its libm has functions such as `fmodf128`. */
  readonly hasQuadMath: boolean;
  /** The functions that its libraries do not export, of those that other systems have. */
  readonly lacks?: RegExp;
  /** The library's symbol that code uses to find a thread-local. */
  readonly threadHelper?: string;
  /** Beyond this, not every loader aligns a program's thread-locals as they ask. */
  readonly maxThreadAlign?: number;
  /** Whether a program registers its destructors as it starts, where others have the loader run a list of them. */
  readonly registersDestructors?: true;
  /** Whether another file can take the place of a library's own symbols, so that a library's code must allow for that. */
  readonly hasPreemption: boolean;
  /** The files that `-l` looks for, with `*` for the name; and the names that stand for parts of the C library. */
  readonly libraryFiles: readonly string[];
  readonly cLibraryParts: readonly string[];
  /** The files of the C library, if a linker can read them. The first is always there. */
  readonly cLibraryFiles?: readonly string[];
  /** Where its libraries are kept, in the order of search. rucc's own linker serves just the targets that have them. */
  readonly libraryFolders: Readonly<Partial<Record<Arch, readonly string[]>>>;
}
