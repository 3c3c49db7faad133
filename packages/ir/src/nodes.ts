/**
 * The data-flow half of a function: its values and instructions, and their operands.
 *
 * Both are nodes of one arena. An instruction's first result is the instruction's own node and further results are
 * the nodes after it, so going from a value to its definition costs nothing. Constants belong to no block and are
 * interned: within a function, equal constants are the same value.
 */
import { CompileError, type Id } from "@rucc/base";
import { copied, EMPTY_TABLE, grown, highHalf, joinHalves, lowHalf, NO_POSITION } from "@rucc/base/internal";
import { Trait, TRAITS } from "./form.ts";
import type { Fact } from "./facts.ts";
import { Opcode } from "./opcode.ts";
import type { GlobalSymbol } from "./symbol.ts";
import { bitsOf, Type } from "./type.ts";

export type Value = Id<"Value">;
export type Inst = Id<"Inst">;
export type Block = Id<"Block">;
export type Slot = Id<"Slot">;

export const NO_VALUE = -1 as Value;
export const NO_INST = -1 as Inst;
export const NO_BLOCK = -1 as Block;

export enum Node {
  /** Bits 0-7 the opcode, 8-15 the type, 16-31 the number of results. */
  Head,
  /** Where the operands start in the pool. */
  Args,
  ArgCount,
  /**
   * Two immediates, whose meaning the opcode gives. Arithmetic and plain accesses need neither, which leaves B for
   * their facts.
   */
  A,
  B,
  /** The neighbours among a block's instructions, or among its parameters. */
  Next,
  Prev,
  Block,
  Position,
  Stride,
}

const INITIAL_NODES = 32;
const INITIAL_BUCKETS = 64;
const MAX_RESULTS = 0xffff;

export class Nodes {
  /** Values and instructions are numbered below this. */
  nodeCount = 0;

  private readonly traits = TRAITS;
  protected nodes: Int32Array = EMPTY_TABLE;
  /** The operands of instructions and the arguments of edges. */
  protected pool: Int32Array = EMPTY_TABLE;
  private poolSize = 0;
  private hasAliases = false;

  private readonly symbols: GlobalSymbol[] = [];
  /** Open addressing over the constants. An entry is a value plus one, and 0 is empty. */
  private buckets: Int32Array = new Int32Array(INITIAL_BUCKETS);
  private bucketMask = INITIAL_BUCKETS - 1;
  private constantCount = 0;

  protected clearNodes(): void {
    this.nodeCount = this.poolSize = this.constantCount = this.symbols.length = 0;
    this.hasAliases = false;
    this.bucketMask = INITIAL_BUCKETS - 1;
    this.buckets.fill(0, 0, INITIAL_BUCKETS);
  }

  protected copyNodes(other: Nodes): void {
    ({ nodeCount: this.nodeCount, poolSize: this.poolSize, hasAliases: this.hasAliases } = other);
    ({ bucketMask: this.bucketMask, constantCount: this.constantCount } = other);
    this.nodes = copied(this.nodes, other.nodes, other.nodeCount * Node.Stride);
    this.pool = copied(this.pool, other.pool, other.poolSize);
    this.buckets = copied(this.buckets, other.buckets, other.bucketMask + 1);
    for (const symbol of other.symbols) this.symbols.push(symbol);
  }

  opcode(node: Inst | Value): Opcode {
    return this.nodes[node * Node.Stride + Node.Head] & 0xff;
  }

  /** @internal Whether its opcode has any of the traits. */
  is(node: Inst | Value, traits: Trait): boolean {
    return (this.traits[this.opcode(node)] & traits) !== 0;
  }

  /** The type of a value, or of an instruction's first result. */
  type(node: Inst | Value): Type {
    return (this.nodes[node * Node.Stride + Node.Head] >> 8) & 0xff;
  }

  resultCount(inst: Inst): number {
    return this.nodes[inst * Node.Stride + Node.Head] >>> 16;
  }

  result(inst: Inst, index = 0): Value {
    return (inst + index) as Value;
  }

