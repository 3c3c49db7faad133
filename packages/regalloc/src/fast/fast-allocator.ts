/**
 * The `fast` allocator: one top-down scan of each block, with no value in a register between blocks.
 *
 * A value that crosses blocks is stored once, where it is defined, and block parameters live in slots. Inside a block
 * a value takes the register that a later instruction wants it in, or else the one just freed, or else the first free.
 *
 * Each instruction goes through the same steps:
 *
 *  1. Place the operands that have the least choice: fixed uses, late uses and early definitions.
 *  2. Place the inputs that results overwrite, and then the other uses.
 *  3. Free the registers of values that die here, and rescue the rest from registers that are destroyed.
 *  4. Place the definitions, and store those that cross blocks.
 */
import { classOfReg, detailOf, isDef, isThroughout, lowestBit, maskOfReg, MAX_REG_CLASSES } from "@rucc/base/internal";
import { type PhysReg, physReg, Policy, policyOf } from "@rucc/base/internal";
import { type Allocation, type Allocator, isSlot } from "../allocation.ts";
import { type AllocFunction, AllocationError, Environment, movesGoAtEnd, NONE, type VReg } from "../function.ts";
import { ParallelMoves } from "../parallel-moves.ts";
import { Predecessors } from "../predecessors.ts";
import { Lookahead } from "./lookahead.ts";
import { RegisterState } from "./register-state.ts";

export class FastAllocator implements Allocator {
  private func!: AllocFunction;
  private environment = new Environment([]);
  private readonly ahead = new Lookahead();
  private readonly state = new RegisterState();
  private readonly allocation = this.state.allocation;
  private readonly moves = new ParallelMoves();
  private readonly predecessors = new Predecessors();

  // Masks by class, for the current instruction.
  /** Registers that an operand has taken. */
  private readonly locked = new Int32Array(MAX_REG_CLASSES);
  /** Those of them that a late definition cannot share. */
  private readonly lockedLate = new Int32Array(MAX_REG_CLASSES);
  /** Clobbers and fixed definitions, if it is constrained. */
  private readonly destroyed = new Int32Array(MAX_REG_CLASSES);

  run(func: AllocFunction, environment: Environment): Allocation {
    this.func = func;
    this.environment = environment;
    this.ahead.run(func);
    this.state.reset(func, environment);
    this.moves.begin(this.allocation, environment);
    this.predecessors.run(func);
    for (let block = func.entry; block !== NONE; block = func.nextBlock(block)) this.allocateBlock(block);
    return this.allocation;
  }

  private allocateBlock(block: number): void {
    const { func, predecessors } = this;
    if (func.paramCount(block) > 0 && !movesGoAtEnd(func, predecessors.block(block, 0))) {
      this.passArguments(predecessors.block(block, 0), predecessors.edge(block, 0), func.firstInst(block));
    }
    for (let inst = func.firstInst(block); inst !== NONE; inst = func.nextInst(inst)) this.allocateInst(inst);
    if (movesGoAtEnd(func, block)) this.passArguments(block, 0, func.lastInst(block));
    this.state.dropAll(this.environment);
  }

  private passArguments(block: number, edge: number, before: number): void {
    const { func, state, moves } = this;
    const target = func.successor(block, edge);
    const count = func.paramCount(target);
    if (count === 0) return;
    for (let index = 0; index < count; index++) {
      const param = func.param(target, index);
      const arg = func.edgeArg(block, edge, index);
      const regClass = func.classOf(param);
      if (this.ahead.isUsed(param))
        moves.add(state.source(arg, regClass), state.ownSlot(param, regClass), arg, regClass);
    }
    moves.resolve(before, this.environment.preferred);
  }

  private allocateInst(inst: number): void {
    const { func, state, allocation, locked, lockedLate } = this;
    const first = func.firstOperand(inst);
    const end = first + func.operandCount(inst);
    const constrained = this.ahead.isConstrained(inst);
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
      if (allocation.location(operand) === NONE) this.placeUse(operand, 0);
    }
    if (constrained) this.placeMemoryUses(first, end);

    for (let operand = first; operand < end; operand++) {
      if (!isDef(func.constraint(operand)) && this.ahead.dies(operand)) this.release(func.vreg(operand));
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
    if (!this.ahead.dies(operand) && (this.destroyed[classOfReg(reg)] & maskOfReg(reg)) === 0) return true;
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
    const dies = this.ahead.dies(input);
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
      if (reg !== NONE) state.store(vreg);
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
      else location = this.ahead.isGlobal(vreg) ? state.ownSlot(vreg, regClass) : state.slot(vreg, regClass);
      allocation.setLocation(operand, location);
    }
    if (!isSlot(location)) state.assign(vreg, location);
  }

  private settleDef(operand: number): void {
    const { state } = this;
    const vreg = this.func.vreg(operand);
    const reg = state.register(vreg);
    if (reg !== NONE && this.ahead.isGlobal(vreg)) state.move(vreg, reg, state.ownSlot(vreg, classOfReg(reg)));
    if (this.ahead.dies(operand)) this.release(vreg);
  }

  private release(vreg: VReg): void {
    const { state } = this;
    state.drop(vreg);
    if (state.isStored(vreg) && !this.ahead.isGlobal(vreg) && !this.func.returnsTwice) state.retireSlot(vreg);
  }

  /** Empties a register. Its value goes to another, outside `forbidden`, unless memory already has it. */
  private vacate(reg: PhysReg, forbidden: number): void {
    const { state } = this;
    const vreg = state.holder(reg);
    const regClass = classOfReg(reg);
    const choices = state.free[regClass] & ~forbidden & ~this.locked[regClass];
    if (choices === 0 || this.isInMemory(vreg)) state.spill(vreg);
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

  private choose(operand: number, regClass: number, free: number): PhysReg {
    const { ahead } = this;
    if (ahead.crossesCall(operand) && !this.isInMemory(this.func.vreg(operand))) {
      const surviving = free & ~ahead.clobbered[regClass];
      if (surviving !== 0) return this.cheapest(regClass, surviving);
    }
    const hint = ahead.hint(operand);
    if (hint !== NONE && (free & maskOfReg(hint)) !== 0) return hint;
    const recent = this.state.lastFreed[regClass];
    if (recent !== NONE && (free & this.environment.preferred[regClass] & maskOfReg(recent)) !== 0) return recent;
    return this.cheapest(regClass, free);
  }

  private cheapest(regClass: number, choices: number): PhysReg {
    const preferred = choices & this.environment.preferred[regClass];
    return physReg(regClass, lowestBit(preferred === 0 ? choices : preferred));
  }

  /** Frees one of the allowed registers: one whose value needs no store, if there is one. */
  private evictOne(regClass: number, allowed: number): PhysReg {
    if (allowed === 0)
      throw new AllocationError("the instruction needs more registers than there are", this.state.before);
    let victim = physReg(regClass, lowestBit(allowed));
    for (let rest = allowed; rest !== 0; rest &= rest - 1) {
      const reg = physReg(regClass, lowestBit(rest));
      if (this.isInMemory(this.state.holder(reg))) victim = reg;
    }
    this.state.spill(this.state.holder(victim));
    return victim;
  }

  private isInMemory(vreg: VReg): boolean {
    return this.state.isStored(vreg) || this.ahead.isGlobal(vreg);
  }
}
