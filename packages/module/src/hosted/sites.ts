/** The places where checked code can stop. Native code knows one by its number, which is never 0. */
import type { Location, Locator } from "@rucc/base";
import { NO_POSITION } from "@rucc/base/internal";
import type { GlobalSymbol, Module, StopReason } from "@rucc/ir";

/** The reasons are the interpreter's. */
const CAUSES = {
  trap: ["trap", "trap"],
  zero: ["undefined", "division by zero"],
  overflow: ["undefined", "overflow in a division"],
  stack: ["limit", "stack overflow"],
  timeout: ["limit", "timeout"],
  throw: ["exception", "uncaught exception"],
} as const satisfies Record<string, readonly [StopReason, string]>;

export type Cause = keyof typeof CAUSES;

/** What an error is made from. Its message is `what`, any thrown word, and `where`. */
export interface Site {
  readonly reason: StopReason;
  readonly what: string;
  readonly where: string;
  readonly function?: string;
  readonly location?: Location | undefined;
}

interface Entry {
  readonly cause: Cause;
  readonly module: Module;
  readonly symbol: GlobalSymbol;
  readonly source: Locator | undefined;
  readonly position: number;
}

export class Sites {
  readonly first: number;
  private readonly entries: Entry[] = [];

  constructor(first = 1) {
    this.first = first;
  }

  get end(): number {
    return this.first + this.entries.length;
  }

  add(entry: Entry): number {
    return this.first + this.entries.push(entry) - 1;
  }

  find(number: number): Site | undefined {
    if (number < this.first || number >= this.end) return undefined;
    const { cause, module, symbol, source, position } = this.entries[number - this.first];
    const [reason, what] = CAUSES[cause];
    const location = position === NO_POSITION || source === undefined ? undefined : locate(source, position);
    const at = location === undefined ? "" : ` at ${location.file}:${location.line}:${location.column}`;
    const where = ` in ${module.describe(symbol)}${at}`;
    return { reason, what, where, function: module.names.text(symbol.name), location };
  }
}

/** The author of a program wants its source, and not the IR that was made from that. */
function locate(source: Locator, position: number): Location {
  const origin = source.origin(position);
  const { file, line, column = 1 } = origin !== undefined && origin.line > 0 ? origin : source.locate(position);
  return { file, line, column, excerpt: "" };
}
