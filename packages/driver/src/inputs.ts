/** What each input is, and reading it. */
import { CompileError, Source } from "@rucc/base";
import { type Module, parseModule } from "@rucc/ir";
import { importLlvm } from "@rucc/llvm";
import { parseMachineModule } from "@rucc/module";
import { parseTriple } from "@rucc/target";
import { lowerProgram, parseProgram } from "@rucc/tree";
import { runClang } from "./clang.ts";
import { STANDARD } from "./files.ts";
import { INPUT_KINDS, type InputKind, type Options } from "./options.ts";

export interface Input {
  readonly file: string;
  readonly kind: InputKind | "link";
}

export function inputsOf(options: Options): Input[] {
  return options.inputs.map((file) => ({ file, kind: kindOf(file, options) }));
}

function kindOf(file: string, options: Options): Input["kind"] {
  if (/\.(o|a|obj|lib|dll|dylib|tbd|so(\.\d+)*)$/.test(file)) return "link";
  const kind = options.kind ?? INPUT_KINDS.find((candidate) => file.toLowerCase().endsWith(`.${candidate}`));
  if (kind !== undefined) return kind;
  if (options.emit === "preprocessed" && (file === STANDARD || file.endsWith(".h"))) return "c";
  if (file.endsWith(".bc")) throw new CompileError(`${file} is LLVM bitcode; make text of it with llvm-dis`);
  const name = file === STANDARD ? "standard input" : file;
  throw new CompileError(`cannot tell what ${name} is from its name; give -x ${INPUT_KINDS.join(", -x ")}`);
}

function nameOf(file: string): string {
  return file === STANDARD ? "<stdin>" : file;
}

export function readSource(file: string, { io }: Options): Source {
  return new Source(nameOf(file), io.readInput(file));
}

/** The module takes the triple of `--target`, so that it holds where no back end is chosen too. */
export function readModule(input: Input, options: Options): Module {
  const module = parse(input, options);
  const { target } = options;
  if (target === undefined) return module;
  module.triple ??= target;
  if (parseTriple(module.triple)?.canonical !== parseTriple(target)?.canonical) {
    throw new CompileError(
      `the input was written for ${module.triple}, and the target is ${target}; make it again for that target, or leave out --target`,
      module.tripleLocation,
    );
  }
  return module;
}

function parse({ file, kind }: Input, options: Options): Module {
  if (kind === "c")
    return importLlvm(new Source(`${nameOf(file)} (as LLVM IR)`, runClang(file, options)), { target: options.target });
  const source = readSource(file, options);
  if (kind === "tree") return lowerProgram(parseProgram(source));
  if (kind === "mir") return parseMachineModule(source, options.target);
  return kind === "ll" ? importLlvm(source, { target: options.target }) : parseModule(source);
}
