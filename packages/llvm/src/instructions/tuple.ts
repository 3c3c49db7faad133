/** The instructions that take aggregates and vectors apart and put them together. With constant indices they are free. */
import { IntCond, NO_VALUE, Opcode, Type, type Value } from "@rucc/ir";
import type { Body } from "../context.ts";
import { Insertions } from "../insertions.ts";
import { readMembers } from "../literal.ts";
import { operandOf, partsOf, type Tuple } from "../locals.ts";
import { resize } from "../lower/integer.ts";
import { isLarge } from "../lower/large.ts";
import { load, store } from "../lower/memory.ts";
import { isHeld } from "../lower/vectors.ts";
import { Char } from "../scanner.ts";
import { Kind, type LlvmType } from "../type.ts";
import { memberCount, memberOffset, memberType } from "../type-table.ts";
import { readCopy, readIntegerType, readOperand, readScalar, readTuple, readTyped } from "./operand.ts";

function readAggregateType(body: Body): LlvmType {
  const start = body.scanner.position;
  const type = body.types.read();
  if (type.kind !== Kind.Struct && type.kind !== Kind.Array)
    throw body.types.mismatch("a struct or an array", type, start);
  return type;
}

function readVectorType(body: Body): LlvmType {
  const start = body.scanner.position;
  const type = body.types.read();
  if (type.kind !== Kind.Vector) throw body.types.mismatch("a vector", type, start);
  return type;
}

/** Consumes a list of indices, and returns the member that they select, its first scalar and its offset. */
function readPath(body: Body, aggregate: LlvmType): { member: LlvmType; first: number; offset: number } {
  const { scanner } = body;
  let member = aggregate;
  let first = 0;
  let offset = 0;
  scanner.expect(Char.Comma);
  do {
    const start = scanner.position;
    const index = scanner.readUnsigned();
    if (member.kind === Kind.Vector || index >= memberCount(member)) {
      throw scanner.error(`${member.text()} has no member ${index}`, start);
    }
    if (member.kind === Kind.Array) first += index * member.element.leafCount;
    else for (const field of member.fields.slice(0, index)) first += field.leafCount;
    offset += memberOffset(member, index);
    member = memberType(member, index);
  } while (scanner.continues());
  return { member, first, offset };
}

export function readExtractValue(body: Body): void {
  const type = readAggregateType(body);
  const parts = readTuple(body, type);
  const { member, first, offset } = readPath(body, type);
  if (type.inMemory) {
    const address = body.builder.offset(parts[0], offset);
    body.define(member, member.inMemory ? [address] : load(body, member, address, false));
  } else body.define(member, operandOf(member, parts.slice(first, first + member.leafCount)));
}

/** Consumes a large aggregate, and gives a slot that holds it and that the instruction being read may change. */
function readWritable(body: Body, type: LlvmType): Tuple {
  const { scanner, locals, text } = body;
  body.insertions ??= new Insertions(scanner, locals, text.bodyStart, text.bodyEnd);
  return body.insertions.mayOverwrite(body.labelled, body.resultKey) ? readTuple(body, type) : [readCopy(body, type)];
}

export function readInsertValue(body: Body): void {
  const { scanner, types } = body;
  const type = readAggregateType(body);
  const parts = isLarge(body, type) ? readWritable(body, type) : readTuple(body, type);
  scanner.expect(Char.Comma);
  const start = scanner.position;
  const insertedType = types.read();
  const inserted = readOperand(body, insertedType);
  const { member, first, offset } = readPath(body, type);
  if (insertedType !== member) throw types.mismatch(member.text(), insertedType, start);
  if (type.inMemory) store(body, member, inserted, body.builder.offset(parts[0], offset), false);
  body.define(type, type.inMemory ? parts : parts.toSpliced(first, partsOf(inserted).length, ...partsOf(inserted)));
}

/** Consumes the index of a lane, and returns a function that gives `chosen` for that lane and `other` for the rest. */
function readLaneChoice(body: Body): (lane: number, chosen: Value, other: Value) => Value {
  const { builder, func } = body;
  body.scanner.expect(Char.Comma);
  const index = readScalar(body, readIntegerType(body));
  if (func.opcode(index) === Opcode.Const) {
    const known = Number(func.constantBits(index));
    return (lane, chosen, other) => (lane === known ? chosen : other);
  }
  const wide = resize(builder, index, Type.I64);
  return (lane, chosen, other) =>
    builder.select(builder.icmp(IntCond.Eq, wide, builder.int(Type.I64, lane)), chosen, other);
}

export function readExtractElement(body: Body): void {
  const type = readVectorType(body);
  const lanes = readTuple(body, type);
  const choose = readLaneChoice(body);
  const element = lanes.reduce((other, value, lane) => choose(lane, value, other));
  body.define(type.element, element);
}

export function readInsertElement(body: Body): void {
  const type = readVectorType(body);
  const lanes = readTuple(body, type);
  body.scanner.expect(Char.Comma);
  const inserted = readTyped(body, type.element);
  const choose = readLaneChoice(body);
  const result = lanes.map((value, lane) => choose(lane, inserted, value));
  body.define(type, result);
}

export function readShuffleVector(body: Body): void {
  const { scanner, types, func } = body;
  const type = readVectorType(body);
  const first = readTuple(body, type);
  scanner.expect(Char.Comma);
  types.expect(type);
  const lanes = first.concat(readTuple(body, type));
  scanner.expect(Char.Comma);
  const start = scanner.position;
  const maskType = readVectorType(body);
  const resultType = types.withLane(maskType, type.element);
  types.leavesOf(resultType, start);
  const result = readMask(body, maskType).map((index) => {
    const lane =
      index === NO_VALUE ? 0 : maskType.element === types.i32 && func.isInt32(index) ? func.constantLow(index) : -1;
    if (lane < 0 || lane >= lanes.length)
      throw scanner.error(`a mask holds i32 constants below ${lanes.length}`, start);
    return index === NO_VALUE && isHeld(resultType) ? NO_VALUE : lanes[lane];
  });
  body.define(resultType, result);
}

/** A lane that is left open is NO_VALUE, since that gives the back end more shuffles to choose from. */
function readMask(body: Body, type: LlvmType): Tuple {
  const { scanner, types } = body;
  if (!scanner.at(Char.Less) || type.element !== types.i32) return readTuple(body, type);
  const indexes: Value[] = [];
  readMembers(scanner, types, type, (member) => {
    const isOpen = scanner.startsWith("poison") || scanner.startsWith("undef");
    const index = readScalar(body, member);
    indexes.push(isOpen ? NO_VALUE : index);
  });
  return indexes;
}
