/**
 * The `frame` pass: where everything on the stack is.
 *
 *     incoming arguments
 *     ---------------------- the caller's stack pointer, which is aligned; depths are counted down from here
 *     saved registers        and the return address, as the architecture has them
 *     guarded slots          a canary, and below it the buffers, so that an overrun meets it first
 *     slots and spills
 *     the area of `alloca`
 *     outgoing arguments
 *     ---------------------- the stack pointer
 */
import { alignUp, classOfReg, EMPTY_TABLE, maskOfReg, MAX_REG_CLASSES, sized } from "@rucc/base/internal";
import { type Inst, type MachineFunc } from "@rucc/mir";
import { AddressKind } from "@rucc/mir/internal";
import { type Allocation, isRegister, isSlot, slotIndex } from "@rucc/regalloc";
import type { PhysReg } from "@rucc/target";
import { Flow } from "@rucc/target/internal";
import type { TargetFrame } from "../backend.ts";
import type { FrameLayout, SavedRegister } from "../context/frame-writer.ts";
import { MAX_FRAME_SIZE } from "../context/platform.ts";

const WORD = 8;
/** Slots up to this size go nearest the base register, where displacements are short. */
const SMALL_SLOT = 16;
export class Frame implements FrameLayout {
  saved: readonly SavedRegister[] = [];
  savedDepth = 0;
  depth = 0;
  outgoingSize = 0;
  base: PhysReg = 0;
  baseDepth = 0;
  /** Whether slots are reached from the frame pointer, and not from the stack pointer. */
  private byFramePointer = false;

  private slotDepths = EMPTY_TABLE;
  private spillDepths = EMPTY_TABLE;
  private readonly used = new Int32Array(MAX_REG_CLASSES);

  /** Lays the frame out, and says whether it is within MAX_FRAME_SIZE. */
  run(func: MachineFunc, shape: TargetFrame, allocation: Allocation, redZone: boolean, optimises: boolean): boolean {
    const { convention } = func;
    const used = this.findUsedRegisters(func, allocation);
    const saved: SavedRegister[] = (this.saved = []);
    const registers = convention.calleeSaved.filter((reg) => (used[classOfReg(reg)] & maskOfReg(reg)) !== 0);
    this.savedDepth = this.depth = shape.placeSaved(func, registers, saved);
    this.byFramePointer = func.framePointer && shape.prefersFramePointer(func);
    this.slotDepths = sized(this.slotDepths, func.slots.length);
    this.spillDepths = sized(this.spillDepths, allocation.slotCount);
    for (let slot = 0; slot < func.guardedCount; slot++) this.placeSlot(func, slot);
    if (optimises) {
      this.placeByUse(func, allocation);
    } else {
      this.placeSlots(func, this.byFramePointer);
      for (let slot = 0; slot < allocation.slotCount; slot++) this.placeSpill(func, allocation, slot);
      this.placeSlots(func, !this.byFramePointer);
    }

    this.outgoingSize = alignUp(func.outgoingSize, convention.stackAlign);
    const spare = redZone ? Math.min(convention.redZone, func.platform.redZone) : 0;
    const isAligned = func.hasCalls || func.dynamicStack || func.stagedSizes.size > 0 || shape.alignsLeaf(saved);
    if (isAligned) this.depth = alignUp(this.depth, convention.stackAlign) + this.outgoingSize;
    else if (this.depth - this.savedDepth <= spare) this.depth = this.savedDepth;
    else this.depth = alignUp(this.depth, WORD);
    this.base = this.byFramePointer ? shape.framePointer : shape.stackPointer;
    this.baseDepth = this.byFramePointer ? shape.framePointerDepth(this) : this.depth;
    return this.depth <= MAX_FRAME_SIZE;
  }

  slotDepth(slot: number): number {
    return this.slotDepths[slot];
  }

  spillDepth(slot: number): number {
    return this.spillDepths[slot];
  }

  private findUsedRegisters(func: MachineFunc, allocation: Allocation): Int32Array {
    const used = this.used.fill(0);
    for (let operand = 0; operand < func.operandTotal; operand++) {
      const location = allocation.location(operand);
      if (isRegister(location)) used[classOfReg(location)] |= maskOfReg(location);
    }
    for (let edit = 0; edit < allocation.editCount; edit++) {
      const location = allocation.editTo(edit);
      if (isRegister(location)) used[classOfReg(location)] |= maskOfReg(location);
    }
    // A call by another convention may destroy what this function's own must keep.
    const mixes = func.convention !== func.platform || func.foreignCalls.size > 0;
    for (let inst = 0 as Inst; mixes && inst < func.instCount; inst++) {
      if (func.form(inst).flow === Flow.Call)
        func.destroyedBy(inst).forEach((mask, regClass) => (used[regClass] |= mask));
    }
    return used;
  }

  private placeSlots(func: MachineFunc, small: boolean): void {
    for (let slot = func.guardedCount; slot < func.slots.length; slot++)
      if (func.slots[slot].size <= SMALL_SLOT === small) this.placeSlot(func, slot);
  }

  /** What is named most often for its size goes nearest the base register. */
  private placeByUse(func: MachineFunc, allocation: Allocation): void {
    const { slots } = func;
    const total = slots.length + allocation.slotCount;
    if (total === 0) return;
    const densities = new Array<number>(total).fill(0);
    for (let inst = 0 as Inst; slots.length > 0 && inst < func.instCount; inst++) {
      if (func.addressKind(inst) === AddressKind.Slot)
        densities[func.reference(inst)] += 1 / (slots[func.reference(inst)].size + 1);
    }
    for (let edit = 0; edit < allocation.editCount; edit++) {
      const location = Math.max(allocation.editFrom(edit), allocation.editTo(edit));
      if (isSlot(location)) densities[slots.length + slotIndex(location)] += 1 / WORD;
    }
    const sign = this.byFramePointer ? -1 : 1;
    for (const index of [...densities.keys()].sort((left, right) => sign * (densities[left] - densities[right]))) {
      if (index < func.guardedCount) continue;
      if (index < slots.length) this.placeSlot(func, index);
      else this.placeSpill(func, allocation, index - slots.length);
    }
  }

  private placeSlot(func: MachineFunc, slot: number): void {
    const { size, align } = func.slots[slot];
    this.slotDepths[slot] = this.depth = alignUp(this.depth + size, align);
  }

  private placeSpill(func: MachineFunc, allocation: Allocation, slot: number): void {
    const { size } = func.instructions.registers.classes[allocation.slotClass(slot)];
    this.spillDepths[slot] = this.depth = alignUp(this.depth + size, size);
  }
}
