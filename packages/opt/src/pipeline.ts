/** The passes over one function. This is the only place that knows the order; spec/09-optimiser.md says why. */
import type { Interner } from "@rucc/base";
import { formatGlobal } from "@rucc/base/internal";
import { type Func, verifyFunc } from "@rucc/ir";
import { Aliases } from "./analysis/aliases.ts";
import { ControlFlow } from "./analysis/control-flow.ts";
import type { Globals } from "./analysis/globals.ts";
import { Copier } from "./edit/copier.ts";
import { Duplicator } from "./edit/duplicator.ts";
import { removeStrayMarkers } from "./edit/markers.ts";
import type { Callees } from "./inline/callee.ts";
import { Inliner } from "./inline/inliner.ts";
import { type OptimiseOptions, type PassName, passesOf } from "./options.ts";
import { convertIfs } from "./passes/convert-ifs.ts";
import { DeadCode } from "./passes/dead-code.ts";
import { InvariantHoister } from "./passes/hoist-invariants.ts";
import { BlockMerger } from "./passes/merge-blocks.ts";
import { ValueNumbering } from "./passes/number-values.ts";
import { LaneOrderer } from "./passes/order-lanes.ts";
import { rotateLoops } from "./passes/rotate-loops.ts";
import { JumpThreader } from "./passes/thread-jumps.ts";
import { Promoter } from "./promote/promoter.ts";
import { Simplifier } from "./simplify/simplifier.ts";

/** Passes feed each other, so some are repeated while they find work. The bounds keep the whole linear. */
const INLINING_ROUNDS = 3;
const PROMOTION_ROUNDS = 3;
const THREADING_ROUNDS = 6;
const TIDYING_ROUNDS = 4;
const CONVERSION_ROUNDS = 2;

/** Says whether it may have left work for other passes. */
type Pass = (func: Func) => boolean;

export class Pipeline {
  private readonly names: Interner;
  private readonly options: OptimiseOptions;
  private readonly enabled: ReadonlySet<PassName>;
  private readonly flow = new ControlFlow();
  private readonly passes: Readonly<Record<PassName, Pass>>;

  constructor(names: Interner, globals: Globals, callees: Callees, options: OptimiseOptions) {
    const { flow } = this;
    const copier = new Copier();
    const aliases = new Aliases(globals);
    const promoter = new Promoter(flow);
    const duplicator = new Duplicator(flow, copier, promoter);
    const simplifier = new Simplifier(flow, globals);
    const deadCode = new DeadCode(flow);
    const merger = new BlockMerger(flow);
    const inliner = new Inliner(flow, copier);
    const threader = new JumpThreader(flow, duplicator);
    const numbering = new ValueNumbering(flow, aliases);
    const hoister = new InvariantHoister(flow, aliases);
    const orderer = new LaneOrderer();
    this.names = names;
    this.options = options;
    this.enabled = passesOf(options);
    this.passes = {
      promote: (func) => promoter.run(func),
      simplify: (func) => simplifier.run(func),
      "dead-code": (func) => deadCode.run(func),
      "merge-blocks": (func) => merger.run(func),
      inline: (func) => inliner.run(func, callees),
      "thread-jumps": (func) => threader.run(func),
      "number-values": (func) => numbering.run(func),
      "convert-ifs": (func) => convertIfs(func, flow),
      "rotate-loops": (func) => rotateLoops(func, flow, duplicator),
      "hoist-invariants": (func) => hoister.run(func),
      "order-lanes": (func) => orderer.run(func),
    };
  }

  optimise(func: Func): void {
    this.flow.invalidate();
    removeStrayMarkers(func);
    this.run("promote", func);
    this.tidy(func);
    this.repeat("promote", PROMOTION_ROUNDS, func);
    for (let round = 0; round < INLINING_ROUNDS && this.repeat("inline", 1, func); round++) {
      this.repeat("promote", PROMOTION_ROUNDS, func);
    }
    this.repeat("thread-jumps", THREADING_ROUNDS, func);
    if (this.repeat("number-values", 1, func)) this.repeat("promote", 1, func);
    this.repeat("convert-ifs", CONVERSION_ROUNDS, func);
    const rotated = this.repeat("rotate-loops", 1, func);
    if (this.repeat("hoist-invariants", 1, func) || rotated) this.repeat("number-values", 1, func);
    this.repeat("thread-jumps", 1, func);
    if (func.hasSplitVectors) this.run("order-lanes", func);
  }

  /** For code that another optimiser finished with before its vectors were split. */
  tidyLanes(func: Func): void {
    this.flow.invalidate();
    this.run("simplify", func);
    this.run("dead-code", func);
    this.run("order-lanes", func);
  }

  /** Runs a pass and tidies up after it, while it finds work. Says whether it found any. */
  private repeat(pass: PassName, rounds: number, func: Func): boolean {
    let round = 0;
    for (; round < rounds && this.run(pass, func); round++) this.tidy(func);
    return round > 0;
  }

  private tidy(func: Func): void {
    for (let round = 0, changed = true; changed && round < TIDYING_ROUNDS; round++) {
      this.run("simplify", func);
      this.run("dead-code", func);
      changed = this.run("merge-blocks", func);
    }
  }

  private run(pass: PassName, func: Func): boolean {
    if (!this.enabled.has(pass)) return false;
    const { verify, onTime } = this.options;
    try {
      const began = onTime === undefined ? 0 : performance.now();
      const changed = this.passes[pass](func);
      onTime?.(pass, performance.now() - began);
      if (verify === true) verifyFunc(func, this.names);
      return changed;
    } catch (cause) {
      const reason = cause instanceof Error ? cause.message : String(cause);
      throw new Error(`in pass '${pass}' on ${formatGlobal(this.names, func.symbol.name)}: ${reason}`, { cause });
    }
  }
}
