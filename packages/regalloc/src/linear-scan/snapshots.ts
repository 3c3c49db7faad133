import { IntList, lowestBit, type PhysReg, physReg } from "@rucc/base/internal";
import type { Environment, VReg } from "../function.ts";
import type { RegisterState } from "../scan/register-state.ts";

/** What the registers held at one end of each block, by rank. An entry is a register and its value. */
export class Snapshots {
  private readonly bounds = new IntList();
  private readonly regs = new IntList();
  private readonly vregs = new IntList();

  clear(): void {
    this.bounds.length = this.regs.length = this.vregs.length = 0;
    this.bounds.push(0);
  }

  /** Takes the snapshot for the next rank. */
  take(state: RegisterState, environment: Environment): void {
    for (let regClass = 0; regClass < environment.classCount; regClass++) {
      for (let busy = environment.allocatable[regClass] & ~state.free[regClass]; busy !== 0; busy &= busy - 1) {
        const reg = physReg(regClass, lowestBit(busy));
        this.regs.push(reg);
        this.vregs.push(state.holder(reg));
      }
    }
    this.bounds.push(this.regs.length);
  }

  first(rank: number): number {
    return this.bounds.get(rank);
  }

  end(rank: number): number {
    return this.bounds.get(rank + 1);
  }

  reg(entry: number): PhysReg {
    return this.regs.get(entry);
  }

  vreg(entry: number): VReg {
    return this.vregs.get(entry);
  }

  /** Writes each value's register into a table by value. */
  spread(rank: number, table: Int32Array): void {
    for (let entry = this.first(rank); entry < this.end(rank); entry++) table[this.vreg(entry)] = this.reg(entry);
  }

  /** Undoes `spread`. */
  erase(rank: number, table: Int32Array, blank: number): void {
    for (let entry = this.first(rank); entry < this.end(rank); entry++) table[this.vreg(entry)] = blank;
  }
}
