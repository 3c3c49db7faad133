/**
 * What a block-local allocator wants to know of the future, gathered in one backward pass.
 *
 * For each operand it describes the value's life after that instruction, as far as the end of the block.
 */
import { detailOf, EMPTY_TABLE, filled, isDef, isThroughout, MAX_REG_CLASSES } from "@rucc/base/internal";
import { type PhysReg, Policy, policyOf, sized } from "@rucc/base/internal";
import { type AllocFunction, movesGoAtEnd, NONE, type VReg } from "../function.ts";

enum Advice {
  /** The wanted register plus one, or 0. */
  HintMask = 0xff,
  Dies = 0x100,
  CrossesCall = 0x200,
}

enum Scope {
  Used = 1,
  Global = 2,
}

export class Lookahead {
  /** By class, every register that some call destroys. */
  readonly clobbered = new Int32Array(MAX_REG_CLASSES);

  private advice = EMPTY_TABLE;
  private constrained = EMPTY_TABLE;
  private scopes = EMPTY_TABLE;

  // By value, in the block being scanned. The rest are stale unless `seenIn` is that block.
  private seenIn = EMPTY_TABLE;
  private lastUser = EMPTY_TABLE;
  private callsAfterLastUse = EMPTY_TABLE;
  private hints = EMPTY_TABLE;
  /** The calls passed so far. Any instruction with clobbers counts as one. */
  private calls = 0;

  run(func: AllocFunction): void {
    const { vregCount } = func;
    this.advice = sized(this.advice, func.operandTotal);
    this.constrained = sized(this.constrained, func.instCount);
    this.scopes = filled(this.scopes, vregCount, 0);
    this.seenIn = filled(this.seenIn, vregCount, NONE);
    this.lastUser = sized(this.lastUser, vregCount);
    this.callsAfterLastUse = sized(this.callsAfterLastUse, vregCount);
    this.hints = sized(this.hints, vregCount);
    this.clobbered.fill(0);
    this.calls = 0;
    for (let block = func.entry; block !== NONE; block = func.nextBlock(block)) {
      this.scanEdges(func, block);
      for (let inst = func.lastInst(block); inst !== NONE; inst = func.prevInst(inst)) this.scanInst(func, block, inst);
    }
  }

  /** Whether the block has no use of the operand's value after this instruction. */
  dies(operand: number): boolean {
    return (this.advice[operand] & Advice.Dies) !== 0;
  }

  crossesCall(operand: number): boolean {
    return (this.advice[operand] & Advice.CrossesCall) !== 0;
  }

  /** The register in which the operand's value is next wanted, or NONE. */
  hint(operand: number): PhysReg {
    return (this.advice[operand] & Advice.HintMask) - 1;
  }

  /** Whether the instruction asks for more than registers for its uses and definitions, one reusing another. */
  isConstrained(inst: number): boolean {
    return this.constrained[inst] !== 0;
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
      advice[operand] =
        (hints[vreg] + 1) |
        (this.lastUser[vreg] === inst ? Advice.Dies : 0) |
        (this.callsAfterLastUse[vreg] === this.calls ? 0 : Advice.CrossesCall);
      const policy = policyOf(constraint);
      if (policy !== Policy.Register) hinting = true;
      if ((policy !== Policy.Register && policy !== Policy.Reuse) || isThroughout(constraint)) constrained = true;
    }
    this.constrained[inst] = constrained ? 1 : 0;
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
      } else if (policyOf(constraint) === Policy.Reuse && !this.crossesCall(operand)) {
        const input = first + detailOf(constraint);
        if (this.dies(input)) this.hints[func.vreg(input)] = this.hint(operand);
      }
    }
  }

  private passCall(func: AllocFunction, call: number, clobbers: Int32Array): void {
    for (let regClass = 0; regClass < clobbers.length; regClass++) this.clobbered[regClass] |= clobbers[regClass];
    this.calls++;
    // A value whose last use is the call does not cross it.
    const first = func.firstOperand(call);
    for (let operand = first; operand < first + func.operandCount(call); operand++) {
      if (this.dies(operand)) this.callsAfterLastUse[func.vreg(operand)] = this.calls;
    }
  }
}
