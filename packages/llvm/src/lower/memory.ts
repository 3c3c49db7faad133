/**
 * Loads and stores of any type. Each touches the bytes of its value and no others. A volatile vector goes through a slot,
 * so that memory sees accesses of its full width.
 */
import { type Builder, Opcode, Type, type Value } from "@rucc/ir";
import { bitsOf, integerType, vectorOf } from "@rucc/ir/internal";
import type { Body } from "../context.ts";
import { type Operand, operandOf, partsOf, type Tuple } from "../locals.ts";
import { Kind, LIMB_BITS, type LlvmType } from "../type.ts";
import { memberCount, memberOffset, memberType } from "../type-table.ts";
import { forEachAccess } from "./bulk.ts";
import { resize, shiftBy, wrap } from "./integer.ts";
import { joinCheaply, regroup } from "./lanes.ts";
import { copyLarge, slotFor } from "./large.ts";
import { isHeld, isMask } from "./vectors.ts";

/** What runs of a vector's lanes are stored as, widest first. */
const RUN_TYPES = [Type.V128, Type.I64, Type.I32, Type.I16];

export function load(body: Body, type: LlvmType, address: Value, volatile: boolean): Operand {
  const { builder, types } = body;
  types.leavesOf(type, builder.position);
  if (type.odd) return loadOdd(builder, type, address, volatile);
  if (type.legal) return builder.load(type.scalar, address, volatile);
  if (type.inMemory) return [copyLarge(body, type, slotFor(body, type), address, volatile)];
  if (volatile && type.kind === Kind.Vector) {
    const copy = slotFor(body, type);
    forEachAccess(0, type.storeSize(), Type.V128, (access, offset) => {
      builder.store(builder.load(access, builder.offset(address, offset), true), builder.offset(copy, offset));
    });
    return load(body, type, copy, false);
  }
  if (type.wide) {
    return limbsOf(body, type).map((limb, index) => {
      const value = load(body, limb, builder.offset(address, (index * LIMB_BITS) / 8), volatile);
      return resize(builder, value as Value, Type.I64);
    });
  }
  if (isHeld(type) && !isMask(type))
    return body.vectors.toLanes(type, body.vectors.load(type.heldAs, type.count, address));
  if (hasPackedLanes(type)) {
    const bytes = Array.from({ length: type.storeSize() }, (_, index) =>
      builder.load(Type.I8, builder.offset(address, index)),
    );
    return regroup(builder, types.i8, bytes, type.element, type.count);
  }
  return membersOf(type).flatMap((member, index) =>
    partsOf(load(body, member, builder.offset(address, memberOffset(type, index)), volatile)),
  );
}

export function store(body: Body, type: LlvmType, operand: Operand, address: Value, volatile: boolean): void {
  const { builder, types } = body;
  const parts = partsOf(operand);
  types.leavesOf(type, builder.position);
  if (type.odd) storeOdd(builder, type, parts[0], address, volatile);
  else if (type.legal) builder.store(parts[0], address, volatile);
  else if (type.inMemory) copyLarge(body, type, address, parts[0], volatile);
  else if (volatile && type.kind === Kind.Vector) {
    const copy = slotFor(body, type);
    store(body, type, operand, copy, false);
    forEachAccess(0, type.storeSize(), Type.V128, (access, offset) => {
      builder.store(builder.load(access, builder.offset(copy, offset)), builder.offset(address, offset), true);
    });
  } else if (type.wide) {
    for (const [index, limb] of limbsOf(body, type).entries()) {
      const value = resize(builder, parts[index], limb.scalar);
      store(body, limb, value, builder.offset(address, (index * LIMB_BITS) / 8), volatile);
    }
  } else if (isHeld(type) && !isMask(type)) {
    body.vectors.store(body.vectors.fromLanes(type, parts), address);
  } else if (hasPackedLanes(type)) {
    storeLanes(builder, regroup(builder, type.element, parts, types.i8, type.storeSize()), address);
  } else if (type.kind === Kind.Vector && type.element.legal) storeLanes(builder, parts, address);
  else {
    let taken = 0;
    for (const [index, member] of membersOf(type).entries()) {
      const own = operandOf(member, parts.slice(taken, (taken += member.leafCount)));
      store(body, member, own, builder.offset(address, memberOffset(type, index)), volatile);
    }
  }
}