  /** The instruction that gives a value which is neither a constant nor a parameter. */
  definition(value: Value): Inst {
    return (this.opcode(value) === Opcode.Result ? this.immediateA(value) : value) as Inst;
  }

  argCount(node: Inst | Value): number {
    return this.nodes[node * Node.Stride + Node.ArgCount];
  }

  arg(node: Inst | Value, index: number): Value {
    return this.pool[this.nodes[node * Node.Stride + Node.Args] + index] as Value;
  }

  setArg(inst: Inst, index: number, value: Value): void {
    this.pool[this.nodes[inst * Node.Stride + Node.Args] + index] = value;
  }

  /** The block that holds an instruction, a result or a parameter. A constant has none. */
  blockOf(node: Inst | Value): Block {
    const owner = this.opcode(node) === Opcode.Result ? this.immediateA(node) : node;
    return this.nodes[owner * Node.Stride + Node.Block] as Block;
  }

  /** Where the instruction was written in the function's source, or NO_POSITION. */
  position(node: Inst | Value): number {
    return this.nodes[node * Node.Stride + Node.Position];
  }

  setPosition(node: Inst | Value, position: number): void {
    this.nodes[node * Node.Stride + Node.Position] = position;
  }

  /** @internal */
  immediateA(node: Inst | Value): number {
    return this.nodes[node * Node.Stride + Node.A];
  }

  /** @internal */
  immediateB(node: Inst | Value): number {
    return this.nodes[node * Node.Stride + Node.B];
  }

  /** @internal */
  setImmediates(node: Inst | Value, a: number, b: number): void {
    this.nodes[node * Node.Stride + Node.A] = a;
    this.nodes[node * Node.Stride + Node.B] = b;
  }

  /** What is promised of an instruction or a parameter whose operation can have facts. */
  facts(node: Inst | Value): Fact {
    return this.nodes[node * Node.Stride + Node.B];
  }

  setFacts(node: Inst | Value, facts: Fact): void {
    this.nodes[node * Node.Stride + Node.B] = facts;
  }

  /** @internal Makes an instruction that is in no block yet, with room for its operands. `type` is that of its first result. */
  createInst(opcode: Opcode, type: Type, argCount: number): Inst {
    return this.createNode(opcode | (type << 8) | (type === Type.Void ? 0 : 1 << 16), argCount) as Inst;
  }

  /** @internal Gives the newest instruction one more result, which may be its first. */
  addResult(inst: Inst, type: Type): Value {
    if (this.resultCount(inst) === 0) {
      this.nodes[inst * Node.Stride + Node.Head] |= (type << 8) | (1 << 16);
      return this.result(inst);
    }
    if (inst + this.resultCount(inst) !== this.nodeCount) throw new Error("results must follow their instruction");
    if (this.resultCount(inst) === MAX_RESULTS)
      throw new CompileError(`a call can have at most ${MAX_RESULTS} results`);
    const result = this.createNode(Opcode.Result | (type << 8), 0) as Value;
    this.setImmediates(result, inst, 0);
    this.nodes[inst * Node.Stride + Node.Head] += 1 << 16;
    return result;
  }

  /** @internal The constant of at most 64 bits with these halves. Bits beyond the type's width are ignored. */
  constant(type: Type, low: number, high: number): Value {
    const bits = bitsOf(type);
    if (bits === 64) return this.internConstant(Opcode.Const | (type << 8), low | 0, high | 0);
    const extended = bits === 1 ? low & 1 : (low << (32 - bits)) >> (32 - bits);
    return this.internConstant(Opcode.Const | (type << 8), extended, extended >> 31);
  }

  /** The constant of any type with these bits. */
  constantFromBits(type: Type, bits: bigint): Value {
    if (bitsOf(type) <= 64) return this.constant(type, lowHalf(bits), highHalf(bits));
    const low = this.constantFromBits(Type.I64, bits);
    const high = this.constantFromBits(Type.I64, BigInt.asUintN(bitsOf(type), bits) >> 64n);
    return this.internConstant(Opcode.WideConst | (type << 8), low, high);
  }

