/**
 * Turns the placement into an allocation: a location for each operand, and the moves that join the pieces.
 *
 * The moves at one position form one parallel copy. An edge's are kept at the exit of its source or the label of its
 * target, whichever has the place for them. Only the parts of a value that are in registers are walked, so values that
 * pass through a block in memory cost nothing, however many they are.
 *
 * A value that goes to memory is stored once, where it is defined, unless the places where it leaves its registers run
 * less often than that.
 */
import { detailOf, EMPTY_TABLE, filled, IntList, isDef, isThroughout, MAX_REG_CLASSES } from "@rucc/base/internal";
import { Policy, policyOf, type Predecessors } from "@rucc/base/internal";
import { Allocation, isSlot, type Location, RECOMPUTED } from "../allocation.ts";
import { type AllocFunction, type Environment, movesGoAtEnd, NONE, type VReg } from "../function.ts";
import type { Intervals } from "../intervals/intervals.ts";
import type { LinearOrder } from "../intervals/linear-order.ts";
import { ParallelMoves } from "../parallel-moves.ts";
import { type Demands, reuserOf, Trait } from "./demands.ts";
import { Obstacles, type Occupancy } from "./occupancy.ts";
import type { Placement } from "./placement.ts";
import { Point, pointOf, positionOf } from "./points.ts";

enum Move {
  From,
  To,
  VReg,
  Next,
  Stride,
}

export class Rewrite {
  private func!: AllocFunction;
  private environment!: Environment;
  private readonly order: LinearOrder;
  private readonly predecessors: Predecessors;
  private readonly intervals: Intervals;
  private readonly demands: Demands;
  private readonly occupancy: Occupancy;
  private readonly placement: Placement;
  private readonly allocation = new Allocation();
  private readonly parallel = new ParallelMoves();
  private readonly unused = new Int32Array(MAX_REG_CLASSES);

  /** By position, a chain of moves. */
  private firstMoves = EMPTY_TABLE;
  private readonly moves = new IntList();
  /** By value: where its instruction leaves it, if that is not up to its bundle; and 1 if its slot always holds it. */
  private origins = EMPTY_TABLE;
  private stored = EMPTY_TABLE;
  /** For one value, pairs of a position and a register that it leaves there, and how often all of those run. */
  private readonly exits = new IntList();
  private exitCost = 0.5;
  /** By value, the positions of the operands that want it in its slot. Few functions have any. */
  private readonly slotUses = new Map<VReg, number[]>();

  constructor(
    order: LinearOrder,
    predecessors: Predecessors,
    intervals: Intervals,
    demands: Demands,
    occupancy: Occupancy,
    placement: Placement,
  ) {
    this.order = order;
    this.predecessors = predecessors;
    this.intervals = intervals;
    this.demands = demands;
    this.occupancy = occupancy;
    this.placement = placement;
  }

  run(func: AllocFunction, environment: Environment): Allocation {
    const { order, allocation, placement } = this;
    this.func = func;
    this.environment = environment;
    allocation.reset(func);
    this.parallel.begin(allocation, environment);
    placement.makeSlots(func, allocation, order.length);
    this.firstMoves = filled(this.firstMoves, order.length, NONE);
    this.origins = filled(this.origins, func.vregCount, NONE);
    this.stored = filled(this.stored, func.vregCount, 0);
    this.moves.clear();
    this.slotUses.clear();

    for (let position = 0; position < order.length; position++) {
      if (order.instAt(position) !== NONE) this.placeOperands(order.instAt(position), position);
    }
    for (let vreg = 0; vreg < func.vregCount; vreg++) {
      if (placement.isSplit(vreg) || (this.demands.traits[vreg] & Trait.Stacked) !== 0) this.joinPieces(vreg);
    }
    for (let block = func.entry; block !== NONE; block = func.nextBlock(block)) this.passArguments(block);
    for (let block = func.entry; block !== NONE; block = func.nextBlock(block)) this.writeBlock(order.rank(block));
    return allocation;
  }

