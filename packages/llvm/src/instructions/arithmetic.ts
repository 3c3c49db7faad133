/** The instructions that compute on scalars. Vectors go to vectors.ts where they can, and otherwise lane by lane. */
import { isPowerOfTwo, lowestBit } from "@rucc/base/internal";
import { type Builder, Fact, FloatCond, Opcode, Type, type Value } from "@rucc/ir";
import { allowedFacts, NO_WRAP, Trait, type Vector } from "@rucc/ir/internal";
import type { Body } from "../context.ts";
import { Keyword } from "../keyword.ts";
import { type Operand, operandOf, partsOf, type Tuple } from "../locals.ts";
import { cast } from "../lower/cast.ts";
import { integerBinary, integerCompare } from "../lower/integer.ts";
import { isHeld, isMask } from "../lower/vectors.ts";
import { wideBinary, wideCompare } from "../lower/wide.ts";
import { Char, type Scanner } from "../scanner.ts";
import { Kind, type LlvmType } from "../type.ts";
import { readIntCond, readOperand, readScalar, readTuple, readVector } from "./operand.ts";
import { defineVectorCast, readVectorBinary, readVectorCompare, readVectorSelect, suitsVectors } from "./vectors.ts";

const FLOAT_CONDITIONS = new Map([
  [Keyword.Oeq, FloatCond.Oeq],
  [Keyword.One, FloatCond.One],
  [Keyword.Olt, FloatCond.Olt],
  [Keyword.Ole, FloatCond.Ole],
  [Keyword.Ogt, FloatCond.Ogt],
  [Keyword.Oge, FloatCond.Oge],
  [Keyword.Ord, FloatCond.Ord],
  [Keyword.Ueq, FloatCond.Ueq],
  [Keyword.Une, FloatCond.Une],
  [Keyword.Ult, FloatCond.Ult],
  [Keyword.Ule, FloatCond.Ule],
  [Keyword.Ugt, FloatCond.Ugt],
  [Keyword.Uge, FloatCond.Uge],
  [Keyword.Uno, FloatCond.Uno],
]);

type Emit<Operator> = (builder: Builder, operator: Operator, type: LlvmType, left: Value, right: Value) => Value;

/** Consumes a type whose lanes are of this kind. */
function readTypeOf(body: Body, kind: Kind.Integer | Kind.Float, alternative: Kind = kind): LlvmType {
  const start = body.scanner.position;
  const type = body.types.read();
  const found = type.lane().kind;
  if (found === kind || found === alternative) return type;
  throw body.types.mismatch(kind === Kind.Integer ? "an integer type" : "a float type", type, start);
}

/** Consumes two operands, and combines them. */
function readPair<Operator>(body: Body, type: LlvmType, emit: Emit<Operator>, operator: Operator): Operand {
  const left = readOperand(body, type);
  body.scanner.expect(Char.Comma);
  const right = readOperand(body, type);
  if (typeof left === "number") return emit(body.builder, operator, type, left, right as Value);
  return combineLanes(body.builder, type, emit, operator, left, right as Tuple);
}

function readWidePair(body: Body, type: LlvmType): [Tuple, Tuple] {
  const left = readTuple(body, type);
  body.scanner.expect(Char.Comma);
  return [left, readTuple(body, type)];
}

function combineLanes<Operator>(
  builder: Builder,
  type: LlvmType,
  emit: Emit<Operator>,
  operator: Operator,
  left: Tuple,
  right: Tuple,
): Tuple {
  builder.func.hasSplitVectors = true;
  return left.map((lane, index) => emit(builder, operator, type.element, lane, right[index]));
}

export function readIntegerBinary(body: Body, written: Opcode): void {
  // With no bits in common it is a sum, which an address can take apart.
  const isSum = written === Opcode.Or && body.scanner.startsWith("disjoint");
  const isExact = written === Opcode.SDiv && body.scanner.startsWith("exact");
  const facts = body.scanner.keyword() === Keyword.Flag ? readFlags(body.scanner) : Fact.None;
  const type = readTypeOf(body, Kind.Integer);
  if (type.legal && isExact) readExactDivision(body, type);
  else if (type.legal) readWithFacts(body, isSum ? Opcode.Add : written, type, facts);
  else if (type.wide) body.define(type, wideBinary(body, written, type, ...readWidePair(body, type)));
  else if (suitsVectors(written, type)) readVectorBinary(body, written, type);
  else body.define(type, readPair(body, type, integerBinary, written));
}

export function readFloatBinary(body: Body, opcode: Opcode): void {
  const facts = readFlags(body.scanner);
  const type = readTypeOf(body, Kind.Float);
  if (type.legal) readWithFacts(body, opcode, type, facts);
  else if (suitsVectors(opcode, type)) readVectorBinary(body, opcode, type);
  else body.define(type, readPair(body, type, floatBinary, opcode));
}

function readWithFacts(body: Body, opcode: Opcode, type: LlvmType, facts: Fact): void {
  const left = readScalar(body, type);
  body.scanner.expect(Char.Comma);
  const value = body.builder.binary(opcode, left, readScalar(body, type));
  if (facts !== Fact.None) body.func.setFacts(value, facts & allowedFacts(opcode));
  body.define(type, value);
}

