/** How far loops can carry a value past its last use, by range maxima over the edges that go backward. */
import { NONE } from "../function.ts";
import type { LinearOrder } from "./linear-order.ts";

export class LoopReach {
  /** A binary tree in an array. A leaf is the last rank that a chain of overlapping loops from that header reaches. */
  private readonly tree: Int32Array;
  private readonly count: number;

  constructor(order: LinearOrder) {
    this.count = order.blocks.length;
    this.tree = new Int32Array(2 * this.count).fill(NONE);
    for (let header = this.count - 1; header >= 0; header--) {
      const end = order.loopEnd(header);
      if (end === NONE) continue;
      const reach = Math.max(end, this.maximum(header + 1, end));
      for (let node = header + this.count; node > 0; node >>= 1) this.tree[node] = Math.max(this.tree[node], reach);
    }
  }

  /** The last rank that a value defined and last used in these can be live out of, or NONE if no loop prolongs it. */
  lastRank(definition: number, lastUse: number): number {
    const reach = this.maximum(definition + 1, lastUse);
    return reach >= lastUse ? reach : NONE;
  }

  private maximum(first: number, last: number): number {
    let result = NONE;
    for (let low = first + this.count, high = last + 1 + this.count; low < high; low >>= 1, high >>= 1) {
      if (low & 1) result = Math.max(result, this.tree[low++]);
      if (high & 1) result = Math.max(result, this.tree[--high]);
    }
    return result;
  }
}
