/**
 * The `linear-scan` allocator, in the second-chance form of Traub, Holloway and Smith.
 *
 * It goes once along the linear order and places each operand as it comes. A value holds a register only where its
 * interval is live, so others use it in the holes. When registers run out, the value whose next use is furthest has
 * its interval split: it goes to memory, and gets a second chance at that use. `resolution.ts` then joins the pieces.
 *
 * A block starts with the registers as one of its predecessors left them. At a loop's header, they are rearranged for
 * the loop, so that the moves for that fall outside it.
 */
import { classOfReg, EMPTY_TABLE, filled, IntList, isDef, lowestBit, maskOfReg } from "@rucc/base/internal";
import { type PhysReg, physReg } from "@rucc/base/internal";
import type { Allocation, Location } from "../allocation.ts";
import { type AllocFunction, type Environment, NONE, type VReg } from "../function.ts";
import { isDemanding } from "../scan/advice.ts";
import { Scan } from "../scan/scan.ts";
import { Hints } from "./hints.ts";
import { Intervals } from "../intervals/intervals.ts";
import { LinearOrder } from "../intervals/linear-order.ts";
import { Resolution } from "./resolution.ts";
import { Snapshots } from "./snapshots.ts";

/** At a join, a value that some predecessors must reload keeps its register only if it is used within this distance. */
const SOON = 48;
/** How far into a loop to look for values to load ahead of it, and how many registers to leave it for its own. */
const PRELOAD_DISTANCE = 128;
const PRELOAD_RESERVE = 3;

export class LinearScanAllocator extends Scan {
  private readonly order = new LinearOrder();
  private readonly intervals = new Intervals(this.order, this.predecessors);
  private readonly hints = new Hints();
  private readonly entries = new Snapshots();
  private readonly exits = new Snapshots();
  /** By rank, the first of the block's edits. */
  private readonly firstEdits = new IntList();
  private readonly resolution = new Resolution();
  private position = 0;
  /** By value, and blank between blocks: its register in the chosen predecessor, and how many have it in one. */
  private incoming = EMPTY_TABLE;
  private votes = EMPTY_TABLE;

  run(func: AllocFunction, environment: Environment): Allocation {
    const { order, intervals, entries, exits, firstEdits, predecessors } = this;
    this.begin(func, environment);
    order.run(func);
    intervals.run(func);
    this.advice.reset(func);
    this.hints.run(func, order, this.advice);
    this.incoming = filled(this.incoming, func.vregCount, NONE);
    this.votes = filled(this.votes, func.vregCount, 0);
    entries.clear();
    exits.clear();
    firstEdits.clear();
    for (let rank = 0; rank < order.blocks.length; rank++) this.allocateBlock(rank);
    firstEdits.push(this.allocation.editCount);
    return this.resolution.run({
      func,
      environment,
      order,
      intervals,
      predecessors,
      state: this.state,
      entries,
      exits,
      firstEdits,
    });
  }

  private allocateBlock(rank: number): void {
    const { order, state, environment } = this;
    this.position = order.label(rank);
    this.firstEdits.push(this.allocation.editCount);
    if (rank > 0) this.enterBlock(rank);
    this.entries.take(state, environment);
    while (++this.position < order.exit(rank)) {
      this.advise(order.instAt(this.position));
      this.allocateInst(order.instAt(this.position));
    }
    this.exits.take(state, environment);
    this.hintParameters(rank);
    state.dropAll(environment);
  }

  private advise(inst: number): void {
    const { func, intervals, position } = this;
    const first = func.firstOperand(inst);
    let constrained = func.clobbers(inst) !== undefined;
    for (let operand = first + func.operandCount(inst) - 1; operand >= first; operand--) {
      const vreg = func.vreg(operand);
      const dies = !intervals.isLiveAfter(vreg, position);
      this.advice.set(operand, NONE, dies, !dies && intervals.crossesCall(vreg, position + 1));
      if (isDemanding(func.constraint(operand))) constrained = true;
    }
    this.advice.setConstrained(inst, constrained);
  }

  /** The first edge into a join suggests its parameters' registers to the edges that are still to come. */
  private hintParameters(rank: number): void {
    const { func, order, state } = this;
    const block = order.blocks.get(rank);
    if (func.successorCount(block) !== 1 || order.rank(func.successor(block, 0)) <= rank) return;
    const target = func.successor(block, 0);
    for (let index = 0; index < func.paramCount(target); index++) {
      const reg = state.register(func.edgeArg(block, 0, index));
      const param = func.param(target, index);
      if (reg !== NONE && this.hints.hint(param) === NONE) this.hints.settle(param, reg);
    }
  }

