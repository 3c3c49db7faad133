/**
 * The `hoist-invariants` pass: moves what is the same on every turn of a loop to the loop's preheader.
 *
 * Each value that is moved holds a register through the loop, so only what runs on every turn is moved. Constant
 * offsets and comparisons, which the back end folds into their users, move only with a user. A load moves if no write
 * in the loop can change it, and either it cannot trap or the loop is sure to reach it.
 */
import { EMPTY_TABLE, filled, type Loops } from "@rucc/base/internal";
import { type Block, Fact, type Func, type Inst, NO_BLOCK, NO_INST, Opcode, Type, type Value } from "@rucc/ir";
import { Trait } from "@rucc/ir/internal";
import type { Aliases } from "../analysis/aliases.ts";
import { Chains, END } from "../analysis/chains.ts";
import type { ControlFlow } from "../analysis/control-flow.ts";
import { isSpeculable } from "../analysis/cost.ts";
import { makePreheaders, moveInst } from "../edit/blocks.ts";

/** A loop with more writes than this is taken to change all of memory. */
const MAX_WRITES = 32;
/** How many loops one instruction can leave. */
const MAX_LEVELS = 4;

export class InvariantHoister {
  private readonly flow: ControlFlow;
  private readonly aliases: Aliases;
  private func!: Func;
  private loops!: Loops<Block>;
  /** By header. */
  private readonly writes = new Chains<Inst>();
  private writeCounts = EMPTY_TABLE;
  private lastLatches = EMPTY_TABLE;
  /** The writes so far in the block at hand. */
  private readonly written: Inst[] = [];
  private changed = false;

  constructor(flow: ControlFlow, aliases: Aliases) {
    this.flow = flow;
    this.aliases = aliases;
  }

  run(func: Func): boolean {
    const { flow } = this;
    if (flow.loops(func).headers.length === 0) return false;
    this.changed = makePreheaders(func, flow);
    this.func = func;
    this.loops = flow.loops(func);
    this.aliases.run(func, flow);
    this.surveyLoops();
    for (let index = 0; index < flow.order.length; index++) {
      if (this.loops.depth(flow.order.get(index)) > 0) this.visitBlock(flow.order.get(index));
    }
    return this.changed;
  }

  private surveyLoops(): void {
    const { func, loops } = this;
    const { order } = this.flow;
    this.writes.reset(func.blockCount);
    this.writeCounts = filled(this.writeCounts, func.blockCount, 0);
    this.lastLatches = filled(this.lastLatches, func.blockCount, NO_BLOCK);
    for (let index = 0; index < order.length; index++) {
      const block = order.get(index);
      if (loops.depth(block) === 0) continue;
      for (let edge = func.successorCount(block) - 1; edge >= 0; edge--)
        this.lastLatches[func.successor(block, edge)] = block;
      for (let inst = func.firstInst(block); inst !== NO_INST; inst = func.nextInst(inst)) {
        if (func.is(inst, Trait.Writes) && !this.onlyReads(inst)) this.noteWrite(inst, loops.headerOf(block));
      }
    }
  }

  private onlyReads(inst: Inst): boolean {
    return this.func.opcode(inst) === Opcode.Call && !this.aliases.globals.mayWrite(this.func, inst);
  }

  private noteWrite(write: Inst, innermost: Block): void {
    for (
      let loop = innermost;
      loop !== NO_BLOCK && this.writeCounts[loop] <= MAX_WRITES;
      loop = this.loops.parent(loop)
    ) {
      this.writeCounts[loop]++;
      this.writes.add(loop, write);
    }
  }

  private visitBlock(block: Block): void {
    const { func } = this;
    // A call, or a volatile or atomic access, may be the last thing that the program does.
    let isSure = true;
    this.written.length = 0;
    for (let inst = func.firstInst(block), next; inst !== func.lastInst(block); inst = next) {
      next = func.nextInst(inst);
      if (func.is(inst, Trait.Effect) ? isSure && this.onlyReads(inst) : !isFolded(func, inst))
        this.hoist(inst, isSure);
      if (!func.is(inst, Trait.Effect) || func.blockOf(inst) !== block) continue;
      isSure &&= func.is(inst, Trait.Quiet);
      if (func.is(inst, Trait.Writes) && this.written.length <= MAX_WRITES) this.written.push(inst);
    }
  }

  private hoist(inst: Inst, isSureInBlock: boolean): void {
    const { func, flow, loops } = this;
    for (let level = 0; level < MAX_LEVELS; level++) {
      const block = func.blockOf(inst);
      const header = loops.headerOf(block);
      if (header === NO_BLOCK || !flow.dominators.dominates(block, this.lastLatches[header] as Block)) return;
      const preheader = flow.preheaderOf(func, header);
      if (preheader === NO_BLOCK || !this.hasInvariantOperands(inst, header, true)) return;
      const isSure = isSureInBlock && level === 0 && block === header;
      const opcode = func.opcode(inst);
      if (
        opcode === Opcode.Load
          ? !this.canMoveLoad(inst, header, isSure)
          : opcode === Opcode.Call
            ? !isSure || this.writeCounts[header] > 0
            : !(opcode === Opcode.FromRef ? this.neverCollects(header) : isSpeculable(func, inst))
      )
        return;
      // What is promised of a load holds only where the program makes it.
      if (opcode === Opcode.Load && !isSure) func.setFacts(inst, Fact.None);
      for (let index = 0; index < func.argCount(inst); index++) {
        const arg = func.arg(inst, index);
        if (this.isInside(arg, header)) moveInst(func, func.definition(arg), preheader, func.lastInst(preheader));
      }
      moveInst(func, inst, preheader, func.lastInst(preheader));
      this.changed = true;
    }
  }

  private isInside(value: Value, header: Block): boolean {
    const block = this.func.blockOf(value);
    return block !== NO_BLOCK && this.loops.contains(header, block);
  }

  private hasInvariantOperands(inst: Inst | Value, header: Block, mayBringFolded: boolean): boolean {
    const { func } = this;
    for (let index = 0; index < func.argCount(inst); index++) {
      const arg = func.arg(inst, index);
      if (!this.isInside(arg, header)) continue;
      if (!mayBringFolded || !isFolded(func, arg) || !this.hasInvariantOperands(arg, header, false)) return false;
    }
    return true;
  }

  private neverCollects(header: Block): boolean {
    const { writes } = this;
    for (let link = writes.first(header); link !== END; link = writes.next(link))
      if (this.aliases.globals.mayCollect(this.func, writes.item(link))) return false;
    return this.writeCounts[header] <= MAX_WRITES;
  }

  private canMoveLoad(load: Inst, header: Block, isSure: boolean): boolean {
    const { aliases, writes } = this;
    // A collector must not be shown a word that the program would never have taken for a reference.
    if (!isSure && (!aliases.cannotTrap(load) || this.func.type(load) === Type.Ref)) return false;
    if (aliases.readsConstant(load)) return true;
    // Nothing may change it once it has run.
    if (isSure && (this.func.facts(load) & Fact.Immutable) !== 0 && this.written.length <= MAX_WRITES)
      return !this.written.some((write) => aliases.mayChange(write, load));
    if (this.writeCounts[header] > MAX_WRITES) return false;
    for (let link = writes.first(header); link !== END; link = writes.next(link)) {
      if (aliases.mayChange(writes.item(link), load)) return false;
    }
    return true;
  }
}

function isFolded(func: Func, node: Inst | Value): boolean {
  return func.opcode(node) === Opcode.PtrAdd ? func.isInt32(func.arg(node, 1)) : func.is(node, Trait.Compares);
}
