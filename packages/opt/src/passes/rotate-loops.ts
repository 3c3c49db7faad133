/**
 * The `rotate-loops` pass: a loop that tests at the top gets a copy of that test in front of it. It then tests at the
 * bottom, with one branch for each turn, and its body is sure to run once it is entered.
 */
import type { Loops } from "@rucc/base/internal";
import { type Block, type Func, NO_BLOCK, Opcode } from "@rucc/ir";
import type { ControlFlow } from "../analysis/control-flow.ts";
import { costOfBlock } from "../analysis/cost.ts";
import { canBypass, makePreheaders } from "../edit/blocks.ts";
import { type Duplicator, EVERY_EDGE } from "../edit/duplicator.ts";

const MAX_COST = 12;

export function rotateLoops(func: Func, flow: ControlFlow, duplicator: Duplicator): boolean {
  const changed = makePreheaders(func, flow);
  const loops = flow.loops(func);
  for (let index = 0; index < loops.headers.length; index++) {
    const header = loops.headers.get(index);
    const preheader = flow.preheaderOf(func, header);
    if (preheader === NO_BLOCK || !canBypass(func, header) || !exits(func, loops, header, header)) continue;
    if (costOfBlock(func, header) > MAX_COST || !duplicator.canCopy(func, header)) continue;
    let entry = 0;
    let testsAtBottom = false;
    for (let edge = flow.predecessors.count(header) - 1; edge >= 0; edge--) {
      const source = flow.predecessors.block(header, edge);
      if (source === preheader) entry = edge;
      else testsAtBottom ||= exits(func, loops, header, source);
    }
    if (!testsAtBottom) duplicator.request(func, header, entry, EVERY_EDGE);
  }
  return duplicator.commit(func) || changed;
}

function exits(func: Func, loops: Loops<Block>, header: Block, block: Block): boolean {
  if (func.opcode(func.lastInst(block)) !== Opcode.BrIf) return false;
  return !loops.contains(header, func.successor(block, 0)) || !loops.contains(header, func.successor(block, 1));
}
