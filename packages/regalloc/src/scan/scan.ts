/**
 * Places the operands of one instruction, given what the registers hold. Every allocator that works from the top down
 * shares this, and differs only in policy: which register to take, which value to evict, and when to store.
 *
 *  1. Place the operands that have the least choice: fixed uses, late uses and early definitions.
 *  2. Place the inputs that results overwrite, and then the other uses.
 *  3. Free the registers of values that die here, and rescue the rest from registers that are destroyed.
 *  4. Place the definitions.
 */
import {
  classOfReg,
  detailOf,
  isDef,
  isThroughout,
  lowestBit,
  maskOfReg,
  MAX_REG_CLASSES,
  Predecessors,
} from "@rucc/base/internal";
import { type PhysReg, physReg, Policy, policyOf } from "@rucc/base/internal";
import { type Allocation, type Allocator, isSlot, type Location } from "../allocation.ts";
import { type AllocFunction, AllocationError, Environment, NONE, type VReg } from "../function.ts";
import { Advice } from "./advice.ts";
import { RegisterState } from "./register-state.ts";

export abstract class Scan implements Allocator {
  protected func!: AllocFunction;
  protected environment = new Environment([]);
  protected readonly advice = new Advice();
  protected readonly state = new RegisterState();
  protected readonly allocation = this.state.allocation;
  protected readonly predecessors = new Predecessors();

  // Masks by class, for the current instruction.
  /** Registers that an operand has taken. */
  private readonly locked = new Int32Array(MAX_REG_CLASSES);
  /** Those of them that a late definition cannot share. */
  private readonly lockedLate = new Int32Array(MAX_REG_CLASSES);
  /** Clobbers and fixed definitions, if it is constrained. */
  private readonly destroyed = new Int32Array(MAX_REG_CLASSES);

  abstract run(func: AllocFunction, environment: Environment): Allocation;
  /** Picks one of the free registers for an operand. */
  protected abstract choose(operand: number, regClass: number, free: number): PhysReg;
  /** Picks one of the allowed registers, which all hold values, to be emptied. */
  protected abstract victim(regClass: number, allowed: number): PhysReg;
  /** Whether a use of a value in memory is better read from there, where the instruction allows it. */
  protected abstract shouldFold(operand: number): boolean;
  /** Whether the value could leave its register without a store. */
  protected abstract isInMemory(vreg: VReg): boolean;
  /** Makes sure that a value in a register will be found in its slot too. */
  protected abstract save(vreg: VReg): void;
  protected abstract slotOfDef(vreg: VReg, regClass: number): Location;
  /** Called for each definition once the instruction is placed, with edits going after it. */
  protected abstract settleDef(operand: number): void;
  /** Forgets a value that has died. */
  protected abstract release(vreg: VReg): void;

  protected begin(func: AllocFunction, environment: Environment): void {
    this.func = func;
    this.environment = environment;
    this.state.reset(func, environment);
    this.predecessors.run(func);
  }

  protected allocateInst(inst: number): void {
    const { func, state, allocation, locked, lockedLate } = this;
    const first = func.firstOperand(inst);
    const end = first + func.operandCount(inst);
    const constrained = this.advice.isConstrained(inst);
    if (first === end && !constrained) return;
    state.before = inst;
    const { classCount } = this.environment;
    for (let regClass = 0; regClass < classCount; regClass++) locked[regClass] = lockedLate[regClass] = 0;

    if (constrained) this.placeConstrained(inst, first, end);
    for (let operand = first; operand < end; operand++) {
      const constraint = func.constraint(operand);
      if (policyOf(constraint) === Policy.Reuse) this.placeReused(operand, first + detailOf(constraint));
    }
    for (let operand = first; operand < end; operand++) {
      const constraint = func.constraint(operand);
      if (isDef(constraint) || policyOf(constraint) !== Policy.Register) continue;
      if (allocation.location(operand) !== NONE) continue;
      const vreg = func.vreg(operand);
      if (state.register(vreg) === NONE && this.shouldFold(operand) && func.canFoldReload(inst, operand)) {
        allocation.setLocation(operand, state.ownSlot(vreg, func.classOf(vreg)));
      } else {
        this.placeUse(operand, 0);
      }
    }
    if (constrained) this.placeMemoryUses(first, end);

    for (let operand = first; operand < end; operand++) {
      if (!isDef(func.constraint(operand)) && this.advice.dies(operand)) this.release(func.vreg(operand));
    }
    if (constrained) this.rescueDestroyed();

    for (let regClass = 0; regClass < classCount; regClass++) locked[regClass] = lockedLate[regClass];
    for (let operand = first; operand < end; operand++) if (isDef(func.constraint(operand))) this.placeDef(operand);
    state.before = func.nextInst(inst);
    for (let operand = first; operand < end; operand++) if (isDef(func.constraint(operand))) this.settleDef(operand);
    state.recycleSlots();
  }

