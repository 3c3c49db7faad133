/** The kinds of split that need no register in mind: around loops, and around runs of uses. */
import { Dominators, EMPTY_TABLE, filled, IntList, Loops, type Predecessors } from "@rucc/base/internal";
import { type AllocFunction, NONE } from "../function.ts";
import type { LinearOrder } from "../intervals/linear-order.ts";
import type { Bundle, Cuts } from "./bundles.ts";
import type { Demands } from "./demands.ts";
import { pointOf, positionOf } from "./points.ts";

/** A use counts toward a piece for its loop if it runs in at least one of this many iterations. */
const HOT_SHARE = 4;
/** How many loops to look out through for one that has a piece. */
const MAX_NESTING = 8;
/** Up to this many uses, a run is cut at its widest gap. A longer one is cut near its middle, or it could be peeled. */
const SHORT_RUN = 8;

export class Splits {
  /** Blocks looked at, for the caller's budget. */
  work = 0;

  private func!: AllocFunction;
  private readonly order: LinearOrder;
  private readonly predecessors: Predecessors;
  private readonly demands: Demands;
  private readonly dominators = new Dominators();
  private readonly loops = new Loops();
  private hasLoops = false;
  /** By header, and 0 between splits: the part for its loop. */
  private parts = EMPTY_TABLE;
  private readonly headers = new IntList();

  constructor(order: LinearOrder, predecessors: Predecessors, demands: Demands) {
    this.order = order;
    this.predecessors = predecessors;
    this.demands = demands;
  }

  begin(func: AllocFunction): void {
    this.func = func;
    this.hasLoops = false;
    this.work = 0;
  }

  /**
   * Gives a part to each loop that uses the bundle often. Such a part is dense enough to evict what only passes through
   * the loop. Says whether that makes more than one part.
   */
  aroundLoops(bundle: Bundle, cuts: Cuts): boolean {
    const { func, order, loops, headers } = this;
    const { ranges, ranks, uses } = this.demands;
    if (!order.hasLoop) return false;
    if (!this.hasLoops) {
      loops.run(func, this.dominators.run(func), this.predecessors);
      this.parts = filled(this.parts, func.blockCount, 0);
      this.hasLoops = true;
    }
    for (let use = bundle.firstUse; use < bundle.endUse; use++) {
      const header = loops.headerOf(order.blocks.get(ranks[positionOf(uses.at(use))]));
      if (header === NONE || this.parts[header] !== 0 || uses.cost(use) * HOT_SHARE < func.frequency(header)) continue;
      headers.push(header);
      this.parts[header] = headers.length;
    }
    if (headers.length === 0) return false;

    let isWhole = headers.length === 1;
    cuts.clear();
    for (let range = bundle.firstRange; range < bundle.endRange; range++) {
      const last = ranks[positionOf(ranges.to(range) - 1)];
      for (let rank = ranks[positionOf(ranges.from(range))]; rank <= last; rank++, this.work++) {
        const part = this.partOf(order.blocks.get(rank));
        if (part === 0) isWhole = false;
        else cuts.add(pointOf(order.label(rank)), pointOf(order.label(rank + 1)), part);
      }
    }
    while (headers.length > 0) this.parts[headers.pop()] = 0;
    return !isWhole;
  }

  private partOf(block: number): number {
    let header = this.loops.headerOf(block);
    for (let level = 0; level < MAX_NESTING && header !== NONE; level++, header = this.loops.parent(header)) {
      if (this.parts[header] !== 0) return this.parts[header];
    }
    return 0;
  }

  /** Gives a part to each run of uses with no call and no end of a block in it. */
  aroundRuns({ firstUse, endUse }: Bundle, cuts: Cuts): void {
    const { ranks, uses } = this.demands;
    cuts.clear();
    for (let first = firstUse, use = firstUse + 1; use <= endUse; use++) {
      if (use < endUse) {
        const previous = positionOf(uses.at(use - 1));
        const position = positionOf(uses.at(use));
        const crossesCall = this.order.lastCall(positionOf(uses.at(use) - 2)) >= positionOf(uses.at(use - 1) + 2);
        if (ranks[previous] === ranks[position] && !crossesCall) continue;
      }
      this.addRun(first, use, cuts);
      first = use;
    }
  }

  /** Cuts a run of several uses in two. */
  atWidestGap({ firstUse, endUse }: Bundle, cuts: Cuts): void {
    const { uses } = this.demands;
    const margin = endUse - firstUse > SHORT_RUN ? (endUse - firstUse) >> 2 : 1;
    let best = firstUse + margin;
    for (let use = best + 1; use <= endUse - margin; use++) {
      if (uses.start(use) - uses.end(use - 1) > uses.start(best) - uses.end(best - 1)) best = use;
    }
    cuts.clear();
    this.addRun(firstUse, best, cuts);
    this.addRun(best, endUse, cuts);
  }

  aroundEachUse({ firstUse, endUse }: Bundle, cuts: Cuts): void {
    cuts.clear();
    for (let use = firstUse; use < endUse; use++) this.addRun(use, use + 1, cuts);
  }

  private addRun(first: number, end: number, cuts: Cuts): void {
    cuts.add(this.demands.uses.start(first), this.demands.uses.end(end - 1), cuts.partCount);
  }
}
