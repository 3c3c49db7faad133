/** Depth-first order of a control-flow graph. */
import { EMPTY_TABLE, filled, IntList } from "./table.ts";

/** A directed graph whose nodes are numbered from 0. */
export interface Graph<Node extends number = number> {
  readonly blockCount: number;
  readonly entry: Node;
  successorCount(block: Node): number;
  successor(block: Node, index: number): Node;
}

/** A depth-first search from the entry. One object serves many graphs. */
export class DepthFirst<Node extends number = number> {
  /** The reachable blocks, each before its descendants. */
  readonly preorder = new IntList<Node>();
  /** The reachable blocks, each after all that it dominates. */
  readonly postorder = new IntList<Node>();
  /** The search tree: for each preorder number, that of its parent. */
  readonly parents = new IntList();

  private numbers = EMPTY_TABLE;
  /** Pairs of a block and the index of its next successor. */
  private readonly stack = new IntList();

  run(graph: Graph<Node>): this {
    const { stack } = this;
    this.numbers = filled(this.numbers, graph.blockCount, -1);
    this.preorder.clear();
    this.postorder.clear();
    this.parents.clear();
    this.enter(graph.entry, 0);
    while (stack.length > 0) {
      const block = stack.get(stack.length - 2) as Node;
      const index = stack.get(stack.length - 1);
      if (index === graph.successorCount(block)) {
        this.postorder.push(block);
        stack.length -= 2;
        continue;
      }
      stack.set(stack.length - 1, index + 1);
      const successor = graph.successor(block, index);
      if (this.numbers[successor] === -1) this.enter(successor, this.numbers[block]);
    }
    return this;
  }

  isReachable(block: Node): boolean {
    return this.numbers[block] !== -1;
  }

  /** The block's index in `preorder`, or -1. */
  number(block: Node): number {
    return this.numbers[block];
  }

  private enter(block: Node, parent: number): void {
    this.numbers[block] = this.preorder.length;
    this.preorder.push(block);
    this.parents.push(parent);
    this.stack.push(block);
    this.stack.push(0);
  }
}
