/** Reads the operands of instructions. A constant expression becomes the instructions that it spells. */
import { type IntCond, Type, type Value } from "@rucc/ir";
import type { Vector } from "@rucc/ir/internal";
import type { Body } from "../context.ts";
import { Keyword } from "../keyword.ts";
import { acceptByteString, acceptSplat, readFloatBits, readIntegerBits, readMembers } from "../literal.ts";
import { readSmallLiteral, unknownConstant } from "../literal.ts";
import { type Operand, operandOf, partsOf, type Tuple } from "../locals.ts";
import { forEachAccess } from "../lower/bulk.ts";
import { cast } from "../lower/cast.ts";
import { integerBinary, integerCompare } from "../lower/integer.ts";
import { clearLarge, slotFor } from "../lower/large.ts";
import { store } from "../lower/memory.ts";
import { isHeld } from "../lower/vectors.ts";
import { wideBinary, wideConstant } from "../lower/wide.ts";
import { Char, isSmall, type Scanner } from "../scanner.ts";
import { Kind, type LlvmType } from "../type.ts";
import { memberOffset } from "../type-table.ts";
import { readAddress, typeOfAddress } from "./address.ts";
import { INT_CONDITIONS, INTEGER_OPERATORS } from "./operators.ts";

export function readOperand(body: Body, type: LlvmType): Operand {
  return type.scalar === Type.Void ? readTuple(body, type) : readScalar(body, type);
}

/** Consumes a value of a type that has a `scalar`. */
export function readScalar(body: Body, type: LlvmType): Value {
  return body.scanner.next === Char.Percent ? body.locals.readScalar(body.func, type) : readConstant(body, type);
}

/** Consumes the given scalar type and a value of it. */
export function readTyped(body: Body, type: LlvmType): Value {
  body.types.expect(type);
  return readScalar(body, type);
}

/** Consumes an integer type that has a `scalar`. */
export function readIntegerType(body: Body): LlvmType {
  const start = body.scanner.position;
  const type = body.types.read();
  if (type.kind !== Kind.Integer) throw body.types.mismatch("an integer type", type, start);
  body.types.refuseWide(type, "as an index, a count or the operand of a switch", start);
  return type;
}

function readConstant(body: Body, type: LlvmType): Value {
  const { scanner, func } = body;
  if (type.kind === Kind.Pointer) {
    if (scanner.next === Char.At) return func.symbolAddress(body.context.globals.readSymbol());
    if (scanner.acceptKeyword(Keyword.Null)) return func.constant(Type.Ptr, 0, 0);
  } else if (type.kind === Kind.Integer && !type.odd && type.bits <= 64) {
    const value = readSmallLiteral(scanner, type);
    if (isSmall(value)) return func.constant(type.scalar, value, value >> 31);
    if (type.bits === 1 && scanner.acceptKeyword(Keyword.True)) return func.constant(Type.I1, 1, 0);
    if (type.bits === 1 && scanner.acceptKeyword(Keyword.False)) return func.constant(Type.I1, 0, 0);
  }
  return readRareConstant(body, type);
}

function readRareConstant(body: Body, type: LlvmType): Value {
  const { scanner, func } = body;
  if (scanner.keyword() === Keyword.None && type.kind !== Kind.Pointer) {
    const bits = type.kind === Kind.Integer ? readIntegerBits(scanner, type) : readFloatBits(scanner, type);
    return func.constantFromBits(type.scalar, bits);
  }
  if (scanner.acceptKeyword(Keyword.Zero)) return body.builder.int(type.scalar, 0);
  const keyword = scanner.keyword();
  if (keyword === Keyword.BlockAddress && type.kind === Kind.Pointer) {
    return func.symbolAddress(body.context.globals.readBlockAddress());
  }
  if (type.kind === Kind.Pointer && scanner.acceptKeyword(Keyword.NoCfi))
    return func.symbolAddress(body.context.globals.readSymbol());
  if (keyword === Keyword.Icmp && type === body.types.i1) return readComparison(body);
  if (!isExpression(keyword, type)) throw unknownConstant(scanner, type);
  return readWholeExpression(body, keyword, type) as Value;
}

function readWholeExpression(body: Body, keyword: Keyword, type: LlvmType): Operand {
  const { scanner } = body;
  scanner.advance();
  scanner.skipFlags();
  scanner.skipInRange();
  scanner.expect(Char.OpenParen);
  scanner.enter();
  const value = readExpression(body, keyword, type);
  scanner.leave();
  scanner.expect(Char.CloseParen);
  return value;
}

/** Consumes `icmp ne (ptr @weak, ptr null)`, which LLVM wrote until version 19. */
function readComparison(body: Body): Value {
  const { scanner, types } = body;
  scanner.advance();
  const cond = readIntCond(scanner);
  scanner.expect(Char.OpenParen);
  scanner.enter();
  const start = scanner.position;
  const type = types.read();
  if (type.scalar === Type.Void || type.kind === Kind.Float)
    throw types.mismatch("an integer type or ptr", type, start);
  const left = readScalar(body, type);
  scanner.expect(Char.Comma);
  const right = readTyped(body, type);
  scanner.leave();
  scanner.expect(Char.CloseParen);
  return integerCompare(body.builder, cond, type, left, right);
}

