import type { Mark } from "@rucc/base";
import { printFunc as printIr } from "@rucc/ir";
import { printFunc as printMir } from "@rucc/mir";
import type { Allocation, EditCounts } from "@rucc/regalloc";
import { type Timeline, timelineOf } from "@rucc/regalloc/internal";
import type { PassName } from "./pipeline.ts";
import type { Unit } from "./unit.ts";

/** A view of the function as a pass has just left it. It is good only until the hook that was given it returns. */
export class PassReport {
  readonly pass: PassName;
  readonly milliseconds: number;
  private readonly unit: Unit;
  private origins: ReadonlyMap<number, number> | undefined = undefined;

  /** @internal */
  constructor(unit: Unit, pass: PassName, milliseconds: number) {
    this.unit = unit;
    this.pass = pass;
    this.milliseconds = milliseconds;
  }

  /** The ids that `mark` gets are the same for one value in every pass. */
  text(mark?: Mark): string {
    const { source, func, names } = this.unit;
    if (this.pass === "expand" && source !== undefined) return printIr(source, names, mark);
    return printMir(func, names, mark && ((vreg, name) => mark(this.idOf(vreg), name)));
  }

  /** @internal The id of the IR value that a virtual register holds, or one that no IR value has. */
  idOf(vreg: number): number {
    const { source, parts } = this.unit;
    if (source === undefined) return vreg;
    return (this.origins ??= parts.lowering.selection.origins()).get(vreg) ?? source.nodeCount + vreg;
  }

  editCounts(): EditCounts {
    return this.allocation().counts(this.unit.func);
  }

  /** @internal */
  timeline(): Timeline {
    const { func, parts } = this.unit;
    return timelineOf(func, parts.environment(func), this.allocation());
  }

  private allocation(): Allocation {
    if (this.pass !== "allocate" || this.unit.allocation === undefined)
      throw new TypeError("this is not the report of 'allocate'");
    return this.unit.allocation;
  }
}
