/** The passes over one function. This is the only place that knows the order; spec/09-optimiser.md says why. */
import type { Interner } from "@rucc/base";
import { formatGlobal } from "@rucc/base/internal";
import { type Func, verifyFunc } from "@rucc/ir";
import { Aliases } from "./analysis/aliases.ts";
import { ControlFlow } from "./analysis/control-flow.ts";
import type { Globals } from "./analysis/globals.ts";
import { hasIndirectCall } from "./census.ts";
import { Copier } from "./edit/copier.ts";
import { releaseHolders } from "./edit/declarations.ts";
import { Duplicator } from "./edit/duplicator.ts";
import { removeStrayMarkers } from "./edit/markers.ts";
import type { Callees } from "./inline/callee.ts";
import { Inliner } from "./inline/inliner.ts";
import { LoopContext } from "./loops/context.ts";
import { reduceStrength } from "./loops/reduce-strength.ts";
import { sinkStores } from "./loops/sink-stores.ts";
import { splitLoops } from "./loops/split.ts";
import { unrollLoops } from "./loops/unroll.ts";
import { unswitchLoops } from "./loops/unswitch.ts";
import { widenCounters } from "./loops/widen.ts";
import { type OptimiseOptions, type PassName, passesOf } from "./options.ts";
import { boundValues } from "./passes/bound-values.ts";
import { LoadCarrier } from "./passes/carry-loads.ts";
import { convertIfs } from "./passes/convert-ifs.ts";
import { DeadCode } from "./passes/dead-code.ts";
import { dropDeadStores } from "./passes/dead-stores.ts";
import { InvariantHoister } from "./passes/hoist-invariants.ts";
import { joinTests } from "./passes/join-tests.ts";
import { knowLibrary } from "./passes/know-library.ts";
import { loopRecursion } from "./passes/loop-recursion.ts";
import { BlockMerger } from "./passes/merge-blocks.ts";
import { ValueNumbering } from "./passes/number-values.ts";
import { LaneOrderer } from "./passes/order-lanes.ts";
import { rotateLoops } from "./passes/rotate-loops.ts";
import { JumpThreader } from "./passes/thread-jumps.ts";
import { unwrapFloats } from "./passes/unwrap-floats.ts";
import { unwrapReferences } from "./passes/unwrap-references.ts";
import { Promoter } from "./promote/promoter.ts";
import { Simplifier } from "./simplify/simplifier.ts";
import { packLanes } from "./vectorise/blocks.ts";
import { vectoriseLoops } from "./vectorise/loops.ts";

/** Passes feed each other, so some are repeated while they find work. The bounds keep the whole linear. */
const INLINING_ROUNDS = 3;
const PROMOTION_ROUNDS = 3;
const THREADING_ROUNDS = 6;
const TIDYING_ROUNDS = 4;
const CONVERSION_ROUNDS = 3;
const UNROLLING_ROUNDS = 3;
const UNSWITCHING_ROUNDS = 2;

/** These leave the blocks as they were. Merging would only take away the preheaders that the next pass needs. */
const KEEPING_BLOCKS: ReadonlySet<PassName> = new Set([
  "widen-counters",
  "reduce-strength",
  "sink-stores",
  "dead-stores",
]);

/** Says whether it may have left work for other passes. */
type Pass = (func: Func) => boolean;

export class Pipeline {
  private readonly names: Interner;
  private readonly options: OptimiseOptions;
  private readonly enabled: ReadonlySet<PassName>;
  private readonly flow = new ControlFlow();
  private readonly simplifier: Simplifier;
  private readonly loops: LoopContext;
  /** Whether the function at hand may yet be inlined. */
  private isEarly = true;
  /** Those that share what they know of the loops, for as long as no other pass runs. */
  private readonly loopPasses: object;
  private readonly passes: Readonly<Record<PassName, Pass>>;

