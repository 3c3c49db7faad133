/** What the bridge needs of an operating system. Each adds its code to the bridge's program. */
import type { FunctionBuilder, FunctionRef, Operand, Program, Value } from "@rucc/builder";

export type Pointer = Value<"ptr">;

/** Enough for any system's signal. */
export const SIGNAL_WORDS = 24;

export interface System {
  /** Defines those of the `Bridge` functions that differ between systems. */
  defineCalls(program: Program, findImage: FunctionRef<readonly ["ptr"], "bool">): void;
  /** Milliseconds, on a clock that is never set back. */
  now(f: FunctionBuilder, program: Program): Value<"u64">;
  /** A key has a pointer for each thread, and calls `atThreadEnd` with it. Gives whether there was one to spare. */
  createKey(f: FunctionBuilder, program: Program, place: Pointer, atThreadEnd: Operand<"ptr">): Value<"bool">;
  readonly keyFunctions: { readonly get: string; readonly set: string; readonly delete: string };
  /** A signal is prepared, and then one thread waits on it until another raises it. */
  prepareSignal(f: FunctionBuilder, program: Program, signal: Pointer): void;
  awaitSignal(f: FunctionBuilder, program: Program, signal: Pointer): void;
  raiseSignal(f: FunctionBuilder, program: Program, signal: Pointer): void;
  /** What else the loader must find in the bridge. */
  readonly symbols: readonly string[];
}

/** For a few instructions that threads seldom run at once. `lock` is an i32. */
export function locked(f: FunctionBuilder, lock: Operand<"ptr">, work: () => void): void {
  f.while(
    () => f.ne(f.atomic("exchange", lock, f.const("i32", 1), "acquire"), 0),
    () => {
      f.pause();
    },
  );
  work();
  f.atomicStore(f.const("i32", 0), lock, "release");
}

/** Keeps a function from JavaScript, and leaves it to the addon's runtime or to the loader. */
export function native<F extends FunctionRef>(func: F): F {
  func.symbol.visibility = "protected";
  return func;
}
