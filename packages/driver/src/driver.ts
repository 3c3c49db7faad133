/** The `rucc` command: from arguments to files. */
import path from "node:path";
import { CompileError } from "@rucc/base";
import { type Module, verifyModule } from "@rucc/ir";
import { compileModule, type CompileOptions, Statistics } from "@rucc/module";
import type { Unit } from "@rucc/module/internal";
import { parseProgram, printProgram, stagesOf } from "@rucc/tree";
import { runClang } from "./clang.ts";
import { checkCombination } from "./combinations.ts";
import { STANDARD } from "./files.ts";
import { resolveCpu } from "./host-cpu.ts";
import { type Input, inputsOf, readModule, readSource } from "./inputs.ts";
import { type Io, LOCAL_IO } from "./io.ts";
import { buildProgram, type Program } from "./link.ts";
import { findFlag, type Options, parseOptions } from "./options.ts";
import { formatReport } from "./report.ts";
import { runProgram } from "./run/command.ts";

export enum ExitCode {
  Success = 0,
  BadInput = 1,
  InternalError = 2,
}

/** Runs the command with these arguments, prints any message to standard error, and returns the exit code. */
export function main(args: readonly string[]): number | Promise<number> {
  return reportingBugs(() => execute(args, LOCAL_IO));
}

export function reportingBugs<T>(work: () => T): T | ExitCode {
  try {
    return work();
  } catch (error) {
    console.error("rucc: internal error; this is a bug in rucc, so please report it with the input\n", error);
    return ExitCode.InternalError;
  }
}

/** Does the command, and throws only for a bug in rucc. `rucc run` always uses this process's files and streams. */
export function execute(args: readonly string[], io: Io): number | Promise<number> {
  try {
    if (args[0] === "run") return runProgram(args.slice(1), { build, read: readToInterpret });
    const options = parseOptions(args, io);
    if (options !== undefined) run(options);
    return ExitCode.Success;
  } catch (error) {
    if (!(error instanceof CompileError)) throw error;
    io.writeMessage(`${error.location === undefined ? "rucc: " : ""}${error.format()}\n`);
    return ExitCode.BadInput;
  }
}

function run(options: Options): void {
  const { emit, output, io } = options;
  if (emit === "executable" || emit === "addon") {
    if (output === STANDARD) throw new CompileError(`an ${emit} needs a file to go to`);
    if (output !== undefined) io.refuseOverwriting(options.inputs, output);
    build(options)(output);
    return;
  }
  const inputs = checkedInputs(options);
  const outputs = outputsOf(options);
  // Everything is compiled before anything is written, so that a fault in one input leaves every output as it was.
  const results = reporting(options, (statistics) =>
    inputs.map((input) => {
      if (emit === "preprocessed") return runClang(input.file, options);
      if (emit === "trees") return printTreeStages(input, options);
      const unit = load(input, options, statistics);
      if (emit !== "nothing") return compileModule(unit.module, { ...unit.options, emit });
      if (input.kind !== "mir") verifyModule(unit.module);
      return "";
    }),
  );
  for (const [index, file] of outputs.entries()) io.writeOutput(file, results[index]);
}

function build(options: Options): Program {
  const inputs = checkedInputs(options);
  return reporting(options, (statistics) => {
    const loaded = inputs.map((input) => (input.kind === "link" ? input.file : load(input, options, statistics)));
    return buildProgram(loaded, options);
  });
}

function readToInterpret(options: Options): Module {
  const [{ file, kind }] = inputsOf(options);
  if (kind === "link" || kind === "mir") throw new CompileError(`${file} is machine code, and cannot be interpreted`);
  return readModule(checkedInputs(options)[0], options);
}

function checkedInputs(options: Options): Input[] {
  const inputs = inputsOf(options);
  checkCombination(inputs, options);
  for (const file of options.inputs) options.io.requireReadable(file);
  return inputs;
}

function reporting<T>(options: Options, work: (statistics: Statistics | undefined) => T): T {
  const statistics = options.stats !== undefined || options.timePasses ? new Statistics() : undefined;
  const result = work(statistics);
  if (statistics !== undefined) options.io.writeMessage(formatReport(statistics, options));
  return result;
}

function outputsOf({ inputs, output, emit, io }: Options): string[] {
  if (emit === "nothing") return [];
  const extension = emit === "object" ? ".o" : emit === "assembly" ? ".s" : undefined;
  const outputs = inputs.map((input) => {
    const stem = input === STANDARD ? "a" : path.parse(input).name;
    return output ?? (extension === undefined ? STANDARD : stem + extension);
  });
  outputs.forEach((file, index) => {
    // The text of -E and -M can be joined, and that of a module cannot.
    if (outputs.indexOf(file) !== index && !(emit === "preprocessed" && file === STANDARD))
      throw new CompileError(`several inputs would be written to ${file === STANDARD ? "standard output" : file}`);
    io.refuseOverwriting(inputs, file);
  });
  return outputs;
}

function load(input: Input, options: Options, statistics: Statistics | undefined): Unit {
  const read = (): Module => readModule(input, options);
  const module = statistics === undefined ? read() : statistics.time("read", read);
  const cpu = resolveCpu(module, options.target, options.cpu);
  return { module, options: { ...compileOptions(input, options), cpu, statistics } };
}

function compileOptions({ kind }: Input, options: Options): CompileOptions {
  const { target, level, passes, mayBeOptimised, regalloc, framePointer, redZone, verify, debugInfo } = options;
  const { functionSections, dataSections, compareRegalloc } = options;
  return {
    ...{ target, level, passes, mayBeOptimised, regalloc, framePointer, redZone, verify, debugInfo },
    ...{ functionSections, dataSections, compareRegalloc, tlsModel: tlsModelOf(options) },
    // Clang marks C's functions itself, and leaves out those with `no_stack_protector`.
    stackProtector: kind === "c" ? undefined : options.stackProtector,
  };
}

/** An object may end up in a shared library, unless a flag says that it will not. */
function tlsModelOf({ emit, flags, tlsModel, forExecutable }: Options): CompileOptions["tlsModel"] {
  if (emit === "executable") return findFlag(flags, "-shared") === undefined ? "initial-exec" : tlsModel;
  return tlsModel ?? (forExecutable === true ? "initial-exec" : undefined);
}

function printTreeStages({ file, kind }: Input, options: Options): string {
  if (kind !== "tree") throw new CompileError(`--emit=trees is for .tree input, and ${file} is not that`);
  const { shared, canonical, flat } = stagesOf(parseProgram(readSource(file, options)));
  const stages = Object.entries({ shared, canonical, flat });
  return stages.map(([stage, program]) => `; ${stage}\n${printProgram(program)}`).join("\n");
}