  /** @internal The low half of a Const. Narrower constants are sign-extended to 64 bits, but an i1 is 0 or 1. */
  constantLow(value: Value): number {
    return this.immediateA(value);
  }

  /** @internal */
  constantHigh(value: Value): number {
    return this.immediateB(value);
  }

  /** @internal Whether the value is a Const that sign-extends from 32 bits, so that `constantLow` is all of it. */
  isInt32(value: Value): boolean {
    return this.opcode(value) === Opcode.Const && this.immediateB(value) === this.immediateA(value) >> 31;
  }

  /** @internal One 64-bit half of a WideConst, as an i64 constant. */
  wideHalf(value: Value, index: number): Value {
    return (index === 0 ? this.immediateA(value) : this.immediateB(value)) as Value;
  }

  /** The bits of a Const or WideConst, unsigned. */
  constantBits(value: Value): bigint {
    if (this.opcode(value) === Opcode.WideConst) {
      return this.constantBits(this.wideHalf(value, 0)) | (this.constantBits(this.wideHalf(value, 1)) << 64n);
    }
    return BigInt.asUintN(bitsOf(this.type(value)), joinHalves(this.constantLow(value), this.constantHigh(value)));
  }

  /** The address of a symbol, plus a 32-bit offset. */
  symbolAddress(symbol: GlobalSymbol, offset = 0): Value {
    const fresh = this.nodeCount;
    const value = this.internConstant(Opcode.SymbolAddr | (Type.Ptr << 8), symbol.name, offset);
    // A constant has no operands, which leaves that field free for the symbol.
    if (value === fresh) this.nodes[value * Node.Stride + Node.Args] = this.symbols.push(symbol) - 1;
    return value;
  }

  /** Gives each address another symbol. No two may get the same one. */
  protected renameSymbols(renamed: (symbol: GlobalSymbol) => GlobalSymbol): void {
    const { symbols } = this;
    symbols.forEach((symbol, index) => (symbols[index] = renamed(symbol)));
    for (let value = 0 as Value; value < this.nodeCount; value++)
      if (this.opcode(value) === Opcode.SymbolAddr)
        this.setImmediates(value, this.symbolOf(value).name, this.symbolOffset(value));
    this.rehash();
  }

  /** @internal Every symbol whose address has been made, whether or not it is still used. One may be listed more than once. */
  mentionedSymbols(): readonly GlobalSymbol[] {
    return this.symbols;
  }

  symbolOf(address: Value): GlobalSymbol {
    return this.symbols[this.nodes[address * Node.Stride + Node.Args]];
  }

  symbolOffset(address: Value): number {
    return this.immediateB(address);
  }

  slotOf(address: Value): Slot {
    return this.immediateA(address) as Slot;
  }

  /** @internal Whether any value is a reference, whether or not it is still used. */
  hasReferences(): boolean {
    for (let value = 0 as Value; value < this.nodeCount; value++) if (this.type(value) === Type.Ref) return true;
    return false;
  }

  /** Gives every value the type that `changed` has for its own, and says whether any differs. */
  protected retypeValues(changed: readonly Type[]): boolean {
    let isAnyChanged = false;
    for (let value = 0 as Value; value < this.nodeCount; value++) {
      const type = this.type(value);
      if (changed[type] === type) continue;
      this.nodes[value * Node.Stride + Node.Head] ^= (type ^ changed[type]) << 8;
      isAnyChanged = true;
    }
    if (isAnyChanged) this.rehash();
    return isAnyChanged;
  }

  /** @internal Makes a value to use before its definition is known. It must be given one with `replace`. */
  createPlaceholder(type: Type): Value {
    const value = this.createNode(Opcode.Alias | (type << 8), 0) as Value;
    this.setImmediates(value, NO_VALUE, 0);
    return value;
  }

