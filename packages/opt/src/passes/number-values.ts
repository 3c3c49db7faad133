/**
 * The `number-values` pass: replaces an operation by an equal one that dominates it, and a load by what an earlier load
 * or store of the same address had, if no write between them can change that. Below a branch, its condition is known.
 * A snapshot of a reference is treated as a load, which only a collection changes.
 *
 * The walk is a preorder of the dominator tree, so an entry that does not dominate the block at hand never will again,
 * and is dropped when it is met.
 */
import { EMPTY_TABLE, filled, IntList, sized } from "@rucc/base/internal";
import { type Block, Fact, type Func, type Inst, NO_BLOCK, NO_INST, NO_VALUE, Opcode, Type } from "@rucc/ir";
import type { Value } from "@rucc/ir";
import { Trait } from "@rucc/ir/internal";
import type { Aliases } from "../analysis/aliases.ts";
import type { ControlFlow } from "../analysis/control-flow.ts";

/** How many blocks and writes one load may look through. */
const MAX_STEPS = 120;

/** What two instructions share if they are equal. A store has the key of a load of what it stored. */
enum Key {
  Head,
  First,
  Second,
  Third,
  Stride,
}

export class ValueNumbering {
  private readonly flow: ControlFlow;
  private readonly aliases: Aliases;
  private func!: Func;
  /** By instruction: its key, the next in its bucket, and the write before it in its block. */
  private keys = EMPTY_TABLE;
  private chain = EMPTY_TABLE;
  private previousWrites = EMPTY_TABLE;
  private buckets = EMPTY_TABLE;
  private bucketShift = 0;
  /** By block: its last write, and the last walk that looked through it. */
  private lastWrites = EMPTY_TABLE;
  private visitors = EMPTY_TABLE;
  /** By condition: a block in whose subtree it is known, and what it is there. */
  private knownFrom = EMPTY_TABLE;
  private truths = EMPTY_TABLE;
  private readonly pending = new IntList<Block>();
  private walk = 0;
  private steps = 0;
  private changed = false;

  constructor(flow: ControlFlow, aliases: Aliases) {
    this.flow = flow;
    this.aliases = aliases;
  }

  run(func: Func): boolean {
    const { order } = this.flow.update(func);
    this.prepare(func);
    for (let index = 0; index < order.length; index++) {
      const block = order.get(index);
      if (this.flow.predecessors.count(block) === 1) this.learnCondition(block);
      for (let inst = func.firstInst(block); inst !== NO_INST; inst = func.nextInst(inst)) this.visit(inst, block);
    }
    func.resolveAliases();
    return this.changed;
  }

  private prepare(func: Func): void {
    const { order } = this.flow;
    // Made now, so that the tables cover them.
    func.constant(Type.I1, 0, 0);
    func.constant(Type.I1, 1, 0);
    const count = func.nodeCount;
    this.func = func;
    this.changed = false;
    this.aliases.run(func, this.flow);
    this.keys = sized(this.keys, count * Key.Stride);
    this.chain = sized(this.chain, count);
    this.previousWrites = sized(this.previousWrites, count);
    this.bucketShift = Math.clz32(count);
    this.buckets = filled(this.buckets, 1 << (32 - this.bucketShift), NO_INST);
    this.lastWrites = sized(this.lastWrites, func.blockCount);
    this.visitors = filled(this.visitors, func.blockCount, (this.walk = 0));
    this.knownFrom = filled(this.knownFrom, count, NO_BLOCK);
    this.truths = sized(this.truths, count);
    for (let index = 0; index < order.length; index++) {
      let last = NO_INST;
      for (let inst = func.firstInst(order.get(index)); inst !== NO_INST; inst = func.nextInst(inst)) {
        this.previousWrites[inst] = last;
        if (func.is(inst, Trait.Writes)) last = inst;
      }
      this.lastWrites[order.get(index)] = last;
    }
  }

  private learnCondition(block: Block): void {
    const { func } = this;
    const { predecessors } = this.flow;
    const branch = func.lastInst(predecessors.block(block, 0));
    if (func.opcode(branch) !== Opcode.BrIf || func.opcode(func.arg(branch, 0)) === Opcode.Const) return;
    this.knownFrom[func.arg(branch, 0)] = block;
    this.truths[func.arg(branch, 0)] = 1 - predecessors.edge(block, 0);
  }

  private isKnown(condition: Value | Inst, block: Block): boolean {
    const from = this.knownFrom[condition] as Block;
    return from !== NO_BLOCK && this.flow.dominators.dominates(from, block);
  }

  private visit(inst: Inst, block: Block): void {
    const { func } = this;
    for (let index = func.argCount(inst) - 1; index >= 0; index--) {
      const arg = func.resolve(func.arg(inst, index));
      const isKnown = this.isKnown(arg, block);
      func.setArg(inst, index, isKnown ? func.constant(Type.I1, this.truths[arg], 0) : arg);
      this.changed ||= isKnown;
    }
    const opcode = func.opcode(inst);
    const isPure = !func.is(inst, Trait.Effect) && func.resultCount(inst) === 1 && func.argCount(inst) > 0;
    if (!isPure && opcode !== Opcode.Store) return;
    const bucket = this.makeKey(inst, opcode);
    let equal = isPure ? this.findEqual(inst, bucket, block) : NO_VALUE;
    if (equal === NO_VALUE && func.is(inst, Trait.Snapshot)) equal = this.undoSnapshot(inst);
    if (equal === NO_VALUE) {
      this.chain[inst] = this.buckets[bucket];
      this.buckets[bucket] = inst;
      return;
    }
    func.removeInst(inst);
    func.replace(func.result(inst), equal);
    this.changed = true;
  }

