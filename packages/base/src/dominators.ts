/**
 * The dominator tree, by Lengauer and Tarjan's algorithm with simple path compression: O(E log N).
 * Inside this file a block is known by its preorder number.
 */
import { DepthFirst, type Graph } from "./graph.ts";

export class Dominators<Node extends number = number> {
  readonly search: DepthFirst<Node>;
  private readonly idom: Int32Array;
  /** A subtree is a range in a preorder walk of the dominator tree, so a query is two comparisons. */
  private readonly subtreeStart: Int32Array;
  private readonly subtreeSize: Int32Array;

  constructor(graph: Graph<Node>) {
    this.search = new DepthFirst<Node>().run(graph);
    const idom = (this.idom = immediateDominators(graph, this.search));
    const size = (this.subtreeSize = new Int32Array(idom.length).fill(1));
    const start = (this.subtreeStart = new Int32Array(idom.length));
    for (let node = idom.length - 1; node > 0; node--) size[idom[node]] += size[node];
    const taken = new Int32Array(idom.length).fill(1);
    for (let node = 1; node < idom.length; node++) {
      start[node] = start[idom[node]] + taken[idom[node]];
      taken[idom[node]] += size[node];
    }
  }

  /** The immediate dominator of a reachable block. The entry's is itself. */
  parent(block: Node): Node {
    return this.search.preorder.get(this.idom[this.search.number(block)]);
  }

  /** Whether every path from the entry to `block` passes through `dominator`. True when there is no such path. */
  dominates(dominator: Node, block: Node): boolean {
    const above = this.search.number(dominator);
    const below = this.search.number(block);
    if (above === -1 || below === -1) return below === -1;
    const distance = this.subtreeStart[below] - this.subtreeStart[above];
    return distance >= 0 && distance < this.subtreeSize[above];
  }
}

function immediateDominators<Node extends number>(graph: Graph<Node>, search: DepthFirst<Node>): Int32Array {
  const count = search.preorder.length;
  const predecessors = Array.from({ length: count }, (): number[] => []);
  for (let node = 0; node < count; node++) {
    const block = search.preorder.get(node);
    for (let index = 0; index < graph.successorCount(block); index++) {
      predecessors[search.number(graph.successor(block, index))].push(node);
    }
  }

  const idom = new Int32Array(count);
  const semi = idom.map((_, node) => node);
  const best = semi.slice();
  const ancestor = new Int32Array(count).fill(-1);
  const bucketHead = ancestor.slice();
  const bucketNext = ancestor.slice();
  const path: number[] = [];

  /** The node of least semidominator on the forest path above `node`. */
  const evaluate = (node: number): number => {
    if (ancestor[node] === -1) return node;
    for (let step = node; ancestor[ancestor[step]] !== -1; step = ancestor[step]) path.push(step);
    for (let step = path.pop(); step !== undefined; step = path.pop()) {
      if (semi[best[ancestor[step]]] < semi[best[step]]) best[step] = best[ancestor[step]];
      ancestor[step] = ancestor[ancestor[step]];
    }
    return best[node];
  };

  for (let node = count - 1; node > 0; node--) {
    const parent = search.parents.get(node);
    for (const predecessor of predecessors[node]) semi[node] = Math.min(semi[node], semi[evaluate(predecessor)]);
    bucketNext[node] = bucketHead[semi[node]];
    bucketHead[semi[node]] = node;
    ancestor[node] = parent;
    for (let waiting = bucketHead[parent]; waiting !== -1; waiting = bucketNext[waiting]) {
      const least = evaluate(waiting);
      idom[waiting] = semi[least] < semi[waiting] ? least : parent;
    }
    bucketHead[parent] = -1;
  }
  for (let node = 1; node < count; node++) if (idom[node] !== semi[node]) idom[node] = idom[idom[node]];
  return idom;
}
