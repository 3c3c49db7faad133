import type { Inst } from "@rucc/mir";

/** What selection notes for the `roots` pass. */
export class RootNotes {
  hasReferences = false;
  readonly snapshots: Inst[] = [];
  readonly collectingCalls: Inst[] = [];
  /** The calls that may return twice. */
  readonly secondReturns: Inst[] = [];

  clear(): void {
    this.hasReferences = false;
    this.snapshots.length = this.collectingCalls.length = this.secondReturns.length = 0;
  }
}