  /** Returns the bucket. A comparison and its negation share one. */
  private makeKey(inst: Inst, opcode: Opcode): number {
    const { func, keys } = this;
    const isStore = opcode === Opcode.Store;
    const left = func.arg(inst, isStore ? 1 : 0);
    const right = isStore || func.argCount(inst) === 1 ? NO_VALUE : func.arg(inst, 1);
    const isSwapped = right < left && func.is(inst, Trait.Commutative);
    const at = inst * Key.Stride;
    const head = isStore ? Opcode.Load | (func.type(func.arg(inst, 0)) << 8) : opcode | (func.type(inst) << 8);
    keys[at + Key.Head] = head | ((func.immediateA(inst) >> 1) << 16);
    keys[at + Key.First] = isSwapped ? right : left;
    keys[at + Key.Second] = isSwapped ? left : right;
    keys[at + Key.Third] = func.argCount(inst) === 3 ? func.arg(inst, 2) : NO_VALUE;
    let hash = 0;
    for (let field = 0; field < (Key.Stride as number); field++)
      hash = Math.imul(hash ^ (hash >>> 15) ^ keys[at + field], 0x9e3779b1);
    return hash >>> this.bucketShift;
  }

  private findEqual(inst: Inst, bucket: number, block: Block): Value {
    const { func, chain } = this;
    const { dominators } = this.flow;
    let other = this.buckets[bucket] as Inst;
    while (other !== NO_INST && !dominators.dominates(func.blockOf(other), block)) other = chain[other] as Inst;
    this.buckets[bucket] = other;
    // Many stores to one address make a long chain, which an instruction that only shares their bucket need not walk.
    for (let steps = 0; other !== NO_INST && steps < MAX_STEPS; other = chain[other] as Inst, steps++) {
      if (!this.hasSameKey(inst, other) || !dominators.dominates(func.blockOf(other), block)) continue;
      if (func.opcode(inst) === Opcode.Load) {
        const isFixed = (func.facts(other) & Fact.Immutable) !== 0 || this.aliases.readsConstant(inst);
        if (!isFixed && !this.isUnchanged(other, inst)) return NO_VALUE;
        return func.opcode(other) === Opcode.Store ? func.arg(other, 0) : func.result(other);
      }
      if (func.is(inst, Trait.Snapshot)) return this.isUnchanged(other, inst) ? func.result(other) : NO_VALUE;
      if (func.immediateA(other) === func.immediateA(inst)) {
        func.setFacts(other, func.facts(other) & func.facts(inst));
        return func.result(other);
      }
      if (this.isKnown(other, block)) return func.constant(Type.I1, 1 - this.truths[other], 0);
    }
    return NO_VALUE;
  }

  private undoSnapshot(inst: Inst): Value {
    const { func } = this;
    const operand = func.arg(inst, 0);
    const isUndone = func.is(operand, Trait.Snapshot) && this.isUnchanged(func.definition(operand), inst);
    return isUndone ? func.arg(operand, 0) : NO_VALUE;
  }

  private hasSameKey(first: Inst, second: Inst): boolean {
    for (let field = 0; field < (Key.Stride as number); field++) {
      if (this.keys[first * Key.Stride + field] !== this.keys[second * Key.Stride + field]) return false;
    }
    return true;
  }

  /** Walks every path back from a load to the access that dominates it. */
  private isUnchanged(access: Inst, load: Inst): boolean {
    const { func, pending, visitors } = this;
    const { predecessors } = this.flow;
    const top = func.blockOf(access);
    const stop = (func.opcode(access) === Opcode.Store ? access : this.previousWrites[access]) as Inst;
    const walk = ++this.walk;
    this.steps = 0;
    pending.clear();
    for (
      let block = func.blockOf(load), write = this.previousWrites[load] as Inst;
      ;
      write = this.lastWrites[block] as Inst
    ) {
      if (!this.survives(load, write, block === top ? stop : NO_INST)) return false;
      for (let index = block === top ? -1 : predecessors.count(block) - 1; index >= 0; index--) {
        const source = predecessors.block(block, index);
        if (++this.steps > MAX_STEPS) return false;
        if (visitors[source] !== walk) pending.push(source);
        visitors[source] = walk;
      }
      if (pending.length === 0) return true;
      block = pending.pop();
    }
  }

  private survives(load: Inst, last: Inst, stop: Inst): boolean {
    const { func, aliases } = this;
    const isSnapshot = func.is(load, Trait.Snapshot);
    for (let write = last; write !== stop; write = this.previousWrites[write] as Inst) {
      if (++this.steps > MAX_STEPS) return false;
      if (isSnapshot ? aliases.globals.mayCollect(func, write) : aliases.mayChange(write, load)) return false;
    }
    return true;
  }
}