/** A difference of pointers is divided so. With no remainder, a shift needs no rounding. */
function readExactDivision(body: Body, type: LlvmType): void {
  const { builder, func } = body;
  const dividend = readScalar(body, type);
  body.scanner.expect(Char.Comma);
  const divisor = readScalar(body, type);
  const size = func.isInt32(divisor) ? func.constantLow(divisor) : 0;
  const isShift = size > 1 && isPowerOfTwo(size);
  const operand = isShift ? builder.int(func.type(divisor), lowestBit(size)) : divisor;
  body.define(type, builder.binary(isShift ? Opcode.AShr : Opcode.SDiv, dividend, operand));
}

function readFlags(scanner: Scanner): Fact {
  let facts = Fact.None;
  while (scanner.keyword() === Keyword.Flag) {
    if (scanner.startsWith("nsw")) facts |= Fact.NoSignedWrap;
    else if (scanner.startsWith("nuw")) facts |= Fact.NoUnsignedWrap;
    else if (scanner.startsWith("disjoint")) facts |= NO_WRAP;
    else if (scanner.startsWith("fast") || scanner.startsWith("reassoc")) facts |= Fact.Reorder;
    scanner.advance();
  }
  return facts;
}

function floatBinary(builder: Builder, opcode: Opcode, _type: LlvmType, left: Value, right: Value): Value {
  return builder.binary(opcode, left, right);
}

export function readFNeg(body: Body): void {
  body.scanner.skipFlags();
  const type = readTypeOf(body, Kind.Float);
  if (isHeld(type)) {
    body.defineVector(type, body.vectors.map(Opcode.FNeg, [readVector(body, type)]));
    return;
  }
  const lanes = partsOf(readOperand(body, type)).map((lane) => body.builder.unary(Opcode.FNeg, lane));
  body.define(type, operandOf(type, lanes));
}

export function readIcmp(body: Body): void {
  const { scanner, types } = body;
  scanner.skipFlags();
  const cond = readIntCond(scanner);
  const type = readTypeOf(body, Kind.Integer, Kind.Pointer);
  if (isHeld(type) && !isMask(type)) {
    readVectorCompare(body, cond, type);
    return;
  }
  const result = type.wide
    ? wideCompare(body.builder, cond, type, ...readWidePair(body, type))
    : readPair(body, type, integerCompare, cond);
  body.define(types.withLane(type, types.i1), result);
}

export function readFcmp(body: Body): void {
  const { scanner, types } = body;
  scanner.skipFlags();
  const keyword = scanner.keyword();
  const cond =
    keyword === Keyword.True || keyword === Keyword.False ? keyword === Keyword.True : FLOAT_CONDITIONS.get(keyword);
  if (cond === undefined) throw scanner.expected("a condition such as oeq or ult");
  scanner.advance();
  const type = readTypeOf(body, Kind.Float);
  if (isHeld(type) && typeof cond !== "boolean") readVectorCompare(body, cond, type);
  else body.define(types.withLane(type, types.i1), readPair(body, type, floatCompare, cond));
}

function floatCompare(builder: Builder, cond: FloatCond | boolean, _type: LlvmType, left: Value, right: Value): Value {
  return typeof cond === "boolean" ? builder.int(Type.I1, Number(cond)) : builder.fcmp(cond, left, right);
}

export function readCast(body: Body, keyword: Keyword): void {
  const { scanner, types } = body;
  scanner.skipFlags();
  const from = types.read();
  const operand = isHeld(from) ? readVector(body, from) : readOperand(body, from);
  scanner.expectKeyword(Keyword.To);
  const to = types.read();
  if (!isHeld(from)) body.define(to, cast(body, keyword, from, operand as Operand, to));
  else defineVectorCast(body, keyword, from, operand as Vector, to);
}

export function readSelect(body: Body): void {
  const { scanner, types, builder } = body;
  scanner.skipFlags();
  const start = scanner.position;
  const conditionType = types.read();
  const condition = isHeld(conditionType) ? readVector(body, conditionType) : readOperand(body, conditionType);
  scanner.expect(Char.Comma);
  const type = types.read();
  if (conditionType !== types.i1 && conditionType !== types.withLane(type, types.i1)) {
    throw types.mismatch("i1", conditionType, start);
  }
  if (isHeld(type)) {
    readVectorSelect(body, condition as Vector | Value, type);
    return;
  }
  const ifTrue = readOperand(body, type);
  scanner.expect(Char.Comma);
  types.expect(type);
  const ifFalse = readOperand(body, type);
  const bits = isHeld(conditionType)
    ? body.vectors.toLanes(conditionType, condition as Vector)
    : (condition as Operand);
  if (typeof ifTrue === "number") body.define(type, builder.select(bits as Value, ifTrue, ifFalse as Value));
  else body.define(type, selectParts(builder, bits, ifTrue, ifFalse as Tuple));
}

function selectParts(builder: Builder, condition: Operand, ifTrue: Tuple, ifFalse: Tuple): Tuple {
  return ifTrue.map((part, index) =>
    builder.select(typeof condition === "number" ? condition : condition[index], part, ifFalse[index]),
  );
}

export function readFreeze(body: Body): void {
  const { builder, func } = body;
  const type = body.types.read();
  const freeze = (part: Value): Value => (func.is(part, Trait.Constant) ? part : builder.unary(Opcode.Freeze, part));
  if (isHeld(type)) {
    const vector = readVector(body, type);
    body.defineVector(type, { ...vector, parts: vector.parts.map(freeze) });
  } else body.define(type, operandOf(type, partsOf(readOperand(body, type)).map(freeze)));
}
