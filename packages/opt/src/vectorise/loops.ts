/**
 * The `vectorise-loops` pass: puts a loop that does several turns at once in front of the original, or one `memset` or
 * `memmove` if that is all that the loop does.
 *
 *     guards -> fast loop -> end -> the original loop, for the turns that are left -> exit
 *        \------------------------/    \------------------------------------------------/
 *
 * The fast loop is built where nothing leads to it, and is joined in only if it turns out cheaper than the turns that it does.
 */
import { type Block, Builder, type Edge, type Func, type Inst, IntCond, NO_VALUE, Opcode, type Target } from "@rucc/ir";
import { Type, type Value } from "@rucc/ir";
import { PLACE, sizeOf, type Vector, VECTOR_BYTES } from "@rucc/ir/internal";
import { addressOf, typeOfAccess } from "../analysis/aliases.ts";
import { instsOf } from "../edit/blocks.ts";
import type { LoopContext } from "../loops/context.ts";
import type { CountedLoop, Hazard } from "../loops/counted.ts";
import type { LoopEditor } from "../loops/editor.ts";
import type { Loop } from "../loops/loop.ts";
import type { Bound } from "../loops/turns.ts";
import { emitBulk, findBulk } from "./bulk.ts";
import { timeOf } from "./cost.ts";
import { Lanes, NoLanes } from "./lanes.ts";
import { hazardsAt, type Plan, planLoop } from "./plan.ts";
import { Reductions } from "./reductions.ts";

/** A value may take up to this many registers. */
const MAX_PARTS = 4;
/** A fast loop that costs no more than this does twice as many turns at once, if it can. */
const SMALL = 24;
/** It must cost at most this share of the same turns in the original. */
const GAIN = 0.85;
/** After a fast loop this wide, one a quarter as wide takes what it can of the rest. */
const WIDE = 16;

export function vectoriseLoops(func: Func, context: LoopContext): boolean {
  return context.transform(
    func,
    (loop) => {
      const plan =
        context.finished.has(loop.header) || context.isRare(loop) ? undefined : planLoop(loop, context.aliases);
      if (plan === undefined) return undefined;
      return (editor) => {
        const vectoriser = new Vectoriser(plan, editor);
        if (!vectoriser.run()) return false;
        for (const header of [loop.header, ...vectoriser.headers]) context.finished.add(header);
        return true;
      };
    },
    true,
  );
}

/** How far the fast loops have come. */
interface Progress {
  /** The number of turns done. */
  readonly done: Value;
  /** By the parameter of each reduction, its value so far. */
  readonly totals: ReadonlyMap<Value, Value>;
  /** Values of the last turn that are neither of those, nor affine. */
  readonly lasts: ReadonlyMap<Value, Value>;
}

class Vectoriser {
  readonly headers: Block[] = [];
  private readonly plan: Plan;
  private readonly counted: CountedLoop;
  private readonly loop: Loop;
  private readonly func: Func;
  private readonly editor: LoopEditor;
  private readonly builder: Builder;
  /** What the code after the loop needs, if it is left from the latch. */
  private readonly results: readonly Value[];
  /** The cost of one turn of the last fast loop. */
  private time = 0;

  constructor(plan: Plan, editor: LoopEditor) {
    const { counted } = plan;
    const { loop } = counted;
    const { func } = loop;
    this.plan = plan;
    this.counted = counted;
    this.loop = loop;
    this.func = func;
    this.editor = editor;
    this.builder = new Builder(func);
    const passed = loop.exitsOf(loop.latch).flatMap((edge) => func.edgeArgs(edge));
    const later = [...editor.usedAfter(loop)].filter((value) => loop.runsEveryTurn(func.blockOf(value)));
    this.results =
      counted.latchExit === undefined ? [] : [...new Set([...passed, ...later])].filter((value) => loop.defines(value));
  }

