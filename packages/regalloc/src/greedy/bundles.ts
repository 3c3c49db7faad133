/** Bundles: the units that get a register. Each is a family, or a piece of one, with the uses that fall in it. */
import { EMPTY_TABLE, filled, IntList, type PhysReg } from "@rucc/base/internal";
import { type AllocFunction, NONE } from "../function.ts";
import { type Demands, Trait } from "./demands.ts";
import type { Families, Family } from "./families.ts";
import { Point, positionOf } from "./points.ts";
import { UseFlag } from "./uses.ts";

/** Added to every size, so that among short bundles it is the cost that decides. */
const SIZE_BIAS = 160;
/** Weights above any that a cost can give: for what spilling would not shorten, and for what cannot be spilled. */
const TIGHT = 1e20;
export const MINIMAL = 1e30;

export class Bundle {
  readonly id: number;
  family: Family = NONE;
  regClass = 0;
  reg: PhysReg = NONE;
  firstRange = 0;
  endRange = 0;
  firstUse = 0;
  endUse = 0;
  /** The points that it covers. */
  size = 0;
  /** How often its uses run, and what it would lose by eviction for each point that this would free. */
  cost = 0.5;
  weight = 0.5;
  /** The flags of all its uses together. */
  flags = UseFlag.None;
  /** How many splits it is from its family, and how often it has been evicted. */
  generation = 0;
  evictions = 0;

  constructor(id: number) {
    this.id = id;
  }
}

/** How to divide a bundle: ranges of points in order, each for one part. What none of them covers is part 0. */
export class Cuts {
  partCount = 1;
  readonly starts = new IntList();
  readonly ends = new IntList();
  readonly parts = new IntList();

  clear(): void {
    this.partCount = 1;
    this.starts.length = this.ends.length = this.parts.length = 0;
  }

  add(start: number, end: number, part: number): void {
    const from = this.ends.length === 0 ? start : Math.max(start, this.ends.get(this.ends.length - 1));
    if (from >= end) return;
    this.starts.push(from);
    this.ends.push(end);
    this.parts.push(part);
    this.partCount = Math.max(this.partCount, part + 1);
  }
}

export class Bundles {
  count = 0;
  private readonly pool: Bundle[] = [];
  private readonly demands: Demands;
  private readonly families: Families;
  /** By family, its first bundle. */
  private wholes = EMPTY_TABLE;

  /** While dividing: by part, a chain of its fragments; and by use, its part. */
  private firstFragments = EMPTY_TABLE;
  private lastFragments = EMPTY_TABLE;
  private readonly fragments = new IntList();
  private readonly useParts = new IntList();

  constructor(demands: Demands, families: Families) {
    this.demands = demands;
    this.families = families;
  }

  get(id: number): Bundle {
    return this.pool[id];
  }

  /** Makes a bundle for each family that has uses, in order of the first. */
  run(func: AllocFunction): void {
    const { families } = this;
    const { uses, useValues, useParams } = this.demands;
    const wholes = (this.wholes = filled(this.wholes, func.vregCount, NONE));
    const useCount = uses.count;
    this.count = 0;
    for (let use = useCount - 1; use >= 0; use--) {
      const family = families.of(useValues.get(use));
      const param = useParams.get(use);
      if (param !== NONE && families.of(param) === family) {
        useValues.set(use, NONE);
        continue;
      }
      if (wholes[family] === NONE) wholes[family] = this.create(family, func.classOf(family), 0).id;
      this.pool[wholes[family]].endUse++;
    }
    for (let id = 0; id < this.count; id++) {
      const bundle = this.pool[id];
      bundle.firstRange = families.firstRanges[bundle.family];
      bundle.endRange = families.endRanges[bundle.family];
      bundle.firstUse = bundle.endUse = uses.reserve(bundle.endUse);
    }
    for (let use = useCount - 1; use >= 0; use--) if (useValues.get(use) !== NONE) this.distribute(use);
    for (let id = 0; id < this.count; id++) this.weigh(this.pool[id]);
  }

  /** Those of one instruction are in no order, so each is inserted. */
  private distribute(use: number): void {
    const { demands } = this;
    const { uses } = demands;
    const vreg = demands.useValues.get(use);
    const bundle = this.pool[this.wholes[this.families.of(vreg)]];
    const at = uses.at(use);
    let flags = uses.flags(use);
    if (uses.hint(use) !== NONE && !uses.has(use, UseFlag.Defines) && demands.isLiveAt(vreg, at + 1)) {
      flags |= UseFlag.Outlives;
    }
    // There is no slot to fold a reload from.
    const isCopied = uses.start(use) === uses.end(use);
    if ((demands.traits[bundle.family] & Trait.Recomputable) !== 0 && !isCopied) {
      flags = uses.has(use, UseFlag.Defines) ? UseFlag.Defines : UseFlag.NeedsRegister;
    }
    let place = bundle.endUse++;
    for (; place > bundle.firstUse && uses.at(place - 1) > at; place--) uses.copy(place, place - 1);
    uses.set(place, at, uses.end(use), uses.cost(use), flags);
  }

