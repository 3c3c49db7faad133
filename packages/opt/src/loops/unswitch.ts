/** The `unswitch-loops` pass: a loop with a branch on an invariant becomes two, one for each way that it goes. */
import { Builder, type Func, Opcode, Type } from "@rucc/ir";
import { Trait } from "@rucc/ir/internal";
import { targetOf } from "../edit/blocks.ts";
import type { LoopContext } from "./context.ts";
import { Recurrences } from "./recurrences.ts";

/** The most that the second loop may cost. If one way leaves, little of the copy stays. */
const BUDGET = 40;
const EXIT_BUDGET = 100;

export function unswitchLoops(func: Func, context: LoopContext): boolean {
  return context.transform(func, (loop) => {
    const recurrences = new Recurrences(loop, false);
    const block = loop.blocks.find((each) => {
      const branch = func.lastInst(each);
      if (func.opcode(branch) !== Opcode.BrIf || func.is(func.arg(branch, 0), Trait.Constant)) return false;
      const budget = loop.runsEveryTurn(each) && loop.exitsOf(each).length > 0 ? EXIT_BUDGET : BUDGET;
      return loop.cost <= budget && recurrences.isInvariant(func.arg(branch, 0));
    });
    if (block === undefined) return undefined;
    return (editor) => {
      const builder = new Builder(func);
      const copy = editor.copy(loop);
      const [branch, jump] = [func.lastInst(block), func.lastInst(loop.preheader)];
      func.setEdgeTarget(copy.back, copy.block(loop.header));
      builder.moveBefore(jump);
      // The loop might never have branched on it.
      const condition = builder.unary(
        Opcode.Freeze,
        recurrences.on(builder, builder.int(Type.I64, 0))(func.arg(branch, 0)),
      );
      builder.brIf(condition, targetOf(func, loop.entry), {
        block: copy.block(loop.header),
        args: func.edgeArgs(loop.entry),
      });
      func.removeInst(jump);
      for (const [way, each] of [branch, func.lastInst(copy.block(block))].entries()) {
        func.setEdgeWeight(func.edge(func.lastInst(loop.preheader), way), func.edgeWeight(func.edge(each, way)));
        func.keepOnlyEdge(each, func.edge(each, way));
      }
      return true;
    };
  });
}
