/** Runs clang or cc. Their own messages go straight to the user. */
import fs from "node:fs";
import path from "node:path";
import { CompileError } from "@rucc/base";
import { childProcess } from "./child-process.ts";
import { replaceFile, STANDARD, withTemporaryFolder, writeOutput } from "./files.ts";
import type { Flag } from "./flags.ts";

/** The standard output of the first of these programs that is installed. */
export function runTool(programs: readonly string[], args: readonly string[], ifMissing: string): Uint8Array {
  for (const program of programs) {
    const { error, status, stdout } = childProcess().spawnSync(program, args, {
      stdio: ["inherit", "pipe", "inherit"],
      maxBuffer: Infinity,
    });
    if (error !== undefined) continue;
    if (status !== 0) throw new CompileError(`${program} failed`);
    return stdout;
  }
  throw new CompileError(`cannot run ${programs[0]}: ${ifMissing}`);
}

/** Keeps a file's name from being read as an option, or as a file of options. */
export function asFile(file: string): string {
  return /^(-.|@)/.test(file) ? `./${file}` : file;
}

export function isInstalled(program: string): boolean {
  return childProcess().spawnSync(program, ["--version"], { stdio: "ignore" }).error === undefined;
}

/** `line` has objects as bytes, the names of files, and flags. `reason` is what rucc's own linker cannot take. */
export function linkWithCc(
  program: string,
  line: readonly (Uint8Array | string | Pick<Flag, "args">)[],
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
