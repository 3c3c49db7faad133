/**
 * Which registers are busy at each point, as a bit set for each register. The words of all the registers for the same
 * 32 points are side by side, so one short loop answers for a whole class.
 */
import { EMPTY_TABLE, filled, IntList, lowestBit, type PhysReg, physReg } from "@rucc/base/internal";
import { type Environment, NONE } from "../function.ts";
import type { Bundle } from "./bundles.ts";
import type { Ranges } from "./ranges.ts";

/** The bits of a word that fall within a range which reaches it. */
function bitsOf(word: number, from: number, to: number): number {
  return (from >> 5 === word ? -1 << from : -1) & ((to - 1) >> 5 === word ? -1 >>> (-to & 31) : -1);
}

enum Entry {
  Bundle,
  Range,
  Next,
}

export class Occupancy {
  /** Words looked at, for the caller's budget. */
  work = 0;

  /** By cell, which is a word and a register: the points that operands and clobbers hold, and those that bundles do. */
  private reserved = EMPTY_TABLE;
  private taken = EMPTY_TABLE;
  /** By word and class, the registers whose cells are not 0. */
  private anyReserved = EMPTY_TABLE;
  private anyTaken = EMPTY_TABLE;
  /** By cell, a chain of the ranges that reach it. */
  private firstEntries = EMPTY_TABLE;
  private readonly entries = new IntList();
  private stride = 0;

  reset(pointCount: number, environment: Environment): void {
    this.stride = physReg(environment.classCount, 0);
    const cells = ((pointCount >> 5) + 1) * this.stride;
    this.reserved = filled(this.reserved, cells, 0);
    this.taken = filled(this.taken, cells, 0);
    this.anyReserved = filled(this.anyReserved, cells >> 5, 0);
    this.anyTaken = filled(this.anyTaken, cells >> 5, 0);
    this.firstEntries = filled(this.firstEntries, cells, NONE);
    this.entries.length = this.work = 0;
  }

  /** The points must be those of one instruction. */
  reserve(reg: PhysReg, from: number, to: number): void {
    const cell = (from >> 5) * this.stride + reg;
    this.reserved[cell] |= bitsOf(from >> 5, from, to);
    this.anyReserved[cell >> 5] |= 1 << cell;
  }

  reserveAll(masks: Int32Array, point: number): void {
    const row = (point >> 5) * this.stride;
    for (let base = 0; base < this.stride; base += 32) {
      this.anyReserved[(row + base) >> 5] |= masks[base >> 5];
      for (let rest = masks[base >> 5]; rest !== 0; rest &= rest - 1)
        this.reserved[row + base + lowestBit(rest)] |= 1 << point;
    }
  }

  setReserved(reg: PhysReg, point: number, reserved: boolean): void {
    const cell = (point >> 5) * this.stride + reg;
    this.reserved[cell] = reserved ? this.reserved[cell] | (1 << point) : this.reserved[cell] & ~(1 << point);
    if (this.reserved[cell] === 0) this.anyReserved[cell >> 5] &= ~(1 << cell);
    else this.anyReserved[cell >> 5] |= 1 << cell;
  }

  /** Those of the candidates that nothing reserves in a range, and with `taken` set to -1, that no bundle has either. */
  available(regClass: number, candidates: number, from: number, to: number, taken: number): number {
    let free = candidates;
    for (let word = from >> 5; word <= (to - 1) >> 5 && free !== 0; word++) {
      const bits = bitsOf(word, from, to);
      const row = word * this.stride + physReg(regClass, 0);
      const touched = this.anyReserved[row >> 5] | (this.anyTaken[row >> 5] & taken);
      if (bits === -1) free &= ~touched;
      for (let rest = free & touched; rest !== 0; rest &= rest - 1) {
        const cell = row + lowestBit(rest);
        const busy = (this.reserved[cell] | (this.taken[cell] & taken)) & bits;
        // All ones if it is busy. A branch here would be mispredicted half the time.
        free &= ~(rest & -rest & ((busy | -busy) >> 31));
      }
      this.work++;
    }
    return free;
  }

  /** The first point of a range at which the register is busy, or NONE. */
  firstBusy(reg: PhysReg, from: number, to: number): number {
    for (let word = from >> 5; word <= (to - 1) >> 5; word++) {
      const busy = this.busy(reg, word) & bitsOf(word, from, to);
      if (busy !== 0) return word * 32 + lowestBit(busy);
    }
    return NONE;
  }

  lastBusy(reg: PhysReg, from: number, to: number): number {
    for (let word = (to - 1) >> 5; word >= from >> 5; word--) {
      const busy = this.busy(reg, word) & bitsOf(word, from, to);
      if (busy !== 0) return word * 32 + 31 - Math.clz32(busy);
    }
    return NONE;
  }

  private busy(reg: PhysReg, word: number): number {
    return this.reserved[word * this.stride + reg] | this.taken[word * this.stride + reg];
  }

  take(bundle: Bundle, reg: PhysReg, ranges: Ranges): void {
    const { entries, firstEntries } = this;
    bundle.reg = reg;
    for (let range = bundle.firstRange; range < bundle.endRange; range++) {
      const from = ranges.from(range);
      const to = ranges.to(range);
      for (let word = from >> 5; word <= (to - 1) >> 5; word++) {
        const cell = word * this.stride + reg;
        this.taken[cell] |= bitsOf(word, from, to);
        this.anyTaken[cell >> 5] |= 1 << cell;
        entries.push(bundle.id);
        entries.push(range);
        entries.push(firstEntries[cell]);
        firstEntries[cell] = entries.length - 3;
      }
    }
  }

  release(bundle: Bundle, ranges: Ranges): void {
    const { entries, firstEntries } = this;
    for (let range = bundle.firstRange; range < bundle.endRange; range++) {
      const from = ranges.from(range);
      const to = ranges.to(range);
      for (let word = from >> 5; word <= (to - 1) >> 5; word++) {
        const cell = word * this.stride + bundle.reg;
        this.taken[cell] &= ~bitsOf(word, from, to);
        if (this.taken[cell] === 0) this.anyTaken[cell >> 5] &= ~(1 << cell);
        let previous = NONE;
        let entry = firstEntries[cell];
        for (; entries.get(entry + Entry.Range) !== range; entry = entries.get(entry + Entry.Next)) previous = entry;
        if (previous === NONE) firstEntries[cell] = entries.get(entry + Entry.Next);
        else entries.set(previous + Entry.Next, entries.get(entry + Entry.Next));
        this.work++;
      }
    }
    bundle.reg = NONE;
  }

  /** The id of the bundle that has the register at a point where one does. */
  occupant(reg: PhysReg, point: number, ranges: Ranges): number {
    const { entries } = this;
    for (let entry = this.firstEntries[(point >> 5) * this.stride + reg]; ; entry = entries.get(entry + Entry.Next)) {
      const range = entries.get(entry + Entry.Range);
      if (ranges.from(range) <= point && point < ranges.to(range)) return entries.get(entry + Entry.Bundle);
    }
  }
}
