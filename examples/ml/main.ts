/** `main.ts FILE` interprets an ML program, and `main.ts FILE OUTPUT` builds an executable. */
import { parseArgs } from "node:util";
import { CompileError, compileModule, Interpreter, joinModules, writeExecutable } from "rucc";
import { build } from "./build.ts";

const { values, positionals } = parseArgs({
  options: { stress: { type: "boolean" }, target: { type: "string" } },
  allowPositionals: true,
});
const [file, output] = positionals as (string | undefined)[];
const { stress, target } = values;

try {
  if (file === undefined) throw new CompileError("give an ML program, and a name for the executable if you want one");
  const modules = build(file, { stress });
  if (output === undefined) {
    process.exitCode = Number(new Interpreter(joinModules(modules)).call("main", [0n, 0n]));
  } else {
    const options = { target, level: 2, debugInfo: true } as const;
    const [runtime, ...others] = modules;
    const libraries = others.map((module, index) => ({ name: `${index}.o`, bytes: compileModule(module, options) }));
    writeExecutable(output, compileModule(runtime, { ...options, emit: "executable", libraries }));
  }
} catch (error) {
  if (!(error instanceof CompileError)) throw error;
  console.error(error.format());
  process.exitCode = 1;
}
