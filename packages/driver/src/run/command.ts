/** `rucc run`: builds a program and runs it, or interprets it. */
import { CompileError } from "@rucc/base";
import type { Module } from "@rucc/ir";
import { WRITING_DEPENDENCIES } from "../flags.ts";
import { LOCAL_IO } from "../io.ts";
import type { Program } from "../link.ts";
import { findFlag, type Options, parseOptions } from "../options.ts";
import { runMain } from "./libc/start.ts";
import { Killed } from "./libc/surroundings.ts";
import { runNatively } from "./native.ts";
import { dieBy } from "./signal.ts";
import { THIS_PROCESS } from "./this-process.ts";

/** What running needs of the rest of the command. */
export interface Compiler {
  readonly build: (options: Options) => Program;
  readonly read: (options: Options) => Module;
}

/** Takes the arguments after `run`, and returns the program's exit code. */
export function runProgram(args: readonly string[], compiler: Compiler): number | Promise<number> {
  const end = args.includes("--") ? args.indexOf("--") : args.length;
  const ours = args.slice(0, end);
  const options = parseOptions(
    ours.filter((arg) => arg !== "--interpret"),
    LOCAL_IO,
  );
  if (options === undefined) return 0;
  if (options.emit !== "executable" || findFlag(options.flags, "-o", "-shared", ...WRITING_DEPENDENCIES) !== undefined)
    throw new CompileError(
      "rucc run writes no file, so it takes no -o, -c, -S, -E, -MD, -fsyntax-only, --emit or -shared",
    );

  const [input, ...others] = options.inputs;
  const argv = [input, ...args.slice(end + 1)];
  if (!ours.includes("--interpret")) return runNatively(options, argv, compiler.build);
  if (others.length > 0)
    throw new CompileError(`--interpret takes one input; if ${others[0]} is for the program, put -- before it`);
  refuseNativeOptions(options);
  try {
    return runMain(compiler.read(options), argv, THIS_PROCESS);
  } catch (error) {
    if (error instanceof Killed) return dieBy(error.signal);
    throw error;
  }
}

function refuseNativeOptions({ flags, linker, regalloc, stats, timePasses }: Options): void {
  const given = Object.entries({ linker, regalloc, stats, "time-passes": timePasses }).find(([, value]) => value);
  const name = given === undefined ? flags.find(({ link }) => link === "cc")?.args[0] : `--${given[0]}`;
  if (name !== undefined)
    throw new CompileError(`${name} cannot be used with --interpret, which compiles and links nothing`);
}
