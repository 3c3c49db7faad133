import { Func } from "@rucc/ir";
import { ControlFlow } from "../analysis/control-flow.ts";
import { Copier } from "../edit/copier.ts";
import { Promoter } from "./promoter.ts";

/** For a front end that keeps its variables in slots. One object serves many functions. */
export class SsaBuilder {
  private readonly flow = new ControlFlow();
  private readonly promoter = new Promoter(this.flow);
  private readonly copier = new Copier();
  /** A copy grows here, so that the one which is kept takes just the room that it needs. */
  private draft: Func | undefined = undefined;

  /** Uses up the function, and returns it with its slots promoted, but for those that a debugger is told of, and without its unreachable code. */
  run(func: Func): Func {
    this.flow.invalidate();
    this.flow.update(func);
    this.promoter.run(func);
    return new Func(func.symbol).copyFrom(this.copier.copyFunc(func, (this.draft ??= new Func(func.symbol))));
  }
}
