/**
 * Turns a parallel copy into a sequence of moves.
 *
 * No two moves share a destination, so the copy is a set of trees hanging off cycles. Trees go leaves first; each
 * cycle is then broken through one temporary. Linear in the number of moves.
 *
 * No register is reserved for this. A cycle with no free register goes through a slot, and a move between two slots
 * with no free register borrows one and puts its value back.
 */
import {
  EMPTY_TABLE,
  grown,
  IntList,
  lowestBit,
  maskOfReg,
  MAX_REG_CLASSES,
  physReg,
  classOfReg,
} from "@rucc/base/internal";
import { Allocation, isSlot, type Location } from "./allocation.ts";
import { Environment, NONE, type VReg } from "./function.ts";

export class ParallelMoves {
  private allocation = new Allocation();
  private environment = new Environment([]);
  private before = NONE;

  private readonly from = new IntList();
  private readonly to = new IntList();
  private readonly vregs = new IntList();
  private readonly classes = new IntList();
  /** By location: how many waiting moves read it, and one more than the waiting move that writes it. */
  private readers = EMPTY_TABLE;
  private writer = EMPTY_TABLE;

  /** By class: the registers that the copy mentions, and those that may be overwritten. */
  private readonly involved = new Int32Array(MAX_REG_CLASSES);
  private readonly free = new Int32Array(MAX_REG_CLASSES);
  /** By class: a slot for breaking cycles and one for a borrowed register, each made when first needed. */
  private readonly cycleSlots = new Int32Array(MAX_REG_CLASSES);
  private readonly borrowSlots = new Int32Array(MAX_REG_CLASSES);

  /** Starts on a function. Moves become edits of its allocation. */
  begin(allocation: Allocation, environment: Environment): void {
    this.allocation = allocation;
    this.environment = environment;
    this.cycleSlots.fill(NONE);
    this.borrowSlots.fill(NONE);
  }

  add(from: Location, to: Location, vreg: VReg, regClass: number): void {
    if (!isSlot(from)) this.involved[classOfReg(from)] |= maskOfReg(from);
    if (!isSlot(to)) this.involved[classOfReg(to)] |= maskOfReg(to);
    if (from === to) return;
    if (Math.max(from, to) >= this.readers.length) {
      this.readers = grown(this.readers, Math.max(from, to) + 1);
      this.writer = grown(this.writer, this.readers.length);
    }
    this.from.push(from);
    this.to.push(to);
    this.vregs.push(vreg);
    this.classes.push(regClass);
    this.readers[from]++;
    this.writer[to] = this.to.length;
  }

  /** Emits the moves added so far in front of an instruction. `unused` holds no value that outlives the copy. */
  resolve(before: number, unused: Int32Array): void {
    const count = this.to.length;
    this.before = before;
    for (let regClass = 0; regClass < MAX_REG_CLASSES; regClass++) {
      this.free[regClass] = unused[regClass] & ~this.involved[regClass];
      this.involved[regClass] = 0;
    }
    for (let move = 0; move < count; move++) {
      if (this.isWaiting(move) && this.readers[this.to.get(move)] === 0) this.emitChain(move);
    }
    for (let move = 0; move < count; move++) if (this.isWaiting(move)) this.emitCycle(move);
    this.from.length = this.to.length = this.vregs.length = this.classes.length = 0;
  }

  private isWaiting(move: number): boolean {
    return this.writer[this.to.get(move)] !== 0;
  }

  /** Emits a move whose destination nothing reads, then the move that this frees, and so on. */
  private emitChain(first: number): void {
    for (let move = first; move !== NONE;) {
      const from = this.from.get(move);
      this.emit(from, this.to.get(move), this.vregs.get(move), this.classes.get(move));
      this.writer[this.to.get(move)] = 0;
      move = --this.readers[from] === 0 ? this.writer[from] - 1 : NONE;
    }
  }

  private emitCycle(move: number): void {
    const regClass = this.classes.get(move);
    const from = this.from.get(move);
    const free = this.free[regClass];
    const temporary = free === 0 ? this.scratchSlot(this.cycleSlots, regClass) : physReg(regClass, lowestBit(free));
    this.free[regClass] = free & (free - 1);
    this.emit(from, temporary, NONE, regClass);
    this.readers[from] = this.writer[this.to.get(move)] = 0;
    this.emitChain(this.writer[from] - 1);
    this.emit(temporary, this.to.get(move), NONE, regClass);
    this.free[regClass] = free;
  }

  private emit(from: Location, to: Location, vreg: VReg, regClass: number): void {
    const { allocation, before } = this;
    if (!isSlot(from) || !isSlot(to)) {
      allocation.addEdit(before, from, to, vreg);
      return;
    }
    const free = this.free[regClass];
    const reg = physReg(regClass, lowestBit(free === 0 ? this.environment.allocatable[regClass] : free));
    const saved = free === 0 ? this.scratchSlot(this.borrowSlots, regClass) : NONE;
    if (saved !== NONE) allocation.addEdit(before, reg, saved, NONE);
    allocation.addEdit(before, from, reg, vreg);
    allocation.addEdit(before, reg, to, vreg);
    if (saved !== NONE) allocation.addEdit(before, saved, reg, NONE);
  }

  private scratchSlot(slots: Int32Array, regClass: number): Location {
    if (slots[regClass] === NONE) slots[regClass] = this.allocation.createSlot(regClass);
    return slots[regClass];
  }
}
