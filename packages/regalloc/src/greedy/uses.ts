import { EMPTY_TABLE, grown, type PhysReg } from "@rucc/base/internal";
import { Point } from "./points.ts";

export enum UseFlag {
  None = 0,
  NeedsRegister = 1,
  Defines = 2,
  /** The value lives on after a fixed use, so the register that is reserved for it could be its own. */
  Outlives = 4,
  /** Above the flags is one more than the register of a fixed operand. */
  HintShift = 3,
}

enum Field {
  At,
  End,
  Cost,
  Flags,
  Stride,
}

/**
 * A pool of uses, a word that here covers definitions too. A fixed or reused input and an edge's argument are copied
 * from the value, so such a use is at the point before the copy and needs no register.
 */
export class Uses {
  count = 0;
  private fields = EMPTY_TABLE;

  /** The use belongs to whichever bundle covers this point. */
  at(use: number): number {
    return this.fields[use * Field.Stride + Field.At];
  }

  /** The latest point at which a register could be filled for it. */
  start(use: number): number {
    return this.has(use, UseFlag.Defines) ? this.at(use) : (this.at(use) + 1) & ~Point.After;
  }

  /** The earliest point at which the register could be given up. */
  end(use: number): number {
    return this.fields[use * Field.Stride + Field.End];
  }

  /** How often it runs. */
  cost(use: number): number {
    return this.fields[use * Field.Stride + Field.Cost];
  }

  flags(use: number): UseFlag {
    return this.fields[use * Field.Stride + Field.Flags];
  }

  has(use: number, flag: UseFlag): boolean {
    return (this.flags(use) & flag) !== 0;
  }

  hint(use: number): PhysReg {
    return (this.flags(use) >> UseFlag.HintShift) - 1;
  }

  /** Takes `count` places, and returns the first. */
  reserve(count: number): number {
    const end = (this.count += count) * Field.Stride;
    if (end > this.fields.length) this.fields = grown(this.fields, end);
    return this.count - count;
  }

  set(use: number, at: number, end: number, cost: number, flags: UseFlag): void {
    const { fields } = this;
    fields[use * Field.Stride + Field.At] = at;
    fields[use * Field.Stride + Field.End] = end;
    fields[use * Field.Stride + Field.Cost] = cost;
    fields[use * Field.Stride + Field.Flags] = flags;
  }

  copy(to: number, from: number): void {
    this.set(to, this.at(from), this.end(from), this.cost(from), this.flags(from));
  }
}
