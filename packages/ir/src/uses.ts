/** There are no use lists, so these walk the whole function. */
import type { Func } from "./func.ts";
import { type Inst, NO_BLOCK, NO_INST, type Value } from "./nodes.ts";

/** Offers every use to `visit`, which returns the value to use there. */
export function mapUses(func: Func, visit: (value: Value, user: Inst) => Value): void {
  for (let block = func.entry; block !== NO_BLOCK; block = func.nextBlock(block)) {
    for (let inst = func.firstInst(block); inst !== NO_INST; inst = func.nextInst(inst))
      for (let index = func.argCount(inst) - 1; index >= 0; index--)
        func.setArg(inst, index, visit(func.arg(inst, index), inst));
    const terminator = func.lastInst(block);
    for (let index = func.edgeCount(terminator) - 1; index >= 0; index--) {
      const edge = func.edge(terminator, index);
      for (let arg = func.edgeArgCount(edge) - 1; arg >= 0; arg--)
        func.setEdgeArg(edge, arg, visit(func.edgeArg(edge, arg), terminator));
    }
  }
}

/** By value, how many uses it has. */
export function countUses(func: Func): Int32Array {
  const counts = new Int32Array(func.nodeCount);
  mapUses(func, (value) => {
    counts[value]++;
    return value;
  });
  return counts;
}
