/** The register that each value would like, so that no move is needed where it goes next. */
import { detailOf, EMPTY_TABLE, filled, isDef, type PhysReg, Policy, policyOf } from "@rucc/base/internal";
import { type AllocFunction, NONE, type VReg } from "../function.ts";
import type { Advice } from "../scan/advice.ts";
import type { LinearOrder } from "../intervals/linear-order.ts";

/** How many heirs to look through. */
const MAX_DEPTH = 6;

export class Hints {
  /** By value: a register that it is known to be wanted in. */
  private wanted = EMPTY_TABLE;
  /** By value: the parameter that it is passed to, or the result that overwrites it. */
  private heirs = EMPTY_TABLE;

  /** Also tells `advice` what the calls destroy. */
  run(func: AllocFunction, order: LinearOrder, advice: Advice): void {
    const wanted = (this.wanted = filled(this.wanted, func.vregCount, NONE));
    const heirs = (this.heirs = filled(this.heirs, func.vregCount, NONE));
    // Backward, so that the earliest fixed use and the latest heir are the ones that stay.
    for (let rank = order.blocks.length - 1; rank >= 0; rank--) {
      const block = order.blocks.get(rank);
      for (let edge = 0; edge < func.successorCount(block); edge++) {
        const target = func.successor(block, edge);
        const closesLoop = order.rank(target) <= rank;
        for (let index = 0; index < func.paramCount(target); index++) {
          const arg = func.edgeArg(block, edge, index);
          if (closesLoop || heirs[arg] === NONE) heirs[arg] = func.param(target, index);
        }
      }
      for (let inst = func.lastInst(block); inst !== NONE; inst = func.prevInst(inst)) {
        const clobbers = func.clobbers(inst);
        if (clobbers !== undefined) advice.noteCall(clobbers);
        const first = func.firstOperand(inst);
        for (let operand = first + func.operandCount(inst) - 1; operand >= first; operand--) {
          const constraint = func.constraint(operand);
          if (policyOf(constraint) === Policy.Fixed && !isDef(constraint)) {
            wanted[func.vreg(operand)] = detailOf(constraint);
          } else if (policyOf(constraint) === Policy.Reuse && heirs[func.vreg(first + detailOf(constraint))] === NONE) {
            heirs[func.vreg(first + detailOf(constraint))] = func.vreg(operand);
          }
        }
      }
    }
  }

  /** Records where a parameter is, or is likely to be, so that its other arguments can aim there. */
  settle(param: VReg, reg: PhysReg): void {
    this.wanted[param] = reg;
  }

  heir(vreg: VReg): VReg {
    return this.heirs[vreg];
  }

  hint(vreg: VReg): PhysReg {
    let value = vreg;
    for (let depth = 0; depth < MAX_DEPTH && this.wanted[value] === NONE && this.heirs[value] !== NONE; depth++) {
      value = this.heirs[value];
    }
    return this.wanted[value];
  }
}
