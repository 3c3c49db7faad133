/** Which value is in which register, and which have a copy in memory, at one point of a scan. */
import { classOfReg, EMPTY_TABLE, filled, IntList, lowestBit, maskOfReg } from "@rucc/base/internal";
import { MAX_REG_CLASSES, PHYS_REG_LIMIT, type PhysReg, physReg } from "@rucc/base/internal";
import { Allocation, type Location, slotIndex } from "../allocation.ts";
import { type AllocFunction, type Environment, NONE, type VReg } from "../function.ts";

export class RegisterState {
  readonly allocation = new Allocation();
  /** By class, the registers that hold no value. */
  readonly free = new Int32Array(MAX_REG_CLASSES);
  /** By class, the register that was freed last. */
  readonly lastFreed = new Int32Array(MAX_REG_CLASSES);
  /** The instruction that new edits go in front of. */
  before = NONE;

  private readonly holders = new Int32Array(PHYS_REG_LIMIT);
  private registers = EMPTY_TABLE;
  /** By value, its slot. A value is stored at most once, so having a slot means that the slot holds it. */
  private slots = EMPTY_TABLE;
  private readonly spareSlots = Array.from({ length: MAX_REG_CLASSES }, () => new IntList());
  /** Slots whose values died at this instruction, which may still read them. */
  private readonly retiredSlots = new IntList();

  reset(func: AllocFunction, environment: Environment): void {
    this.allocation.reset(func);
    this.free.set(environment.allocatable);
    this.lastFreed.fill(NONE);
    this.holders.fill(NONE);
    this.registers = filled(this.registers, func.vregCount, NONE);
    this.slots = filled(this.slots, func.vregCount, NONE);
    for (const spare of this.spareSlots) spare.clear();
    this.retiredSlots.clear();
  }

  holder(reg: PhysReg): VReg {
    return this.holders[reg];
  }

  register(vreg: VReg): PhysReg {
    return this.registers[vreg];
  }

  isStored(vreg: VReg): boolean {
    return this.slots[vreg] !== NONE;
  }

  assign(vreg: VReg, reg: PhysReg): void {
    this.holders[reg] = vreg;
    this.registers[vreg] = reg;
    this.free[classOfReg(reg)] &= ~maskOfReg(reg);
  }

  /** Takes a value out of its register, if it has one, without saving it. */
  drop(vreg: VReg): void {
    const reg = this.registers[vreg];
    if (reg === NONE) return;
    this.holders[reg] = this.registers[vreg] = NONE;
    this.free[classOfReg(reg)] |= maskOfReg(reg);
    this.lastFreed[classOfReg(reg)] = reg;
  }

  /** Empties every register, as the end of a block does. */
  dropAll(environment: Environment): void {
    for (let regClass = 0; regClass < environment.classCount; regClass++) {
      for (let busy = environment.allocatable[regClass] & ~this.free[regClass]; busy !== 0; busy &= busy - 1) {
        this.drop(this.holders[physReg(regClass, lowestBit(busy))]);
      }
      this.lastFreed[regClass] = NONE;
    }
  }

  /** The slot of a value that crosses blocks. It is the value's own for the whole function. */
  ownSlot(vreg: VReg, regClass: number): Location {
    if (this.slots[vreg] === NONE) this.slots[vreg] = this.allocation.createSlot(regClass);
    return this.slots[vreg];
  }

  /** The slot of any value. One that has none gets a slot that others have finished with, if there is one. */
  slot(vreg: VReg, regClass: number): Location {
    const spare = this.spareSlots[regClass];
    if (this.slots[vreg] === NONE && spare.length > 0) this.slots[vreg] = spare.pop();
    return this.ownSlot(vreg, regClass);
  }

  /** Makes sure that a value in a register is in memory too. */
  store(vreg: VReg): void {
    if (this.isStored(vreg)) return;
    const reg = this.registers[vreg];
    this.move(vreg, reg, this.slot(vreg, classOfReg(reg)));
  }

  /** Where to read a value from. One that has neither gets the slot that its definition will store to. */
  source(vreg: VReg, regClass: number): Location {
    const reg = this.registers[vreg];
    return reg === NONE ? this.ownSlot(vreg, regClass) : reg;
  }

  /** Puts a copy of a value in a free register, which stays free. */
  copy(vreg: VReg, reg: PhysReg): void {
    this.move(vreg, this.source(vreg, classOfReg(reg)), reg);
  }

  /** Makes a free register the value's place. */
  relocate(vreg: VReg, reg: PhysReg): void {
    this.copy(vreg, reg);
    this.drop(vreg);
    this.assign(vreg, reg);
  }

  move(vreg: VReg, from: Location, to: Location): void {
    this.allocation.addEdit(this.before, from, to, vreg);
  }

  /** Gives up a dead value's slot, for use from the next `recycleSlots` on. */
  retireSlot(vreg: VReg): void {
    this.retiredSlots.push(this.slots[vreg]);
    this.slots[vreg] = NONE;
  }

  recycleSlots(): void {
    while (this.retiredSlots.length > 0) {
      const slot = this.retiredSlots.pop();
      this.spareSlots[this.allocation.slotClass(slotIndex(slot))].push(slot);
    }
  }
}