  /**
   * Makes every use of `value` a use of `replacement`, from the next `resolveAliases` on. There are no use lists to
   * keep up: a pass replaces what it likes and pays for one sweep at its end.
   */
  replace(value: Value, replacement: Value): void {
    const head = value * Node.Stride + Node.Head;
    this.nodes[head] = (this.nodes[head] & ~0xff) | Opcode.Alias;
    this.setImmediates(value, replacement, 0);
    this.hasAliases = true;
  }

  /** The value that `value` stands for. */
  resolve(value: Value): Value {
    let target = value;
    while (this.isReplaced(target)) target = this.immediateA(target) as Value;
    for (let step = value; step !== target;) {
      const next = this.immediateA(step) as Value;
      this.setImmediates(step, target, 0);
      step = next;
    }
    return target;
  }

  resolveAliases(): void {
    if (!this.hasAliases) return;
    const { pool } = this;
    for (let index = 0; index < this.poolSize; index++) {
      const value = pool[index] as Value;
      if (value !== NO_VALUE && this.opcode(value) === Opcode.Alias) pool[index] = this.resolve(value);
    }
    this.hasAliases = false;
  }

  private isReplaced(value: Value): boolean {
    return this.opcode(value) === Opcode.Alias && this.immediateA(value) !== NO_VALUE;
  }

  protected createNode(head: number, argCount: number): number {
    const node = this.nodeCount++;
    const at = node * Node.Stride;
    if (at + Node.Stride > this.nodes.length) this.nodes = grown(this.nodes, at + INITIAL_NODES * Node.Stride);
    const { nodes } = this;
    nodes[at + Node.Head] = head;
    nodes[at + Node.Args] = this.reservePool(argCount);
    nodes[at + Node.ArgCount] = argCount;
    nodes[at + Node.A] = nodes[at + Node.B] = 0;
    nodes[at + Node.Next] = nodes[at + Node.Prev] = NO_INST;
    nodes[at + Node.Block] = NO_BLOCK;
    nodes[at + Node.Position] = NO_POSITION;
    return node;
  }

  /** Takes `count` entries of the pool, each NO_VALUE, and returns the index of the first. */
  protected reservePool(count: number): number {
    const start = this.poolSize;
    const end = (this.poolSize = start + count);
    if (end > this.pool.length) this.pool = grown(this.pool, end + INITIAL_NODES);
    for (let index = start; index < end; index++) this.pool[index] = NO_VALUE;
    return start;
  }

  private internConstant(head: number, a: number, b: number): Value {
    const bucket = this.findBucket(head, a, b);
    if (this.buckets[bucket] !== 0) return (this.buckets[bucket] - 1) as Value;
    const value = this.createNode(head, 0) as Value;
    this.setImmediates(value, a, b);
    this.buckets[bucket] = value + 1;
    if (++this.constantCount * 2 > this.bucketMask) this.rehash();
    return value;
  }

  /** The bucket that holds this constant, or the empty one where it belongs. */
  private findBucket(head: number, a: number, b: number): number {
    const { buckets, nodes, bucketMask } = this;
    const hash = Math.imul(Math.imul(a ^ (head << 16), 0x9e3779b1) ^ b, 0x85ebca6b);
    let bucket = (hash ^ (hash >>> 15)) & bucketMask;
    for (; buckets[bucket] !== 0; bucket = (bucket + 1) & bucketMask) {
      const at = (buckets[bucket] - 1) * Node.Stride;
      if (nodes[at + Node.A] === a && nodes[at + Node.Head] === head && nodes[at + Node.B] === b) break;
    }
    return bucket;
  }

  private rehash(): void {
    const size = (this.bucketMask + 1) * 4;
    if (size > this.buckets.length) this.buckets = new Int32Array(size);
    else this.buckets.fill(0, 0, size);
    this.bucketMask = size - 1;
    for (let value = 0 as Value; value < this.nodeCount; value++) {
      if (!this.is(value, Trait.Constant) || this.opcode(value) === Opcode.SlotAddr) continue;
      const head = this.nodes[value * Node.Stride + Node.Head];
      this.buckets[this.findBucket(head, this.immediateA(value), this.immediateB(value))] = value + 1;
    }
  }
}