  private placeOperands(inst: number, position: number): void {
    const { func, allocation, placement } = this;
    const point = pointOf(position);
    const first = func.firstOperand(inst);
    const end = first + func.operandCount(inst);
    let reuses = false;
    for (let operand = first; operand < end; operand++) {
      const vreg = func.vreg(operand);
      const constraint = func.constraint(operand);
      const policy = policyOf(constraint);
      if (policy === Policy.Fixed || policy === Policy.Stack) {
        const location = policy === Policy.Fixed ? detailOf(constraint) : placement.home(vreg);
        allocation.setLocation(operand, location);
        if (isDef(constraint)) this.takeResult(vreg, location, position + 1);
        else if (policy === Policy.Fixed) this.fill(location, vreg, position);
        else if (this.slotUses.get(vreg)?.push(position) === undefined) this.slotUses.set(vreg, [position]);
      } else {
        reuses ||= policy === Policy.Reuse;
        const isLate = isDef(constraint) && !isThroughout(constraint);
        allocation.setLocation(operand, placement.locate(vreg, isLate ? point + Point.Def : point));
      }
    }
    for (let operand = first; reuses && operand < end; operand++) {
      const reuser = reuserOf(func, inst, operand);
      if (reuser === NONE) continue;
      allocation.setLocation(operand, allocation.location(reuser));
      this.fill(allocation.location(reuser), func.vreg(operand), position);
    }
  }

  private takeResult(vreg: VReg, origin: Location, position: number): void {
    this.origins[vreg] = origin;
    if (!this.demands.isLiveAt(vreg, pointOf(position))) return;
    this.addMove(position, origin, this.placement.locate(vreg, pointOf(position)), vreg);
  }

  /** Copies an input to the register that its instruction reads. Two operands may ask for the same copy. */
  private fill(reg: Location, vreg: VReg, position: number): void {
    const { moves } = this;
    for (let move = this.firstMoves[position]; move !== NONE; move = moves.get(move + Move.Next)) {
      if (moves.get(move + Move.To) === reg) return;
    }
    this.addMove(position, this.before(vreg, position), reg, vreg);
  }

  /** Where a value is as the gap in front of a position begins. */
  private before(vreg: VReg, position: number): Location {
    if (this.origins[vreg] !== NONE && this.intervals.start(vreg) === position - 1) return this.origins[vreg];
    return this.placement.locate(vreg, pointOf(position) - 1);
  }

  private joinPieces(vreg: VReg): void {
    const { demands, placement, exits } = this;
    const { ranges, firstRanges } = demands;
    if (firstRanges[vreg] === firstRanges[vreg + 1]) return;
    const defined = this.intervals.start(vreg);
    // `takeResult` has made the move into the first piece.
    const start = this.origins[vreg] === NONE ? ranges.from(firstRanges[vreg]) : pointOf(defined + 1);
    exits.clear();
    this.exitCost = 0;
    for (let range = firstRanges[vreg]; range < firstRanges[vreg + 1]; range++) {
      const from = Math.max(ranges.from(range), start);
      const to = ranges.to(range);
      for (
        let segment = placement.segmentAfter(vreg, from);
        from < to && segment < placement.endSegment(vreg);
        segment++
      ) {
        const low = Math.max(placement.segmentFrom(segment), from);
        const high = Math.min(placement.segmentTo(segment), to);
        if (low >= to) break;
        this.joinSegment(vreg, placement.segmentReg(segment), low, high, start);
        if (high < to && !this.isLabel(high) && isSlot(placement.locate(vreg, high))) {
          this.leave(positionOf(high), this.before(vreg, positionOf(high)));
        }
      }
    }
    if ((demands.traits[vreg] & Trait.Stacked) !== 0) this.leaveForSlotUses(vreg);
    this.store(vreg, defined, start);
  }

  private leaveForSlotUses(vreg: VReg): void {
    const { exits } = this;
    const known = new Set<number>();
    for (let exit = 0; exit < exits.length; exit += 2) known.add(exits.get(exit));
    for (const position of new Set(this.slotUses.get(vreg)))
      if (!known.has(position)) this.leave(position, this.before(vreg, position));
  }

  private isLabel(point: number): boolean {
    return point === pointOf(this.order.label(this.demands.ranks[positionOf(point)]));
  }

  private joinSegment(vreg: VReg, reg: Location, from: number, to: number, start: number): void {
    const { func, order, predecessors, placement, demands } = this;
    if (from !== start && !this.isLabel(from))
      this.addMove(positionOf(from), this.before(vreg, positionOf(from)), reg, vreg);
    for (let rank = demands.ranks[positionOf(from)]; pointOf(order.label(rank)) < to; rank++) {
      const block = order.blocks.get(rank);
      const label = pointOf(order.label(rank));
      for (let index = label >= from && label !== start ? predecessors.count(block) - 1 : NONE; index >= 0; index--) {
        const source = predecessors.block(block, index);
        this.addMove(this.edgePosition(source, block), placement.locate(vreg, this.lastPoint(source)), reg, vreg);
      }
      for (let edge = this.lastPoint(block) < to ? func.successorCount(block) - 1 : NONE; edge >= 0; edge--) {
        const target = func.successor(block, edge);
        const entry = pointOf(order.label(order.rank(target)));
        if (entry !== start && isSlot(placement.locate(vreg, entry)) && demands.isLiveAt(vreg, entry)) {
          this.leave(this.edgePosition(block, target), reg);
        }
      }
    }
  }

