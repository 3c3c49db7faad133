/** What the passes know of a function's control flow. It is worked out on demand, and kept until an edge changes. */
import { Dominators, EMPTY_TABLE, filled, IntList, Loops, Predecessors, sized } from "@rucc/base/internal";
import { type Block, type Edge, type Func, NO_BLOCK, NO_INST, NO_VALUE, Opcode, Type } from "@rucc/ir";

export class ControlFlow {
  readonly dominators = new Dominators<Block>();
  readonly predecessors = new Predecessors<Block>();
  /**
   * The reachable blocks in a preorder of the dominator tree, with siblings in reverse postorder. So a definition comes
   * before its uses, and an edge goes forward unless it closes a cycle.
   */
  readonly order = new IntList<Block>();

  private readonly forest = new Loops<Block>();
  private current: Func | undefined = undefined;
  private hasLoops = false;
  private ranks = EMPTY_TABLE;
  private cycleStarts = EMPTY_TABLE;
  private firstChildren = EMPTY_TABLE;
  private siblings = EMPTY_TABLE;

  invalidate(): void {
    this.current = undefined;
  }

  /** Also removes unreachable code, where a value may be defined by itself and no pass could be trusted. */
  update(func: Func): this {
    if (this.current === func) return this;
    this.current = func;
    this.hasLoops = false;
    this.dominators.run(func);
    this.removeUnreachable(func);
    this.predecessors.run(func);
    this.orderBlocks(func);
    this.findCycleStarts(func);
    return this;
  }

  loops(func: Func): Loops<Block> {
    this.update(func);
    if (!this.hasLoops) this.forest.run(func, this.dominators, this.predecessors);
    this.hasLoops = true;
    return this.forest;
  }

  /** The block's index in `order`. */
  rank(block: Block): number {
    return this.ranks[block];
  }

  edgeInto(func: Func, block: Block, index: number): Edge {
    return func.edge(func.lastInst(this.predecessors.block(block, index)), this.predecessors.edge(block, index));
  }

  /** Whether an edge that closes a cycle leads to the block. */
  startsCycle(block: Block): boolean {
    return this.cycleStarts[block] !== 0;
  }

  /** Whether the block dominates no other. */
  isLeaf(block: Block): boolean {
    return this.firstChildren[block] === NO_BLOCK;
  }

  /** The block that only jumps to a loop's header and is the one way in, or NO_BLOCK. */
  preheaderOf(func: Func, header: Block): Block {
    const parent = this.dominators.parent(header);
    const isJump = func.opcode(func.lastInst(parent)) === Opcode.Jump;
    return isJump && func.successor(parent, 0) === header ? parent : NO_BLOCK;
  }

  private findCycleStarts(func: Func): void {
    const { order, ranks } = this;
    this.cycleStarts = filled(this.cycleStarts, func.blockCount, 0);
    for (let rank = 0; rank < order.length; rank++) {
      for (let index = func.successorCount(order.get(rank)) - 1; index >= 0; index--) {
        const target = func.successor(order.get(rank), index);
        if (ranks[target] <= rank) this.cycleStarts[target] = 1;
      }
    }
  }

  private removeUnreachable(func: Func): void {
    for (let block = func.entry, next; block !== NO_BLOCK; block = next) {
      next = func.nextBlock(block);
      if (this.dominators.search.isReachable(block)) continue;
      if (func.labels.has(block)) makeStub(func, block);
      else func.removeBlock(block);
    }
  }

  private orderBlocks(func: Func): void {
    const { dominators, order } = this;
    const { postorder } = dominators.search;
    const firstChildren = (this.firstChildren = filled(this.firstChildren, func.blockCount, NO_BLOCK));
    const siblings = (this.siblings = sized(this.siblings, func.blockCount));
    this.ranks = sized(this.ranks, func.blockCount);
    for (let index = 0; index < postorder.length - 1; index++) {
      const block = postorder.get(index);
      siblings[block] = firstChildren[dominators.parent(block)];
      firstChildren[dominators.parent(block)] = block;
    }
    order.clear();
    for (let block = func.entry; ;) {
      this.ranks[block] = order.length;
      order.push(block);
      if (order.length === postorder.length) return;
      let next = firstChildren[block];
      for (; next === NO_BLOCK; block = dominators.parent(block)) next = siblings[block];
      block = next as Block;
    }
  }
}

/** Data may hold the address of a labelled block, so one that cannot run is emptied and kept. */
function makeStub(func: Func, block: Block): void {
  while (func.lastInst(block) !== NO_INST) func.removeInst(func.lastInst(block));
  for (const param of func.params(block)) func.replace(param, NO_VALUE);
  func.removeReplacedParams(block);
  func.insertInst(func.createInst(Opcode.Unreachable, Type.Void, 0), block, NO_INST);
}
