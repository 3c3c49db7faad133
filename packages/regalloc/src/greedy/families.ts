/**
 * Coalescing. The two sides of a copy join one family if they are never live together, the hottest copies first. A
 * family is allocated as one and has one slot, so a copy within it costs nothing wherever the family is.
 *
 * A merge takes time in the size of both sides, which wide parameters would make quadratic. So there is a budget, after
 * which only small families merge.
 */
import { EMPTY_TABLE, IntList, sized } from "@rucc/base/internal";
import { type AllocFunction, NONE, type VReg } from "../function.ts";
import { type Demands, Trait } from "./demands.ts";

const BUDGET_PER_POSITION = 48;
const SMALL_FAMILY = 8;

/** A family is known by one of its values. */
export type Family = VReg;

export class Families {
  /** By family, its list of ranges. */
  firstRanges = EMPTY_TABLE;
  endRanges = EMPTY_TABLE;

  private readonly demands: Demands;
  private parents = EMPTY_TABLE;
  /** The copies, as a chain for each power of two of their frequency. */
  private readonly firstCopies = new Int32Array(33);
  private readonly nextCopies = new IntList();
  private budget = 0;

  constructor(demands: Demands) {
    this.demands = demands;
  }

  run(func: AllocFunction, positionCount: number): void {
    const { demands, firstCopies, nextCopies } = this;
    const { copies } = demands;
    const parents = (this.parents = sized(this.parents, func.vregCount));
    this.firstRanges = sized(this.firstRanges, func.vregCount);
    this.endRanges = sized(this.endRanges, func.vregCount);
    for (let vreg = 0; vreg < func.vregCount; vreg++) {
      parents[vreg] = vreg;
      this.firstRanges[vreg] = demands.firstRanges[vreg];
      this.endRanges[vreg] = demands.firstRanges[vreg + 1];
    }
    // A second return may read a value that its family's slot no longer holds.
    if (func.returnsTwice) return;

    this.budget = BUDGET_PER_POSITION * positionCount;
    firstCopies.fill(NONE);
    nextCopies.clear();
    for (let copy = 0; copy * 3 < copies.length; copy++) {
      const coldness = Math.clz32(copies.get(copy * 3 + 2));
      nextCopies.push(firstCopies[coldness]);
      firstCopies[coldness] = copy;
    }
    for (let coldness = 0; coldness < firstCopies.length; coldness++) {
      for (let copy = firstCopies[coldness]; copy !== NONE; copy = nextCopies.get(copy)) {
        this.coalesce(copies.get(copy * 3), copies.get(copy * 3 + 1));
      }
    }
    for (let vreg = 0; vreg < func.vregCount; vreg++) parents[vreg] = this.find(vreg);
  }

  of(vreg: VReg): Family {
    return this.parents[vreg];
  }

  private find(vreg: VReg): Family {
    const { parents } = this;
    let family = vreg;
    while (parents[family] !== family) family = parents[family] = parents[parents[family]];
    return family;
  }

  private coalesce(from: VReg, to: VReg): void {
    const { demands, firstRanges, endRanges } = this;
    const { traits } = demands;
    const left = this.find(from);
    const right = this.find(to);
    const size = endRanges[left] - firstRanges[left] + endRanges[right] - firstRanges[right];
    if (left === right || (size > SMALL_FAMILY && this.budget < 0)) return;
    if ((traits[from] & Trait.Recomputable) !== 0 && !demands.hasOneUse(from)) return;
    this.budget -= size;
    if (!this.merge(left, right)) return;
    this.parents[right] = left;
    traits[left] &= ~Trait.Recomputable;
  }

  /** Gives the left family the ranges of both, unless they overlap. */
  private merge(left: Family, right: Family): boolean {
    const { firstRanges, endRanges } = this;
    const { ranges } = this.demands;
    const first = ranges.count;
    let reached = 0;
    for (let a = firstRanges[left], b = firstRanges[right]; a < endRanges[left] || b < endRanges[right];) {
      const range = b === endRanges[right] || (a < endRanges[left] && ranges.from(a) < ranges.from(b)) ? a++ : b++;
      if (ranges.from(range) < reached) {
        ranges.count = first;
        return false;
      }
      reached = ranges.to(range);
      ranges.append(first, ranges.from(range), reached);
    }
    firstRanges[left] = first;
    endRanges[left] = ranges.count;
    return true;
  }
}
