/**
 * The `split` pass. The moves for an edge go at the end of its source or at the start of its target, and a critical
 * edge shares both with other edges, so it gets a block of its own. `layout` removes those that stay empty.
 */
import { EMPTY_TABLE, filled } from "@rucc/base/internal";
import { type Block, type MachineFunc } from "@rucc/mir";
import { NO_BLOCK } from "@rucc/mir/internal";
import type { InstForm } from "@rucc/target";

export class EdgeSplitter {
  private predecessorCounts = EMPTY_TABLE;

  run(func: MachineFunc, jump: InstForm): void {
    const counts = (this.predecessorCounts = filled(this.predecessorCounts, func.blockCount, 0));
    for (let block = func.entry; block !== NO_BLOCK; block = func.nextBlock(block)) {
      for (let edge = 0; edge < func.successorCount(block); edge++) counts[func.successor(block, edge)]++;
    }
    for (let block = func.lastBlock; block !== NO_BLOCK; block = func.prevBlock(block)) {
      if (func.form(func.lastInst(block)) === jump && func.successorCount(block) === 1) continue;
      for (let edge = func.successorCount(block) - 1; edge >= 0; edge--) {
        if (counts[func.successor(block, edge)] > 1) splitEdge(func, block, edge, func.createBlock(), jump);
      }
    }
  }
}

/** Sends an edge through `middle`, which is ended with a jump and placed after the source. */
export function splitEdge(func: MachineFunc, block: Block, edge: number, middle: Block, jump: InstForm): void {
  func.insertInst(func.createInst(jump), middle);
  func.rerouteEdge(block, edge, middle);
  func.placeBlock(middle, block);
}
