import { EMPTY_TABLE, filled, sized } from "@rucc/base/internal";
import { type AllocFunction, NONE } from "./function.ts";

/** The edges into each block. One object serves many functions. */
export class Predecessors {
  /** The edges into block `b` are entries `starts[b]` to `starts[b + 1]` of the other two tables. */
  private starts = EMPTY_TABLE;
  private blocks = EMPTY_TABLE;
  private edges = EMPTY_TABLE;

  run(func: AllocFunction): this {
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

  count(block: number): number {
    return this.starts[block + 1] - this.starts[block];
  }

  block(block: number, index: number): number {
    return this.blocks[this.starts[block] + index];
  }

  /** Which of that predecessor's successors the block is. */
  edge(block: number, index: number): number {
    return this.edges[this.starts[block] + index];
  }
}