  private placeConstrained(inst: number, first: number, end: number): void {
    const { func, locked, lockedLate, destroyed } = this;
    const clobbers = func.clobbers(inst);
    for (let regClass = 0; regClass < MAX_REG_CLASSES; regClass++) destroyed[regClass] = clobbers?.[regClass] ?? 0;
    for (let operand = first; operand < end; operand++) {
      const constraint = func.constraint(operand);
      if (policyOf(constraint) !== Policy.Fixed) continue;
      const reg = detailOf(constraint);
      if (isDef(constraint)) destroyed[classOfReg(reg)] |= maskOfReg(reg);
      if (isDef(constraint) || isThroughout(constraint)) lockedLate[classOfReg(reg)] |= maskOfReg(reg);
      if (!isDef(constraint) || isThroughout(constraint)) locked[classOfReg(reg)] |= maskOfReg(reg);
    }

    // Uses whose register is free go first, since each may free the register that another wants.
    for (let round = 0; round < 2; round++) {
      for (let operand = first; operand < end; operand++) {
        if (policyOf(func.constraint(operand)) === Policy.Fixed) this.placeFixed(operand, first, end, round === 1);
      }
    }

    for (let operand = first; operand < end; operand++) {
      const constraint = func.constraint(operand);
      if (!isThroughout(constraint) || policyOf(constraint) !== Policy.Register) continue;
      const regClass = func.classOf(func.vreg(operand));
      const reg = isDef(constraint)
        ? this.take(operand, regClass, destroyed[regClass])
        : this.placeUse(operand, destroyed[regClass]);
      this.allocation.setLocation(operand, reg);
      lockedLate[regClass] |= maskOfReg(reg);
    }
  }

  private placeFixed(operand: number, first: number, end: number, force: boolean): void {
    const { state, allocation } = this;
    if (allocation.location(operand) !== NONE) return;
    const constraint = this.func.constraint(operand);
    const vreg = this.func.vreg(operand);
    const reg = detailOf(constraint);
    const occupant = state.holder(reg);
    const neededNow = !isDef(constraint) || isThroughout(constraint);
    if (neededNow && occupant !== vreg && occupant !== NONE) {
      if (!force) return;
      this.vacate(reg, 0);
    }
    if (!isDef(constraint) && occupant !== vreg) {
      if (this.shouldStay(operand, first, end)) state.copy(vreg, reg);
      else state.relocate(vreg, reg);
    }
    allocation.setLocation(operand, reg);
  }

  /** Whether a value that is wanted in a fixed register is better copied there than moved. */
  private shouldStay(operand: number, first: number, end: number): boolean {
    const reg = this.state.register(this.func.vreg(operand));
    if (reg === NONE) return false;
    if (!this.advice.dies(operand) && (this.destroyed[classOfReg(reg)] & maskOfReg(reg)) === 0) return true;
    for (let other = first; other < end; other++) {
      const constraint = this.func.constraint(other);
      const wantsIt = policyOf(constraint) === Policy.Fixed && detailOf(constraint) === reg;
      if (wantsIt && this.func.vreg(other) === this.func.vreg(operand)) return true;
    }
    return false;
  }

