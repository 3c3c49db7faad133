/**
 * What a function asks of the allocator, value by value: its ranges of points, its uses, the copies that it takes part
 * in, and the registers that are reserved.
 *
 * A fixed operand reserves its register, and is copied to or from the value. A definition that reuses an input starts
 * early, as a copy of it. So every constraint is either a reservation or a copy, and a value's own need is only ever for
 * some register.
 */
import { type Constraint, detailOf, EMPTY_TABLE, filled, IntList, isDef, isThroughout } from "@rucc/base/internal";
import { Policy, policyOf, sized } from "@rucc/base/internal";
import { type AllocFunction, NONE, type VReg } from "../function.ts";
import { type Intervals, NEVER } from "../intervals/intervals.ts";
import type { LinearOrder } from "../intervals/linear-order.ts";
import type { Occupancy } from "./occupancy.ts";
import { Point, pointOf, positionOf } from "./points.ts";
import { Ranges } from "./ranges.ts";
import { UseFlag, Uses } from "./uses.ts";

export enum Trait {
  None = 0,
  /** It is made again where it is needed, and never stored. */
  Recomputable = 1,
  /** Some operand wants it in a slot. */
  Stacked = 2,
  /** Some use could not make do with a recomputed value. */
  Kept = 4,
}

/** The definition that overwrites an input, or NONE. Another plain use of the same value shares that register. */
export function reuserOf(func: AllocFunction, inst: number, operand: number): number {
  if (func.constraint(operand) !== (Policy.Register as Constraint)) return NONE;
  const first = func.firstOperand(inst);
  let reuser = NONE;
  for (let other = first + func.operandCount(inst) - 1; other >= first; other--) {
    if (policyOf(func.constraint(other)) !== Policy.Reuse) continue;
    const input = first + detailOf(func.constraint(other));
    if (input === operand) return other;
    if (func.vreg(input) === func.vreg(operand)) reuser = other;
  }
  return reuser;
}

export class Demands {
  readonly ranges = new Ranges();
  readonly uses = new Uses();
  /** By use, which are in reverse order of position: its value, and for an argument the parameter that it goes to. */
  readonly useValues = new IntList();
  readonly useParams = new IntList();
  /** Triples of two values and how often one is copied to the other. */
  readonly copies = new IntList();
  /** By position, the rank of its block. */
  ranks = EMPTY_TABLE;
  /** By value: where its ranges start, which is where those of the value before it end; and its traits. */
  firstRanges = EMPTY_TABLE;
  traits = EMPTY_TABLE;

  private readonly order: LinearOrder;
  private readonly intervals: Intervals;
  private readonly occupancy: Occupancy;
  /** Each value's uses, as a chain in order of position. */
  private firstUses = EMPTY_TABLE;
  private readonly nextUses = new IntList();
  private frequency = 0;

  constructor(order: LinearOrder, intervals: Intervals, occupancy: Occupancy) {
    this.order = order;
    this.intervals = intervals;
    this.occupancy = occupancy;
  }

  run(func: AllocFunction): void {
    this.ranges.count = this.uses.count = 0;
    this.useValues.length = this.useParams.length = this.nextUses.length = this.copies.length = 0;
    this.ranks = sized(this.ranks, this.order.length);
    this.firstUses = filled(this.firstUses, func.vregCount, NONE);
    this.traits = filled(this.traits, func.vregCount, Trait.None);
    this.firstRanges = sized(this.firstRanges, func.vregCount + 1);
    for (let rank = this.order.blocks.length - 1; rank >= 0; rank--) this.visitBlock(func, rank);
    for (let vreg = 0; vreg < func.vregCount; vreg++) this.addRanges(vreg);
    this.firstRanges[func.vregCount] = this.ranges.count;
  }

  isLiveAt(vreg: VReg, point: number): boolean {
    const end = this.firstRanges[vreg + 1];
    const range = this.ranges.search(this.firstRanges[vreg], end, point);
    return range < end && this.ranges.from(range) <= point;
  }

  hasOneUse(vreg: VReg): boolean {
    const use = this.nextUses.get(this.firstUses[vreg]);
    return use !== NONE && this.nextUses.get(use) === NONE;
  }

  private visitBlock(func: AllocFunction, rank: number): void {
    const { order, ranks } = this;
    const block = order.blocks.get(rank);
    const exit = order.exit(rank);
    const end = pointOf(exit + 1);
    this.frequency = func.frequency(block);
    for (let edge = 0; edge < func.successorCount(block); edge++) {
      const target = func.successor(block, edge);
      for (let index = 0; index < func.paramCount(target); index++) {
        const arg = func.edgeArg(block, edge, index);
        const param = func.param(target, index);
        this.traits[arg] |= Trait.Kept;
        this.addUse(arg, end - 1, end, UseFlag.None, param);
        this.addCopy(arg, param);
      }
    }
    ranks[exit] = ranks[order.label(rank)] = rank;
    for (let position = exit - 1; position > order.label(rank); position--) {
      ranks[position] = rank;
      this.visitInst(func, order.instAt(position), pointOf(position));
    }
  }

