/** Runs a program in the interpreter: what the loader and C's start-up code do around `main`. */
import { CompileError } from "@rucc/base";
import { Interpreter, type Module, Type, verifyModule } from "@rucc/ir";
import { isFloat } from "@rucc/ir/internal";
import { inUtf8 } from "./bytes.ts";
import { cLibrary } from "./library.ts";
import { Exit, Process } from "./process.ts";
import { Killed, type Surroundings } from "./surroundings.ts";

/** Returns the exit code. Throws an ExecutionError if the program does what it must not, and `Killed` for a signal. */
export function runMain(module: Module, argv: readonly string[], system: Surroundings): number {
  verifyModule(module);
  const program = new Process(module, argv[0], system);
  program.attach(new Interpreter(module, { imports: cLibrary(program) }));
  try {
    program.interpreter.runInitializers("constructor");
    return program.exit(callMain(program, module, argv, system.environment()));
  } catch (error) {
    if (error instanceof Exit) return error.code;
    if (error instanceof Killed) throw error;
    // What was printed before a fault helps to find it.
    program.stdout.flushQuietly();
    throw error;
  }
}

function callMain(program: Process, module: Module, argv: readonly string[], environment: readonly string[]): bigint {
  const main = module.lookup("main");
  if (main?.signature === undefined || !main.defined) throw new CompileError(`${argv[0]} defines no function @main`);
  const args = [BigInt(argv.length), stringArray(program, argv), stringArray(program, environment)];
  const { params, results } = main.signature;
  if (
    params.length > args.length ||
    [...params, ...results].some(({ kind, type }) => kind !== "scalar" || isFloat(type))
  )
    throw new CompileError("@main must take at most argc, argv and envp, and return an integer or nothing");
  return BigInt(program.interpreter.call("main", args.slice(0, params.length)).at(0) ?? 0);
}

/** Pointers to the strings, and then a null one. */
function stringArray(program: Process, strings: readonly string[]): bigint {
  const array = program.memory.allocate(8 * (strings.length + 1));
  for (const [index, text] of strings.entries()) {
    program.memory.store(Type.Ptr, array + BigInt(8 * index), program.newString(inUtf8(text)));
  }
  return array;
}
