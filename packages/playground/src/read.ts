/** From the editor's text to a module, and from an error back to its place there. */
import { transform } from "sucrase";
import * as rucc from "../../bundle/src/index.ts";
import type { Fault, Input } from "./protocol.ts";

const FILE = "playground";
const SCRIPT = "playground-program.js";
/** `new Function` puts this many in front of a body. */
const HEADER_LINES = 2;

/** A builder's program prints through `print`. */
export function readModule({ text, language, target }: Input, print: (text: string) => void): rucc.Module {
  if (language === "ts") return runBuilder(text, print);
  const source = new rucc.Source(FILE, text);
  if (language === "tree") return rucc.tree.lowerProgram(rucc.tree.parseProgram(source));
  return language === "ll" ? rucc.importLlvm(source, { target }) : rucc.parseModule(source);
}

/** Gives the module of the last `Program` that the script makes. */
function runBuilder(text: string, print: (text: string) => void): rucc.Module {
  const programs: rucc.Program[] = [];
  class Program extends rucc.Program {
    constructor(options?: rucc.ProgramOptions) {
      super(options);
      programs.push(this);
    }
  }
  const require = (name: string): unknown => {
    if (name !== "rucc" && name !== "@rucc/builder")
      throw new Error(`only "rucc" can be imported here, and not ${JSON.stringify(name)}`);
    return { ...rucc, Program };
  };
  const log = (...values: unknown[]): void => {
    print(`${values.map(String).join(" ")}\n`);
  };
  // This keeps each line where it was.
  const { code } = transform(text, { transforms: ["typescript", "imports"], disableESTransforms: true });
  // eslint-disable-next-line @typescript-eslint/no-implied-eval -- the page asks before it runs what came from a link
  const script = new Function("require", "exports", "console", `${code}\n//# sourceURL=${SCRIPT}`);
  Reflect.apply(script, undefined, [require, {}, { ...console, log, error: log }]);
  const program = programs.at(-1);
  if (program === undefined) throw new Error("the script must make a new Program()");
  return program.module;
}

export function faultOf(error: unknown): Fault {
  if (!(error instanceof Error)) return { message: String(error) };
  const { message, stack = "" } = error;
  const location = error instanceof rucc.CompileError ? error.location : undefined;
  if (location?.file === FILE) return { message, line: location.line, column: location.column };
  const { loc } = error as { loc?: { line: number; column: number } };
  if (loc !== undefined) return { message: message.replace(/ \(\d+:\d+\)$/, ""), ...loc };
  const line = stack.split(`${SCRIPT}:`).at(1);
  return { message, line: line === undefined ? undefined : parseInt(line) - HEADER_LINES };
}