  private create(family: Family, regClass: number, generation: number): Bundle {
    if (this.count === this.pool.length) this.pool.push(new Bundle(this.count));
    const bundle = this.pool[this.count++];
    bundle.family = family;
    bundle.regClass = regClass;
    bundle.generation = generation;
    bundle.reg = NONE;
    bundle.endUse = bundle.evictions = 0;
    return bundle;
  }

  private weigh(bundle: Bundle): void {
    const { ranges, uses, traits } = this.demands;
    let size = 0;
    let cost = 0;
    let flags = UseFlag.None;
    for (let range = bundle.firstRange; range < bundle.endRange; range++) size += ranges.to(range) - ranges.from(range);
    for (let use = bundle.firstUse; use < bundle.endUse; use++) {
      cost += uses.cost(use);
      flags |= uses.flags(use);
    }
    bundle.size = size;
    bundle.flags = flags;
    bundle.cost = (traits[bundle.family] & Trait.Recomputable) === 0 ? cost : cost / 2;
    bundle.weight = bundle.cost / (size + SIZE_BIAS);
    if ((flags & UseFlag.NeedsRegister) === 0 || bundle.endRange !== bundle.firstRange + 1) return;
    const reach = ranges.to(bundle.firstRange) - (ranges.from(bundle.firstRange) & ~Point.After);
    // One that lasts through its instruction has the least choice.
    if (reach <= (Point.Stride as number)) bundle.weight = MINIMAL * size;
    else if (reach <= Point.Stride + Point.Clobber) bundle.weight = TIGHT;
  }

  isLocal({ firstRange, endRange }: Bundle): boolean {
    const { ranges, ranks } = this.demands;
    return ranks[positionOf(ranges.from(firstRange))] === ranks[positionOf(ranges.to(endRange - 1) - 1)];
  }

  /** Makes a bundle for each part, and returns the id of part 0. The others follow it, and any may be empty. */
  divide(bundle: Bundle, cuts: Cuts): number {
    const { fragments, useParts } = this;
    const { ranges, uses } = this.demands;
    const first = this.count;
    this.fragment(bundle, cuts);
    for (let part = 0; part < cuts.partCount; part++) {
      const piece = this.create(bundle.family, bundle.regClass, bundle.generation + 1);
      piece.firstRange = ranges.count;
      for (let fragment = this.firstFragments[part]; fragment !== NONE; fragment = fragments.get(fragment + 2)) {
        ranges.append(piece.firstRange, fragments.get(fragment), fragments.get(fragment + 1));
      }
      piece.endRange = ranges.count;
    }

    useParts.clear();
    for (let use = bundle.firstUse, cut = 0; use < bundle.endUse; use++) {
      while (cut < cuts.ends.length && cuts.ends.get(cut) <= uses.at(use)) cut++;
      const part = cut < cuts.ends.length && cuts.starts.get(cut) <= uses.at(use) ? cuts.parts.get(cut) : 0;
      useParts.push(part);
      this.pool[first + part].endUse++;
    }
    for (let id = first; id < this.count; id++) {
      this.pool[id].firstUse = this.pool[id].endUse = uses.reserve(this.pool[id].endUse);
    }
    for (let index = 0; index < useParts.length; index++) {
      uses.copy(this.pool[first + useParts.get(index)].endUse++, bundle.firstUse + index);
    }
    for (let id = first; id < this.count; id++) this.weigh(this.pool[id]);
    return first;
  }

  private fragment(bundle: Bundle, cuts: Cuts): void {
    const { ranges } = this.demands;
    this.firstFragments = filled(this.firstFragments, cuts.partCount, NONE);
    this.lastFragments = filled(this.lastFragments, cuts.partCount, NONE);
    this.fragments.clear();
    for (let range = bundle.firstRange, cut = 0; range < bundle.endRange; range++) {
      for (let from = ranges.from(range); from < ranges.to(range);) {
        while (cut < cuts.ends.length && cuts.ends.get(cut) <= from) cut++;
        const next = cut < cuts.ends.length ? cuts.starts.get(cut) : ranges.to(range);
        const to = Math.min(ranges.to(range), next <= from ? cuts.ends.get(cut) : next);
        this.addFragment(next <= from ? cuts.parts.get(cut) : 0, from, to);
        from = to;
      }
    }
  }

  private addFragment(part: number, from: number, to: number): void {
    const { fragments, lastFragments } = this;
    if (lastFragments[part] === NONE) this.firstFragments[part] = fragments.length;
    else fragments.set(lastFragments[part] + 2, fragments.length);
    lastFragments[part] = fragments.length;
    fragments.push(from);
    fragments.push(to);
    fragments.push(NONE);
  }
}
