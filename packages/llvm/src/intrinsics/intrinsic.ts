import type { Builder, Value } from "@rucc/ir";
import type { Body } from "../context.ts";
import type { Operand } from "../locals.ts";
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

export interface Intrinsic {
  /**
   * The types of the result and the arguments, as in "i:ib". Each is a letter:
   *
   *     i  an integer, the same wherever it appears     f  a float, likewise       n  any integer
   *     b  i1        c  i8        w  i32                p  ptr       d  double     m  metadata
   *     o  { i, i1 }              e  { f, i32 }         v  void      s  any scalar    l  i32 or i64
   */
  readonly shape: string;
  /** Emits the intrinsic, and returns its result if it has one. */
  readonly lower: (use: Use) => Operand | undefined;
  /** For one that is a call: the function to call, given the type of the first argument. */
  readonly libraryName?: (type: LlvmType) => string;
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
  readonly libraryName?: Intrinsic["libraryName"];
}

export type AnyIntrinsic = Intrinsic | VectorIntrinsic;
