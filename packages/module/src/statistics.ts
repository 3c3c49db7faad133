import type { PassReport } from "@rucc/codegen";
import { type MachineFunc } from "@rucc/mir";
import { NO_BLOCK, NO_INST } from "@rucc/mir/internal";
import { Flow } from "@rucc/target/internal";

/** What compiling did and how long it took, summed over all that it is given to. */
export class Statistics {
  readonly counters = {
    functions: 0,
    instructions: 0,
    copiesCoalesced: 0,
    movesAdded: 0,
    loadsAdded: 0,
    storesAdded: 0,
    valuesRecomputed: 0,
    spillSlots: 0,
  };
  /** Milliseconds by phase, in the order in which they first ran. */
  readonly times = new Map<string, number>();

  time<T>(phase: string, work: () => T): T {
    const start = performance.now();
    const result = work();
    this.addTime(phase, performance.now() - start);
    return result;
  }

  /** @internal */
  readonly afterPass = (report: PassReport): void => {
    this.addTime(report.pass, report.milliseconds);
    if (report.pass !== "allocate") return;
    const edits = report.editCounts();
    this.counters.copiesCoalesced += edits.coalesced;
    this.counters.movesAdded += edits.moves;
    this.counters.loadsAdded += edits.loads;
    this.counters.storesAdded += edits.stores;
    this.counters.valuesRecomputed += edits.recomputed;
    this.counters.spillSlots += edits.slots;
  };

  /** @internal */
  countFunction(func: MachineFunc): void {
    this.counters.functions++;
    this.counters.instructions += countInstructions(func);
  }

  /** @internal */
  readonly addTime = (phase: string, milliseconds: number): void => {
    this.times.set(phase, (this.times.get(phase) ?? 0) + milliseconds);
  };
}

export function countInstructions(func: MachineFunc): number {
  let count = 0;
  for (let block = func.entry; block !== NO_BLOCK; block = func.nextBlock(block)) {
    const last = func.successorCount(block) === 0 ? NO_BLOCK : func.successor(block, func.successorCount(block) - 1);
    const jumps = last === func.nextBlock(block) ? 0 : 1;
    for (let inst = func.firstInst(block); inst !== NO_INST; inst = func.nextInst(inst)) {
      const { flow, variadic } = func.form(inst);
      // What defines the arguments takes no bytes, and nor does a jump to the next block.
      if (flow === Flow.Jump || flow === Flow.Branch) count += jumps + Number(flow === Flow.Branch);
      else if (flow !== Flow.Next || !variadic) count++;
    }
  }
  return count;
}
