/** The `rucc` command: from arguments to files. */
import path from "node:path";
import { CompileError, Source } from "@rucc/base";
import { type Module, parseModule } from "@rucc/ir";
import { importLlvm } from "@rucc/llvm";
import { compileModule, type CompileOptions, parseMachineModule, Statistics } from "@rucc/module";
import { lowerProgram, parseProgram, printProgram, stagesOf } from "@rucc/tree";
import { readInput, refuseOverwriting, requireReadable, STANDARD } from "./files.ts";
import { watchStandardOutput, writeMessage, writeOutput } from "./files.ts";
import { linkProgram } from "./link.ts";
import { INPUT_KINDS, type InputKind, type Options, parseOptions } from "./options.ts";
import { formatReport } from "./report.ts";
import { runProgram } from "./run/command.ts";
import { compileC } from "./toolchain.ts";

export enum ExitCode {
  Success = 0,
  BadInput = 1,
  InternalError = 2,
}

/** Runs the command with these arguments, prints any message to standard error, and returns the exit code. */
export function main(args: readonly string[]): number | Promise<number> {
  try {
    if (args[0] === "run") return runProgram(args.slice(1), { build: run, read: readSource });
    const options = parseOptions(args);
    // Without options, help or the version is on its way out.
    if (options === undefined) watchStandardOutput();
    else run(options);
    return ExitCode.Success;
  } catch (error) {
    if (error instanceof CompileError) {
      writeMessage(`${error.location === undefined ? "rucc: " : ""}${error.format()}\n`);
      return ExitCode.BadInput;
    }
    console.error("rucc: internal error; this is a bug in rucc, so please report it with the input\n", error);
    return ExitCode.InternalError;
  }
}

function run(options: Options): void {
  const { inputs, emit } = options;
  const kinds = inputs.map((input) => kindOf(input, options));
  const outputs = emit === "executable" ? [] : inputs.map((input) => outputFor(input, options));
  checkCombination(options, kinds, outputs);
  inputs.forEach(requireReadable);
  const statistics = options.stats !== undefined || options.timePasses ? new Statistics() : undefined;

  const compiling = (kind: InputKind): CompileOptions => ({ ...compileOptions(kind, options), statistics });
  const load = (input: string, kind: InputKind): Module => {
    const read = (): Module => readModule(input, kind, options);
    return statistics === undefined ? read() : statistics.time("read", read);
  };

  if (emit === "executable") {
    const read = kinds.map((kind, index) =>
      kind === "link" ? inputs[index] : { module: load(inputs[index], kind), options: compiling(kind) },
    );
    linkProgram(read, options);
  } else {
    // Everything is compiled before anything is written, so that a fault in one input leaves every output as it was.
    const results = kinds
      .filter((kind) => kind !== "link")
      .map((kind, index) => {
        if (emit === "trees") return printTreeStages(inputs[index], kind);
        return compileModule(load(inputs[index], kind), { ...compiling(kind), emit });
      });
    for (const [index, contents] of results.entries()) writeOutput(outputs[index], contents);
  }

  if (statistics !== undefined) writeMessage(formatReport(statistics, options));
}

function kindOf(input: string, options: Options): InputKind | "link" {
  if (/\.(o|a|obj|lib|dll|so(\.\d+)*)$/.test(input)) return "link";
  const kind = options.kind ?? INPUT_KINDS.find((candidate) => input.toLowerCase().endsWith(`.${candidate}`));
  if (kind !== undefined) return kind;
  if (input.endsWith(".bc")) throw new CompileError(`${input} is LLVM bitcode; make text of it with llvm-dis`);
  const name = input === STANDARD ? "standard input" : input;
  throw new CompileError(`cannot tell what ${name} is from its name; give -x ${INPUT_KINDS.join(", -x ")}`);
}

function outputFor(input: string, { output, emit }: Options): string {
  if (output !== undefined) return output;
  if (emit !== "object" && emit !== "assembly") return STANDARD;
  return `${input === STANDARD ? "a" : path.parse(input).name}${emit === "object" ? ".o" : ".s"}`;
}

function checkCombination(options: Options, kinds: readonly (InputKind | "link")[], outputs: readonly string[]): void {
  const { inputs, emit, languageFlags } = options;
  if (languageFlags.length > 0 && !kinds.includes("c")) {
    throw new CompileError(`unknown option '${languageFlags[0]}'; it could go to clang, but there is no C input`);
  }
  if (emit !== "executable" && kinds.includes("link")) {
    throw new CompileError(`${inputs[kinds.indexOf("link")]} is for the linker, and this command does not link`);
  }
  if (emit === "executable" && options.output === STANDARD)
    throw new CompileError("an executable needs a file to go to");
  if (emit === "executable" && options.output !== undefined) refuseOverwriting(inputs, options.output);
  outputs.forEach((output, index) => {
    if (outputs.indexOf(output) !== index) {
      throw new CompileError(`several inputs would be written to ${output === STANDARD ? "standard output" : output}`);
    }
    refuseOverwriting(inputs, output);
  });
}

function compileOptions(kind: InputKind, options: Options): CompileOptions {
  const { target, level, passes, regalloc, framePointer, redZone, verify, debugInfo } = options;
  const mayBeOptimised = kind === "ll" && !options.thorough;
  return { target, level, passes, mayBeOptimised, regalloc, framePointer, redZone, verify, debugInfo };
}

function printTreeStages(input: string, kind: InputKind): string {
  if (kind !== "tree") throw new CompileError(`--emit=trees is for .tree input, and ${input} is not that`);
  const { shared, canonical, flat } = stagesOf(parseProgram(new Source(nameOf(input), readInput(input))));
  const stages = Object.entries({ shared, canonical, flat });
  return stages.map(([stage, program]) => `; ${stage}\n${printProgram(program)}`).join("\n");
}

function nameOf(input: string): string {
  return input === STANDARD ? "<stdin>" : input;
}

function readSource(input: string, options: Options): Module {
  const kind = kindOf(input, options);
  if (kind === "link" || kind === "mir") throw new CompileError(`${input} is machine code, and cannot be interpreted`);
  checkCombination(options, [kind], []);
  requireReadable(input);
  return readModule(input, kind, options);
}

function readModule(input: string, kind: InputKind, options: Options): Module {
  const name = nameOf(input);
  if (kind === "c") return importLlvm(new Source(`${name} (as LLVM IR)`, compileC(input, options)));
  const source = new Source(name, readInput(input));
  if (kind === "tree") return lowerProgram(parseProgram(source));
  if (kind === "mir") return parseMachineModule(source, options.target);
  return kind === "ll" ? importLlvm(source) : parseModule(source);
}
