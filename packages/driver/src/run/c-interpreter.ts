/** The interpreter with a C library, for the `rucc` package under Node. */
import { isRecord } from "@rucc/base/internal";
import * as ir from "@rucc/ir";
import { cLibrary, type Imports } from "./libc/library.ts";
import { Process } from "./libc/process.ts";
import { THIS_PROCESS } from "./this-process.ts";

/** An import that is given takes the place of the C library's. `exit` throws an error whose `code` is the status. */
export class Interpreter extends ir.Interpreter {
  readonly #program: Process;

  constructor(module: ir.Module, options: ir.InterpreterOptions = {}) {
    // What is wrong with the arguments is for the plain interpreter to say.
    const program = new Process(module instanceof ir.Module ? module : new ir.Module(), "program", THIS_PROCESS);
    const imports = isRecord(options) ? (options.imports ?? {}) : undefined;
    super(
      module,
      isRecord(imports) ? { ...options, imports: { ...cLibrary(program), ...imports } as Imports } : options,
    );
    program.attach(this);
    this.#program = program;
  }

  /** What the call has printed is written out by the time that it ends. */
  override call(...args: Parameters<ir.Interpreter["call"]>): ReturnType<ir.Interpreter["call"]> {
    try {
      return super.call(...args);
    } finally {
      this.#program.stdout.flushQuietly();
    }
  }
}
