import { EMPTY_TABLE, filled, grown, IntList, isDef, PHYS_REG_LIMIT, Policy, policyOf } from "@rucc/base/internal";
import { type AllocFunction, type Environment, type Names, NONE, type VReg } from "./function.ts";

/** A physical register, or a spill slot numbered from above them. */
export type Location = number;

/** Where a recomputable value is when it has no register. A move from here repeats its instruction; a definition here is dropped. */
export const RECOMPUTED: Location = -2;

export function isSlot(location: Location): boolean {
  return location >= PHYS_REG_LIMIT;
}

export function isRegister(location: Location): boolean {
  return location >= 0 && location < PHYS_REG_LIMIT;
}

export function slotLocation(slot: number): Location {
  return PHYS_REG_LIMIT + slot;
}

export function slotIndex(location: Location): number {
  return location - PHYS_REG_LIMIT;
}

export function formatLocation(location: Location, names: Names): string {
  if (location === RECOMPUTED) return "its instruction";
  if (isSlot(location)) return `slot ${slotIndex(location)}`;
  return isRegister(location) ? names.register(location) : "nowhere";
}

export interface EditCounts {
  /** Fixed and reused inputs that did not have to be moved from another register. */
  readonly coalesced: number;
  /** From register to register. */
  readonly moves: number;
  readonly loads: number;
  readonly stores: number;
  readonly recomputed: number;
  readonly slots: number;
}

enum Edit {
  Before,
  From,
  To,
  VReg,
  Stride,
}

/**
 * An allocator's answer: a location for each operand, and the moves to insert.
 *
 * Edits are in program order, and each is to be made in front of an instruction. None goes from slot to slot.
 */
export class Allocation {
  editCount = 0;

  private locations = EMPTY_TABLE;
  private edits = EMPTY_TABLE;
  private readonly slotClasses = new IntList();

  /** Empties the allocation, for this function. */
  reset(func: AllocFunction): this {
    this.locations = filled(this.locations, func.operandTotal, NONE);
    this.editCount = 0;
    this.slotClasses.clear();
    return this;
  }

  location(operand: number): Location {
    return this.locations[operand];
  }

  setLocation(operand: number, location: Location): void {
    this.locations[operand] = location;
  }

  get slotCount(): number {
    return this.slotClasses.length;
  }

  /** The class of the registers that a slot holds. */
  slotClass(slot: number): number {
    return this.slotClasses.get(slot);
  }

  createSlot(regClass: number): Location {
    this.slotClasses.push(regClass);
    return slotLocation(this.slotClasses.length - 1);
  }

  addEdit(before: number, from: Location, to: Location, vreg: VReg): void {
    const at = this.editCount++ * Edit.Stride;
    if (at + Edit.Stride > this.edits.length) this.edits = grown(this.edits, at + Edit.Stride);
    const { edits } = this;
    edits[at + Edit.Before] = before;
    edits[at + Edit.From] = from;
    edits[at + Edit.To] = to;
    edits[at + Edit.VReg] = vreg;
  }

  editBefore(edit: number): number {
    return this.edits[edit * Edit.Stride + Edit.Before];
  }

  editFrom(edit: number): Location {
    return this.edits[edit * Edit.Stride + Edit.From];
  }

  editTo(edit: number): Location {
    return this.edits[edit * Edit.Stride + Edit.To];
  }

  /** The value that is moved, or NONE for a move to or from a temporary. */
  editVReg(edit: number): VReg {
    return this.edits[edit * Edit.Stride + Edit.VReg];
  }

  counts(func: AllocFunction): EditCounts {
    let loads = 0;
    let stores = 0;
    let recomputed = 0;
    for (let edit = 0; edit < this.editCount; edit++) {
      if (isSlot(this.editFrom(edit))) loads++;
      if (isSlot(this.editTo(edit))) stores++;
      if (this.editFrom(edit) === RECOMPUTED) recomputed++;
    }
    return {
      coalesced: this.countCoalesced(func),
      moves: this.editCount - loads - stores - recomputed,
      loads,
      stores,
      recomputed,
      slots: this.slotCount,
    };
  }

  private countCoalesced(func: AllocFunction): number {
    let count = 0;
    let edit = 0;
    for (let block = func.entry; block !== NONE; block = func.nextBlock(block)) {
      for (let inst = func.firstInst(block); inst !== NONE; inst = func.nextInst(inst)) {
        const movedTo: Location[] = [];
        for (; edit < this.editCount && this.editBefore(edit) === inst; edit++) {
          if (isRegister(this.editFrom(edit))) movedTo.push(this.editTo(edit));
        }
        const first = func.firstOperand(inst);
        for (let operand = first; operand < first + func.operandCount(inst); operand++) {
          const constraint = func.constraint(operand);
          const isCopy = policyOf(constraint) === (isDef(constraint) ? Policy.Reuse : Policy.Fixed);
          if (isCopy && !movedTo.includes(this.location(operand))) count++;
        }
      }
    }
    return count;
  }
}

/** An allocator keeps its storage between functions, so an allocation is good until its next run. */
export interface Allocator {
  run(func: AllocFunction, environment: Environment): Allocation;
}