  private visitInst(func: AllocFunction, inst: number, point: number): void {
    const first = func.firstOperand(inst);
    const end = first + func.operandCount(inst);
    const clobbers = func.clobbers(inst);
    if (clobbers !== undefined) this.occupancy.reserveAll(clobbers, point + Point.Clobber);
    let reuses = false;
    for (let operand = first; operand < end; operand++) {
      const constraint = func.constraint(operand);
      if (!isDef(constraint)) continue;
      this.visitDef(func.vreg(operand), constraint, point);
      if (end === first + 1 && func.isRecomputable(inst)) this.traits[func.vreg(operand)] |= Trait.Recomputable;
      if (policyOf(constraint) !== Policy.Reuse) continue;
      this.addCopy(func.vreg(first + detailOf(constraint)), func.vreg(operand));
      reuses = true;
    }
    for (let operand = first; operand < end; operand++) {
      const constraint = func.constraint(operand);
      if (isDef(constraint)) continue;
      if (reuses && reuserOf(func, inst, operand) !== NONE) this.addUse(func.vreg(operand), point - 1, point, 0, NONE);
      else this.visitUse(func.vreg(operand), constraint, point, func.canFoldReload(inst, operand));
    }
  }

  private visitDef(vreg: VReg, constraint: Constraint, point: number): void {
    const policy = policyOf(constraint);
    const written = isThroughout(constraint) || policy === Policy.Reuse ? point : point + Point.Def;
    const end = point + Point.Stride;
    if (policy === Policy.Fixed) {
      this.occupancy.reserve(detailOf(constraint), written, point + Point.After);
      this.traits[vreg] |= Trait.Kept;
      this.addUse(vreg, end - 1, end, UseFlag.Defines | ((detailOf(constraint) + 1) << UseFlag.HintShift), NONE);
    } else {
      this.addUse(vreg, written, end, UseFlag.Defines | this.needOf(vreg, policy), NONE);
    }
  }

  private visitUse(vreg: VReg, constraint: Constraint, point: number, foldable: boolean): void {
    const end = point + (isThroughout(constraint) ? Point.After : Point.Clobber);
    if (policyOf(constraint) === Policy.Fixed) {
      this.occupancy.reserve(detailOf(constraint), point, end);
      this.addUse(vreg, point - 1, point, (detailOf(constraint) + 1) << UseFlag.HintShift, NONE);
    } else {
      this.addUse(vreg, point, end, foldable ? UseFlag.None : this.needOf(vreg, policyOf(constraint)), NONE);
    }
  }

  private needOf(vreg: VReg, policy: Policy): UseFlag {
    if (policy < Policy.Anywhere) return UseFlag.NeedsRegister;
    this.traits[vreg] |= policy === Policy.Stack ? Trait.Kept | Trait.Stacked : Trait.Kept;
    return UseFlag.None;
  }

  private addUse(vreg: VReg, at: number, end: number, flags: UseFlag, param: VReg): void {
    const { uses } = this;
    // An instruction that reads a value twice reads one register.
    let same = at % Point.Stride === 0 ? this.firstUses[vreg] : NONE;
    while (same !== NONE && uses.at(same) < at) same = this.nextUses.get(same);
    if (same !== NONE && uses.at(same) === at) {
      uses.set(same, at, Math.max(end, uses.end(same)), this.frequency, flags | uses.flags(same));
      return;
    }
    const use = uses.reserve(1);
    uses.set(use, at, end, this.frequency, flags);
    this.useValues.push(vreg);
    this.useParams.push(param);
    this.nextUses.push(this.firstUses[vreg]);
    this.firstUses[vreg] = use;
  }

  private addCopy(from: VReg, to: VReg): void {
    this.copies.push(from);
    this.copies.push(to);
    this.copies.push(this.frequency);
  }

  /** Refines a value's interval from positions to points. */
  private addRanges(vreg: VReg): void {
    const { ranges, intervals, uses, order } = this;
    const first = (this.firstRanges[vreg] = ranges.count);
    if (intervals.start(vreg) === NONE) return;
    let use = this.firstUses[vreg];
    for (let range = intervals.firstRange(vreg); intervals.rangeStart(range) !== NEVER; range += 2) {
      const last = intervals.rangeEnd(range);
      let from = pointOf(intervals.rangeStart(range));
      let to = pointOf(last);
      if (use !== NONE && uses.has(use, UseFlag.Defines)) {
        from = uses.at(use);
        to = Math.max(to, (from & ~Point.After) + Point.After);
        use = this.nextUses.get(use);
      }
      const isExit = last < order.length && last === order.exit(this.ranks[last]);
      for (; use !== NONE && positionOf(uses.start(use)) <= last + Number(isExit); use = this.nextUses.get(use)) {
        to = Math.max(to, uses.end(use));
      }
      ranges.append(first, from, to);
    }
    if ((this.traits[vreg] & Trait.Kept) !== 0) this.traits[vreg] &= ~Trait.Recomputable;
  }
}
