/**
 * The values and labels of the function being read.
 *
 * Each has a key that is the same throughout the module: twice its number, or twice its interned name plus one. Keys
 * index one table, whose entries are stamped with the function that wrote them and so never need clearing.
 */
import { type Id, Interner, type Name } from "@rucc/base";
import { grown, IntList } from "@rucc/base/internal";
import { type Block, type Func, Type, type Value } from "@rucc/ir";
import { partCount, vectorOf } from "@rucc/ir/internal";
import { Char, type Scanner } from "./scanner.ts";
import type { LlvmType } from "./type.ts";
import type { TypeTable } from "./type-table.ts";

export type LocalKey = Id<"LocalKey">;
/** Stands for the next number, which is what a value or a block without a name gets. */
export const UNNAMED = -1 as LocalKey;

/** The scalars of an aggregate or a vector. */
export type Tuple = readonly Value[];
/** What an LLVM value becomes: a Value exactly when its type has a `scalar`. */
export type Operand = Value | Tuple;

export function partsOf(operand: Operand): Tuple {
  return typeof operand === "number" ? [operand] : operand;
}

export function operandOf(type: LlvmType, parts: Tuple): Operand {
  return type.scalar === Type.Void ? parts : parts[0];
}

/** The types of the values that a name of this type stands for: its scalars, or the parts of a vector. */
export function heldTypes(types: TypeTable, type: LlvmType, position: number): Type[] {
  const leaves = types.leavesOf(type, position);
  if (type.heldAs === Type.Void) return leaves.map((leaf) => leaf.type.scalar);
  return new Array<Type>(partCount(type.heldAs, type.count)).fill(vectorOf(type.heldAs));
}

enum Entry {
  /** `stamp` once used, and `stamp + 1` once defined. */
  State,
  Type,
  /** A value, a block, or an index among the tuples. */
  Meaning,
  Stride,
}

export class Locals {
  private readonly scanner: Scanner;
  private readonly types: TypeTable;
  private readonly names = new Interner();
  /** Larger numbers are treated as names, so that the table stays in proportion to the text. */
  private readonly numberLimit: number;
  private table: Int32Array = new Int32Array(1024 * Entry.Stride);
  private stamp = 0;
  private nextNumber = 0;
  private tuples: Tuple[] = [];
  /** Pairs of a key that was used before its definition, and where. */
  private readonly earlyUses = new IntList();
  private undefinedCount = 0;

  constructor(scanner: Scanner, types: TypeTable) {
    this.scanner = scanner;
    this.types = types;
    this.numberLimit = Math.min((scanner.bytes.length >> 3) + 1024, 100_000_000);
  }

  beginFunction(): void {
    this.stamp += 2;
    this.nextNumber = this.undefinedCount = 0;
    if (this.tuples.length > 0) this.tuples = [];
    this.earlyUses.clear();
  }

  /** Consumes `%name`, or the name in a label. */
  readKey(): LocalKey {
    const { scanner } = this;
    const { number } = scanner;
    if (number >= this.numberLimit) return this.readNamedKey();
    scanner.advance();
    return (number * 2) as LocalKey;
  }

  private readNamedKey(): LocalKey {
    const { scanner } = this;
    const start = scanner.at(Char.Percent) ? scanner.position + 1 : scanner.position;
    return (scanner.readName(this.names, start) * 2 + 1) as LocalKey;
  }

  /** UNNAMED for a number so large that it counts as a name. */
  keyOfNumber(number: number): LocalKey {
    return number < this.numberLimit ? ((number * 2) as LocalKey) : UNNAMED;
  }

  keyOfName(start: number, end: number): LocalKey {
    return (this.names.internBytes(this.scanner.bytes, start, end) * 2 + 1) as LocalKey;
  }

  /** Consumes `%name`. */
  readReference(what: string): LocalKey {
    if (this.scanner.next !== Char.Percent) throw this.scanner.expected(what);
    return this.readKey();
  }

  describe(key: LocalKey): string {
    return `%${key & 1 ? this.names.text((key >> 1) as Name) : key >> 1}`;
  }

  /** Consumes the `%name` that comes next, a value of a scalar type. */
  readScalar(func: Func, type: LlvmType): Value {
    return this.readUse(func, type) as Value;
  }

  readTuple(func: Func, type: LlvmType): Tuple {
    return this.tuples[this.readUse(func, type)];
  }

  readBlock(func: Func): Block {
    if (this.scanner.next !== Char.Percent) throw this.scanner.expected("a label such as %next");
    return this.readUse(func, this.types.label) as Block;
  }

  private readUse(func: Func, type: LlvmType): number {
    const start = this.scanner.position;
    return this.use(func, this.readKey(), type, start);
  }

  /** The meaning of a key that is written at `start`. */
  use(func: Func, key: LocalKey, type: LlvmType, start: number): number {
    const at = this.entryOf(key);
    const { table } = this;
    if (table[at + Entry.State] < this.stamp) return this.useEarly(func, key, type, start);
    if (table[at + Entry.Type] !== type.id) throw this.wrongType(key, type, start);
    return table[at + Entry.Meaning];
  }

