/**
 * The `tree` allocator: destination-driven and greedy, as a compiler course does it.
 *
 * A value with one use, in its own block, is an inner node of an expression tree, and any other is a temporary. Each
 * node is evaluated toward a wanted register: a given one if its parent asks for that, or else the one that its parent
 * is itself headed for. A temporary wants a register that survives calls if it has one to cross, and otherwise any. Its
 * uses are counted, and where registers run out the one with the fewest left is spilled.
 */
import { classOfReg, detailOf, EMPTY_TABLE, filled, isDef, lowestBit, maskOfReg } from "@rucc/base/internal";
import { type PhysReg, physReg, Policy, policyOf } from "@rucc/base/internal";
import { type AllocFunction, type Environment, NONE } from "../function.ts";
import { BlockLocalAllocator } from "./block-local.ts";

export class TreeAllocator extends BlockLocalAllocator {
  /** By value: how many uses are still to come, and the register that it is evaluated toward, or NONE. */
  private usesLeft = EMPTY_TABLE;
  private wanted = EMPTY_TABLE;

  protected override begin(func: AllocFunction, environment: Environment): void {
    super.begin(func, environment);
    this.usesLeft = filled(this.usesLeft, func.vregCount, 0);
    this.wanted = filled(this.wanted, func.vregCount, NONE);
    for (let block = func.entry; block !== NONE; block = func.nextBlock(block)) {
      for (let inst = func.firstInst(block); inst !== NONE; inst = func.nextInst(inst)) this.countUses(inst, 1);
    }
    // From each root toward the leaves.
    for (let block = func.entry; block !== NONE; block = func.nextBlock(block)) {
      for (let inst = func.lastInst(block); inst !== NONE; inst = func.prevInst(inst)) this.passDestinationDown(inst);
    }
  }

  protected override allocateInst(inst: number): void {
    super.allocateInst(inst);
    this.countUses(inst, -1);
  }

  private countUses(inst: number, change: number): void {
    const { func } = this;
    const first = func.firstOperand(inst);
    for (let operand = first; operand < first + func.operandCount(inst); operand++) {
      if (!isDef(func.constraint(operand))) this.usesLeft[func.vreg(operand)] += change;
    }
  }

  private passDestinationDown(inst: number): void {
    const { func, wanted } = this;
    const first = func.firstOperand(inst);
    const end = first + func.operandCount(inst);
    let destination = NONE;
    let heir = NONE;
    for (let operand = end - 1; operand >= first; operand--) {
      const constraint = func.constraint(operand);
      const vreg = func.vreg(operand);
      if (isDef(constraint)) destination = wanted[vreg];
      else if (this.usesLeft[vreg] !== 1) continue;
      else if (policyOf(constraint) === Policy.Fixed) wanted[vreg] = detailOf(constraint);
      else heir = vreg;
    }
    // The first subtree is dead once the result is made, so it can be evaluated in the result's register.
    if (heir !== NONE && destination !== NONE && func.classOf(heir) === classOfReg(destination))
      wanted[heir] = destination;
  }

  protected choose(operand: number, regClass: number, free: number): PhysReg {
    const vreg = this.func.vreg(operand);
    const surviving = free & ~this.advice.clobbered[regClass];
    if (surviving !== 0 && this.advice.crossesCall(operand) && !this.isInMemory(vreg))
      return this.cheapest(regClass, surviving);
    const wanted = this.wanted[vreg];
    return wanted !== NONE && (free & maskOfReg(wanted)) !== 0 ? wanted : this.cheapest(regClass, free);
  }

  protected victim(regClass: number, allowed: number): PhysReg {
    let victim = physReg(regClass, lowestBit(allowed));
    for (let rest = allowed; rest !== 0; rest &= rest - 1) {
      const reg = physReg(regClass, lowestBit(rest));
      if (this.usesLeft[this.state.holder(reg)] < this.usesLeft[this.state.holder(victim)]) victim = reg;
    }
    return victim;
  }

  protected shouldFold(): boolean {
    return false;
  }
}
