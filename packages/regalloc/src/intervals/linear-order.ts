/**
 * Lays the blocks on a line, each after all its predecessors but those that close a loop, and otherwise as the client
 * has them. A block takes one position for its label, where its parameters are defined, one for each instruction, and
 * one for its exit, where its edges read their arguments. Here a block's place on the line is called its rank.
 */
import { DepthFirst, EMPTY_TABLE, filled, IntList, sized } from "@rucc/base/internal";
import { type AllocFunction, NONE } from "../function.ts";

export class LinearOrder {
  /** By rank. */
  readonly blocks = new IntList();
  hasLoop = false;
  private ranks = EMPTY_TABLE;
  /** By rank, the position of the label; and after the last, the number of positions. */
  private readonly labels = new IntList();
  /** By rank, the last rank with an edge back to it, or NONE. */
  private loopEnds = EMPTY_TABLE;
  /** By position: its instruction or NONE, and the latest position of a call up to it. */
  private readonly insts = new IntList();
  private readonly lastCalls = new IntList();

  private readonly search = new DepthFirst();
  private finished = EMPTY_TABLE;
  /** By block, how many predecessors must still be placed, plus one until the client's order reaches it. */
  private waiting = EMPTY_TABLE;
  private readonly ready = new IntList();

  run(func: AllocFunction): void {
    this.blocks.length = this.labels.length = this.insts.length = this.lastCalls.length = 0;
    this.ranks = filled(this.ranks, func.blockCount, NONE);
    this.loopEnds = filled(this.loopEnds, func.blockCount, NONE);
    this.hasLoop = false;
    this.countForwardEdges(func);
    for (let block = func.entry; block !== NONE; block = func.nextBlock(block)) {
      if (--this.waiting[block] === 0) this.ready.push(block);
      while (this.ready.length > 0) this.place(func, this.ready.pop());
    }
    this.labels.push(this.insts.length);
  }

  rank(block: number): number {
    return this.ranks[block];
  }

  label(rank: number): number {
    return this.labels.get(rank);
  }

  exit(rank: number): number {
    return this.labels.get(rank + 1) - 1;
  }

  loopEnd(rank: number): number {
    return this.loopEnds[rank];
  }

  get length(): number {
    return this.insts.length;
  }

  instAt(position: number): number {
    return this.insts.get(position);
  }

  lastCall(position: number): number {
    return this.lastCalls.get(position);
  }

  private countForwardEdges(func: AllocFunction): void {
    const { postorder } = this.search.run(func);
    const finished = (this.finished = sized(this.finished, func.blockCount));
    const waiting = (this.waiting = filled(this.waiting, func.blockCount, 1));
    for (let index = 0; index < postorder.length; index++) finished[postorder.get(index)] = index;
    for (let block = func.entry; block !== NONE; block = func.nextBlock(block)) {
      for (let edge = 0; edge < func.successorCount(block); edge++) {
        if (finished[func.successor(block, edge)] < finished[block]) waiting[func.successor(block, edge)]++;
      }
    }
  }

  private place(func: AllocFunction, block: number): void {
    const { insts, lastCalls } = this;
    const rank = (this.ranks[block] = this.blocks.length);
    this.blocks.push(block);
    this.labels.push(insts.length);
    let lastCall = rank === 0 ? NONE : lastCalls.get(insts.length - 1);
    insts.push(NONE);
    lastCalls.push(lastCall);
    for (let inst = func.firstInst(block); inst !== NONE; inst = func.nextInst(inst)) {
      if (func.clobbers(inst) !== undefined) lastCall = insts.length;
      insts.push(inst);
      lastCalls.push(lastCall);
    }
    insts.push(NONE);
    lastCalls.push(lastCall);

    for (let edge = 0; edge < func.successorCount(block); edge++) {
      const target = func.successor(block, edge);
      if (this.finished[target] >= this.finished[block]) {
        this.loopEnds[this.ranks[target]] = rank;
        this.hasLoop = true;
      } else if (--this.waiting[target] === 0) {
        this.ready.push(target);
      }
    }
  }
}
