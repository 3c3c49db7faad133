/**
 * `getelementptr`. Each variable index is scaled and added in turn, and the constant ones are summed into one last
 * addition: the shape of an addressing mode.
 */
import { fitsInt32, isPowerOfTwo, lowestBit } from "@rucc/base/internal";
import { Opcode, Type, type Value } from "@rucc/ir";
import type { Body } from "../context.ts";
import { readSmallLiteral } from "../literal.ts";
import { resize, shiftBy, spreadSign, withConstant } from "../lower/integer.ts";
import { Char, isSmall, Limit, type Scanner } from "../scanner.ts";
import { Kind, type LlvmType } from "../type.ts";
import { readScalar } from "./operand.ts";

/** Constant offsets are summed only while a double holds them exactly. */
const MAX_FOLDED_OFFSET = 2 ** 50;

/** Consumes what follows the keyword and its flags: the type, the base and the indices. */
export function readAddress(body: Body): Value {
  const { scanner, types, builder } = body;
  let type = types.read();
  types.sizeOf(type, builder.position);
  scanner.expect(Char.Comma);
  readScalarType(body, Kind.Pointer);
  let address = readScalar(body, types.ptr);
  let offset = 0;
  for (let first = true; scanner.continues(); first = false) {
    const indexType = readScalarType(body, Kind.Integer);
    if (!first && type.kind === Kind.Struct) {
      const field = readFieldIndex(scanner, type);
      offset += type.offsets[field];
      type = type.fields[field];
      continue;
    }
    if (!first) type = elementOf(scanner, type);
    const size = types.sizeOf(type, builder.position);
    // An index is signed, which matters if a narrow one is written as unsigned.
    const index = indexType.bits >= 32 ? readSmallLiteral(scanner, indexType) : Limit.SmallInteger;
    if (!isSmall(index)) address = addScaled(body, address, indexType, readScalar(body, indexType), size);
    else if (Math.abs(offset + index * size) < MAX_FOLDED_OFFSET) offset += index * size;
    else address = addScaled(body, address, types.i64, builder.int(Type.I64, index), size);
  }
  return addOffset(body, address, offset);
}

function readScalarType(body: Body, kind: Kind): LlvmType {
  const start = body.scanner.position;
  const type = body.types.read();
  if (type.kind === kind && type.scalar !== Type.Void) return type;
  if (type.kind === Kind.Vector) throw body.refuse("getelementptr on vectors");
  if (type.kind === kind) body.types.leavesOf(type, start);
  throw body.types.mismatch(kind === Kind.Pointer ? "ptr" : "an integer type", type, start);
}

export function readFieldIndex(scanner: Scanner, struct: LlvmType): number {
  const start = scanner.position;
  const field = scanner.readUnsigned();
  if (field >= struct.fields.length) throw scanner.error(`${struct.text()} has no field ${field}`, start);
  return field;
}

export function elementOf(scanner: Scanner, type: LlvmType): LlvmType {
  if (type.element === type) throw scanner.error(`${type.text()} has no elements to index`);
  return type.element;
}

function addScaled(body: Body, address: Value, type: LlvmType, index: Value, size: number): Value {
  const { builder } = body;
  if (size === 0) return address;
  const wide = resize(builder, spreadSign(builder, type, index), Type.I64, Opcode.SExt);
  const scaled = isPowerOfTwo(size)
    ? shiftBy(builder, Opcode.Shl, wide, lowestBit(size))
    : withConstant(builder, Opcode.Mul, wide, size);
  return builder.binary(Opcode.PtrAdd, address, scaled);
}

function addOffset(body: Body, address: Value, offset: number): Value {
  const { func } = body;
  if (offset === 0) return address;
  if (func.opcode(address) === Opcode.SymbolAddr) {
    const total = func.symbolOffset(address) + offset;
    if (fitsInt32(total)) return func.symbolAddress(func.symbolOf(address), total);
  }
  return body.builder.offset(address, offset);
}
