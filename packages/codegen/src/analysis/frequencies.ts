/**
 * Estimates how often each block and edge runs.
 *
 * One run of the entry flows forward and divides at each branch by the odds. A loop's header multiplies what enters it,
 * and its exits are scaled so that as much leaves as came in. So blocks go in reverse postorder, but each loop whole.
 */
import { type DepthFirst, EMPTY_TABLE, filled, IntList, type Loops, sized } from "@rucc/base/internal";
import { type Block, type Func, NO_BLOCK } from "@rucc/ir";
import { MAX_FREQUENCY } from "@rucc/mir/internal";
import { Odds, TRIPS } from "./odds.ts";

/** The entry's frequency, unless the hottest block would then be over the limit. */
const ENTRY = 1024;
/** Deeper loops are not multiplied, or a float could overflow and an exit be handed out through a great many. */
const MAX_DEPTH = 8;

export class Frequencies {
  private func!: Func;
  private readonly search: DepthFirst<Block>;
  private readonly loops: Loops<Block>;
  private readonly odds: Odds;

  private blocks = new Float64Array(0);
  private edges = new Float64Array(0);
  private firstEdges = EMPTY_TABLE;
  private scale = 0.5;
  /** A chain for each loop of what it holds directly, in order: blocks, and the headers of inner loops. */
  private firstMembers = EMPTY_TABLE;
  private nextMembers = EMPTY_TABLE;
  /** Pairs of an edge and its target, for the exits of the loops that are not finished. */
  private readonly exits = new IntList();

  constructor(search: DepthFirst<Block>, loops: Loops<Block>) {
    this.search = search;
    this.loops = loops;
    this.odds = new Odds(search, loops);
  }

  run(func: Func): void {
    const { postorder } = this.search;
    this.func = func;
    this.odds.begin(func);
    this.firstEdges = sized(this.firstEdges, func.blockCount);
    this.firstMembers = filled(this.firstMembers, func.blockCount, NO_BLOCK);
    this.nextMembers = sized(this.nextMembers, func.blockCount);
    let edgeCount = 0;
    for (let index = 0; index < postorder.length; index++) {
      const block = postorder.get(index);
      this.firstEdges[block] = edgeCount;
      edgeCount += func.successorCount(block);
      if (block === func.entry) continue;
      const owner = this.ownerOf(block);
      this.nextMembers[block] = this.firstMembers[owner];
      this.firstMembers[owner] = block;
    }
    if (this.blocks.length < func.blockCount) this.blocks = new Float64Array(2 * func.blockCount);
    if (this.edges.length < edgeCount) this.edges = new Float64Array(2 * edgeCount);
    this.blocks.fill(0, 0, func.blockCount)[func.entry] = 1;
    this.flowThrough(func.entry, 0);

    let most = 1;
    for (let index = 0; index < postorder.length; index++) most = Math.max(most, this.blocks[postorder.get(index)]);
    this.scale = Math.min(ENTRY, MAX_FREQUENCY / most);
  }

  block(block: Block): number {
    return this.rounded(this.blocks[block]);
  }

  edge(block: Block, index: number): number {
    return this.rounded(this.edges[this.firstEdges[block] + index]);
  }

  private rounded(frequency: number): number {
    return Math.min(Math.max(frequency * this.scale + 0.5, 1), MAX_FREQUENCY) | 0;
  }

  /** The loop that has the block as a member, or the entry. A header is a member of the loop around its own. */
  private ownerOf(block: Block): Block {
    const { loops } = this;
    let loop = loops.headerOf(block);
    if (loop === block) loop = loops.parent(loop);
    return loop === NO_BLOCK ? this.func.entry : loop;
  }

  /** Does a loop or the whole function. */
  private flowThrough(header: Block, depth: number): void {
    const { blocks, exits } = this;
    const entering = blocks[header];
    const firstExit = exits.length;
    if (depth > 0) blocks[header] *= TRIPS;
    this.divide(header, header);
    for (let block = this.firstMembers[header] as Block; block !== NO_BLOCK; block = this.nextMembers[block] as Block) {
      if (this.loops.headerOf(block) === block && depth < MAX_DEPTH) {
        this.flowThrough(block, depth + 1);
      } else {
        this.divide(block, header);
        this.adoptMembers(block);
      }
    }
    if (depth > 0) this.leave(header, firstExit, entering);
  }

  /** Makes the members of a loop that is too deep those of the loop around it. */
  private adoptMembers(header: Block): void {
    const { firstMembers, nextMembers } = this;
    if (firstMembers[header] === NO_BLOCK) return;
    let last = firstMembers[header];
    while (nextMembers[last] !== NO_BLOCK) last = nextMembers[last];
    nextMembers[last] = nextMembers[header];
    nextMembers[header] = firstMembers[header];
  }

  private divide(block: Block, loop: Block): void {
    const { func, edges } = this;
    const first = this.firstEdges[block];
    const count = func.successorCount(block);
    let total = 0;
    for (let index = 0; index < count; index++)
      total += edges[first + index] = count === 1 ? 1 : this.odds.of(block, index);
    for (let index = 0; index < count; index++) {
      edges[first + index] *= this.blocks[block] / total;
      this.deliver(first + index, func.successor(block, index), loop);
    }
  }

  private deliver(edge: number, target: Block, loop: Block): void {
    if (target === loop) return;
    if (loop === this.func.entry || this.loops.contains(loop, target)) {
      this.blocks[target] += this.edges[edge];
    } else {
      this.exits.push(edge);
      this.exits.push(target);
    }
  }

  private leave(header: Block, firstExit: number, entering: number): void {
    const { exits, edges } = this;
    const end = exits.length;
    let leaving = Number.MIN_VALUE;
    for (let exit = firstExit; exit < end; exit += 2) leaving += edges[exits.get(exit)];
    // Those that leave the next loop too are put back, never ahead of the one being read.
    exits.length = firstExit;
    for (let exit = firstExit; exit < end; exit += 2) {
      const edge = exits.get(exit);
      edges[edge] = (edges[edge] / leaving) * entering;
      this.deliver(edge, exits.get(exit + 1) as Block, this.ownerOf(header));
    }
  }
}
