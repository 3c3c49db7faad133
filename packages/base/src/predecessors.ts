import type { Graph } from "./graph.ts";
import { EMPTY_TABLE, filled, sized } from "./table.ts";

/** A graph whose blocks are in a list, from the entry until -1. */
export interface OrderedGraph<Node extends number = number> extends Graph<Node> {
  nextBlock(block: Node): Node;
}

const NONE = -1;

/** The edges into each block. One object serves many functions. */
export class Predecessors<Node extends number = number> {
  /** The edges into block `b` are entries `starts[b]` to `starts[b + 1]` of the other two tables. */
  private starts = EMPTY_TABLE;
  private blocks = EMPTY_TABLE;
  private edges = EMPTY_TABLE;

  run(func: OrderedGraph<Node>): this {
    const starts = (this.starts = filled(this.starts, func.blockCount + 2, 0));
    for (let block = func.entry; block !== NONE; block = func.nextBlock(block)) {
      for (let edge = 0; edge < func.successorCount(block); edge++) starts[func.successor(block, edge) + 2]++;
    }
    for (let index = 2; index < func.blockCount + 2; index++) starts[index] += starts[index - 1];
    this.blocks = sized(this.blocks, starts[func.blockCount + 1]);
    this.edges = sized(this.edges, starts[func.blockCount + 1]);
    for (let block = func.entry; block !== NONE; block = func.nextBlock(block)) {
      for (let edge = 0; edge < func.successorCount(block); edge++) {
        const entry = starts[func.successor(block, edge) + 1]++;
        this.blocks[entry] = block;
        this.edges[entry] = edge;
      }
    }
    return this;
  }

  count(block: Node): number {
    return this.starts[block + 1] - this.starts[block];
  }

  block(block: Node, index: number): Node {
    return this.blocks[this.starts[block] + index] as Node;
  }

  /** Which of that predecessor's successors the block is. */
  edge(block: Node, index: number): number {
    return this.edges[this.starts[block] + index];
  }
}
