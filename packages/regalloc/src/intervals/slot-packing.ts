/** A linear scan over spill slots. Claims share a slot if their stretches of the linear order are apart. */
import { EMPTY_TABLE, filled, IntList, MAX_REG_CLASSES } from "@rucc/base/internal";
import type { Allocation, Location } from "../allocation.ts";
import { type AllocFunction, NONE } from "../function.ts";

export class SlotPacking {
  /** By claim: its class, its slot, and the next in the chain of those that start, or end, at one position. */
  private readonly classes = new IntList();
  private readonly slots = new IntList();
  private readonly nextStarting = new IntList();
  private readonly nextEnding = new IntList();
  /** By position, the first of those chains. */
  private starting = EMPTY_TABLE;
  private ending = EMPTY_TABLE;
  private length = 0;
  private readonly spareSlots = Array.from({ length: MAX_REG_CLASSES }, () => new IntList());

  /** Starts on a function with this many positions. */
  begin(length: number): void {
    this.length = length;
    this.classes.length = this.slots.length = this.nextStarting.length = this.nextEnding.length = 0;
  }

  /** Asks for a slot from one position through another, and returns the number of the claim. */
  claim(regClass: number, first: number, last: number): number {
    const claim = this.classes.length;
    if (claim === 0) {
      this.starting = filled(this.starting, this.length + 1, NONE);
      this.ending = filled(this.ending, this.length + 1, NONE);
    }
    this.classes.push(regClass);
    this.slots.push(NONE);
    this.nextStarting.push(this.starting[first]);
    this.nextEnding.push(this.ending[last]);
    return (this.starting[first] = this.ending[last] = claim);
  }

  /** Makes the slots. After a call has returned twice, a value that looks dead may be read, so none is shared. */
  pack(func: AllocFunction, allocation: Allocation): void {
    const { classes, slots, spareSlots } = this;
    if (classes.length === 0) return;
    for (const spare of spareSlots) spare.clear();
    for (let position = 0; position < this.length; position++) {
      for (let claim = this.starting[position]; claim !== NONE; claim = this.nextStarting.get(claim)) {
        const spare = spareSlots[classes.get(claim)];
        slots.set(claim, spare.length > 0 ? spare.pop() : allocation.createSlot(classes.get(claim)));
      }
      if (func.returnsTwice) continue;
      for (let claim = this.ending[position]; claim !== NONE; claim = this.nextEnding.get(claim)) {
        spareSlots[classes.get(claim)].push(slots.get(claim));
      }
    }
  }

  slot(claim: number): Location {
    return this.slots.get(claim);
  }
}