  private placeReused(result: number, input: number): void {
    const { state } = this;
    const vreg = this.func.vreg(input);
    const regClass = this.func.classOf(vreg);
    let reg = state.register(vreg);
    const dies = this.advice.dies(input);
    if (!dies || reg === NONE || (this.lockedLate[regClass] & maskOfReg(reg)) !== 0) {
      reg = this.take(result, regClass, this.lockedLate[regClass]);
      if (dies && state.register(vreg) === NONE) state.relocate(vreg, reg);
      else state.copy(vreg, reg);
    }
    this.locked[regClass] |= maskOfReg(reg);
    this.lockedLate[regClass] |= maskOfReg(reg);
    this.allocation.setLocation(input, reg);
    this.allocation.setLocation(result, reg);
  }

  private placeUse(operand: number, forbidden: number): PhysReg {
    const { state } = this;
    const vreg = this.func.vreg(operand);
    let reg = state.register(vreg);
    if (reg === NONE || (forbidden & maskOfReg(reg)) !== 0) {
      reg = this.take(operand, this.func.classOf(vreg), forbidden);
      state.relocate(vreg, reg);
    }
    this.locked[classOfReg(reg)] |= maskOfReg(reg);
    this.allocation.setLocation(operand, reg);
    return reg;
  }

  private placeMemoryUses(first: number, end: number): void {
    const { func, state } = this;
    for (let operand = first; operand < end; operand++) {
      const constraint = func.constraint(operand);
      if (isDef(constraint) || this.allocation.location(operand) !== NONE) continue;
      const vreg = func.vreg(operand);
      const reg = state.register(vreg);
      if (reg !== NONE && policyOf(constraint) === Policy.Anywhere && !isThroughout(constraint)) {
        this.placeUse(operand, 0);
        continue;
      }
      if (reg !== NONE) this.save(vreg);
      this.allocation.setLocation(operand, state.ownSlot(vreg, func.classOf(vreg)));
    }
  }

  private rescueDestroyed(): void {
    for (let regClass = 0; regClass < this.environment.classCount; regClass++) {
      const destroyed = this.destroyed[regClass];
      const occupied = this.environment.allocatable[regClass] & ~this.state.free[regClass];
      for (let rest = destroyed & occupied; rest !== 0; rest &= rest - 1) {
        this.vacate(physReg(regClass, lowestBit(rest)), destroyed);
      }
    }
  }

  private placeDef(operand: number): void {
    const { state, allocation } = this;
    const vreg = this.func.vreg(operand);
    let location = allocation.location(operand);
    if (location === NONE) {
      const regClass = this.func.classOf(vreg);
      if (policyOf(this.func.constraint(operand)) === Policy.Register) location = this.take(operand, regClass, 0);
      else location = this.slotOfDef(vreg, regClass);
      allocation.setLocation(operand, location);
    }
    if (!isSlot(location)) state.assign(vreg, location);
  }

  /** Empties a register. Its value goes to another, outside `forbidden`, unless memory already has it. */
  private vacate(reg: PhysReg, forbidden: number): void {
    const { state } = this;
    const vreg = state.holder(reg);
    const regClass = classOfReg(reg);
    const choices = state.free[regClass] & ~forbidden & ~this.locked[regClass];
    if (choices === 0 || this.isInMemory(vreg)) this.evict(vreg);
    else state.relocate(vreg, this.cheapest(regClass, choices));
  }

  /** Finds an empty register for an operand, by eviction if need be, and locks it. */
  private take(operand: number, regClass: number, forbidden: number): PhysReg {
    const allowed = this.environment.allocatable[regClass] & ~forbidden & ~this.locked[regClass];
    const free = this.state.free[regClass] & allowed;
    const reg = free === 0 ? this.evictOne(regClass, allowed) : this.choose(operand, regClass, free);
    this.locked[regClass] |= maskOfReg(reg);
    return reg;
  }

  protected cheapest(regClass: number, choices: number): PhysReg {
    const preferred = choices & this.environment.preferred[regClass];
    return physReg(regClass, lowestBit(preferred === 0 ? choices : preferred));
  }

  private evictOne(regClass: number, allowed: number): PhysReg {
    if (allowed === 0)
      throw new AllocationError("the instruction needs more registers than there are", this.state.before);
    const reg = this.victim(regClass, allowed);
    this.evict(this.state.holder(reg));
    return reg;
  }

  private evict(vreg: VReg): void {
    this.save(vreg);
    this.state.drop(vreg);
  }
}
