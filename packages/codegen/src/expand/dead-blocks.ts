/** In a block that never runs a value may be made from itself, and whatever looks through operands would never stop. */
import type { DepthFirst } from "@rucc/base/internal";
import { type Block, NO_BLOCK, Opcode, Type } from "@rucc/ir";
import type { Rewriter } from "../context/rewriter.ts";

/** The blocks themselves stay, since a label may name one. */
export function emptyDeadBlocks(b: Rewriter, search: DepthFirst<Block>): void {
  const { func } = b;
  if (search.run(func).preorder.length === func.blockCount) return;
  for (let block = func.entry; block !== NO_BLOCK; block = func.nextBlock(block)) {
    if (search.isReachable(block)) continue;
    const terminator = func.lastInst(block);
    while (func.firstInst(block) !== terminator) func.removeInst(func.firstInst(block));
    b.moveBefore(terminator);
    b.inst(Opcode.Unreachable, Type.Void);
    func.removeInst(terminator);
  }
}
