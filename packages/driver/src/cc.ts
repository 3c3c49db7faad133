/** Links through a C compiler. */
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { CompileError } from "@rucc/base";
import { parseTriple } from "@rucc/target";
import { hostTriple } from "@rucc/target/internal";
import { descriptorOf, replaceFile, STANDARD, withTemporaryFolder, writeOutput } from "./files.ts";
import type { Flag } from "./flags.ts";
import { asFile, runTool } from "./tool.ts";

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

export function executableName(output: string | undefined, { extension, defaultOutput }: Linker): string {
  if (output === undefined) return defaultOutput;
  const isSpecial = output === os.devNull || descriptorOf(output) !== undefined;
  return path.extname(output) === "" && !isSpecial ? output + extension : output;
}

/** `line` has objects as bytes, the names of files, and flags. `reason` is what rucc's own linker cannot take. */
export function linkWithCc(
  program: string,
  line: readonly (Uint8Array | string | Flag)[],
  output: string,
  reason: string,
): void {
  withTemporaryFolder((folder) => {
    replaceFile(output, (draft) => {
      const args = line.flatMap((item, index) => {
        if (typeof item === "string") return asFile(item);
        if (!(item instanceof Uint8Array)) return item.args;
        const file = path.join(folder, `input${index + 1}.o`);
        fs.writeFileSync(file, item);
        return file;
      });
      const advice = `linking with ${reason} needs a C toolchain; -c writes an object without one`;
      // Such as the map of -Wl,-M.
      const printed = runTool([program], [...args, "-o", draft], advice);
      if (printed.length > 0) writeOutput(STANDARD, printed);
      // The linker makes nothing if it was only asked a question, as by -Wl,--version.
      if (!fs.existsSync(draft)) throw new CompileError(`${program} made no ${output}`);
    });
  });
}
