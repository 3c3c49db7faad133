/**
 * The forest of natural loops. A loop is known by its header, which dominates all of it.
 *
 * Inner loops are found first, by walking up from the edges that lead back to each header. A loop that has been found is
 * stepped over as one node, so the whole takes almost linear time. A cycle with several entries is not a loop.
 */
import type { Dominators } from "./dominators.ts";
import type { Graph } from "./graph.ts";
import type { Predecessors } from "./predecessors.ts";
import { EMPTY_TABLE, filled, IntList, sized } from "./table.ts";

const NONE = -1;

export class Loops<Node extends number = number> {
  /** Each header comes before those of the loops around it. */
  readonly headers = new IntList<Node>();

  private innermost = EMPTY_TABLE;
  /** By header: the loop around it, the outermost one found so far, and its depth. */
  private parents = EMPTY_TABLE;
  private outermost = EMPTY_TABLE;
  private depths = EMPTY_TABLE;
  /** By header: the loops within it are a range in a preorder walk of the forest. */
  private starts = EMPTY_TABLE;
  private ends = EMPTY_TABLE;
  private readonly pending = new IntList<Node>();

  run(graph: Graph<Node>, dominators: Dominators<Node>, predecessors: Predecessors<Node>): this {
    const { preorder } = dominators.search;
    this.headers.clear();
    this.innermost = filled(this.innermost, graph.blockCount, NONE);
    this.parents = sized(this.parents, graph.blockCount);
    this.outermost = sized(this.outermost, graph.blockCount);
    for (let index = preorder.length - 1; index > 0; index--)
      this.collect(preorder.get(index), dominators, predecessors);
    this.numberForest(graph.blockCount);
    return this;
  }

  /** The header of the innermost loop that holds the block, or -1. */
  headerOf(block: Node): Node {
    return this.innermost[block] as Node;
  }

  /** The header of the loop around a loop, or -1. */
  parent(header: Node): Node {
    return this.parents[header] as Node;
  }

  /** How many loops hold the block. */
  depth(block: Node): number {
    return this.innermost[block] === NONE ? 0 : this.depths[this.innermost[block]];
  }

  contains(header: Node, block: Node): boolean {
    const loop = this.innermost[block];
    return loop !== NONE && this.starts[header] <= this.starts[loop] && this.starts[loop] < this.ends[header];
  }

  private collect(header: Node, dominators: Dominators<Node>, predecessors: Predecessors<Node>): void {
    const { pending, innermost } = this;
    const { search } = dominators;
    for (let index = predecessors.count(header) - 1; index >= 0; index--) {
      const source = predecessors.block(header, index);
      if (search.number(source) >= search.number(header) && dominators.dominates(header, source)) pending.push(source);
    }
    if (pending.length === 0) return;
    this.headers.push(header);
    innermost[header] = this.outermost[header] = header;
    this.parents[header] = NONE;
    while (pending.length > 0) {
      let block = pending.pop();
      if (innermost[block] === NONE) {
        innermost[block] = header;
      } else {
        block = this.root(innermost[block] as Node);
        if (block === header) continue;
        this.parents[block] = this.outermost[block] = header;
      }
      for (let index = predecessors.count(block) - 1; index >= 0; index--) {
        if (search.isReachable(predecessors.block(block, index))) pending.push(predecessors.block(block, index));
      }
    }
  }

  /** The outermost loop found so far around a loop. It halves the path. */
  private root(header: Node): Node {
    const { outermost } = this;
    let loop: number = header;
    while (outermost[loop] !== loop) loop = outermost[loop] = outermost[outermost[loop]];
    return loop as Node;
  }

  private numberForest(blockCount: number): void {
    const { headers, parents } = this;
    const depths = (this.depths = sized(this.depths, blockCount));
    const starts = (this.starts = sized(this.starts, blockCount));
    // An entry holds its subtree's size until the loop's turn, and then the end of what has been handed out.
    const ends = (this.ends = sized(this.ends, blockCount));
    for (let index = 0; index < headers.length; index++) ends[headers.get(index)] = 1;
    for (let index = 0; index < headers.length; index++) {
      const header = headers.get(index);
      if (parents[header] !== NONE) ends[parents[header]] += ends[header];
    }
    for (let index = headers.length - 1, taken = 0; index >= 0; index--) {
      const header = headers.get(index);
      const parent = parents[header];
      depths[header] = parent === NONE ? 1 : depths[parent] + 1;
      starts[header] = parent === NONE ? taken : ends[parent];
      if (parent === NONE) taken += ends[header];
      else ends[parent] += ends[header];
      ends[header] = starts[header] + 1;
    }
  }
}
