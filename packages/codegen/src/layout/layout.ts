/** The `layout` pass: the final order of the blocks, and the jumps between them. */
import { type Block, type MachineFunc } from "@rucc/mir";
import { AddressKind, NO_BLOCK, NO_INST } from "@rucc/mir/internal";
import { Flow } from "@rucc/target/internal";
import type { Backend } from "../backend.ts";
import type { Level } from "../options.ts";
import { Placement } from "./placement.ts";
import { TailMerger } from "./tails.ts";
import { Threading } from "./threading.ts";

/** The most instructions that a block which ends in a computed goto may have, to be copied. */
const MAX_DISPATCH_SIZE = 12;
/** The gotos may meet in a block before the dispatch, such as the latch that an optimiser gives a loop. */
const DISPATCH_ROUNDS = 2;

export class Layout {
  private readonly tails = new TailMerger();
  private readonly threading = new Threading();
  private readonly placement = new Placement();

  run(func: MachineFunc, backend: Backend, level: Level): void {
    const optimises = level > 0;
    const reorders = optimises && func.entry !== func.lastBlock;
    // Computed gotos are better kept apart, as duplicateDispatch says.
    if (reorders && level > 1 && func.labels.size === 0) this.tails.run(func, backend.jump);
    if (reorders) this.placement.weighEdges(func);
    this.threading.run(func, backend.jump);
    if (reorders && func.labels.size > 0)
      for (let round = 0; round < DISPATCH_ROUNDS; round++) duplicateDispatch(func, backend);
    if (reorders) this.placement.run(func, backend.loopAlign);
    for (let block = func.entry; block !== NO_BLOCK; block = func.nextBlock(block)) {
      const terminator = func.lastInst(block);
      const form = func.form(terminator);
      if (form.flow === Flow.Stop && (!optimises || block === func.lastBlock)) func.setForm(terminator, backend.trap);
      if (form.flow === Flow.Branch && shouldNegate(func, block)) {
        const taken = func.successor(block, 0);
        func.setForm(terminator, backend.negateBranch(form));
        func.setSuccessor(block, 0, func.successor(block, 1));
        func.setSuccessor(block, 1, taken);
      }
    }
  }
}

/** A branch falls through where it can. Where it cannot, the colder way is the one that takes a second jump. */
function shouldNegate(func: MachineFunc, block: Block): boolean {
  const taken = func.successor(block, 0);
  const other = func.successor(block, 1);
  const next = func.nextBlock(block);
  return taken === next || (other !== next && func.frequency(other) > func.frequency(taken));
}

/**
 * Gives each computed goto its own indirect jump again, so that each is predicted apart. The copies list no successors:
 * the original keeps them, and there would otherwise be gotos times labels of them.
 */
function duplicateDispatch(func: MachineFunc, backend: Backend): void {
  const dispatches = new Set<Block>();
  for (let block = func.entry; block !== NO_BLOCK; block = func.nextBlock(block)) {
    if (isSmallDispatch(func, block)) dispatches.add(block);
  }
  for (let block = func.entry; block !== NO_BLOCK; block = func.nextBlock(block)) {
    const jump = func.lastInst(block);
    if (func.form(jump) !== backend.jump || func.successorCount(block) > 1 || !dispatches.has(func.successor(block, 0)))
      continue;
    for (let inst = func.firstInst(func.successor(block, 0)); inst !== NO_INST; inst = func.nextInst(inst)) {
      func.insertInst(func.cloneInst(inst), block, jump);
    }
    func.removeInst(jump, block);
    func.clearEdges(block);
  }
}

function isSmallDispatch(func: MachineFunc, block: Block): boolean {
  if (func.form(func.lastInst(block)).flow !== Flow.Indirect) return false;
  let size = 0;
  for (let inst = func.firstInst(block); inst !== NO_INST; inst = func.nextInst(inst)) {
    if (++size > MAX_DISPATCH_SIZE || func.addressKind(inst) === AddressKind.Table || func.collects(inst)) return false;
  }
  return true;
}
