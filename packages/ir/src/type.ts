import type { ScalarName } from "@rucc/base";

/** The types of values. Integers have no sign: the operations do. */
export enum Type {
  /** No value: the type of an instruction without a result. */
  Void,
  I1,
  I8,
  I16,
  I32,
  I64,
  I128,
  F32,
  F64,
  F80,
  F128,
  Ptr,
  V128,
  I8x16,
  I16x8,
  I32x4,
  I64x2,
  F32x4,
  F64x2,
  /** A word that a collector may see and change during a call. */
  Ref,
}

interface Row {
  readonly name: string;
  readonly kind: "none" | "integer" | "float" | "pointer" | "reference" | "bytes" | "vector";
  readonly bits: number;
  /** The bytes that a value takes in memory, which is also its natural alignment. */
  readonly size: number;
  /** For a float, the digits of its significand, with the leading one. */
  readonly precision?: number;
  readonly lane?: Type;
}

const ROWS: Readonly<Record<Type, Row>> = {
  [Type.Void]: { name: "void", kind: "none", bits: 0, size: 0 },
  [Type.I1]: { name: "i1", kind: "integer", bits: 1, size: 1 },
  [Type.I8]: { name: "i8", kind: "integer", bits: 8, size: 1 },
  [Type.I16]: { name: "i16", kind: "integer", bits: 16, size: 2 },
  [Type.I32]: { name: "i32", kind: "integer", bits: 32, size: 4 },
  [Type.I64]: { name: "i64", kind: "integer", bits: 64, size: 8 },
  [Type.I128]: { name: "i128", kind: "integer", bits: 128, size: 16 },
  [Type.F32]: { name: "f32", kind: "float", bits: 32, size: 4, precision: 24 },
  [Type.F64]: { name: "f64", kind: "float", bits: 64, size: 8, precision: 53 },
  [Type.F80]: { name: "f80", kind: "float", bits: 80, size: 16, precision: 64 },
  [Type.F128]: { name: "f128", kind: "float", bits: 128, size: 16, precision: 113 },
  [Type.Ptr]: { name: "ptr", kind: "pointer", bits: 64, size: 8 },
  [Type.V128]: { name: "v128", kind: "bytes", bits: 128, size: 16 },
  [Type.I8x16]: { name: "i8x16", kind: "vector", bits: 128, size: 16, lane: Type.I8 },
  [Type.I16x8]: { name: "i16x8", kind: "vector", bits: 128, size: 16, lane: Type.I16 },
  [Type.I32x4]: { name: "i32x4", kind: "vector", bits: 128, size: 16, lane: Type.I32 },
  [Type.I64x2]: { name: "i64x2", kind: "vector", bits: 128, size: 16, lane: Type.I64 },
  [Type.F32x4]: { name: "f32x4", kind: "vector", bits: 128, size: 16, lane: Type.F32 },
  [Type.F64x2]: { name: "f64x2", kind: "vector", bits: 128, size: 16, lane: Type.F64 },
  [Type.Ref]: { name: "ref", kind: "reference", bits: 64, size: 8 },
};

export const TYPES: readonly Type[] = Object.keys(ROWS).map(Number);
const BITS = TYPES.map((type) => ROWS[type].bits);
const SIZES = TYPES.map((type) => ROWS[type].size);
const KINDS = TYPES.map((type) => ROWS[type].kind);
const LANES = TYPES.map((type) => ROWS[type].lane ?? type);
export const VECTOR_TYPES: readonly Type[] = TYPES.filter(isVector);
export const VECTOR_BYTES = 16;

export function typeName(type: Type): string {
  return ROWS[type].name;
}

/** The type as the member of a layout. */
export function scalarName(type: Type): ScalarName {
  return ROWS[isVector(type) ? Type.V128 : type === Type.Ref ? Type.Ptr : type].name as ScalarName;
}

export function bitsOf(type: Type): number {
  return BITS[type];
}

/** The bytes that a value takes in memory, which is also its natural alignment. */
export function sizeOf(type: Type): number {
  return SIZES[type];
}

export function precisionOf(float: Type): number {
  return ROWS[float].precision as number;
}

export function isInteger(type: Type): boolean {
  return KINDS[type] === "integer";
}

export function isFloat(type: Type): boolean {
  return KINDS[type] === "float";
}

/** The narrowest integer type with at least this many bits, of which there are at most 128. */
export function integerType(bits: number): Type {
  if (bits <= 8) return bits === 1 ? Type.I1 : Type.I8;
  if (bits <= 32) return bits <= 16 ? Type.I16 : Type.I32;
  return bits <= 64 ? Type.I64 : Type.I128;
}

/** Whether it has lanes, which a `v128` does not. */
export function isVector(type: Type): boolean {
  return KINDS[type] === "vector";
}

/** The type of a vector's lanes. Any other type is its own. */
export function laneOf(type: Type): Type {
  return LANES[type];
}

export function laneCount(vector: Type): number {
  return SIZES[vector] / SIZES[LANES[vector]];
}

/** The vector with lanes of this type, or Void if there is none. */
export function vectorOf(lane: Type): Type {
  return VECTOR_TYPES.find((vector) => LANES[vector] === lane) ?? Type.Void;
}

/** The vector of integers that has as many lanes. */
export function maskOf(vector: Type): Type {
  return vectorOf(integerType(BITS[LANES[vector]]));
}

/** The vector whose lanes are of the same kind and `factor` times as wide, or Void if there is none. */
export function withScaledLanes(vector: Type, factor: number): Type {
  const lane = LANES[vector];
  const suits = (other: Type): boolean => KINDS[other] === KINDS[lane] && BITS[other] === BITS[lane] * factor;
  return VECTOR_TYPES.find((other) => suits(LANES[other])) ?? Type.Void;
}
