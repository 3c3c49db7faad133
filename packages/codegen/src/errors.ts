import { CompileError, type Interner, type Location, type Name } from "@rucc/base";
import { formatGlobal } from "@rucc/base/internal";

/** Valid input that the back end has no code for. */
export class Unsupported extends CompileError {
  override name = "Unsupported";
  readonly functionName: string;
  readonly construct: string;

  constructor(names: Interner, func: Name, construct: string, location: Location | undefined) {
    super(`cannot compile ${formatGlobal(names, func)}: ${construct} is not supported`, location);
    this.functionName = names.text(func);
    this.construct = construct;
  }
}

/** A bug in rucc. */
export class InternalError extends Error {
  override name = "InternalError";

  constructor(names: Interner, func: Name, pass: string, cause: unknown) {
    const reason = cause instanceof Error ? cause.message : String(cause);
    super(`in pass '${pass}' on ${formatGlobal(names, func)}: ${reason}`, { cause });
  }
}
