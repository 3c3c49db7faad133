/** Calling conventions as tables. assigner.ts places arguments and results by them. */
import type { Layout, ScalarName } from "@rucc/base";
import type { PhysReg } from "@rucc/base/internal";

export interface Convention {
  readonly name: string;
  /** How a value travels, if there are registers enough left for all its parts. */
  readonly classify: (type: ScalarName | Layout, role: "argument" | "result") => Passing;
  /**
   * With this, whatever is unnamed or finds too few float registers travels as integers instead, and so does a float of 16
   * bytes. A pair may then have its low word in the last register and its high word on the stack. An unnamed one starts at an
   * even register.
   */
  readonly asIntegers?: (type: ScalarName | Layout) => Passing;
  /** The alignment of a struct that goes among the stack arguments. */
  readonly argumentAlign: (layout: Layout, isNamed: boolean) => number;
  readonly intArgs: readonly PhysReg[];
  readonly floatArgs: readonly PhysReg[];
  /** Whether the nth argument takes the nth register of its class, whatever class those before it had. */
  readonly positional: boolean;
  /** Whether a struct that finds too few registers leaves them for later arguments. */
  readonly backfills: boolean;
  /** Whether a pair starts at an even register. */
  readonly alignsPairs: boolean;
  /** Whether a named argument on the stack takes only its own size and alignment, and not whole words. */
  readonly packsStack: boolean;
  /** Whether the unnamed arguments of a variadic call pass up every register. */
  readonly stacksUnnamed: boolean;
  /** Whether arguments over 8 bytes are passed as a pointer to a copy. */
  readonly largeByReference: boolean;
  /** Whether an i32 is sign-extended to a whole word, and a narrower integer that is extended at all fills one too. */
  readonly extendsToWords?: true;
  readonly intResults: readonly PhysReg[];
  readonly floatResults: readonly PhysReg[];
  /** How many f80 results can be left on the x87 stack. */
  readonly x87Results: number;
  /** Where the hidden result pointer arrives, if not as the first argument. */
  readonly sretArgument: PhysReg | undefined;
  /** Where a function gives back its hidden result pointer, if it must. */
  readonly sretResult: PhysReg | undefined;
  readonly calleeSaved: readonly PhysReg[];
  /** What a call destroys: a mask for each register class. */
  readonly clobbers: Int32Array;
  /** The bytes that a caller leaves below the stack arguments for the callee's use. */
  readonly homeSize: number;
  /** The bytes below the stack pointer that signal handlers leave alone. */
  readonly redZone: number;
  /** The stack pointer's alignment at a call. */
  readonly stackAlign: number;
  readonly vaListSize: number;
  /** Whether the callee removes its stack arguments, so that a tail call may have more of them than its caller has. */
  readonly calleePops?: true;
}

/** Some bytes of a value, and the type of the register that holds them, which may be wider. */
export interface Part {
  readonly type: "i64" | "i128" | "f32" | "f64" | "f80" | "v128";
  readonly offset: number;
  readonly size: number;
}

/**
 * In registers, as these parts; in `memory`, as a copy among the stack arguments; or by `reference`, as the address of
 * a copy. A result that is not in registers goes by reference, through the hidden pointer.
 */
export type Passing = readonly Part[] | "memory" | "reference";

/** A value that needs no classifying. A `pair` is two integer words that stay together, and `x87` is an f80. */
export interface Shape {
  readonly kind: "int" | "float" | "pair" | "x87" | "sret" | "memory";
  readonly size: number;
  readonly align: number;
}

export interface Place {
  /** The registers that hold the value, the low part first. What they leave is on the stack. */
  readonly registers: readonly PhysReg[];
  /** On the stack, its distance above the stack pointer at the call. */
  readonly offset: number;
}

export interface Placement {
  readonly places: readonly Place[];
  /** How many registers of each class are taken. */
  readonly intCount: number;
  readonly floatCount: number;
  /** The size of the argument area, with the home area. */
  readonly stackSize: number;
}
