/** The instructions on vectors that are held. Their flags and types have been consumed. */
import { NO_VALUE, Opcode, Type, type Value } from "@rucc/ir";
import { has, SHIFTS_OF_ALL, Trait, type Vector } from "@rucc/ir/internal";
import type { Body } from "../context.ts";
import { Keyword } from "../keyword.ts";
import { cast, isValid } from "../lower/cast.ts";
import { resize } from "../lower/integer.ts";
import { isHeld, isMask } from "../lower/vectors.ts";
import { Char } from "../scanner.ts";
import type { LlvmType } from "../type.ts";
import { readVector } from "./operand.ts";

const CONVERSIONS = new Map([
  [Keyword.SIToFp, Opcode.SIToF],
  [Keyword.UIToFp, Opcode.UIToF],
  [Keyword.FpToSI, Opcode.FToSI],
  [Keyword.FpToUI, Opcode.FToUI],
]);

/** The spare lanes of a short vector must not be divided by. */
export function suitsVectors(opcode: Opcode, type: LlvmType): boolean {
  if (!isHeld(type)) return false;
  return isMask(type) ? has(opcode, Trait.Bitwise) : type.bits >= 128 || !has(opcode, Trait.Divides);
}

function readPair(body: Body, type: LlvmType): [Vector, Vector] {
  const left = readVector(body, type);
  body.scanner.expect(Char.Comma);
  return [left, readVector(body, type)];
}

export function readVectorBinary(body: Body, opcode: Opcode, type: LlvmType): void {
  const { vectors } = body;
  const [left, right] = readPair(body, type);
  const shift = right.parts.every((part) => part === right.parts[0]) ? SHIFTS_OF_ALL.get(opcode) : undefined;
  const count = shift === undefined ? NO_VALUE : vectors.uniform(right.parts[0]);
  if (shift !== undefined && count !== NO_VALUE)
    body.defineVector(type, vectors.shift(shift, left, asCount(body, count)));
  else body.defineVector(type, vectors.map(opcode, isMask(type) ? alike(body, left, right) : [left, right]));
}

function asCount({ builder, func }: Body, count: Value): Value {
  return func.isInt32(count) ? builder.int(Type.I32, func.constantLow(count)) : resize(builder, count, Type.I32);
}

/** Two masks at one width. A constant changes its own for nothing. */
function alike({ vectors, func }: Body, left: Vector, right: Vector): Vector[] {
  const { lane } = func.is(left.parts[0], Trait.Number) ? right : left;
  return [left, right].map((mask) => vectors.resizeMask(mask, lane));
}

export function readVectorCompare(body: Body, cond: number, type: LlvmType): void {
  body.defineVector(body.types.withLane(type, body.types.i1), body.vectors.compare(cond, ...readPair(body, type)));
}

export function readVectorSelect(body: Body, condition: Vector | Value, type: LlvmType): void {
  const { vectors, builder } = body;
  const first = readVector(body, type);
  body.scanner.expect(Char.Comma);
  body.types.expect(type);
  const arms = [first, readVector(body, type)];
  const [ifTrue, ifFalse] = isMask(type) ? alike(body, first, arms[1]) : arms;
  if (typeof condition !== "number") body.defineVector(type, vectors.select(condition, ifTrue, ifFalse));
  else {
    const parts = ifTrue.parts.map((part, index) => builder.select(condition, part, ifFalse.parts[index]));
    body.defineVector(type, { ...ifTrue, parts });
  }
}

export function defineVectorCast(body: Body, keyword: Keyword, from: LlvmType, vector: Vector, to: LlvmType): void {
  const result = isValid(keyword, from, to) ? castWhole(body, keyword, from, vector, to) : undefined;
  if (result === undefined) body.define(to, cast(body, keyword, from, body.vectors.toLanes(from, vector), to));
  else if (typeof result === "number") body.define(to, result);
  else body.defineVector(to, result);
}

function castWhole(
  { vectors }: Body,
  keyword: Keyword,
  from: LlvmType,
  vector: Vector,
  to: LlvmType,
): Vector | Value | undefined {
  if (keyword === Keyword.Bitcast) return vectors.bitcast(from, vector, to);
  if (!isHeld(to) || isMask(to)) return undefined;
  const conversion = CONVERSIONS.get(keyword);
  if (conversion !== undefined) return isMask(from) ? undefined : vectors.convert(conversion, vector, to.heldAs);
  if (!isMask(from)) return vectors.resize(vector, to.heldAs, keyword === Keyword.SExt);
  const mask = vectors.resizeMask(vector, to.heldAs);
  return keyword === Keyword.SExt ? mask : vectors.map(Opcode.And, [mask, vectors.constant(to.heldAs, to.count, 1)]);
}