  run(): boolean {
    const { func, loop, plan } = this;
    const bulk = findBulk(plan, this.results);
    if (bulk !== undefined)
      return this.attempt(1, [], (turns, start) => ({
        ...start,
        done: emitBulk(this.builder, this.counted, bulk, turns),
      }));
    const sizes = [
      ...plan.accesses.map((access) => typeOfAccess(func, access)),
      ...plan.reductions.map(({ param }) => func.type(param)),
    ].map(sizeOf);
    if (sizes.length === 0) return false;
    const widest = (MAX_PARTS * VECTOR_BYTES) / Math.max(...sizes);
    const natural = VECTOR_BYTES / Math.min(...sizes);
    const scalarTime = loop.insts.reduce((sum, inst) => sum + timeOf(func, inst), 0);
    // A sum widens only as it gathers, and so needs no room for all its lanes.
    const least = plan.accesses.every(
      (access) => natural * sizeOf(typeOfAccess(func, access)) <= MAX_PARTS * VECTOR_BYTES,
    )
      ? natural
      : widest;
    const doubles =
      scalarTime <= SMALL &&
      2 * least <= Math.max(widest, natural === least && plan.reductions.length > 0 ? 2 * natural : 0);
    for (let width = doubles ? 2 * least : least; width >= least; width /= 2) {
      const hazards = hazardsAt(plan, width);
      if (hazards === undefined) continue;
      const widths = width >= WIDE ? [width, width / 4] : [width];
      return this.attempt(widths[widths.length - 1], hazards, (turns, start) => {
        const progress =
          widths.length === 1 ? this.emitLoop(width, turns, start) : this.emitIfEnough(width, turns, start);
        if (this.time > GAIN * scalarTime * width) throw new NoLanes();
        return widths.length === 1 ? progress : this.emitIfEnough(widths[1], turns, progress);
      });
    }
    return false;
  }

  private attempt(
    least: number,
    hazards: readonly Hazard[],
    emit: (turns: Value, start: Progress) => Progress,
  ): boolean {
    const { func, loop, counted, builder, plan } = this;
    counted.hazards.push(...hazards);
    if (!counted.canCheck()) return false;
    const start = counted.createBlock();
    builder.moveBefore(func.lastInst(loop.latch));
    builder.moveTo(start);
    try {
      const { turns, isExact } = counted.guard(
        builder,
        least,
        true,
        plan.accesses.map((access) => addressOf(func, access)),
      );
      const totals = new Map(plan.reductions.map(({ param }) => [param, loop.initial(param)]));
      this.finish(
        emit(turns, { done: builder.int(Type.I64, 0), totals, lasts: new Map() }),
        isExact ? turns : undefined,
      );
    } catch (error) {
      if (!(error instanceof NoLanes)) throw error;
      for (let block = start, next; block !== loop.header; block = next) {
        next = func.nextBlock(block);
        func.removeBlock(block);
      }
      return false;
    }
    counted.enterAt(start);
    return true;
  }

  /** The same as `emitLoop`, where there may be too few turns left for it. */
  private emitIfEnough(width: number, turns: Value, before: Progress): Progress {
    const { builder, counted, func } = this;
    const [from, enough] = [builder.block, counted.createBlock()];
    const hasEnough = builder.icmp(
      IntCond.Uge,
      builder.binary(Opcode.Sub, turns, before.done),
      builder.int(Type.I64, width),
    );
    builder.moveTo(enough);
    const after = this.emitLoop(width, turns, before);
    const join = counted.createBlock();
    const skipped: Value[] = [];
    const passed: Value[] = [];
    const merge = (value: Value, old = builder.int(func.type(value), 0)): Value => {
      skipped.push(old);
      passed.push(value);
      return func.appendParam(join, func.type(value));
    };
    const mergeAll = (key: "totals" | "lasts"): Map<Value, Value> =>
      new Map([...after[key]].map(([of, value]) => [of, merge(value, before[key].get(of))]));
    const progress = { done: merge(after.done, before.done), totals: mergeAll("totals"), lasts: mergeAll("lasts") };
    builder.jump({ block: join, args: passed });
    builder.moveTo(from);
    builder.brIf(hasEnough, enough, { block: join, args: skipped });
    builder.moveTo(join);
    return progress;
  }