  constructor(names: Interner, globals: Globals, callees: Callees, options: OptimiseOptions) {
    const { flow } = this;
    const copier = new Copier();
    const aliases = new Aliases(globals);
    const promoter = new Promoter(flow);
    const duplicator = new Duplicator(flow, copier, promoter);
    const simplifier = (this.simplifier = new Simplifier(flow, globals));
    const deadCode = new DeadCode(flow);
    const merger = new BlockMerger(flow);
    const inliner = new Inliner(flow, copier, options.debugInfo === true);
    const threader = new JumpThreader(flow, duplicator);
    const numbering = new ValueNumbering(flow, aliases);
    const hoister = new InvariantHoister(flow, aliases);
    const orderer = new LaneOrderer();
    const carrier = new LoadCarrier(flow, aliases, promoter);
    const loops = (this.loops = new LoopContext(flow, aliases, promoter));
    this.names = names;
    this.options = options;
    this.enabled = passesOf(options);
    const loopPasses = (this.loopPasses = {
      "sink-stores": (func: Func): boolean => sinkStores(func, loops),
      "unswitch-loops": (func: Func): boolean => unswitchLoops(func, loops),
      "unroll-loops": (func: Func): boolean => unrollLoops(func, loops, this.isEarly),
      "widen-counters": (func: Func): boolean => widenCounters(func, loops),
      "vectorise-loops": (func: Func): boolean => vectoriseLoops(func, loops),
      "reduce-strength": (func: Func): boolean => reduceStrength(func, loops),
      "split-loops": (func: Func): boolean => splitLoops(func, loops),
    });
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
      "know-library": (func) => knowLibrary(func, flow, globals),
      "loop-recursion": (func) => loopRecursion(func, flow, aliases),
      "unwrap-floats": (func) => unwrapFloats(func, flow),
      "unwrap-references": (func) => unwrapReferences(func, flow, globals),
      "join-tests": (func) => joinTests(func, flow),
      "bound-values": (func) => boundValues(func, flow),
      "carry-loads": (func) => carrier.run(func),
      "dead-stores": (func) => dropDeadStores(func, flow, aliases),
      ...loopPasses,
      "pack-lanes": (func) => packLanes(func, flow, aliases),
    };
  }

  /** All that makes a function simpler, which is how its callers want to inline it. */
  optimise(func: Func): void {
    this.isEarly = true;
    this.begin();
    removeStrayMarkers(func);
    releaseHolders(func);
    this.run("promote", func);
    this.tidy(func);
    this.repeat("promote", PROMOTION_ROUNDS, func);
    this.inline(func);
    this.once(func, "unwrap-references");
    this.repeat("thread-jumps", THREADING_ROUNDS, func);
    const callsPointer = hasIndirectCall(func);
    this.numberValues(func);
    // A closure's code is often known only once its fields have been.
    for (let round = 0; callsPointer && round < INLINING_ROUNDS && this.inline(func); round++) this.numberValues(func);
    if (this.once(func, "loop-recursion") && this.once(func, "unwrap-references")) this.numberValues(func);
    this.once(func, "know-library", "unwrap-floats", "bound-values", "join-tests");
    this.repeat("convert-ifs", CONVERSION_ROUNDS, func);
    if (this.hasLoops(func)) this.simplifyLoops(func);
    this.once(func, "carry-loads", "dead-stores", "thread-jumps");
    if (func.hasSplitVectors) this.run("order-lanes", func);
  }

  /** What makes a function faster and larger, once it has been inlined wherever it will be. */
  finish(func: Func): void {
    this.isEarly = false;
    this.begin();
    if (this.hasLoops(func)) this.speedUpLoops(func);
    if (this.run("pack-lanes", func)) this.run("dead-code", func);
  }

  private begin(): void {
    this.flow.invalidate();
    this.simplifier.forget();
  }

  private inline(func: Func): boolean {
    let round = 0;
    for (; round < INLINING_ROUNDS && this.once(func, "inline"); round++)
      this.repeat("promote", PROMOTION_ROUNDS, func);
    return round > 0;
  }

  private numberValues(func: Func): void {
    if (this.once(func, "number-values")) this.once(func, "promote");
  }

  private simplifyLoops(func: Func): void {
    this.loops.forget();
    let changed = this.once(func, "rotate-loops");
    changed = this.run("hoist-invariants", func) || changed;
    if (this.repeat("unswitch-loops", UNSWITCHING_ROUNDS, func)) {
      this.once(func, "rotate-loops");
      this.run("hoist-invariants", func);
      changed = true;
    }
    if (this.repeat("unroll-loops", UNROLLING_ROUNDS, func)) {
      this.once(func, "promote");
      this.run("hoist-invariants", func);
      changed = true;
    }
    if (changed) this.numberValues(func);
    if (this.once(func, "sink-stores")) this.run("hoist-invariants", func);
    this.run("merge-blocks", func);
  }

  private speedUpLoops(func: Func): void {
    this.loops.forget();
    this.loops.finished.clear();
    if (this.once(func, "widen-counters")) this.shareValues(func);
    let changed = this.once(func, "vectorise-loops");
    changed = this.repeat("unroll-loops", UNROLLING_ROUNDS, func) || changed;
    if (this.once(func, "reduce-strength", "split-loops") || changed) {
      this.run("hoist-invariants", func);
      this.numberValues(func);
    }
    this.run("merge-blocks", func);
  }

  /** As `numberValues`, between two passes that want the same loops. */
  private shareValues(func: Func): void {
    this.run("hoist-invariants", func);
    if (this.run("number-values", func)) this.tidy(func, false);
  }

  private hasLoops(func: Func): boolean {
    return this.options.level !== 1 && this.flow.loops(func).headers.length > 0;
  }

  /** Runs each pass, and tidies up after it if it finds work. Says whether any did. */
  private once(func: Func, ...passes: PassName[]): boolean {
    return passes.filter((pass) => this.repeat(pass, 1, func)).length > 0;
  }

  /** For code that another optimiser finished with before its vectors were split. */
  tidyLanes(func: Func): void {
    this.begin();
    this.run("simplify", func);
    this.run("dead-code", func);
    this.run("order-lanes", func);
  }

  /** Runs a pass and tidies up after it, while it finds work. Says whether it found any. */
  private repeat(pass: PassName, rounds: number, func: Func): boolean {
    let round = 0;
    for (; round < rounds && this.run(pass, func); round++) this.tidy(func, !KEEPING_BLOCKS.has(pass));
    return round > 0;
  }

  private tidy(func: Func, merges = true): void {
    for (let round = 0, changed = true; changed && round < TIDYING_ROUNDS; round++) {
      this.run("simplify", func);
      this.run("dead-code", func);
      changed = merges && this.run("merge-blocks", func);
    }
  }

  private run(pass: PassName, func: Func): boolean {
    if (!this.enabled.has(pass)) return false;
    const { verify, onTime } = this.options;
    try {
      const began = onTime === undefined ? 0 : performance.now();
      const changed = this.passes[pass](func);
      if (!(pass in this.loopPasses)) this.loops.forget();
      onTime?.(pass, performance.now() - began);
      if (verify === true) verifyFunc(func, this.names);
      this.options.afterPass?.(pass, func);
      return changed;
    } catch (cause) {
      const reason = cause instanceof Error ? cause.message : String(cause);
      throw new Error(`in pass '${pass}' on ${formatGlobal(this.names, func.symbol.name)}: ${reason}`, { cause });
    }
  }
}
