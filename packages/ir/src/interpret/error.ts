import { CompileError, type Location } from "@rucc/base";

/** Why a program stopped: undefined behaviour, a `trap`, a `throw` that nothing caught, a limit, or something that the interpreter lacks. */
export type StopReason = "undefined" | "trap" | "exception" | "limit" | "unsupported";

export class ExecutionError extends CompileError {
  override name = "ExecutionError";
  readonly reason: StopReason;

  constructor(reason: StopReason, message: string, location?: Location) {
    super(message, location);
    this.reason = reason;
  }
}

/** What stops the program, before the interpreter has added the place. */
export class Fault extends ExecutionError {}

export function undefinedBehaviour(what: string): Fault {
  return new Fault("undefined", `undefined behaviour: ${what}`);
}
