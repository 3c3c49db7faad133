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
}

export const TYPE_COUNT = 13;

const NAMES = ["void", "i1", "i8", "i16", "i32", "i64", "i128", "f32", "f64", "f80", "f128", "ptr", "v128"];
const BITS = [0, 1, 8, 16, 32, 64, 128, 32, 64, 80, 128, 64, 128];
const BYTES = [0, 1, 1, 2, 4, 8, 16, 4, 8, 16, 16, 8, 16];

export function typeName(type: Type): string {
  return NAMES[type];
}

/** The type as the member of a layout. */
export function scalarName(type: Type): ScalarName {
  return NAMES[type] as ScalarName;
}

export function bitsOf(type: Type): number {
  return BITS[type];
}

/** The bytes that a value takes in memory, which is also its natural alignment. */
export function sizeOf(type: Type): number {
  return BYTES[type];
}

export function isInteger(type: Type): boolean {
  return type >= Type.I1 && type <= Type.I128;
}

export function isFloat(type: Type): boolean {
  return type >= Type.F32 && type <= Type.F128;
}

/** The narrowest integer type with at least this many bits, of which there are at most 128. */
export function integerType(bits: number): Type {
  if (bits <= 8) return bits === 1 ? Type.I1 : Type.I8;
  if (bits <= 32) return bits <= 16 ? Type.I16 : Type.I32;
  return bits <= 64 ? Type.I64 : Type.I128;
}
