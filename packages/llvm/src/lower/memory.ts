/** Loads and stores of any type. Each touches the bytes of its value and no others. */
import { type Builder, Opcode, Type, type Value } from "@rucc/ir";
import { integerType } from "@rucc/ir/internal";
import type { Body } from "../context.ts";
import { type Operand, operandOf, partsOf } from "../locals.ts";
import { Kind, type Leaf, type LlvmType } from "../type.ts";
import { resize, shiftBy, wrap } from "./integer.ts";

export function load(body: Body, type: LlvmType, address: Value, volatile: boolean): Operand {
  const { builder } = body;
  const parts = leavesInMemory(body, type).map((leaf) => {
    const at = builder.offset(address, leaf.offset);
    return leaf.type.odd ? loadOdd(builder, leaf.type, at, volatile) : builder.load(leaf.type.scalar, at, volatile);
  });
  return operandOf(type, parts);
}

export function store(body: Body, type: LlvmType, operand: Operand, address: Value, volatile: boolean): void {
  const { builder } = body;
  const parts = partsOf(operand);
  for (const [index, leaf] of leavesInMemory(body, type).entries()) {
    const at = builder.offset(address, leaf.offset);
    if (leaf.type.odd) storeOdd(builder, leaf.type, parts[index], at, volatile);
    else builder.store(parts[index], at, volatile);
  }
}

/** Whether lanes share bytes, in this type or in any that it contains. */
export function hasPackedLanes(type: LlvmType): boolean {
  if (type.kind === Kind.Vector) return type.element.bits % 8 !== 0;
  if (type.leafCount === 0) return false;
  return type.kind === Kind.Array ? hasPackedLanes(type.element) : type.fields.some(hasPackedLanes);
}

function leavesInMemory(body: Body, type: LlvmType): readonly Leaf[] {
  const leaves = body.types.leavesOf(type, body.builder.position);
  if (hasPackedLanes(type)) throw body.refuse("a vector in memory whose lanes are not whole bytes");
  return leaves;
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
  const slot = body.builder.slot(16, 16);
  store(body, type, operand, slot, false);
  return body.builder.load(Type.V128, slot);
}

export function unpackV128(body: Body, type: LlvmType, value: Value): Operand {
  const slot = body.builder.slot(16, 16);
  body.builder.store(value, slot);
  return load(body, type, slot, false);
}
