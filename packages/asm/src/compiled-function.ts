/**
 * A function as bytes, with all that a format needs to place it. It is plain data, so it can be kept or sent to another
 * thread. Offsets count from its first byte.
 */
import type { DebugVariable, Name, Place } from "@rucc/base";
import type { PhysReg } from "@rucc/base/internal";
import type { Inst } from "@rucc/mir";
import type { Span, Whereabouts } from "@rucc/mir/internal";
import type { RelocationKind } from "@rucc/object";

export interface CompiledFunction {
  readonly name: Name;
  readonly bytes: Uint8Array;
  readonly align: number;
  /** In layout order. */
  readonly labels: readonly { readonly name: Name; readonly offset: number }[];
  readonly relocations: readonly CodeRelocation[];
  /** 64 constant bits each, and for each jump table the offsets that it leads to. */
  readonly literals: readonly bigint[];
  readonly tables: readonly (readonly number[])[];
  readonly frame: readonly FrameStep[];
  /** How many bytes of its caller's stack it removes. Depths count from above those. */
  readonly poppedSize: number;
  /** If any call catches or has roots. */
  readonly callTable: CallTable | undefined;
  /** If they were asked for, and anything in the function has a place. */
  readonly lines: FunctionLines | undefined;
}

/** The start of an instruction, or with NO_INST the end of the function. Assembly text needs a label there. */
export interface CodePoint {
  readonly inst: Inst;
  readonly offset: number;
}

/** The language-specific data that an unwinder gives to a personality routine. */
export interface CallTable {
  readonly personality: Name;
  readonly bytes: Uint8Array;
  /** In order. A distance has 4 bytes, which are filled in. An address has 8, which are zero. */
  readonly fields: readonly TableField[];
}

export type TableField =
  | { readonly offset: number; readonly from: CodePoint; readonly to: CodePoint }
  | { readonly offset: number; readonly address: Name };

/** If so, the loader must write to it. */
export function hasAddresses({ fields }: CallTable): boolean {
  return fields.some((field) => "address" in field);
}

/** A field that is still zero. */
export interface CodeRelocation {
  readonly offset: number;
  readonly kind: RelocationKind;
  /** A symbol's name, or an index among the literals or the tables. */
  readonly target: "symbol" | "literal" | "table";
  readonly index: number;
  readonly addend: number;
}

/**
 * What one instruction of a prologue or an epilogue does to the frame. A depth is a distance below the caller's stack
 * pointer.
 *
 *     push, save      stores `reg` at `depth`. A push also lowers the stack to there. A save is `bytes` above `base`
 *     restore         `reg` has its caller's value again
 *     move-stack      lowers the stack pointer by `bytes`, to `depth`
 *     set-frame       points `reg` at `depth`, which is `bytes` above the stack pointer
 *     drop-frame      the frame pointer is gone, and the stack pointer is at `depth`
 *     leave, resume   an epilogue starts; the code after its return is in the body again
 *     other           anything else in a prologue, but for probes
 */
export interface FrameStep {
  readonly action:
    "push" | "save" | "restore" | "move-stack" | "set-frame" | "drop-frame" | "leave" | "resume" | "other";
  readonly reg: PhysReg;
  readonly base: PhysReg;
  readonly bytes: number;
  readonly depth: number;
  /** The instruction, and where it ends. */
  readonly inst: Inst;
  readonly end: number;
  /** Whether the instruction is in the first block, and whether it is of the prologue. */
  readonly isInEntry: boolean;
  readonly isInPrologue: boolean;
}

/** It holds from the start of its instruction to the next row. */
export interface Row extends CodePoint {
  readonly place: Place;
  readonly isStatement: boolean;
  readonly endsPrologue: boolean;
}

export interface FunctionLines {
  /** Where the function itself is written. */
  readonly place: Place;
  /** In layout order, from the first byte of the function. */
  readonly rows: readonly Row[];
  readonly end: CodePoint;
  readonly variables: readonly FunctionVariable[];
}

export interface FunctionVariable {
  readonly variable: DebugVariable;
  readonly place: Place;
  /** Always in one place, or in some for a time. With none it has been optimised out. */
  readonly places: Whereabouts | readonly Span<CodePoint>[];
}

/** A literal's one or two words, the low one first. */
export function wordsOfLiteral(bits: bigint): bigint[] {
  return bits >> 64n === 0n ? [bits] : [BigInt.asUintN(64, bits), bits >> 64n];
}