export function readIntCond(scanner: Scanner): IntCond {
  const cond = INT_CONDITIONS[scanner.keyword()];
  if (cond === undefined) throw scanner.expected("a condition such as eq or slt");
  scanner.advance();
  return cond;
}

/** Whether a constant expression of this type can start with the keyword. */
export function isExpression(keyword: Keyword, type: LlvmType): boolean {
  if (keyword === Keyword.Icmp) return type.scalar === Type.I1;
  if (keyword === Keyword.Select) return type.scalar !== Type.Void;
  if (keyword === Keyword.GetElementPtr) return type.kind === Kind.Pointer;
  if (INTEGER_OPERATORS[keyword] !== undefined) return type.kind === Kind.Integer;
  return keyword >= Keyword.Trunc && keyword <= Keyword.Bitcast;
}

function readExpression(body: Body, keyword: Keyword, type: LlvmType): Operand {
  const { scanner, types } = body;
  if (keyword === Keyword.GetElementPtr) {
    const start = scanner.position;
    const address = readAddress(body, readOperand);
    if (typeOfAddress(body, address) !== type) throw types.mismatch(type.text(), typeOfAddress(body, address), start);
    return address;
  }
  if (keyword === Keyword.Select) {
    const condition = readTyped(body, types.i1);
    scanner.expect(Char.Comma);
    const ifTrue = readTyped(body, type);
    scanner.expect(Char.Comma);
    return body.builder.select(condition, ifTrue, readTyped(body, type));
  }
  const opcode = INTEGER_OPERATORS[keyword];
  if (opcode !== undefined) {
    types.expect(type);
    const left = partsOf(readOperand(body, type));
    scanner.expect(Char.Comma);
    types.expect(type);
    const right = partsOf(readOperand(body, type));
    if (type.wide) return wideBinary(body, opcode, type, left, right);
    return operandOf(
      type,
      left.map((lane, index) => integerBinary(body.builder, opcode, type.lane(), lane, right[index])),
    );
  }
  const from = types.read();
  const operand = readOperand(body, from);
  scanner.expectKeyword(Keyword.To);
  types.expect(type);
  return cast(body, keyword, from, operand, type);
}

/** Consumes a value of an aggregate, vector or wide integer type. */
export function readTuple(body: Body, type: LlvmType): Tuple {
  const { scanner, types, builder } = body;
  const leaves = types.leavesOf(type, builder.position);
  if (scanner.at(Char.Percent))
    return isHeld(type) ? body.vectors.toLanes(type, readVector(body, type)) : body.locals.readTuple(body.func, type);
  if (type.inMemory) return [readCopy(body, type)];
  if (scanner.acceptKeyword(Keyword.Zero)) return leaves.map((leaf) => builder.int(leaf.type.scalar, 0));
  if (scanner.keyword() === Keyword.UnsupportedConstant) throw unknownConstant(scanner, type);
  if ((type.kind === Kind.Vector || type.wide) && isExpression(scanner.keyword(), type.element)) {
    return readWholeExpression(body, scanner.keyword(), type) as Tuple;
  }
  if (type.wide) return wideConstant(builder, type, readIntegerBits(scanner, type));
  const lane = acceptSplat(scanner, types, type, () => readScalar(body, type.element));
  if (lane !== undefined) return leaves.map(() => lane);
  const bytes = acceptByteString(scanner, type);
  if (bytes !== undefined) return Array.from(bytes, (byte) => builder.int(Type.I8, byte));
  const parts: Value[] = [];
  readMembers(scanner, types, type, (member) => parts.push(...partsOf(readOperand(body, member))));
  return parts;
}

/** Consumes a value of a vector type that is held. */
export function readVector(body: Body, type: LlvmType): Vector {
  const { vectors } = body;
  body.types.leavesOf(type, body.builder.position);
  return body.scanner.at(Char.Percent)
    ? vectors.held(type, body.locals.readTuple(body.func, type))
    : vectors.fromLanes(type, readTuple(body, type));
}

/** Consumes a value of any type that is laid out, and stores it. */
function readInto(body: Body, type: LlvmType, address: Value): void {
  const { scanner, types, builder } = body;
  if (!type.inMemory || scanner.at(Char.Percent)) {
    store(body, type, readOperand(body, type), address, false);
    return;
  }
  const bytes = acceptByteString(scanner, type);
  if (bytes !== undefined) {
    forEachAccess(0, bytes.length, Type.I64, (access, offset) => {
      const bits = bytes.subarray(offset, offset + 8).reduceRight((high, byte) => (high << 8n) | BigInt(byte), 0n);
      builder.store(builder.int(access, bits), builder.offset(address, offset));
    });
  } else if (scanner.acceptKeyword(Keyword.Zero)) clearLarge(body, type, address);
  else {
    readMembers(scanner, types, type, (member, index) => {
      readInto(body, member, builder.offset(address, memberOffset(type, index)));
    });
  }
}

/** Consumes a value into a slot of its own, which is how a large aggregate is held. See lower/large.ts. */
export function readCopy(body: Body, type: LlvmType): Value {
  const slot = slotFor(body, type);
  readInto(body, type, slot);
  return slot;
}
