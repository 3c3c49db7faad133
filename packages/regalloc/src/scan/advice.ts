/** What a scan knows of the future. For each operand, it describes the value's life after that instruction. */
import { type Constraint, EMPTY_TABLE, isThroughout, MAX_REG_CLASSES } from "@rucc/base/internal";
import { type PhysReg, Policy, policyOf, sized } from "@rucc/base/internal";
import type { AllocFunction } from "../function.ts";

enum Bit {
  /** The wanted register plus one, or 0. */
  HintMask = 0xff,
  Dies = 0x100,
  CrossesCall = 0x200,
}

/** Whether an operand asks for more than some register, or the register of another operand. */
export function isDemanding(constraint: Constraint): boolean {
  return (
    (policyOf(constraint) !== Policy.Register && policyOf(constraint) !== Policy.Reuse) || isThroughout(constraint)
  );
}

export class Advice {
  /** By class, every register that some call destroys. Any instruction with clobbers counts as a call. */
  readonly clobbered = new Int32Array(MAX_REG_CLASSES);
  private operands = EMPTY_TABLE;
  private insts = EMPTY_TABLE;

  reset(func: AllocFunction): void {
    this.operands = sized(this.operands, func.operandTotal);
    this.insts = sized(this.insts, func.instCount);
    this.clobbered.fill(0);
  }

  noteCall(clobbers: Int32Array): void {
    for (let regClass = 0; regClass < clobbers.length; regClass++) this.clobbered[regClass] |= clobbers[regClass];
  }

  set(operand: number, hint: PhysReg, dies: boolean, crossesCall: boolean): void {
    this.operands[operand] = (hint + 1) | (dies ? Bit.Dies : 0) | (crossesCall ? Bit.CrossesCall : 0);
  }

  /** Whether the value's register is free after this instruction. */
  dies(operand: number): boolean {
    return (this.operands[operand] & Bit.Dies) !== 0;
  }

  /** Whether the value would be better off in a register that survives calls. */
  crossesCall(operand: number): boolean {
    return (this.operands[operand] & Bit.CrossesCall) !== 0;
  }

  /** The register in which the value is next wanted, or NONE. */
  hint(operand: number): PhysReg {
    return (this.operands[operand] & Bit.HintMask) - 1;
  }

  setConstrained(inst: number, constrained: boolean): void {
    this.insts[inst] = constrained ? 1 : 0;
  }

  /** Whether the instruction has clobbers or a demanding operand. */
  isConstrained(inst: number): boolean {
    return this.insts[inst] !== 0;
  }
}
