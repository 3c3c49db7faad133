/** The C compiler that links for each target, and how it names its output. */
import os from "node:os";
import path from "node:path";
import { CompileError } from "@rucc/base";
import { parseTriple } from "@rucc/target";
import { hostTriple } from "@rucc/target/internal";
import type { Io } from "./io.ts";

export interface Linker {
  /** The C compiler that links for the target on the target itself, and on any other host. */
  readonly native?: string;
  readonly program?: string | undefined;
  /** Whether that has libraries which rucc's own linker knows nothing of. */
  readonly hasMoreLibraries?: true;
  /** What it adds to the name of an executable that has no extension. */
  readonly extension: string;
  readonly defaultOutput: string;
}

const UNIX = { extension: "", defaultOutput: "a.out" };
const WINDOWS = { extension: ".exe", defaultOutput: "a.exe" };
/** By canonical triple. */
const LINKERS: Partial<Record<string, Linker>> = {
  "x86_64-linux-gnu": { ...UNIX, native: "cc", program: "x86_64-linux-gnu-gcc" },
  "aarch64-linux-gnu": { ...UNIX, native: "cc", program: "aarch64-linux-gnu-gcc" },
  "riscv64-linux-gnu": { ...UNIX, native: "cc", program: "riscv64-linux-gnu-gcc" },
  "x86_64-linux-musl": { ...UNIX, program: "x86_64-linux-musl-gcc" },
  "aarch64-linux-musl": { ...UNIX, program: "aarch64-linux-musl-gcc" },
  "aarch64-darwin-apple": { ...UNIX, native: "cc" },
  "x86_64-windows-gnu": { ...WINDOWS, program: "x86_64-w64-mingw32-gcc", hasMoreLibraries: true },
  "x86_64-windows-msvc": WINDOWS,
};

export function isForHost(target: string): boolean {
  return parseTriple(target)?.canonical === parseTriple(hostTriple())?.canonical;
}

export function linkerFor(target: string): Linker {
  const linker = LINKERS[parseTriple(target)?.canonical ?? ""];
  if (linker === undefined)
    throw new CompileError(`rucc does not link for ${target}; give the objects of -c to its linker`);
  return isForHost(target) ? { ...linker, program: linker.native ?? linker.program } : linker;
}

export function executableName(output: string | undefined, { extension, defaultOutput }: Linker, io: Io): string {
  if (output === undefined) return defaultOutput;
  const isSpecial = output === os.devNull || io.descriptorOf(output) !== undefined;
  return path.extname(output) === "" && !isSpecial ? output + extension : output;
}
