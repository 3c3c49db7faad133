/** The instructions that compute on scalars, and on vectors lane by lane. */
import { type Builder, FloatCond, Opcode, Type, type Value } from "@rucc/ir";
import type { Body } from "../context.ts";
import { Keyword } from "../keyword.ts";
import { type Operand, operandOf, partsOf, type Tuple } from "../locals.ts";
import { cast } from "../lower/cast.ts";
import { integerBinary, integerCompare } from "../lower/integer.ts";
import { wideBinary, wideCompare } from "../lower/wide.ts";
import { Char } from "../scanner.ts";
import { Kind, type LlvmType } from "../type.ts";
import { readIntCond, readOperand, readTuple } from "./operand.ts";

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
  const opcode = written === Opcode.Or && body.scanner.startsWith("disjoint") ? Opcode.Add : written;
  body.scanner.skipFlags();
  const type = readTypeOf(body, Kind.Integer);
  if (type.wide) body.define(type, wideBinary(body, written, type, ...readWidePair(body, type)));
  else body.define(type, readPair(body, type, integerBinary, opcode));
}

export function readFloatBinary(body: Body, opcode: Opcode): void {
  body.scanner.skipFlags();
  const type = readTypeOf(body, Kind.Float);
  body.define(type, readPair(body, type, floatBinary, opcode));
}

function floatBinary(builder: Builder, opcode: Opcode, _type: LlvmType, left: Value, right: Value): Value {
  return builder.binary(opcode, left, right);
}

export function readFNeg(body: Body): void {
  body.scanner.skipFlags();
  const type = readTypeOf(body, Kind.Float);
  const lanes = partsOf(readOperand(body, type)).map((lane) => body.builder.unary(Opcode.FNeg, lane));
  body.define(type, operandOf(type, lanes));
}

export function readIcmp(body: Body): void {
  const { scanner, types } = body;
  scanner.skipFlags();
  const cond = readIntCond(scanner);
  const type = readTypeOf(body, Kind.Integer, Kind.Pointer);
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
  body.define(types.withLane(type, types.i1), readPair(body, type, floatCompare, cond));
}

function floatCompare(builder: Builder, cond: FloatCond | boolean, _type: LlvmType, left: Value, right: Value): Value {
  return typeof cond === "boolean" ? builder.int(Type.I1, Number(cond)) : builder.fcmp(cond, left, right);
}

export function readCast(body: Body, keyword: Keyword): void {
  const { scanner, types } = body;
  scanner.skipFlags();
  const from = types.read();
  const operand = readOperand(body, from);
  scanner.expectKeyword(Keyword.To);
  const to = types.read();
  body.define(to, cast(body, keyword, from, operand, to));
}

export function readSelect(body: Body): void {
  const { scanner, types, builder } = body;
  scanner.skipFlags();
  const start = scanner.position;
  const conditionType = types.read();
  const condition = readOperand(body, conditionType);
  scanner.expect(Char.Comma);
  const type = types.read();
  if (conditionType !== types.i1 && conditionType !== types.withLane(type, types.i1)) {
    throw types.mismatch("i1", conditionType, start);
  }
  const ifTrue = readOperand(body, type);
  scanner.expect(Char.Comma);
  types.expect(type);
  const ifFalse = readOperand(body, type);
  if (typeof ifTrue === "number") body.define(type, builder.select(condition as Value, ifTrue, ifFalse as Value));
  else body.define(type, selectParts(builder, condition, ifTrue, ifFalse as Tuple));
}

function selectParts(builder: Builder, condition: Operand, ifTrue: Tuple, ifFalse: Tuple): Tuple {
  return ifTrue.map((part, index) =>
    builder.select(typeof condition === "number" ? condition : condition[index], part, ifFalse[index]),
  );
}

/** There is no poison to stop, so `freeze` is its operand. */
export function readFreeze(body: Body): void {
  const type = body.types.read();
  body.define(type, readOperand(body, type));
}
