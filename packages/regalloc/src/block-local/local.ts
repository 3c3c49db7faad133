import { lowestBit, PHYS_REG_LIMIT, type PhysReg, physReg } from "@rucc/base/internal";
import { isSlot } from "../allocation.ts";
import type { AllocFunction, Environment } from "../function.ts";
import { BlockLocalAllocator } from "./block-local.ts";

/** The `local` allocator: least recently used, with no hints, and with reloads folded into operands. */
export class LocalAllocator extends BlockLocalAllocator {
  /** By register, the time at which an operand was last in it. */
  private readonly lastUsed = new Int32Array(PHYS_REG_LIMIT);
  private time = 0;

  protected override begin(func: AllocFunction, environment: Environment): void {
    super.begin(func, environment);
    this.lastUsed.fill(0);
    this.time = 0;
  }

  protected override allocateInst(inst: number): void {
    super.allocateInst(inst);
    const first = this.func.firstOperand(inst);
    for (let operand = first; operand < first + this.func.operandCount(inst); operand++) {
      const location = this.allocation.location(operand);
      if (!isSlot(location)) this.lastUsed[location] = ++this.time;
    }
  }

  protected choose(_operand: number, regClass: number, free: number): PhysReg {
    const preferred = free & this.environment.preferred[regClass];
    return this.victim(regClass, preferred === 0 ? free : preferred);
  }

  protected victim(regClass: number, allowed: number): PhysReg {
    let oldest = physReg(regClass, lowestBit(allowed));
    for (let rest = allowed; rest !== 0; rest &= rest - 1) {
      const reg = physReg(regClass, lowestBit(rest));
      if (this.lastUsed[reg] < this.lastUsed[oldest]) oldest = reg;
    }
    return oldest;
  }

  protected shouldFold(): boolean {
    return true;
  }
}
