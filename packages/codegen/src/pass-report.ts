import type { Interner, Mark } from "@rucc/base";
import { type Func, printFunc as printIr } from "@rucc/ir";
import { type MachineFunc, printFunc as printMir } from "@rucc/mir";
import type { Allocation, EditCounts, Environment } from "@rucc/regalloc";
import { type Timeline, timelineOf } from "@rucc/regalloc/internal";

export type PassName =
  | "expand"
  | "subscripts"
  | "lower"
  | "roots"
  | "split"
  | "allocate"
  | "frame"
  | "finish"
  | "call-sites"
  | "peephole"
  | "layout"
  | "variables";

/** What a report reads of the function that is being compiled. */
export interface Reported {
  /** There is none for a function that came as machine IR. */
  readonly source: Func | undefined;
  readonly func: MachineFunc;
  readonly names: Interner;
  /** Until selection has run, the function is still its `source`. */
  readonly isSelected: boolean;
  readonly allocation: Allocation | undefined;
  /** The IR value that each virtual register was made for, where there is one. */
  origins(): ReadonlyMap<number, number>;
  environment(): Environment;
}

/** A view of the function as a pass has just left it. It is good only until the hook that was given it returns. */
export class PassReport {
  readonly pass: PassName;
  readonly milliseconds: number;
  private readonly unit: Reported;
  private origins: ReadonlyMap<number, number> | undefined = undefined;

  /** @internal */
  constructor(unit: Reported, pass: PassName, milliseconds: number) {
    this.unit = unit;
    this.pass = pass;
    this.milliseconds = milliseconds;
  }

  /** @internal Whether the function is still IR. */
  get isIr(): boolean {
    return !this.unit.isSelected;
  }

  /** The ids that `mark` gets are the same for one value in every pass. */
  text(mark?: Mark): string {
    const { source, func, names } = this.unit;
    if (!this.unit.isSelected && source !== undefined) return printIr(source, names, mark);
    return printMir(func, names, mark && ((vreg, name) => mark(this.idOf(vreg), name)));
  }

  /** @internal The id of the IR value that a virtual register holds, or one that no IR value has. */
  idOf(vreg: number): number {
    const { source } = this.unit;
    if (source === undefined) return vreg;
    return (this.origins ??= this.unit.origins()).get(vreg) ?? source.nodeCount + vreg;
  }

  editCounts(): EditCounts {
    return this.allocation().counts(this.unit.func);
  }

  /** @internal */
  timeline(): Timeline {
    return timelineOf(this.unit.func, this.unit.environment(), this.allocation());
  }

  private allocation(): Allocation {
    if (this.pass !== "allocate" || this.unit.allocation === undefined)
      throw new TypeError("this is not the report of 'allocate'");
    return this.unit.allocation;
  }
}
