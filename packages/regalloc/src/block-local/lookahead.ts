/** Fills in a block-local allocator's advice, which looks as far as the end of the block, in one backward pass. */
import { detailOf, EMPTY_TABLE, filled, isDef, Policy, policyOf, sized } from "@rucc/base/internal";
import { type AllocFunction, movesGoAtEnd, NONE, type VReg } from "../function.ts";
import { type Advice, isDemanding } from "../scan/advice.ts";

enum Scope {
  Used = 1,
  Global = 2,
}

export class Lookahead {
  private readonly advice: Advice;
  private scopes = EMPTY_TABLE;

  // By value, in the block being scanned. The rest are stale unless `seenIn` is that block.
  private seenIn = EMPTY_TABLE;
  private lastUser = EMPTY_TABLE;
  private callsAfterLastUse = EMPTY_TABLE;
  private hints = EMPTY_TABLE;
  /** The calls passed so far. */
  private calls = 0;

  constructor(advice: Advice) {
    this.advice = advice;
  }

  run(func: AllocFunction): void {
    const { vregCount } = func;
    this.scopes = filled(this.scopes, vregCount, 0);
    this.seenIn = filled(this.seenIn, vregCount, NONE);
    this.lastUser = sized(this.lastUser, vregCount);
    this.callsAfterLastUse = sized(this.callsAfterLastUse, vregCount);
    this.hints = sized(this.hints, vregCount);
    this.advice.reset(func);
    this.calls = 0;
    for (let block = func.entry; block !== NONE; block = func.nextBlock(block)) {
      this.scanEdges(func, block);
      for (let inst = func.lastInst(block); inst !== NONE; inst = func.prevInst(inst)) this.scanInst(func, block, inst);
    }
  }

  /** Whether the value crosses from one block to another. */
  isGlobal(vreg: VReg): boolean {
    return (this.scopes[vreg] & Scope.Global) !== 0;
  }

  isUsed(vreg: VReg): boolean {
    return (this.scopes[vreg] & Scope.Used) !== 0;
  }

  private scanEdges(func: AllocFunction, block: number): void {
    for (let index = 0; index < func.paramCount(block); index++) this.scopes[func.param(block, index)] |= Scope.Global;
    for (let edge = 0; edge < func.successorCount(block); edge++) {
      const count = func.paramCount(func.successor(block, edge));
      for (let index = 0; index < count; index++) {
        const arg = func.edgeArg(block, edge, index);
        if (!movesGoAtEnd(func, block)) this.scopes[arg] |= Scope.Global | Scope.Used;
        else if (this.seenIn[arg] !== block) this.meet(arg, block, NONE, Scope.Used);
      }
    }
  }

  private scanInst(func: AllocFunction, block: number, inst: number): void {
    const { advice, hints } = this;
    const first = func.firstOperand(inst);
    const end = first + func.operandCount(inst);
    const clobbers = func.clobbers(inst);
    let constrained = clobbers !== undefined;
    let hinting = false;

    for (let operand = first; operand < end; operand++) {
      const vreg = func.vreg(operand);
      const constraint = func.constraint(operand);
      if (this.seenIn[vreg] !== block) this.meet(vreg, block, inst, isDef(constraint) ? 0 : Scope.Used);
      advice.set(operand, hints[vreg], this.lastUser[vreg] === inst, this.callsAfterLastUse[vreg] !== this.calls);
      if (policyOf(constraint) !== Policy.Register) hinting = true;
      if (isDemanding(constraint)) constrained = true;
    }
    advice.setConstrained(inst, constrained);
    if (hinting) this.passHintsUp(func, first, end);
    if (clobbers !== undefined) this.passCall(func, inst, clobbers);
  }

  /** Notes the last mention of a value in a block, which a backward scan meets first. */
  private meet(vreg: VReg, block: number, inst: number, scope: number): void {
    this.scopes[vreg] |= this.seenIn[vreg] === NONE ? scope : scope | Scope.Global;
    this.seenIn[vreg] = block;
    this.lastUser[vreg] = inst;
    this.callsAfterLastUse[vreg] = this.calls;
    this.hints[vreg] = NONE;
  }

  /** A fixed use wants its register, and the input of a two-address instruction wants what the result does. */
  private passHintsUp(func: AllocFunction, first: number, end: number): void {
    for (let operand = first; operand < end; operand++) {
      const constraint = func.constraint(operand);
      if (policyOf(constraint) === Policy.Fixed) {
        this.hints[func.vreg(operand)] = detailOf(constraint);
      } else if (policyOf(constraint) === Policy.Reuse && !this.advice.crossesCall(operand)) {
        const input = first + detailOf(constraint);
        if (this.advice.dies(input)) this.hints[func.vreg(input)] = this.advice.hint(operand);
      }
    }
  }

  private passCall(func: AllocFunction, call: number, clobbers: Int32Array): void {
    this.advice.noteCall(clobbers);
    this.calls++;
    // A value whose last use is the call does not cross it.
    const first = func.firstOperand(call);
    for (let operand = first; operand < first + func.operandCount(call); operand++) {
      if (this.advice.dies(operand)) this.callsAfterLastUse[func.vreg(operand)] = this.calls;
    }
  }
}