  private lastPoint(block: number): number {
    return pointOf(this.order.exit(this.order.rank(block))) + Point.After;
  }

  private edgePosition(source: number, target: number): number {
    const { order } = this;
    return movesGoAtEnd(this.func, source) ? order.exit(order.rank(source)) : order.label(order.rank(target));
  }

  private frequencyAt(position: number): number {
    return this.func.frequency(this.order.blocks.get(this.demands.ranks[position]));
  }

  private leave(position: number, from: Location): void {
    if (isSlot(from)) return;
    this.exits.push(position);
    this.exits.push(from);
    this.exitCost += this.frequencyAt(position);
  }

  private store(vreg: VReg, defined: number, start: number): void {
    const { exits, placement } = this;
    const home = placement.home(vreg);
    if (!isSlot(home)) return;
    if (this.origins[vreg] === home || placement.locate(vreg, start) === home) {
      this.stored[vreg] = 1;
    } else if (this.exitCost >= this.frequencyAt(defined)) {
      this.stored[vreg] = 1;
      this.addMove(defined + 1, this.before(vreg, defined + 1), home, vreg);
    } else {
      for (let exit = 0; exit < exits.length; exit += 2) this.addMove(exits.get(exit), exits.get(exit + 1), home, vreg);
    }
  }

  private passArguments(block: number): void {
    const { func, order, placement } = this;
    for (let edge = 0; edge < func.successorCount(block); edge++) {
      const target = func.successor(block, edge);
      const label = order.label(order.rank(target));
      for (let index = 0; index < func.paramCount(target); index++) {
        const arg = func.edgeArg(block, edge, index);
        const param = func.param(target, index);
        if (this.intervals.end(param) === label) continue;
        const to = placement.locate(param, pointOf(label));
        if (this.stored[arg] === 1 && placement.home(arg) === to) continue;
        this.addMove(this.edgePosition(block, target), placement.locate(arg, this.lastPoint(block)), to, arg);
      }
    }
  }

  /** A source of NONE is a value whose interval has no holes, in a place where it is not in fact live. */
  private addMove(position: number, from: Location, to: Location, vreg: VReg): void {
    const { moves } = this;
    if (from === to || from === NONE) return;
    moves.push(from);
    moves.push(to);
    moves.push(vreg);
    moves.push(this.firstMoves[position]);
    this.firstMoves[position] = moves.length - Move.Stride;
  }

  private writeBlock(rank: number): void {
    const { func, order, firstMoves } = this;
    const label = order.label(rank);
    const exit = order.exit(rank);
    if (firstMoves[label] !== NONE) this.writeCopy(label, order.instAt(label + 1), label);
    for (let position = label + 1; position < exit; position++) {
      if (firstMoves[position] !== NONE) this.writeCopy(position, order.instAt(position), position);
    }
    if (firstMoves[exit] === NONE) return;
    this.writeCopy(exit, order.instAt(exit - 1), order.label(order.rank(func.successor(order.blocks.get(rank), 0))));
  }

  /** What is busy at the position `next` must survive the copy. */
  private writeCopy(position: number, before: number, next: number): void {
    const { func, moves, parallel, unused, allocation } = this;
    const first = this.firstMoves[position];
    unused.fill(0);
    for (let move = first; move !== NONE; move = moves.get(move + Move.Next)) {
      const from = moves.get(move + Move.From);
      const to = moves.get(move + Move.To);
      if (from === RECOMPUTED) continue;
      const regClass = func.classOf(moves.get(move + Move.VReg));
      parallel.add(from, to, moves.get(move + Move.VReg), regClass);
      if (unused[regClass] === 0 && (move !== first || (isSlot(from) && isSlot(to)))) {
        const point = pointOf(next);
        const candidates = this.environment.preferred[regClass];
        unused[regClass] = this.occupancy.available(regClass, candidates, point, point + 1, Obstacles.ReservedOrTaken);
      }
    }
    parallel.resolve(before, unused);
    for (let move = first; move !== NONE; move = moves.get(move + Move.Next)) {
      if (moves.get(move + Move.From) !== RECOMPUTED) continue;
      allocation.addEdit(before, RECOMPUTED, moves.get(move + Move.To), moves.get(move + Move.VReg));
    }
  }
}
