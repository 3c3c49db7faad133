/**
 * Decides which blocks take a piece as a parameter: the iterated dominance frontier of its writes.
 *
 * Two cheap tests prune that. A piece that is always written before it is read in the same block needs none. And if its
 * first access is a write whose block dominates every read, it is dead outside the blocks that that one dominates.
 */
import { EMPTY_TABLE, filled, IntList } from "@rucc/base/internal";
import { type Block, type Func, NO_BLOCK } from "@rucc/ir";
import { Chains, END } from "../analysis/chains.ts";
import type { ControlFlow } from "../analysis/control-flow.ts";
import { Frontiers } from "./frontiers.ts";
import { NONE } from "./pieces.ts";

export class Placement {
  /** By block, the pieces that it takes. */
  readonly params = new Chains();

  private readonly flow: ControlFlow;
  private readonly writers = new Chains<Block>();
  private readonly frontiers: Frontiers;
  /** The pieces that some block reads before it writes them. */
  private readonly shared = new IntList();
  private isShared = EMPTY_TABLE;
  /** By piece, a block outside whose subtree it is dead. */
  private homes = EMPTY_TABLE;
  /** By block, the last piece that it was given. */
  private given = EMPTY_TABLE;
  private readonly pending = new IntList<Block>();

  constructor(flow: ControlFlow) {
    this.flow = flow;
    this.frontiers = new Frontiers(flow);
  }

  reset(pieceCount: number): void {
    this.writers.reset(pieceCount);
    this.shared.clear();
    this.isShared = filled(this.isShared, pieceCount, 0);
    this.homes = filled(this.homes, pieceCount, NO_BLOCK);
  }

  /** Accesses must be noted in the order of the blocks. */
  noteWrite(piece: number, block: Block): void {
    if (this.homes[piece] === NO_BLOCK) this.homes[piece] = block;
    if (!this.writers.startsWith(piece, block)) this.writers.add(piece, block);
  }

  noteRead(piece: number, block: Block): void {
    if (this.writers.startsWith(piece, block)) return;
    const { dominators, order } = this.flow;
    const home = this.homes[piece] as Block;
    if (home === NO_BLOCK || !dominators.dominates(home, block)) this.homes[piece] = order.get(0);
    if (this.isShared[piece] === 0) this.shared.push(piece);
    this.isShared[piece] = 1;
  }

  run(func: Func): void {
    this.params.reset(func.blockCount);
    if (this.shared.length === 0) return;
    this.frontiers.run(func);
    this.given = filled(this.given, func.blockCount, NONE);
    for (let index = this.shared.length - 1; index >= 0; index--) this.place(this.shared.get(index));
  }

  private place(piece: number): void {
    const { pending, writers, frontiers, given } = this;
    const home = this.homes[piece] as Block;
    for (let link = writers.first(piece); link !== END; link = writers.next(link)) {
      if (writers.item(link) !== home) frontiers.take(writers.item(link), pending);
    }
    while (pending.length > 0) {
      const join = pending.pop();
      if (given[join] === piece || join === home || !this.flow.dominators.dominates(home, join)) continue;
      given[join] = piece;
      this.params.add(join, piece);
      frontiers.take(join, pending);
    }
    frontiers.restore();
  }
}
