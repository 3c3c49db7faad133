/** What the loop passes share. */
import type { Block, Func } from "@rucc/ir";
import type { Aliases } from "../analysis/aliases.ts";
import type { ControlFlow } from "../analysis/control-flow.ts";
import { costOfFunc } from "../analysis/cost.ts";
import { edgesOf } from "../edit/blocks.ts";
import type { Promoter } from "../promote/promoter.ts";
import { LoopEditor } from "./editor.ts";
import { innermostLoops, type Loop } from "./loop.ts";

/** In a function that costs more than this, a loop that is behind so many branches is not worth a second copy. */
const LARGE = 300;
const RARE = 4;
const MAX_STEPS = 32;

export class LoopContext {
  readonly flow: ControlFlow;
  readonly aliases: Aliases;
  readonly promoter: Promoter;
  /** The headers of the fast loops of the function at hand, and of the loops that only finish their work. */
  readonly finished = new Set<Block>();
  /** These are kept for as long as no pass changes anything. */
  private loops: Loop[] | undefined = undefined;
  private hasAliases = false;
  private cost: number | undefined = undefined;

  constructor(flow: ControlFlow, aliases: Aliases, promoter: Promoter) {
    this.flow = flow;
    this.aliases = aliases;
    this.promoter = promoter;
  }

  forget(): void {
    this.loops = this.cost = undefined;
    this.hasAliases = false;
  }

  /** Whether the loop probably takes too little of its function's time to be worth more code. For use in a plan. */
  isRare({ func, preheader }: Loop): boolean {
    const { flow } = this;
    if (func.symbol.cold) return true;
    if ((this.cost ??= costOfFunc(func)) <= LARGE) return false;
    const outer = flow.loops(func).headerOf(preheader);
    let branches = 0;
    for (let block = preheader, step = 0; block !== outer && block !== func.entry && step < MAX_STEPS; step++) {
      const parent = flow.dominators.parent(block);
      const others = edgesOf(func, func.lastInst(parent)).map((edge) => func.edgeTarget(edge));
      // A way that ends the function or leaves a loop is no rival.
      const isRival = (other: Block): boolean =>
        other !== block &&
        func.successorCount(other) > 0 &&
        flow.loops(func).depth(other) >= flow.loops(func).depth(parent);
      if (flow.predecessors.count(block) === 1 && others.some(isRival)) branches++;
      block = parent;
    }
    return branches >= RARE;
  }

  /**
   * Offers each innermost loop to `plan`, which changes nothing, and then makes the changes that it returned. So the
   * analyses are good for every plan. A change says whether it was made.
   */
  transform(
    func: Func,
    plan: (loop: Loop) => ((editor: LoopEditor) => boolean) | undefined,
    needsAliases = false,
  ): boolean {
    const loops = (this.loops ??= innermostLoops(func, this.flow));
    if (needsAliases && !this.hasAliases && loops.length > 0) this.aliases.run(func, this.flow);
    this.hasAliases ||= needsAliases;
    const changes = loops.flatMap((loop) => plan(loop) ?? []);
    if (changes.length === 0) return false;
    const editor = new LoopEditor(func, this.flow, this.promoter, loops);
    const made = changes.filter((change) => change(editor));
    editor.commit();
    this.forget();
    return made.length > 0;
  }
}
