/**
 * Joins the pieces that the scan left: the moves on edges, the stores, and the final slots.
 *
 * A value that is ever read from memory is stored once, where it is defined, so its slot is good wherever it is live.
 * An edge therefore has only to fill the registers that its target starts with, and its parameters; the values that
 * pass along it in memory cost nothing, however many they are.
 */
import {
  classOfReg,
  EMPTY_TABLE,
  filled,
  IntList,
  isDef,
  maskOfReg,
  MAX_REG_CLASSES,
  sized,
  type Predecessors,
} from "@rucc/base/internal";
import { Allocation, isSlot, type Location, slotIndex } from "../allocation.ts";
import { type AllocFunction, type Environment, movesGoAtEnd, NONE, type VReg } from "../function.ts";
import { ParallelMoves } from "../parallel-moves.ts";
import type { RegisterState } from "../scan/register-state.ts";
import type { Intervals } from "../intervals/intervals.ts";
import type { LinearOrder } from "../intervals/linear-order.ts";
import { SlotPacking } from "../intervals/slot-packing.ts";
import type { Snapshots } from "./snapshots.ts";

/** The scan's result. Its allocation has a slot for each value that needs one, and its edits are in linear order. */
export interface Draft {
  readonly func: AllocFunction;
  readonly environment: Environment;
  readonly order: LinearOrder;
  readonly intervals: Intervals;
  readonly predecessors: Predecessors;
  readonly state: RegisterState;
  readonly entries: Snapshots;
  readonly exits: Snapshots;
  readonly firstEdits: IntList;
}

export class Resolution {
  private draft!: Draft;
  private readonly result = new Allocation();
  private readonly moves = new ParallelMoves();
  private readonly unused = new Int32Array(MAX_REG_CLASSES);

  /** Triples of a source, a destination and a value; and by edge, in the order they are met, where its triples end. */
  private readonly edgeMoves = new IntList();
  private readonly edgeEnds = new IntList();
  private edgesDone = 0;
  /** By value, and blank between edges: its register at the edge's source, and at its target. */
  private atSource = EMPTY_TABLE;
  private atTarget = EMPTY_TABLE;

  private readonly packing = new SlotPacking();
  /** By the draft's slot, its claim on a final one. */
  private claims = EMPTY_TABLE;

  run(draft: Draft): Allocation {
    const { func, predecessors } = (this.draft = draft);
    this.result.reset(func);
    this.moves.begin(this.result, draft.environment);
    this.atSource = filled(this.atSource, func.vregCount, NONE);
    this.atTarget = filled(this.atTarget, func.vregCount, NONE);
    this.edgeMoves.length = this.edgeEnds.length = this.edgesDone = 0;

    // Edges may need values from memory, so they are worked out before the slots are, and ordered after.
    for (let block = func.entry; block !== NONE; block = func.nextBlock(block)) {
      if (this.startsWithMoves(block)) this.planEdge(predecessors.block(block, 0), predecessors.edge(block, 0));
      if (movesGoAtEnd(func, block)) this.planEdge(block, 0);
    }
    this.shareSlots();
    for (let block = func.entry; block !== NONE; block = func.nextBlock(block)) this.writeBlock(block);
    return this.result;
  }

  private startsWithMoves(block: number): boolean {
    const { func, predecessors } = this.draft;
    return predecessors.count(block) === 1 && !movesGoAtEnd(func, predecessors.block(block, 0));
  }

  private planEdge(block: number, edge: number): void {
    const { func, order, intervals, state, entries, exits } = this.draft;
    const { atSource, atTarget } = this;
    const target = func.successor(block, edge);
    const rank = order.rank(target);
    const label = order.label(rank);
    exits.spread(order.rank(block), atSource);
    for (let entry = entries.first(rank); entry < entries.end(rank); entry++) {
      const vreg = entries.vreg(entry);
      if (intervals.start(vreg) === label) atTarget[vreg] = entries.reg(entry);
      else if (atSource[vreg] !== entries.reg(entry)) this.planMove(vreg, entries.reg(entry));
    }
    for (let index = 0; index < func.paramCount(target); index++) {
      const param = func.param(target, index);
      if (intervals.end(param) === label) continue;
      const to = atTarget[param] === NONE ? state.ownSlot(param, func.classOf(param)) : atTarget[param];
      this.planMove(func.edgeArg(block, edge, index), to);
      atTarget[param] = NONE;
    }
    exits.erase(order.rank(block), atSource, NONE);
    this.edgeEnds.push(this.edgeMoves.length);
  }

