/**
 * Live intervals over a linear order. An interval is a list of ranges with holes between them, and a value is live
 * just after each position from a range's start up to, and not including, its end.
 *
 * Exact intervals cost blocks times values at worst, so the search for them has a budget in proportion to the function.
 * Values that it does not reach get one range without holes, which is safe and costs a logarithm.
 *
 * Queries about a value must come in order of position, which makes each take constant time on average.
 */
import { EMPTY_TABLE, filled, IntList, isDef, sized, type Predecessors } from "@rucc/base/internal";
import { type AllocFunction, NONE, type VReg } from "../function.ts";
import type { LinearOrder } from "./linear-order.ts";
import { LoopReach } from "./loop-reach.ts";

export const NEVER = 0x7fff_ffff;
/** How many blocks the search may visit for each position. */
const BUDGET_PER_POSITION = 64;

export class Intervals {
  private readonly order: LinearOrder;
  private readonly predecessors: Predecessors;

  /** The uses, as a chain for each value in order of position: its position, its rank and the next use. */
  private usePositions = EMPTY_TABLE;
  private useRanks = EMPTY_TABLE;
  private nextUses = EMPTY_TABLE;
  private useCount = 0;
  /** Starts and ends. Each value's list closes with NEVER, NEVER. */
  private readonly ranges = new IntList();

  // By value.
  private starts = EMPTY_TABLE;
  private ends = EMPTY_TABLE;
  private definedIn = EMPTY_TABLE;
  private lastCalls = EMPTY_TABLE;
  private useCursors = EMPTY_TABLE;
  private rangeCursors = EMPTY_TABLE;

  // By rank: the last value found to be live into it and out of it, and where that value's last use in it is.
  private liveIn = EMPTY_TABLE;
  private liveOut = EMPTY_TABLE;
  private lastUses = EMPTY_TABLE;
  private readonly pending = new IntList();
  private budget = 0;
  private reach: LoopReach | undefined = undefined;

  constructor(order: LinearOrder, predecessors: Predecessors) {
    this.order = order;
    this.predecessors = predecessors;
  }

  run(func: AllocFunction): void {
    const { vregCount } = func;
    const rankCount = this.order.blocks.length;
    this.starts = filled(this.starts, vregCount, NONE);
    this.useCursors = filled(this.useCursors, vregCount, NONE);
    this.ends = sized(this.ends, vregCount);
    this.definedIn = sized(this.definedIn, vregCount);
    this.lastCalls = sized(this.lastCalls, vregCount);
    this.rangeCursors = sized(this.rangeCursors, vregCount);
    this.liveIn = filled(this.liveIn, rankCount, NONE);
    this.liveOut = filled(this.liveOut, rankCount, NONE);
    this.lastUses = sized(this.lastUses, rankCount);
    this.reserveUses(func);
    this.ranges.clear();
    this.budget = BUDGET_PER_POSITION * this.order.length;
    this.reach = undefined;
    for (let rank = rankCount - 1; rank >= 0; rank--) this.collect(func, rank);
    for (let vreg = 0; vreg < vregCount; vreg++) if (this.starts[vreg] !== NONE) this.build(vreg);
  }

  /** The position of the definition. */
  start(vreg: VReg): number {
    return this.starts[vreg];
  }

  /** The end of the last range. */
  end(vreg: VReg): number {
    return this.ends[vreg];
  }

  /** Good until the first query. The next range is two on, and the list ends with one that starts at NEVER. */
  firstRange(vreg: VReg): number {
    return this.rangeCursors[vreg];
  }

  rangeStart(range: number): number {
    return this.ranges.get(range);
  }

  rangeEnd(range: number): number {
    return this.ranges.get(range + 1);
  }

  /** Whether the value is live across some call from this position on. */
  crossesCall(vreg: VReg, position: number): boolean {
    return this.lastCalls[vreg] >= position;
  }

  isLiveAfter(vreg: VReg, position: number): boolean {
    const { ranges } = this;
    let cursor = this.rangeCursors[vreg];
    while (ranges.get(cursor + 1) <= position) cursor += 2;
    this.rangeCursors[vreg] = cursor;
    return ranges.get(cursor) <= position;
  }

  /** The first use at or after a position, or NEVER. */
  nextUse(vreg: VReg, position: number): number {
    let use = this.useCursors[vreg];
    while (use !== NONE && this.usePositions[use] < position) use = this.nextUses[use];
    this.useCursors[vreg] = use;
    return use === NONE ? NEVER : this.usePositions[use];
  }

