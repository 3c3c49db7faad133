/**
 * Orders the blocks so that hot edges fall through, after Pettis and Hansen: edges join chains of blocks end to end, the
 * most valuable first. A loop that is tested at the top comes out rotated, because its jump back is worth the most.
 */
import { EMPTY_TABLE, filled, IntList, sized } from "@rucc/base/internal";
import { type Block, type MachineFunc } from "@rucc/mir";
import { NO_BLOCK } from "@rucc/mir/internal";
import { Flow } from "@rucc/target/internal";

/** Falling out of a jump saves an instruction as well as a taken branch. */
const JUMP_VALUE = 1.1;
/** A branch that falls into a join makes both its other edge and the join's other edge jump. */
const JOIN_VALUE = 0.35;
/** Where there is little to choose, the order that was given keeps jumps short. */
const NEIGHBOUR_VALUE = 1.7;
/** A chain that runs this many times less than the entry goes to the end. */
const COLD_SHARE = 128;
/** A loop is aligned if it is entered by jumps this many times more than through the padding, and is no colder. */
const ALIGN_SHARE = 4;

export class Placement {
  /** By edge, how often it is taken; and by block, its first edge. */
  private readonly weights = new IntList();
  private firstEdges = EMPTY_TABLE;
  private readonly sources = new IntList<Block>();
  private readonly targets = new IntList<Block>();
  private keys = new Float64Array(0);
  private predecessorCounts = EMPTY_TABLE;
  /** By block: its neighbours in its chain, and at either end of one, the other end. */
  private nexts = EMPTY_TABLE;
  private previous = EMPTY_TABLE;
  private otherEnds = EMPTY_TABLE;
  private readonly order = new IntList<Block>();
  private readonly cold = new IntList<Block>();
  private marks = EMPTY_TABLE;

  /** Notes the frequency of each edge, which is that of its colder end so long as none is critical. */
  weighEdges(func: MachineFunc): void {
    this.weights.clear();
    this.firstEdges = sized(this.firstEdges, func.blockCount);
    for (let block = func.entry; block !== NO_BLOCK; block = func.nextBlock(block)) {
      this.firstEdges[block] = this.weights.length;
      for (let edge = 0; edge < func.successorCount(block); edge++) {
        this.weights.push(Math.min(func.frequency(block), func.frequency(func.successor(block, edge))));
      }
    }
  }

  run(func: MachineFunc, loopAlign: number): void {
    const { order } = this;
    this.formChains(func, this.rankEdges(func));
    this.orderChains(func);
    for (let index = 1; index < order.length; index++) {
      func.removeBlock(order.get(index));
      func.placeBlock(order.get(index), order.get(index - 1));
    }
    if (loopAlign > 1) this.alignLoops(func, loopAlign);
  }

  /** Sorts the edges that could fall through, by keys that have the value above the edge's number. */
  private rankEdges(func: MachineFunc): number {
    const { sources, targets } = this;
    const counts = (this.predecessorCounts = filled(this.predecessorCounts, func.blockCount, 0));
    for (let block = func.entry; block !== NO_BLOCK; block = func.nextBlock(block)) {
      for (let edge = 0; edge < func.successorCount(block); edge++) counts[func.successor(block, edge)]++;
    }
    const limit = this.weights.length;
    if (this.keys.length < limit) this.keys = new Float64Array(2 * limit);
    const passed = (this.marks = filled(this.marks, func.blockCount, 0));
    sources.length = targets.length = 0;
    for (let block = func.entry; block !== NO_BLOCK; block = func.nextBlock(block)) {
      passed[block] = 1;
      const { flow } = func.form(func.lastInst(block));
      for (let edge = flow === Flow.Jump ? 0 : flow === Flow.Branch ? 1 : -1; edge >= 0; edge--) {
        const target = func.successor(block, edge);
        let value = this.weights.get(this.firstEdges[block] + edge);
        value *= flow === Flow.Jump ? JUMP_VALUE : counts[target] > 1 ? JOIN_VALUE : 1;
        const closesLoop = flow === Flow.Jump && passed[target] === 1 && func.successorCount(target) === 2;
        if (closesLoop || target === func.nextBlock(block)) value *= NEIGHBOUR_VALUE;
        this.keys[sources.length] = Math.floor((64 - Math.log2(value)) * 4096) * limit + sources.length;
        sources.push(block);
        targets.push(target);
      }
    }
    this.keys.subarray(0, sources.length).sort();
    return limit;
  }

  private formChains(func: MachineFunc, limit: number): void {
    const nexts = (this.nexts = filled(this.nexts, func.blockCount, NO_BLOCK));
    const previous = (this.previous = filled(this.previous, func.blockCount, NO_BLOCK));
    const otherEnds = (this.otherEnds = sized(this.otherEnds, func.blockCount));
    for (let block = 0; block < func.blockCount; block++) otherEnds[block] = block;
    for (let place = 0; place < this.sources.length; place++) {
      const source = this.sources.get(this.keys[place] % limit);
      const target = this.targets.get(this.keys[place] % limit);
      if (nexts[source] !== NO_BLOCK || previous[target] !== NO_BLOCK || otherEnds[source] === target) continue;
      nexts[source] = target;
      previous[target] = source;
      const head = otherEnds[source];
      const tail = otherEnds[target];
      otherEnds[head] = tail;
      otherEnds[tail] = head;
    }
  }

  /** A chain goes where the first of its blocks was. */
  private orderChains(func: MachineFunc): void {
    const { order, cold, nexts, previous } = this;
    const placed = (this.marks = filled(this.marks, func.blockCount, 0));
    order.length = cold.length = 0;
    for (let block = func.entry; block !== NO_BLOCK; block = func.nextBlock(block)) {
      if (placed[block] === 1) continue;
      let head = block;
      while (previous[head] !== NO_BLOCK) head = previous[head] as Block;
      let hottest = 0;
      for (let link = head; link !== NO_BLOCK; link = nexts[link] as Block)
        hottest = Math.max(hottest, func.frequency(link));
      const list = hottest * COLD_SHARE < func.frequency(func.entry) ? cold : order;
      for (let link = head; link !== NO_BLOCK; link = nexts[link] as Block) {
        placed[link] = 1;
        list.push(link);
      }
    }
    for (let index = 0; index < cold.length; index++) order.push(cold.get(index));
  }

  private alignLoops(func: MachineFunc, align: number): void {
    const passed = (this.marks = filled(this.marks, func.blockCount, 0));
    for (let block = func.entry; block !== NO_BLOCK; block = func.nextBlock(block)) {
      passed[block] = 1;
      // The handlers of a threaded interpreter are a quarter faster for it.
      if (func.labels.size > 0 && func.labels.has(block)) func.setAlign(block, align);
      for (let edge = 0; edge < func.successorCount(block); edge++) {
        const target = func.successor(block, edge);
        if (passed[target] === 0) continue;
        const weight = this.weights.get(this.firstEdges[block] + edge);
        const above = func.prevBlock(target);
        const falling =
          this.nexts[above] === target ? Math.min(func.frequency(above), func.frequency(target) - weight) : 0;
        if (
          weight >= ALIGN_SHARE * Math.max(falling, func.frequency(func.entry)) &&
          weight * 2 >= func.frequency(target)
        ) {
          func.setAlign(target, align);
        }
      }
    }
  }
}