  private planMove(vreg: VReg, to: Location): void {
    const { func, state } = this.draft;
    this.edgeMoves.push(this.atSource[vreg] === NONE ? state.ownSlot(vreg, func.classOf(vreg)) : this.atSource[vreg]);
    this.edgeMoves.push(to);
    this.edgeMoves.push(vreg);
  }

  /** Values share a slot if their intervals, holes and all, are apart. */
  private shareSlots(): void {
    const { func, order, intervals, state } = this.draft;
    if (state.allocation.slotCount === 0) return;
    this.claims = sized(this.claims, state.allocation.slotCount);
    this.packing.begin(order.length);
    for (let vreg = 0; vreg < func.vregCount; vreg++) {
      if (!state.isStored(vreg)) continue;
      const slot = slotIndex(state.ownSlot(vreg, func.classOf(vreg)));
      this.claims[slot] = this.packing.claim(func.classOf(vreg), intervals.start(vreg), intervals.end(vreg));
    }
    this.packing.pack(func, this.result);
  }

  private final(location: Location): Location {
    return isSlot(location) ? this.packing.slot(this.claims[slotIndex(location)]) : location;
  }

  private writeBlock(block: number): void {
    const { func, order, intervals, entries, firstEdits } = this.draft;
    const { allocation } = this.draft.state;
    const { result } = this;
    const rank = order.rank(block);
    if (this.startsWithMoves(block)) this.writeEdge(func.firstInst(block), rank);
    for (let entry = entries.first(rank); func.paramCount(block) > 0 && entry < entries.end(rank); entry++) {
      const vreg = entries.vreg(entry);
      if (intervals.start(vreg) === order.label(rank)) this.store(vreg, entries.reg(entry), func.firstInst(block));
    }

    let edit = firstEdits.get(rank);
    for (let inst = func.firstInst(block); inst !== NONE; inst = func.nextInst(inst)) {
      for (; edit < firstEdits.get(rank + 1) && allocation.editBefore(edit) === inst; edit++) {
        const from = this.final(allocation.editFrom(edit));
        result.addEdit(inst, from, this.final(allocation.editTo(edit)), allocation.editVReg(edit));
      }
      const first = func.firstOperand(inst);
      for (let operand = first; operand < first + func.operandCount(inst); operand++) {
        const location = allocation.location(operand);
        result.setLocation(operand, this.final(location));
        if (isDef(func.constraint(operand)) && !isSlot(location))
          this.store(func.vreg(operand), location, func.nextInst(inst));
      }
    }
    if (movesGoAtEnd(func, block)) this.writeEdge(func.lastInst(block), order.rank(func.successor(block, 0)));
  }

  private store(vreg: VReg, reg: Location, before: number): void {
    const { state } = this.draft;
    if (state.isStored(vreg)) this.result.addEdit(before, reg, this.final(state.ownSlot(vreg, classOfReg(reg))), vreg);
  }

  private writeEdge(before: number, target: number): void {
    const { func, environment, entries } = this.draft;
    const { edgeMoves, unused } = this;
    const start = this.edgesDone === 0 ? 0 : this.edgeEnds.get(this.edgesDone - 1);
    const end = this.edgeEnds.get(this.edgesDone++);
    if (start === end) return;
    for (let move = start; move < end; move += 3) {
      const vreg = edgeMoves.get(move + 2);
      this.moves.add(this.final(edgeMoves.get(move)), this.final(edgeMoves.get(move + 1)), vreg, func.classOf(vreg));
    }
    for (let regClass = 0; regClass < MAX_REG_CLASSES; regClass++) unused[regClass] = environment.preferred[regClass];
    for (let entry = entries.first(target); entry < entries.end(target); entry++) {
      unused[classOfReg(entries.reg(entry))] &= ~maskOfReg(entries.reg(entry));
    }
    this.moves.resolve(before, unused);
  }
}