  /** Does as many more turns as it can, `width` at a time. There is at least that many. */
  private emitLoop(width: number, turns: Value, before: Progress): Progress {
    const { func, counted, builder, plan, loop } = this;
    const { recurrences } = counted;
    const ahead = new Builder(func);
    ahead.position = builder.position;
    ahead.moveTo(builder.block);
    const done = ahead.binary(Opcode.And, turns, ahead.int(Type.I64, -width));
    const body = counted.createBlock();
    builder.moveTo(body);
    const lanes = new Lanes(counted, width, builder, ahead, before.done);
    const first = recurrences.on(ahead, ahead.int(Type.I64, 0));
    const sums = new Reductions(plan, lanes, builder);
    let turn = NO_VALUE;
    lanes.carry(before.done, (param) => (turn = param));
    for (const access of plan.accesses) {
      builder.position = func.position(access);
      this.emitAccess(lanes, access, first(addressOf(func, access)), turn);
    }
    builder.position = ahead.position;
    sums.gather();
    const isFinal = (value: Value): boolean => plan.reductions.some(({ param }) => loop.next(param) === value);
    const others = this.results.filter((value) => recurrences.stepOf(value) === undefined && !isFinal(value));
    if (others.some((value) => plan.partial.has(value))) throw new NoLanes();
    const vectors = others.map((value) => lanes.of(value));
    const next = (lanes.carried[0].next = builder.binary(Opcode.Add, turn, builder.int(Type.I64, width)));
    const end = counted.createBlock();
    builder.brIf(
      builder.icmp(IntCond.Ne, next, done),
      { block: body, args: lanes.carried.map((each) => each.next) },
      end,
    );
    ahead.jump({ block: body, args: lanes.carried.map(({ initial }) => initial) });
    this.headers.push(body);
    this.time = instsOf(func, body).reduce((sum, inst) => sum + timeOf(func, inst), 0);

    builder.moveTo(end);
    const lastOf = (value: Value, index: number): Value => {
      const [lane, type] = [lanes.vectors.lane(vectors[index], width - 1), func.type(value)];
      return func.type(lane) === type
        ? lane
        : builder.convert(type === Type.Ptr ? Opcode.Bitcast : Opcode.Trunc, type, lane);
    };
    return {
      done,
      totals: sums.totals(before.totals),
      lasts: new Map(others.map((value, index) => [value, lastOf(value, index)])),
    };
  }

  private emitAccess(lanes: Lanes, access: Inst, start: Value, turn: Value): void {
    const { func, builder } = this;
    const { vectors, width } = lanes;
    const stride = Number(this.counted.recurrences.strideOf(addressOf(func, access)));
    const own = builder.binary(Opcode.PtrAdd, start, builder.binary(Opcode.Mul, turn, builder.int(Type.I64, stride)));
    const address = builder.offset(own, Math.min(stride, 0) * (width - 1));
    const ordered = (vector: Vector): Vector => (stride < 0 ? vectors.reverse(vector) : vector);
    const loaded = func.result(access);
    if (func.opcode(access) === Opcode.Store)
      vectors.store(ordered(lanes.of(func.arg(access, 0))), address, func.facts(access));
    else
      lanes.define(loaded, ordered(vectors.load(lanes.laneTypeOf(loaded), width, address, func.facts(access) & PLACE)));
  }

  /** Ends the last turn that was done, as the latch would. With `total`, the loop has just that many turns. */
  private finish({ done, totals, lasts }: Progress, total: Value | undefined): void {
    const { func, loop, builder, counted, editor } = this;
    const { recurrences, latchExit } = counted;
    const last = recurrences.on(builder, builder.binary(Opcode.Add, done, builder.int(Type.I64, -1)));
    const finals = new Map([...lasts, ...[...totals].map(([param, value]) => [loop.next(param), value] as const)]);
    const valueOf = (value: Value): Value => finals.get(value) ?? last(value);
    const onward = (edge: Edge): Target => ({ block: func.edgeTarget(edge), args: func.edgeArgs(edge).map(valueOf) });
    const again = onward(loop.back);
    if (latchExit === undefined) {
      builder.jump(again);
      return;
    }
    const asTested = (bound: Bound): Value => builder.icmp(bound.cond, last(bound.value), last(bound.limit));
    const stays =
      total === undefined
        ? latchExit.bounds.map(asTested).reduce((a, b) => builder.binary(Opcode.And, a, b))
        : builder.icmp(IntCond.Ne, done, total);
    for (const value of this.results)
      if (editor.usedAfter(loop).has(value)) editor.redefine(value, valueOf(value), builder.block);
    builder.brIf(stays, again, onward(loop.exitsOf(loop.latch)[0]));
  }
}
