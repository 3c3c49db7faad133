import { lowestBit, maskOfReg, type PhysReg, physReg } from "@rucc/base/internal";
import { NONE } from "../function.ts";
import { BlockLocalAllocator } from "./block-local.ts";

/**
 * The `fast` allocator. A value takes the register that a later instruction wants it in, or else the one just freed,
 * or else the first that is free.
 */
export class FastAllocator extends BlockLocalAllocator {
  protected choose(operand: number, regClass: number, free: number): PhysReg {
    const { advice } = this;
    if (advice.crossesCall(operand) && !this.isInMemory(this.func.vreg(operand))) {
      const surviving = free & ~advice.clobbered[regClass];
      if (surviving !== 0) return this.cheapest(regClass, surviving);
    }
    const hint = advice.hint(operand);
    if (hint !== NONE && (free & maskOfReg(hint)) !== 0) return hint;
    const recent = this.state.lastFreed[regClass];
    if (recent !== NONE && (free & this.environment.preferred[regClass] & maskOfReg(recent)) !== 0) return recent;
    return this.cheapest(regClass, free);
  }

  protected shouldFold(): boolean {
    return false;
  }

  /** One whose value needs no store, if there is one. */
  protected victim(regClass: number, allowed: number): PhysReg {
    let victim = physReg(regClass, lowestBit(allowed));
    for (let rest = allowed; rest !== 0; rest &= rest - 1) {
      const reg = physReg(regClass, lowestBit(rest));
      if (this.isInMemory(this.state.holder(reg))) victim = reg;
    }
    return victim;
  }
}
