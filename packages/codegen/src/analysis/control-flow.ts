/** What the optimising levels know about a function's control flow. */
import { Dominators, Loops, Predecessors } from "@rucc/base/internal";
import { type Block, type Func, NO_BLOCK } from "@rucc/ir";
import { Frequencies } from "./frequencies.ts";

/** A value is worth a register for a whole loop if it is used in one of this many iterations. */
const HOT_SHARE = 8;

export class ControlFlow {
  readonly dominators = new Dominators<Block>();
  readonly predecessors = new Predecessors<Block>();
  readonly loops = new Loops<Block>();
  readonly frequencies = new Frequencies(this.dominators.search, this.loops);

  run(func: Func): void {
    this.loops.run(func, this.dominators.run(func), this.predecessors.run(func));
    this.frequencies.run(func);
  }

  /** The block ahead of its loop in which to compute what this one needs, or NO_BLOCK if that would not pay. */
  hoistingPlace(user: Block): Block {
    const { loops, dominators, frequencies } = this;
    const header = loops.headerOf(user);
    if (header === NO_BLOCK || frequencies.block(user) < frequencies.block(header) / HOT_SHARE) return NO_BLOCK;
    const above = dominators.parent(header);
    return frequencies.block(above) * 2 <= frequencies.block(user) ? above : NO_BLOCK;
  }
}
