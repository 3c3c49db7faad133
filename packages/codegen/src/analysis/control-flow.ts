/** What the optimising levels know about a function's control flow. */
import { Dominators, Loops, Predecessors } from "@rucc/base/internal";
import type { Block, Func } from "@rucc/ir";
import { Frequencies } from "./frequencies.ts";

export class ControlFlow {
  readonly dominators = new Dominators<Block>();
  readonly predecessors = new Predecessors<Block>();
  readonly loops = new Loops<Block>();
  readonly frequencies = new Frequencies(this.dominators.search, this.loops);

  run(func: Func): void {
    this.loops.run(func, this.dominators.run(func), this.predecessors.run(func));
    this.frequencies.run(func);
  }
}
