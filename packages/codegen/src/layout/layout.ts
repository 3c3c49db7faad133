/** The `layout` pass: removes blocks that only jump, and turns each branch so that it falls through where it can. */
import { EMPTY_TABLE, filled } from "@rucc/base/internal";
import { type Block, type MachineFunc, NO_BLOCK } from "@rucc/mir";
import { Flow } from "@rucc/target";
import type { Backend } from "../backend.ts";

export class Layout {
  /** For each removed block, the block that it led to. */
  private forwards = EMPTY_TABLE;

  run(func: MachineFunc, backend: Backend): void {
    this.forwards = filled(this.forwards, func.blockCount, NO_BLOCK);
    for (let block = func.nextBlock(func.entry); block !== NO_BLOCK; block = func.nextBlock(block)) {
      if (func.form(func.firstInst(block)) !== backend.jump || func.labels.has(block)) continue;
      const target = this.destination(func.successor(block, 0));
      // An empty endless loop keeps one block.
      if (target === block) continue;
      this.forwards[block] = target;
      func.removeBlock(block);
    }

    for (let block = func.entry; block !== NO_BLOCK; block = func.nextBlock(block)) {
      for (let edge = 0; edge < func.successorCount(block); edge++) {
        func.setSuccessor(block, edge, this.destination(func.successor(block, edge)));
      }
      const terminator = func.lastInst(block);
      const form = func.form(terminator);
      const next = func.nextBlock(block);
      if (form.flow === Flow.Branch && func.successor(block, 0) === next) {
        func.setForm(terminator, backend.negateBranch(form));
        func.setSuccessor(block, 0, func.successor(block, 1));
        func.setSuccessor(block, 1, next);
      }
    }
  }

  /** Follows a chain of removed blocks, and shortens it. */
  private destination(start: Block): Block {
    const { forwards } = this;
    let end = start;
    while (forwards[end] !== NO_BLOCK) end = forwards[end] as Block;
    for (let block = start; block !== end;) {
      const next = forwards[block] as Block;
      forwards[block] = end;
      block = next;
    }
    return end;
  }
}
