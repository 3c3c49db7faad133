/** The two programs that rucc runs: clang to read C, and a C compiler for some links. Their own messages go straight to the user. */
import { spawnSync } from "node:child_process";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { CompileError } from "@rucc/base";
import { hostTriple } from "@rucc/module/internal";
import { parseTriple } from "@rucc/target";
import { attempt, replaceFile } from "./files.ts";
import type { Options } from "./options.ts";

export interface Linker {
  readonly program: string;
  /** What it adds to the name of an executable that has no extension. */
  readonly extension: string;
  readonly defaultOutput: string;
}

const NATIVE: Linker = { program: "cc", extension: "", defaultOutput: "a.out" };
const MINGW: Linker = { program: "x86_64-w64-mingw32-gcc", extension: ".exe", defaultOutput: "a.exe" };

export function isWindows(target: string | undefined): boolean {
  return parseTriple(target ?? hostTriple())?.os === "windows";
}

export function isForHost(target: string | undefined): boolean {
  const [own, host] = [target ?? hostTriple(), hostTriple()].map(parseTriple);
  return own?.arch === host?.arch && own?.os === host?.os;
}

/** The linker for objects that were compiled for these targets, where undefined is the host. */
export function linkerFor(targets: readonly (string | undefined)[]): Linker {
  const windows = targets.map((target) => target ?? hostTriple()).find(isWindows);
  if (windows === undefined) {
    const foreign = targets.find((target) => !isForHost(target));
    return foreign === undefined
      ? NATIVE
      : { ...NATIVE, program: `${parseTriple(foreign)?.arch ?? foreign}-linux-gnu-gcc` };
  }
  if (!targets.every(isWindows)) throw new CompileError(`only some inputs are for ${windows}; give --target`);
  const msvc = targets.find((target) => parseTriple(target ?? "")?.msvc);
  if (msvc !== undefined)
    throw new CompileError(`rucc does not link for ${msvc}; give the objects of -c to its linker`);
  return MINGW;
}

export function executableName(output: string | undefined, { extension, defaultOutput }: Linker): string {
  if (output === undefined) return defaultOutput;
  return path.extname(output) === "" && output !== os.devNull ? output + extension : output;
}

function runTool(program: string, args: readonly string[], ifMissing: string): Uint8Array {
  const { error, status, stdout } = spawnSync(program, args, {
    stdio: ["inherit", "pipe", "inherit"],
    maxBuffer: Infinity,
  });
  if (error !== undefined) throw new CompileError(`cannot run ${program}: ${ifMissing}`);
  if (status !== 0) throw new CompileError(`${program} failed`);
  return stdout;
}

/** Keeps a file's name from being read as an option, or as a file of options. */
function asFile(file: string): string {
  return /^(-.|@)/.test(file) ? `./${file}` : file;
}

/** LLVM IR text for a C file, as clang's front end alone makes it. */
export function compileC(file: string, { target, clangFlags, languageFlags, linkFlags }: Options): Uint8Array {
  const args = [
    ...["-S", "-emit-llvm", "-Xclang", "-disable-llvm-passes", "-o", "-"],
    // rucc's own option decides that.
    "-fomit-frame-pointer",
    ...(target === undefined ? [] : [`--target=${target}`]),
    ...(isWindows(target) ? [] : [linkFlags.includes("-shared") ? "-fPIC" : "-fPIE"]),
    ...clangFlags,
    ...languageFlags,
    ...["-x", "c", asFile(file)],
  ];
  const advice = "rucc reads C through clang; install it, or set RUCC_CLANG to its name, such as clang-19";
  return runTool(process.env.RUCC_CLANG ?? "clang", args, advice);
}

/** Links objects, each given as its bytes or as a file's name. `reason` is what rucc's own linker cannot take. */
export function link(
  linker: Linker,
  inputs: readonly (Uint8Array | string)[],
  output: string,
  flags: readonly string[],
  reason: string,
): void {
  const folder = attempt("make a temporary folder", () => fs.mkdtempSync(path.join(os.tmpdir(), "rucc-")));
  try {
    replaceFile(output, (draft) => {
      const files = inputs.map((input, index) => {
        if (typeof input === "string") return asFile(input);
        const file = path.join(folder, `input${index + 1}.o`);
        fs.writeFileSync(file, input);
        return file;
      });
      runTool(
        linker.program,
        [...files, ...flags, "-o", draft],
        `linking with ${reason} needs a C toolchain; -c writes an object without one`,
      );
    });
  } finally {
    fs.rmSync(folder, { recursive: true, force: true });
  }
}
