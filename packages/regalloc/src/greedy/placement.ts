/** Where each value is at each point, once the bundles have their registers. */
import { EMPTY_TABLE, filled, IntList, type PhysReg, sized } from "@rucc/base/internal";
import { type Allocation, type Location, RECOMPUTED } from "../allocation.ts";
import { type AllocFunction, NONE, type VReg } from "../function.ts";
import { SlotPacking } from "../intervals/slot-packing.ts";
import type { Bundles } from "./bundles.ts";
import { type Demands, Trait } from "./demands.ts";
import type { Families } from "./families.ts";
import { positionOf } from "./points.ts";

export class Placement {
  private readonly demands: Demands;
  readonly families: Families;
  private readonly bundles: Bundles;
  private readonly packing = new SlotPacking();

  /** By family: its register if it has one throughout, and where it is when it has none. */
  private wholeRegs = EMPTY_TABLE;
  private homes = EMPTY_TABLE;
  /** The ranges in which a family that was split has a register are its segments, which are in order. */
  private firstSegments = EMPTY_TABLE;
  private segmentRanges = EMPTY_TABLE;
  private segmentRegs = EMPTY_TABLE;
  private readonly unsorted = new IntList();

  constructor(demands: Demands, families: Families, bundles: Bundles) {
    this.demands = demands;
    this.families = families;
    this.bundles = bundles;
  }

  run(func: AllocFunction): void {
    const { bundles, unsorted } = this;
    this.wholeRegs = filled(this.wholeRegs, func.vregCount, NONE);
    const firstSegments = (this.firstSegments = filled(this.firstSegments, func.vregCount + 2, 0));
    unsorted.clear();
    for (let id = 0; id < bundles.count; id++) {
      const { family, reg, generation, firstRange, endRange } = bundles.get(id);
      if (generation === 0) this.wholeRegs[family] = reg;
      if (generation === 0 || reg === NONE) continue;
      firstSegments[family + 2] += endRange - firstRange;
      for (let range = firstRange; range < endRange; range++) {
        unsorted.push(range);
        unsorted.push(id);
      }
    }
    if (unsorted.length > 0) this.sortSegments(func);
  }

  private sortSegments(func: AllocFunction): void {
    const { unsorted, firstSegments } = this;
    const count = unsorted.length / 2;
    const keys = new Float64Array(count);
    for (let index = 0; index < count; index++)
      keys[index] = this.demands.ranges.from(unsorted.get(2 * index)) * count + index;
    keys.sort();
    for (let family = 2; family < func.vregCount + 2; family++) firstSegments[family] += firstSegments[family - 1];
    this.segmentRanges = sized(this.segmentRanges, count);
    this.segmentRegs = sized(this.segmentRegs, count);
    for (let place = 0; place < count; place++) {
      const index = keys[place] % count;
      const { family, reg } = this.bundles.get(unsorted.get(2 * index + 1));
      const segment = firstSegments[family + 1]++;
      this.segmentRanges[segment] = unsorted.get(2 * index);
      this.segmentRegs[segment] = reg;
    }
  }

  /** Gives a slot to each family that is ever in memory. */
  makeSlots(func: AllocFunction, allocation: Allocation, positionCount: number): void {
    const { families, packing } = this;
    const { ranges, traits } = this.demands;
    const homes = (this.homes = filled(this.homes, func.vregCount, NONE));
    packing.begin(positionCount);
    for (let vreg = 0; vreg < func.vregCount; vreg++) {
      const family = families.of(vreg);
      const isStacked = (traits[vreg] & Trait.Stacked) !== 0;
      if (homes[family] !== NONE || !(isStacked || (family === vreg && this.isEverInMemory(family)))) continue;
      const first = positionOf(ranges.from(families.firstRanges[family]));
      const last = positionOf(ranges.to(families.endRanges[family] - 1) - 1);
      homes[family] = packing.claim(func.classOf(family), first, last);
    }
    packing.pack(func, allocation);
    for (let family = 0; family < func.vregCount; family++) {
      if (homes[family] !== NONE) homes[family] = packing.slot(homes[family]);
      else if ((traits[family] & Trait.Recomputable) !== 0) homes[family] = RECOMPUTED;
    }
  }

  private isEverInMemory(family: VReg): boolean {
    const { ranges, traits } = this.demands;
    if (this.wholeRegs[family] !== NONE || (traits[family] & Trait.Recomputable) !== 0) return false;
    let uncovered = 0;
    for (let range = this.families.firstRanges[family]; range < this.families.endRanges[family]; range++) {
      uncovered += ranges.to(range) - ranges.from(range);
    }
    for (let segment = this.firstSegments[family]; segment < this.firstSegments[family + 1]; segment++) {
      uncovered -= this.segmentTo(segment) - this.segmentFrom(segment);
    }
    return uncovered > 0;
  }

  isSplit(vreg: VReg): boolean {
    return this.wholeRegs[this.families.of(vreg)] === NONE;
  }

  /** The value's slot, or RECOMPUTED, or NONE if it is always in a register. */
  home(vreg: VReg): Location {
    return this.homes[this.families.of(vreg)];
  }

  locate(vreg: VReg, point: number): Location {
    const family = this.families.of(vreg);
    if (this.wholeRegs[family] !== NONE) return this.wholeRegs[family];
    const segment = this.segmentAfter(vreg, point);
    return segment < this.endSegment(vreg) && this.segmentFrom(segment) <= point
      ? this.segmentRegs[segment]
      : this.homes[family];
  }

  /** The first segment of the value's family that ends after the point. */
  segmentAfter(vreg: VReg, point: number): number {
    let low = this.firstSegments[this.families.of(vreg)];
    for (let high = this.endSegment(vreg); low < high;) {
      const middle = (low + high) >> 1;
      if (this.segmentTo(middle) > point) high = middle;
      else low = middle + 1;
    }
    return low;
  }

  endSegment(vreg: VReg): number {
    return this.firstSegments[this.families.of(vreg) + 1];
  }

  segmentFrom(segment: number): number {
    return this.demands.ranges.from(this.segmentRanges[segment]);
  }

  segmentTo(segment: number): number {
    return this.demands.ranges.to(this.segmentRanges[segment]);
  }

  segmentReg(segment: number): PhysReg {
    return this.segmentRegs[segment];
  }
}