  private entryOf(key: LocalKey): number {
    const at = key * Entry.Stride;
    if (at >= this.table.length) this.grow(at);
    return at;
  }

  private grow(at: number): void {
    this.table = grown(this.table, at + Entry.Stride);
  }

  private useEarly(func: Func, key: LocalKey, type: LlvmType, position: number): number {
    this.earlyUses.push(key);
    this.earlyUses.push(position);
    this.undefinedCount++;
    let meaning: number;
    if (type === this.types.label) meaning = func.createBlock();
    else if (type.scalar !== Type.Void) meaning = func.createPlaceholder(type.scalar);
    else meaning = this.createPlaceholders(func, type, position);
    this.write(key * Entry.Stride, this.stamp, type, meaning);
    return meaning;
  }

  private createPlaceholders(func: Func, type: LlvmType, position: number): number {
    return this.tuples.push(heldTypes(this.types, type, position).map((part) => func.createPlaceholder(part))) - 1;
  }

  private write(at: number, state: number, type: LlvmType, meaning: number): void {
    const { table } = this;
    table[at + Entry.State] = state;
    table[at + Entry.Type] = type.id;
    table[at + Entry.Meaning] = meaning;
  }

  /** The key that a definition takes. Numbers carry on from the last one. */
  claim(key: LocalKey): LocalKey {
    if (key === UNNAMED) return (this.nextNumber++ * 2) as LocalKey;
    if ((key & 1) === 0) this.nextNumber = (key >> 1) + 1;
    return key;
  }

  /** Defines a claimed key. */
  define(func: Func, key: LocalKey, type: LlvmType, operand: Operand, position: number): void {
    const at = this.entryOf(key);
    if (this.table[at + Entry.State] >= this.stamp) this.fillPlaceholders(func, key, type, operand, position);
    this.write(at, this.stamp + 1, type, typeof operand === "number" ? operand : this.tuples.push(operand) - 1);
  }

  defineBlock(func: Func, key: LocalKey, position: number): Block {
    const { label } = this.types;
    const at = this.entryOf(key);
    const block = this.table[at + Entry.State] >= this.stamp ? this.settle(key, label, position) : func.createBlock();
    this.write(at, this.stamp + 1, label, block);
    return block as Block;
  }

  private fillPlaceholders(func: Func, key: LocalKey, type: LlvmType, operand: Operand, position: number): void {
    const meaning = this.settle(key, type, position);
    if (typeof operand === "number") fillPlaceholder(func, meaning as Value, operand);
    else for (const [index, part] of operand.entries()) fillPlaceholder(func, this.tuples[meaning][index], part);
  }

  /** Checks the definition of a key that was seen before, and returns what its uses were given. */
  private settle(key: LocalKey, type: LlvmType, position: number): number {
    const { table } = this;
    const at = key * Entry.Stride;
    if (table[at + Entry.State] > this.stamp)
      throw this.scanner.error(`${this.describe(key)} is defined twice`, position);
    if (table[at + Entry.Type] !== type.id) throw this.wrongEarlyUse(key, type);
    this.undefinedCount--;
    return table[at + Entry.Meaning];
  }

  /** The block that a key names in the function just read, if it names one. */
  findBlock(key: LocalKey): Block | undefined {
    const at = this.entryOf(key);
    const found = this.table[at + Entry.State] > this.stamp && this.table[at + Entry.Type] === this.types.label.id;
    return found ? (this.table[at + Entry.Meaning] as Block) : undefined;
  }

  checkAllDefined(): void {
    const { earlyUses } = this;
    for (let index = 0; this.undefinedCount > 0; index += 2) {
      const key = earlyUses.get(index) as LocalKey;
      if (this.table[key * Entry.Stride + Entry.State] > this.stamp) continue;
      throw this.scanner.error(`${this.describe(key)} is not defined`, earlyUses.get(index + 1));
    }
  }

  private typeOf(key: LocalKey): LlvmType {
    return this.types.all[this.table[key * Entry.Stride + Entry.Type]];
  }

  private wrongType(key: LocalKey, written: LlvmType, position: number, actual = this.typeOf(key)): Error {
    return this.scanner.error(`${this.describe(key)} has type ${actual.text()}, not ${written.text()}`, position);
  }

  private wrongEarlyUse(key: LocalKey, actual: LlvmType): Error {
    let index = 0;
    while (this.earlyUses.get(index) !== key) index += 2;
    return this.wrongType(key, this.typeOf(key), this.earlyUses.get(index + 1), actual);
  }
}

function fillPlaceholder(func: Func, placeholder: Value, value: Value): void {
  // In unreachable code a value may be defined as itself, as in `%a = freeze i32 %a`.
  const circular = func.resolve(value) === placeholder;
  func.replace(placeholder, circular ? func.constantFromBits(func.type(value), 0n) : value);
}
