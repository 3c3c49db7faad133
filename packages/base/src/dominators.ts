/**
 * The dominator tree, by the Semi-NCA algorithm: semidominators as Lengauer and Tarjan find them, and then each
 * immediate dominator as the nearest ancestor that is no deeper than the semidominator.
 *
 * Inside this file a block is known by its preorder number. One object serves many graphs.
 */
import { DepthFirst, type Graph } from "./graph.ts";
import { EMPTY_TABLE, filled, IntList, sized } from "./table.ts";

const NONE = -1;

export class Dominators<Node extends number = number> {
  readonly search = new DepthFirst<Node>();
  private idom = EMPTY_TABLE;
  private semi = EMPTY_TABLE;
  /** A forest over the nodes done so far, and for each node the least semidominator on its path to the root. */
  private ancestors = EMPTY_TABLE;
  private least = EMPTY_TABLE;
  private readonly path = new IntList();
  /** The predecessors of each node, as a chain of pairs: a predecessor, and the next pair. */
  private firstEdges = EMPTY_TABLE;
  private readonly edges = new IntList();
  /** A subtree is a range in a preorder walk of the dominator tree, so a query is two comparisons. */
  private subtreeStart = EMPTY_TABLE;
  private subtreeEnd = EMPTY_TABLE;

  run(graph: Graph<Node>): this {
    const count = this.search.run(graph).preorder.length;
    this.findPredecessors(graph, count);
    this.findSemidominators(count);
    this.findImmediateDominators(count);
    this.numberTree(count);
    return this;
  }

  /** The immediate dominator of a reachable block. The entry's is itself. */
  parent(block: Node): Node {
    return this.search.preorder.get(this.idom[this.search.number(block)]);
  }

  /** Whether every path from the entry to `block` passes through `dominator`. True when there is no such path. */
  dominates(dominator: Node, block: Node): boolean {
    const above = this.search.number(dominator);
    const below = this.search.number(block);
    if (above === NONE || below === NONE) return below === NONE;
    return this.subtreeStart[above] <= this.subtreeStart[below] && this.subtreeStart[below] < this.subtreeEnd[above];
  }

  private findPredecessors(graph: Graph<Node>, count: number): void {
    const { search, edges } = this;
    const firstEdges = (this.firstEdges = filled(this.firstEdges, count, NONE));
    edges.clear();
    for (let node = 0; node < count; node++) {
      const block = search.preorder.get(node);
      for (let index = graph.successorCount(block) - 1; index >= 0; index--) {
        const successor = search.number(graph.successor(block, index));
        edges.push(node);
        edges.push(firstEdges[successor]);
        firstEdges[successor] = edges.length - 2;
      }
    }
  }

  private findSemidominators(count: number): void {
    const { edges } = this;
    this.semi = sized(this.semi, count);
    this.least = sized(this.least, count);
    this.ancestors = sized(this.ancestors, count);
    for (let node = count - 1; node > 0; node--) {
      let semi = node;
      for (let edge = this.firstEdges[node]; edge !== NONE; edge = edges.get(edge + 1)) {
        const predecessor = edges.get(edge);
        semi = Math.min(semi, predecessor <= node ? predecessor : this.evaluate(predecessor, node));
      }
      this.semi[node] = this.least[node] = semi;
      this.ancestors[node] = this.search.parents.get(node);
    }
  }

  /** The least semidominator among `node` and its ancestors numbered above `limit`. It shortens the path. */
  private evaluate(node: number, limit: number): number {
    const { ancestors, least, path } = this;
    for (let step = node; ancestors[step] > limit; step = ancestors[step]) path.push(step);
    while (path.length > 0) {
      const step = path.pop();
      least[step] = Math.min(least[step], least[ancestors[step]]);
      ancestors[step] = ancestors[ancestors[step]];
    }
    return least[node];
  }

  private findImmediateDominators(count: number): void {
    const idom = (this.idom = sized(this.idom, count));
    idom[0] = 0;
    for (let node = 1; node < count; node++) {
      let dominator = this.search.parents.get(node);
      while (dominator > this.semi[node]) dominator = idom[dominator];
      idom[node] = dominator;
    }
  }

  private numberTree(count: number): void {
    const { idom } = this;
    const start = (this.subtreeStart = sized(this.subtreeStart, count));
    // An entry holds its subtree's size until the node's turn, and then the end of what has been handed out.
    const end = (this.subtreeEnd = filled(this.subtreeEnd, count, 1));
    for (let node = count - 1; node > 0; node--) end[idom[node]] += end[node];
    start[0] = 0;
    end[0] = 1;
    for (let node = 1; node < count; node++) {
      start[node] = end[idom[node]];
      end[idom[node]] += end[node];
      end[node] = start[node] + 1;
    }
  }
}