/** Whether this is a vector whose lanes share bytes. */
function hasPackedLanes(type: LlvmType): boolean {
  return type.kind === Kind.Vector && type.element.bits % 8 !== 0;
}

/** The limbs of a wide integer as memory has them, where the top one is only as wide as it must be. */
function limbsOf({ types }: Body, type: LlvmType): readonly LlvmType[] {
  return Array.from({ length: type.leafCount }, (_, index) =>
    types.integer(Math.min(LIMB_BITS, type.bits - index * LIMB_BITS)),
  );
}

/** An array of empty structs may be of any length, and has nothing to access. */
function membersOf(type: LlvmType): readonly LlvmType[] {
  return Array.from({ length: type.leafCount === 0 ? 0 : memberCount(type) }, (_, index) => memberType(type, index));
}

function storeLanes(builder: Builder, lanes: Tuple, address: Value): void {
  const { func } = builder;
  const laneBits = bitsOf(func.type(lanes[0]));
  const runFrom = (start: number): Value => {
    for (const type of RUN_TYPES) {
      const count = bitsOf(type) / laneBits;
      if (count < 2 || start + count > lanes.length) continue;
      const joined = joinCheaply(builder, lanes.slice(start, start + count), type);
      if (joined !== undefined) return joined;
    }
    return lanes[start];
  };
  for (let done = 0; done < lanes.length;) {
    const run = runFrom(done);
    builder.store(run, builder.offset(address, (done * laneBits) / 8));
    done += bitsOf(func.type(run)) / laneBits;
  }
}

/** The size of the largest single access that covers no more than `bytes`. */
function chunkSize(bytes: number): number {
  return Math.min(8, 1 << (31 - Math.clz32(bytes)));
}

function loadOdd(builder: Builder, type: LlvmType, address: Value, volatile: boolean): Value {
  const chunks: Value[] = [];
  for (let done = 0, size; done < type.storeSize(); done += size) {
    size = chunkSize(type.storeSize() - done);
    const chunk = builder.load(integerType(size * 8), builder.offset(address, done), volatile);
    chunks.push(shiftBy(builder, Opcode.Shl, resize(builder, chunk, type.scalar), done * 8));
  }
  const value = chunks.reduce((low, high) => builder.binary(Opcode.Or, low, high));
  return type.bits % 8 === 0 ? value : wrap(builder, type, value);
}

function storeOdd(builder: Builder, type: LlvmType, value: Value, address: Value, volatile: boolean): void {
  for (let done = 0, size; done < type.storeSize(); done += size) {
    size = chunkSize(type.storeSize() - done);
    const chunk = resize(builder, shiftBy(builder, Opcode.LShr, value, done * 8), integerType(size * 8));
    builder.store(chunk, builder.offset(address, done), volatile);
  }
}

export function packV128(body: Body, type: LlvmType, operand: Operand): Value {
  if (isHeld(type) && !isMask(type))
    return body.vectors.cast(body.vectors.fromLanes(type, operand as Tuple).parts[0], Type.V128);
  const slot = body.builder.slot(16, 16);
  store(body, type, operand, slot, false);
  return body.builder.load(Type.V128, slot);
}

export function unpackV128(body: Body, type: LlvmType, value: Value): Operand {
  if (isHeld(type) && !isMask(type))
    return body.vectors.toLanes(type, body.vectors.held(type, [body.vectors.cast(value, vectorOf(type.heldAs))]));
  const slot = body.builder.slot(16, 16);
  body.builder.store(value, slot);
  return load(body, type, slot, false);
}
