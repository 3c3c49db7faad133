/** The types that a front end speaks in. Unlike the IR's they have a sign, so that one `div` or `lt` serves all. */
import type { Layout, ScalarName } from "@rucc/base";
import { describe, isWellFormedLayout } from "@rucc/base/internal";
import * as ir from "@rucc/ir";
import { bitsOf, laneCount, maskOf, scalarName, sizeOf as sizeOfIr, typeName, vectorOf } from "@rucc/ir/internal";

export type SignedType = "i8" | "i16" | "i32" | "i64" | "i128";
export type UnsignedType = "u8" | "u16" | "u32" | "u64" | "u128";
export type IntegerType = SignedType | UnsignedType;
export type FloatType = "f32" | "f64" | "f80";
export type NumberType = IntegerType | FloatType;
export type IntegerVector = `${"i" | "u"}${"8x16" | "16x8" | "32x4" | "64x2"}`;
export type FloatVector = "f32x4" | "f64x2";
export type VectorType = IntegerVector | FloatVector;
export type Type = NumberType | VectorType | "bool" | "ptr" | "ref";

/** As `T`, unless that is known only at run time. */
type Typed<T, Known> = 0 extends 1 & T ? T : Known;
export type LaneOf<T> = Typed<T, T extends `${infer Lane extends NumberType}x${string}` ? Lane : never>;
/** What comparing two vectors gives: signed lanes as wide as theirs, each -1 for true or 0 for false. */
export type MaskOf<T> = Typed<T, T extends `${"i" | "u" | "f"}${infer Shape}` ? `i${Shape}` & IntegerVector : never>;

/** A struct is passed and returned by value. Inside a function it is known by its address. */
export type ParamType = Type | Layout;
/** An array stands for several results. */
export type ResultType = ParamType | "void" | readonly Type[];

/** Each is a bit, so that an operation can accept several. */
export enum Kind {
  Signed = 1 << 0,
  Unsigned = 1 << 1,
  Float = 1 << 2,
  Bool = 1 << 3,
  Pointer = 1 << 4,
  SignedLanes = Signed << 5,
  UnsignedLanes = Unsigned << 5,
  FloatLanes = Float << 5,
  Reference = 1 << 8,
}

/** Vectors of these kinds of number. */
export function lanesOf(kinds: Kind): Kind {
  return (kinds & NUMBERS) << 5;
}

export function orLanes(kinds: Kind): Kind {
  return kinds | lanesOf(kinds);
}

export const INTEGERS: Kind = Kind.Signed | Kind.Unsigned;
export const NUMBERS: Kind = INTEGERS | Kind.Float;
export const SCALARS: Kind = NUMBERS | Kind.Bool | Kind.Pointer;
export const VECTORS: Kind = lanesOf(NUMBERS);
export const ALL_KINDS: Kind = SCALARS | VECTORS | Kind.Reference;

export interface TypeInfo {
  readonly kind: Kind;
  readonly ir: ir.Type;
  /** For a vector, the type of each lane. */
  readonly lane?: NumberType | undefined;
  /** For an integer, its least value, and one more than its greatest. */
  readonly least?: number | undefined;
  readonly limit?: number | undefined;
}

/** All have one shape, so that V8 reads them fast. */
function row(kind: Kind, width: ir.Type, { lane, least, limit }: Partial<TypeInfo> = {}): TypeInfo {
  return { kind, ir: width, lane, least, limit };
}

const { I1, I8, I16, I32, I64, I128, F32, F64, F80, Ptr, Ref } = ir.Type;

const TYPES = new Map<unknown, TypeInfo>([
  ...[I8, I16, I32, I64, I128].flatMap((type): [string, TypeInfo][] => [
    [`i${bitsOf(type)}`, row(Kind.Signed, type, { least: -(2 ** (bitsOf(type) - 1)), limit: 2 ** (bitsOf(type) - 1) })],
    [`u${bitsOf(type)}`, row(Kind.Unsigned, type, { least: 0, limit: 2 ** bitsOf(type) })],
  ]),
  ...[F32, F64, F80].map((type): [string, TypeInfo] => [typeName(type), row(Kind.Float, type)]),
  ["bool", row(Kind.Bool, I1)],
  ["ptr", row(Kind.Pointer, Ptr)],
  ["ref", row(Kind.Reference, Ref)],
]);

for (const [lane, { kind, ir: width }] of [...TYPES] as [NumberType, TypeInfo][]) {
  const vector = vectorOf(width);
  if (vector !== ir.Type.Void) TYPES.set(`${lane}x${laneCount(vector)}`, row(lanesOf(kind), vector, { lane }));
}

export function infoOf(type: Type): TypeInfo {
  const info = TYPES.get(type);
  if (info === undefined)
    throw new TypeError(`${describe(type)} is not a type; they are ${[...TYPES.keys()].join(", ")}`);
  return info;
}

/** The kind of a scalar, or of a vector's lanes. */
export function laneKind(type: Type): Kind {
  return infoOf(infoOf(type).lane ?? type).kind;
}

export function maskType(vector: Type): VectorType {
  return typeName(maskOf(infoOf(vector).ir)) as VectorType;
}

export function isLayout(type: unknown): type is Layout {
  return isWellFormedLayout(type);
}

/** The results that are values, which a struct is not. */
export function resultList(result: ResultType): readonly Type[] {
  if (Array.isArray(result)) return result as readonly Type[];
  return result === "void" || isLayout(result) ? [] : [result as Type];
}

export function scalarOf(type: Type): ScalarName {
  return scalarName(infoOf(type).ir);
}

/** The bytes that a value of the type takes in memory. */
export function sizeOf(type: ParamType): number {
  return isLayout(type) ? type.size : sizeOfIr(infoOf(type).ir);
}

export function alignOf(type: ParamType): number {
  return isLayout(type) ? type.align : sizeOf(type);
}

/** Why a number is not a value of an integer type, or undefined if it is one. */
export function integerFault(type: Type, literal: number | bigint): string | undefined {
  if (typeof literal === "number" && !Number.isSafeInteger(literal))
    return `${literal} is not ${Number.isInteger(literal) ? "exact as a number; write it as a bigint" : "an integer"}`;
  const { least = 0, limit = 0 } = infoOf(type);
  return literal >= least && literal < limit ? undefined : `${literal} does not fit in ${type}`;
}

/** Why a number cannot stand for a float. It is rounded to the nearest, but not to infinity. */
export function floatFault(type: Type, literal: number): string | undefined {
  const overflows = type === "f32" && Number.isFinite(literal) && !Number.isFinite(Math.fround(literal));
  return overflows ? `${literal} does not fit in f32` : undefined;
}
