import type { Builder, Opcode, Type, Value } from "@rucc/ir";
import type { Vector } from "@rucc/ir/internal";
import type { Body } from "../context.ts";
import type { Operand } from "../locals.ts";
import type { Vectors } from "../lower/vectors.ts";
import type { TargetRules } from "../target.ts";
import type { LlvmType } from "../type.ts";

/** One use of an intrinsic. Where its operands are vectors, this is one lane. */
export interface Use {
  readonly body: Body;
  readonly builder: Builder;
  /** The type of the first argument. */
  readonly type: LlvmType;
  readonly result: LlvmType;
  readonly args: readonly Value[];
}

/** A library function, and the float type that it works in, which may be wider than the intrinsic's. */
export interface Routine {
  readonly name: string;
  readonly type: Type;
  /** Whether it is `pow`, standing in for a function that the target lacks. */
  readonly isPow?: boolean;
}

/** The C library as one module can reach it. */
export interface Library {
  readonly suffixes: TargetRules["libmSuffixes"];
  /** Whether this name is the library's function, whose first parameter has this type. */
  offers(name: string, type: Type): boolean;
}

export interface Intrinsic {
  /**
   * The types of the result and the arguments, as in "i:ib". Each is a letter:
   *
   *     i  an integer, the same wherever it appears     f  a float, likewise       n  any integer
   *     b  i1        c  i8        w  i32                p  ptr       d  double     m  metadata
   *     o  { i, i1 }              e  { f, i32 }         v  void      l  i32 or i64
   *     t  any type, the same wherever it appears       a  any type
   */
  readonly shape: string;
  /** Emits the intrinsic, and returns its result if it has one. */
  readonly lower: (use: Use) => Operand | undefined;
  /** The same for whole vectors that are held, given just those among its arguments. Undefined to go lane by lane. */
  readonly whole?: (body: Body, args: readonly Vector[]) => Vector | undefined;
  /** For one that is a call: what to call, if there is anything for a first argument of this type. */
  readonly routine?: (type: Type, library: Library) => Routine | undefined;
}

/** Intrinsics by their name, without `llvm.` and the types that end it. */
export type IntrinsicTable = Readonly<Record<string, Intrinsic>>;

export interface VectorUse {
  readonly body: Body;
  readonly builder: Builder;
  /** The type that `V`, `I` or `F` stands for. */
  readonly vector: LlvmType;
  readonly result: LlvmType;
  readonly args: readonly Operand[];
}

/** An intrinsic that takes or gives whole vectors. */
export interface VectorIntrinsic {
  /**
   * Any one of these may match. The small letters are scalars, and these are added:
   *
   *     V  a vector, the same wherever it appears       I, F  likewise, of integers or of floats     x  its element
   *     M  as many i1         P  as many ptr            W  any number of x     H  half as many x     D  { H, H }
   */
  readonly shapes: readonly string[];
  readonly lowerVectors: (use: VectorUse) => Operand | undefined;
  readonly routine?: Intrinsic["routine"];
}

/** One use of an instruction of some processor. */
export interface TargetUse {
  readonly body: Body;
  readonly builder: Builder;
  readonly v: Vectors;
  /** The arguments that are vectors, and the others. */
  readonly vectors: readonly Vector[];
  readonly scalars: readonly Value[];
  readonly result: LlvmType;
}

/** An instruction of some processor. It becomes portable IR, which any target can compile. */
export interface TargetIntrinsic {
  /** The result and the arguments, as for `shape`. target-shape.ts defines the letters. */
  readonly letters: string;
  /** A struct of vectors is an array of them. */
  readonly emit: (use: TargetUse) => Vector | readonly Vector[] | Value | undefined;
  readonly routine?: undefined;
}

export type Define = (name: string, letters: string, emit: TargetIntrinsic["emit"]) => void;

export type TargetTable = Record<string, TargetIntrinsic>;

export type AnyIntrinsic = Intrinsic | VectorIntrinsic | TargetIntrinsic;

/** For `Intrinsic.whole`, where the IR has the same operation. */
export function sameOnVectors(opcode: Opcode): Intrinsic["whole"] {
  return ({ vectors }, args) => vectors.map(opcode, args);
}
