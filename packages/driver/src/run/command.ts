/** `rucc run`: builds a program and runs it, or interprets it. */
import { CompileError } from "@rucc/base";
import type { Module } from "@rucc/ir";
import { type Options, parseOptions } from "../options.ts";
import { runNatively } from "./native.ts";

/** What running needs of the rest of the command. */
export interface Compiler {
  readonly build: (options: Options) => void;
  readonly read: (input: string, options: Options) => Module;
}

/** Takes the arguments after `run`, and returns the program's exit code. */
export function runProgram(args: readonly string[], compiler: Compiler): number {
  const end = args.includes("--") ? args.indexOf("--") : args.length;
  const options = parseOptions(args.slice(0, end));
  if (options === undefined) return 0;
  if (options.emit !== "executable" || options.output !== undefined)
    throw new CompileError("rucc run writes no output, so it takes no -o, -c, -S or --emit");
  return runNatively(options, args.slice(end + 1), compiler.build);
}