  /** Decides what the registers hold at a block's start. Nothing is emitted: the edges will make it so. */
  private enterBlock(rank: number): void {
    const { order, exits, intervals, position, predecessors, votes } = this;
    const block = order.blocks.get(rank);
    const isJoin = predecessors.count(block) > 1;
    const loopEnd = order.loopEnd(rank) === NONE ? NONE : order.exit(order.loopEnd(rank));
    const scanned = isJoin ? this.countVotes(rank, 1) : 0;
    const chosen = isJoin ? this.fullestPredecessor(rank) : 0;
    const source = order.rank(predecessors.block(block, chosen));

    for (let entry = exits.first(source); entry < exits.end(source); entry++) {
      const vreg = exits.vreg(entry);
      if (!intervals.isLiveAfter(vreg, position)) continue;
      if (loopEnd !== NONE && intervals.nextUse(vreg, position) > loopEnd) continue;
      if (isJoin && votes[vreg] * 2 <= scanned && intervals.nextUse(vreg, position) > position + SOON) continue;
      this.state.assign(vreg, exits.reg(entry));
    }
    if (isJoin) this.countVotes(rank, -1);

    const hasCall = loopEnd !== NONE && order.lastCall(loopEnd) > position;
    if (this.func.paramCount(block) > 0) this.placeParameters(block, chosen, loopEnd, hasCall);
    if (hasCall) this.shelterFromCalls();
    else if (loopEnd !== NONE) this.preload(loopEnd);
  }

  /** Adds to the votes of each value that a scanned predecessor leaves in a register, and returns how many there are. */
  private countVotes(rank: number, vote: number): number {
    const { order, exits, predecessors } = this;
    const block = order.blocks.get(rank);
    let scanned = 0;
    for (let index = 0; index < predecessors.count(block); index++) {
      const source = order.rank(predecessors.block(block, index));
      if (source >= rank) continue;
      scanned++;
      for (let entry = exits.first(source); entry < exits.end(source); entry++) this.votes[exits.vreg(entry)] += vote;
    }
    return scanned;
  }

  /** The scanned predecessor with the most in registers. It is the least likely to have made a call. */
  private fullestPredecessor(rank: number): number {
    const { order, exits, predecessors } = this;
    const block = order.blocks.get(rank);
    let best = 0;
    for (let index = 0, most = -1; index < predecessors.count(block); index++) {
      const source = order.rank(predecessors.block(block, index));
      if (source >= rank || exits.end(source) - exits.first(source) <= most) continue;
      most = exits.end(source) - exits.first(source);
      best = index;
    }
    return best;
  }

  private placeParameters(block: number, chosen: number, loopEnd: number, hasCall: boolean): void {
    const { func, state, intervals, position, incoming, predecessors } = this;
    const source = predecessors.block(block, chosen);
    const count = func.paramCount(block);

    // First those that can stay where their arguments are.
    this.exits.spread(this.order.rank(source), incoming);
    for (let index = 0; index < count; index++) {
      const param = func.param(block, index);
      const reg = incoming[func.edgeArg(source, predecessors.edge(block, chosen), index)];
      if (reg !== NONE && state.holder(reg) === NONE && intervals.isLiveAfter(param, position))
        state.assign(param, reg);
    }
    this.exits.erase(this.order.rank(source), incoming, NONE);

    for (let index = 0; index < count; index++) {
      const param = func.param(block, index);
      if (state.register(param) === NONE && intervals.isLiveAfter(param, position)) this.placeParameter(param, loopEnd);
    }
    if (hasCall) this.shelterParameters(block);
    for (let index = 0; index < count; index++) {
      this.hints.settle(func.param(block, index), state.register(func.param(block, index)));
    }
  }

  /** A loop's parameter may evict a value from before the loop, which costs only loads where this would cost stores too. */
  private placeParameter(param: VReg, loopEnd: number): void {
    const { state } = this;
    const regClass = this.func.classOf(param);
    if (state.free[regClass] === 0 && loopEnd !== NONE) {
      const victim = state.holder(this.victim(regClass, this.environment.allocatable[regClass]));
      if (this.intervals.start(victim) < this.position) state.drop(victim);
    }
    if (state.free[regClass] !== 0) state.assign(param, this.chooseFor(param, regClass, state.free[regClass]));
  }

