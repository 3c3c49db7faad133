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

  /** The block ahead of its loop in which to compute what this one needs, or NO_BLOCK if that would not pay. What `isShared` is needed on every turn, by one block or another. */
  hoistingPlace(user: Block, isShared = false): Block {
    const { loops, dominators, frequencies } = this;
    const header = loops.headerOf(user);
    if (header === NO_BLOCK) return NO_BLOCK;
    const frequency = frequencies.block(isShared ? header : user);
    if (frequency < frequencies.block(header) / HOT_SHARE) return NO_BLOCK;
    const above = dominators.parent(header);
    return frequencies.block(above) * 2 <= frequency ? above : NO_BLOCK;
  }
}