  private reserveUses(func: AllocFunction): void {
    let most = func.operandTotal;
    for (let block = func.entry; block !== NONE; block = func.nextBlock(block)) {
      most += func.paramCount(block) * this.predecessors.count(block);
    }
    this.usePositions = sized(this.usePositions, most);
    this.useRanks = sized(this.useRanks, most);
    this.nextUses = sized(this.nextUses, most);
    this.useCount = 0;
  }

  /** Records a block's definitions and uses, from its end, so that each chain comes out in order. */
  private collect(func: AllocFunction, rank: number): void {
    const { order, starts, definedIn } = this;
    const block = order.blocks.get(rank);
    const label = order.label(rank);
    const exit = order.exit(rank);
    for (let edge = 0; edge < func.successorCount(block); edge++) {
      const count = func.paramCount(func.successor(block, edge));
      for (let index = 0; index < count; index++) this.addUse(func.edgeArg(block, edge, index), exit, rank);
    }
    for (let position = exit - 1; position > label; position--) {
      const first = func.firstOperand(order.instAt(position));
      for (let operand = first + func.operandCount(order.instAt(position)) - 1; operand >= first; operand--) {
        const vreg = func.vreg(operand);
        if (isDef(func.constraint(operand))) {
          starts[vreg] = position;
          definedIn[vreg] = rank;
        } else {
          this.addUse(vreg, position, rank);
        }
      }
    }
    for (let index = 0; index < func.paramCount(block); index++) {
      starts[func.param(block, index)] = label;
      definedIn[func.param(block, index)] = rank;
    }
  }

  private addUse(vreg: VReg, position: number, rank: number): void {
    const use = this.useCount++;
    this.usePositions[use] = position;
    this.useRanks[use] = rank;
    this.nextUses[use] = this.useCursors[vreg];
    this.useCursors[vreg] = use;
  }

  private build(vreg: VReg): void {
    const { ranges, order } = this;
    const start = this.starts[vreg];
    const home = this.definedIn[vreg];
    let lastUse = start;
    let lastRank = home;
    this.lastUses[home] = start;
    for (let use = this.useCursors[vreg]; use !== NONE; use = this.nextUses[use]) {
      lastRank = this.useRanks[use];
      lastUse = this.lastUses[lastRank] = this.usePositions[use];
      if (lastRank !== home) this.pending.push(lastRank);
    }

    this.rangeCursors[vreg] = ranges.length;
    this.lastCalls[vreg] = NONE;
    if (lastRank === home) {
      this.addRange(vreg, start, lastUse);
    } else if (this.budget > 0) {
      this.addExactRanges(vreg, Math.max(lastRank, this.walkUp(vreg, home)));
    } else {
      this.pending.clear();
      this.reach ??= new LoopReach(order);
      const loopEnd = this.reach.lastRank(home, lastRank);
      this.addRange(vreg, start, loopEnd === NONE ? lastUse : order.label(loopEnd + 1));
    }
    ranges.push(NEVER);
    ranges.push(NEVER);
  }

  /** Marks the blocks between the pending uses and the definition, and returns the last that the value is live out of. */
  private walkUp(vreg: VReg, home: number): number {
    const { pending, order, predecessors, liveIn, liveOut } = this;
    let last = home;
    while (pending.length > 0) {
      const rank = pending.pop();
      if (rank === home || liveIn[rank] === vreg) continue;
      liveIn[rank] = vreg;
      const block = order.blocks.get(rank);
      this.budget -= predecessors.count(block);
      for (let index = predecessors.count(block) - 1; index >= 0; index--) {
        const source = order.rank(predecessors.block(block, index));
        if (liveOut[source] === vreg) continue;
        liveOut[source] = vreg;
        if (source > last) last = source;
        pending.push(source);
      }
    }
    return last;
  }

  private addExactRanges(vreg: VReg, last: number): void {
    const { order, liveIn, liveOut } = this;
    const home = this.definedIn[vreg];
    let start = this.starts[vreg];
    let end = order.label(home + 1);
    this.budget -= last - home;
    for (let rank = home + 1; rank <= last; rank++) {
      if (liveIn[rank] !== vreg) continue;
      if (end !== order.label(rank)) {
        this.addRange(vreg, start, end);
        start = order.label(rank);
      }
      end = liveOut[rank] === vreg ? order.label(rank + 1) : this.lastUses[rank];
    }
    this.addRange(vreg, start, end);
  }

  private addRange(vreg: VReg, start: number, end: number): void {
    this.ranges.push(start);
    this.ranges.push(end);
    this.ends[vreg] = end;
    if (end > start && this.order.lastCall(end - 1) > start) this.lastCalls[vreg] = this.order.lastCall(end - 1);
  }
}
