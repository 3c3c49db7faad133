/**
 * `getelementptr`. Each variable index is scaled and added in turn, and the constant ones are summed into one last
 * addition: the shape of an addressing mode.
 */
import { fitsInt32, isPowerOfTwo, lowestBit } from "@rucc/base/internal";
import { Opcode, Type, type Value } from "@rucc/ir";
import type { Body } from "../context.ts";
import { readSmallLiteral } from "../literal.ts";
import type { Operand, Tuple } from "../locals.ts";
import { resize, shiftBy, spreadSign, withConstant } from "../lower/integer.ts";
import { Char, isSmall, Limit, type Scanner } from "../scanner.ts";
import { Kind, type LlvmType } from "../type.ts";

/** An operand may itself be a `getelementptr`, so its reader is passed in. */
type Read = (body: Body, type: LlvmType) => Operand;

/** Constant offsets are summed only while a double holds them exactly. */
export const MAX_FOLDED_OFFSET = 2 ** 50;

/** Consumes what follows the keyword and its flags: the type, the base and the indices. */
export function readAddress(body: Body, read: Read): Operand {
  const { scanner, types, builder } = body;
  let type = types.read();
  types.sizeOf(type, builder.position);
  scanner.expect(Char.Comma);
  const baseType = readTypeOf(body, Kind.Pointer);
  if (baseType.kind === Kind.Vector) return readLaneIndices(body, read, read(body, baseType) as Tuple, type, true);
  let address = read(body, types.ptr) as Value;
  let offset = 0;
  for (let first = true; scanner.continues(); first = false) {
    const indexType = readTypeOf(body, Kind.Integer);
    if (indexType.kind === Kind.Vector) {
      const base = addOffset(body, address, offset);
      const bases = types.leavesOf(indexType, builder.position).map(() => base);
      return readLaneIndices(body, read, bases, type, first, indexType);
    }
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
    if (!isSmall(index)) address = addScaled(body, address, indexType, read(body, indexType) as Value, size);
    else if (Math.abs(offset + index * size) < MAX_FOLDED_OFFSET) offset += index * size;
    else address = addScaled(body, address, types.i64, builder.int(Type.I64, index), size);
  }
  return addOffset(body, address, offset);
}

export function typeOfAddress({ types }: Body, address: Operand): LlvmType {
  return typeof address === "number" ? types.ptr : types.sequence(Kind.Vector, address.length, types.ptr);
}

/**
 * Consumes the remaining indices once the result is known to be a vector. A scalar index applies to every lane.
 * `pending` is the type of the next index, if that has been consumed.
 */
function readLaneIndices(
  body: Body,
  read: Read,
  bases: Tuple,
  outer: LlvmType,
  isFirst: boolean,
  pending?: LlvmType,
): Tuple {
  const { scanner, types, func } = body;
  const readNext = (): LlvmType | undefined => (scanner.continues() ? readTypeOf(body, Kind.Integer) : undefined);
  let addresses = bases;
  let type = outer;
  for (
    let indexType = pending ?? readNext(), first = isFirst;
    indexType !== undefined;
    indexType = readNext(), first = false
  ) {
    const start = scanner.position;
    const laneType = indexType.lane();
    const index = read(body, indexType);
    const indices = typeof index === "number" ? bases.map(() => index) : index;
    if (indices.length !== bases.length) throw scanner.error(`this index must have ${bases.length} lanes`, start);
    if (!first && type.kind === Kind.Struct) {
      const isUniform = func.isInt32(indices[0]) && indices.every((lane) => lane === indices[0]);
      const field = isUniform ? func.constantLow(indices[0]) : -1;
      if (field < 0 || field >= type.fields.length)
        throw scanner.error(`every lane must name the same field of ${type.text()}`, start);
      const offset = type.offsets[field];
      addresses = addresses.map((address) => addOffset(body, address, offset));
      type = type.fields[field];
      continue;
    }
    if (!first) type = elementOf(scanner, type);
    const size = types.sizeOf(type, start);
    addresses = addresses.map((address, lane) => addScaled(body, address, laneType, indices[lane], size));
  }
  return addresses;
}

/** Consumes a type whose lanes are of this kind. */
function readTypeOf(body: Body, kind: Kind): LlvmType {
  body.scanner.skipInRange();
  const start = body.scanner.position;
  const type = body.types.read();
  if (type.kind === kind && type.scalar !== Type.Void) return type;
  if (type.kind === Kind.Vector && type.element.kind === kind) return type;
  body.types.refuseWide(type, "as an index", start);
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

export function addScaled(body: Body, address: Value, type: LlvmType, index: Value, size: number): Value {
  const { builder } = body;
  if (size === 0) return address;
  const wide = resize(builder, spreadSign(builder, type, index), Type.I64, Opcode.SExt);
  const scaled = isPowerOfTwo(size)
    ? shiftBy(builder, Opcode.Shl, wide, lowestBit(size))
    : withConstant(builder, Opcode.Mul, wide, size);
  return builder.binary(Opcode.PtrAdd, address, scaled);
}

export function addOffset(body: Body, address: Value, offset: number): Value {
  const { func } = body;
  if (offset === 0) return address;
  if (func.opcode(address) === Opcode.SymbolAddr) {
    const total = func.symbolOffset(address) + offset;
    if (fitsInt32(total)) return func.symbolAddress(func.symbolOf(address), total);
  }
  return body.builder.offset(address, offset);
}