  private shelterParameters(block: number): void {
    for (let index = 0; index < this.func.paramCount(block); index++) this.shelter(this.func.param(block, index));
  }

  private shelterFromCalls(): void {
    for (let regClass = 0; regClass < this.environment.classCount; regClass++) {
      const exposed =
        this.environment.allocatable[regClass] & ~this.state.free[regClass] & this.advice.clobbered[regClass];
      for (let rest = exposed; rest !== 0; rest &= rest - 1)
        this.shelter(this.state.holder(physReg(regClass, lowestBit(rest))));
    }
  }

  /** Puts a value that crosses a call in a register that survives it, if one is free. */
  private shelter(vreg: VReg): void {
    const { state } = this;
    const reg = state.register(vreg);
    if (reg === NONE || !this.intervals.crossesCall(vreg, this.position)) return;
    const clobbered = this.advice.clobbered[classOfReg(reg)];
    const surviving = state.free[classOfReg(reg)] & ~clobbered;
    if (surviving === 0 || (clobbered & maskOfReg(reg)) === 0) return;
    state.drop(vreg);
    state.assign(vreg, this.cheapest(classOfReg(reg), surviving));
  }

  /** Gives registers to values from before a loop that it would otherwise load each time round. */
  private preload(loopEnd: number): void {
    const { func, order, state, intervals, position } = this;
    for (let ahead = position + 1; ahead < Math.min(loopEnd, position + PRELOAD_DISTANCE); ahead++) {
      const inst = order.instAt(ahead);
      if (inst === NONE) continue;
      const first = func.firstOperand(inst);
      for (let operand = first; operand < first + func.operandCount(inst); operand++) {
        const vreg = func.vreg(operand);
        if (isDef(func.constraint(operand)) || intervals.start(vreg) >= position || state.register(vreg) !== NONE)
          continue;
        const regClass = func.classOf(vreg);
        let spare = state.free[regClass];
        for (let reserved = 0; reserved < PRELOAD_RESERVE; reserved++) spare &= spare - 1;
        if (spare !== 0 && intervals.isLiveAfter(vreg, position)) state.assign(vreg, this.cheapest(regClass, spare));
      }
    }
  }

  protected choose(operand: number, regClass: number, free: number): PhysReg {
    return this.chooseFor(this.func.vreg(operand), regClass, free);
  }

  private chooseFor(vreg: VReg, regClass: number, free: number): PhysReg {
    const { intervals, position } = this;
    const heir = this.hints.heir(vreg);
    const crossesCall =
      intervals.crossesCall(vreg, position + 1) || (heir !== NONE && intervals.crossesCall(heir, position + 1));
    const surviving = crossesCall ? free & ~this.advice.clobbered[regClass] : 0;
    const choices = surviving === 0 ? free : surviving;
    const hint = this.hints.hint(vreg);
    return hint !== NONE && (choices & maskOfReg(hint)) !== 0 ? hint : this.cheapest(regClass, choices);
  }

  protected victim(regClass: number, allowed: number): PhysReg {
    let victim = NONE;
    for (let rest = allowed, furthest = -1; rest !== 0; rest &= rest - 1) {
      const reg = physReg(regClass, lowestBit(rest));
      const use = this.intervals.nextUse(this.state.holder(reg), this.position);
      if (use <= furthest) continue;
      furthest = use;
      victim = reg;
    }
    return victim;
  }

  protected shouldFold(operand: number): boolean {
    return this.advice.dies(operand) || this.state.free[this.func.classOf(this.func.vreg(operand))] === 0;
  }

  /** Even one that has a slot is worth keeping in a register, since it has uses to come. */
  protected isInMemory(): boolean {
    return false;
  }

  protected save(): void {
    // A value that is ever reloaded is stored at its definition, once the scan has found out which those are.
  }

  protected slotOfDef(vreg: VReg, regClass: number): Location {
    return this.state.ownSlot(vreg, regClass);
  }

  protected settleDef(operand: number): void {
    if (this.advice.dies(operand)) this.release(this.func.vreg(operand));
  }

  protected release(vreg: VReg): void {
    this.state.drop(vreg);
  }
}
