/**
 * What it takes to run some of a loop's turns in a faster loop in front of it. The original stays for the rest, so nothing
 * need be exact: a count of turns may be too low, and when a check fails the original does them all.
 *
 * An exit is *counted* if its test has bounds, so that the fast loop can go without it. A load of an invariant address is
 * *pinned* if it can be done once, ahead of the loop. That may take a check that no store reaches it.
 */
import { type Block, type Builder, type Func, type Inst, IntCond, NO_VALUE, Opcode, Type, type Value } from "@rucc/ir";
import { sizeOf, Trait } from "@rucc/ir/internal";
import { addressOf, type Aliases, typeOfAccess } from "../analysis/aliases.ts";
import { targetOf } from "../edit/blocks.ts";
import type { Loop } from "./loop.ts";
import { Recurrences } from "./recurrences.ts";
import { type Bound, boundsOf, countTurns, isExact, noWrapBound } from "./turns.ts";

export interface Exit {
  readonly branch: Inst;
  /** The index of the edge that stays in the loop. */
  readonly stays: number;
  readonly bounds: readonly Bound[];
}

/** Two accesses that must not meet. With `gap`, it is enough that the second is not less than so many bytes ahead. */
export interface Hazard {
  readonly first: Inst;
  readonly second: Inst;
  readonly gap?: number;
}

export const MAX_HAZARDS = 10;
/** So that the bytes which some turns cover can be counted in 64 bits. */
const [MAX_TURNS, MAX_STRIDE] = [2 ** 40, 2n ** 20n];

export class CountedLoop {
  readonly loop: Loop;
  readonly recurrences: Recurrences;
  readonly exits: Exit[] = [];
  readonly hazards: Hazard[] = [];
  hasOtherExits = false;
  private readonly func: Func;
  /** The exits and the pinned loads, in the order in which a turn comes to them. */
  private readonly steps: (Exit | Inst)[] = [];

  constructor(loop: Loop, aliases: Aliases) {
    const { func } = loop;
    this.loop = loop;
    this.func = func;
    this.recurrences = new Recurrences(loop, true);
    const writes = loop.insts.filter((inst) => func.is(inst, Trait.Effect) && !func.is(inst, Trait.Terminator));
    let mayPin = writes.every((inst) => func.opcode(inst) === Opcode.Store);
    // Once a store of the first turn may have changed a pinned load, its copy is no ground for another load.
    let isStale = false;
    for (const inst of loop.insts) {
      if (func.is(inst, Trait.Terminator)) {
        const exitCount = loop.exitsOf(func.blockOf(inst)).length;
        if (exitCount > 0 && (!this.count(inst) || isStale)) mayPin = false;
      } else if (mayPin && func.opcode(inst) === Opcode.Load && loop.runsEveryTurn(func.blockOf(inst))) {
        const address = func.arg(inst, 0);
        if (!this.recurrences.isInvariant(address) || (isStale && loop.defines(aliases.baseOf(address)))) continue;
        const stores = writes.filter((store) => aliases.mayMeet(store, inst));
        if (stores.some((store) => aliases.baseOf(func.arg(store, 1)) === aliases.baseOf(address))) continue;
        this.recurrences.pinned.set(func.result(inst), NO_VALUE);
        this.steps.push(inst);
        for (const store of stores) this.hazards.push({ first: store, second: inst });
        isStale ||= stores.some((store) => loop.insts.indexOf(store) < loop.insts.indexOf(inst));
      }
    }
  }

  /** Whether every hazard can be checked. */
  canCheck(): boolean {
    const isBounded = (access: Inst): boolean => {
      const step = this.recurrences.stepOf(addressOf(this.func, access));
      return typeof step === "bigint" && step < MAX_STRIDE && step > -MAX_STRIDE;
    };
    return (
      this.hazards.length <= MAX_HAZARDS &&
      this.hazards.every(({ first, second }) => isBounded(first) && isBounded(second))
    );
  }

  get latchExit(): Exit | undefined {
    return this.exits.find(({ branch }) => this.func.blockOf(branch) === this.loop.latch);
  }

  /**
   * Emits the count of turns and the checks, from the builder's block on. If there are fewer than `least` turns or a check
   * fails, control goes to the original. With `takesLast`, the turn on which the latch leaves the loop counts.
   * `affine` are the other values that the fast loop takes to be so.
   */
  guard(
    builder: Builder,
    least: number,
    takesLast: boolean,
    affine: readonly Value[],
  ): { turns: Value; isExact: boolean } {
    const { func, recurrences, hazards, latchExit } = this;
    const first = recurrences.on(builder, builder.int(Type.I64, 0));
    const assumed = new Set<Value>();
    const unlimited = builder.int(Type.I64, -1);
    let turns = unlimited;
    let tested = turns;
    const limit = (count: Value): void => {
      turns = turns === unlimited ? count : builder.binary(Opcode.UMin, turns, count);
    };
    const hasEnough = (): Value => builder.icmp(IntCond.Uge, turns, builder.int(Type.I64, least));
    for (const step of this.steps) {
      if (typeof step === "number") {
        if (turns !== tested) this.require(builder, hasEnough());
        tested = turns;
        recurrences.pinned.set(func.result(step), builder.load(func.type(step), first(func.arg(step, 0))));
        continue;
      }
      for (const bound of step.bounds) {
        const count = countTurns(builder, recurrences, first, bound);
        // A count that wraps to 0 is only too low.
        limit(takesLast && step === latchExit ? builder.binary(Opcode.Add, count, builder.int(Type.I64, 1)) : count);
        recurrences.assumptionsOf(bound.value, assumed);
      }
    }
    for (const value of [
      ...affine,
      ...hazards.flatMap(({ first, second }) => [first, second].map((access) => addressOf(func, access))),
    ])
      recurrences.assumptionsOf(value, assumed);
    for (const extension of assumed)
      limit(countTurns(builder, recurrences, first, noWrapBound(recurrences, extension)));
    const hasSpans = hazards.some(({ gap }) => gap === undefined);
    if (hasSpans) limit(builder.int(Type.I64, MAX_TURNS));
    this.require(builder, hasEnough());
    for (const hazard of hazards) this.requireApart(builder, hazard, first, turns);
    const bounds = this.exits.flatMap((exit) => exit.bounds);
    return {
      turns,
      isExact:
        takesLast &&
        latchExit !== undefined &&
        bounds.length === 1 &&
        isExact(recurrences, bounds[0]) &&
        assumed.size === 0 &&
        !hasSpans,
    };
  }

  /** Goes on in a new block if the condition holds. */
  require(builder: Builder, condition: Value): void {
    const { func, loop } = this;
    const [block, next] = [builder.block, this.createBlock()];
    builder.brIf(condition, next, targetOf(func, loop.entry));
    func.setEdgeWeight(func.edge(func.lastInst(block), 0), 15);
    func.setEdgeWeight(func.edge(func.lastInst(block), 1), 1);
    builder.moveTo(next);
  }

  createBlock(): Block {
    const block = this.func.createBlock();
    this.func.placeBlock(block, this.func.prevBlock(this.loop.header));
    return block;
  }

  /** Sends control to the first guard. Until then, all that has been made is unreachable. */
  enterAt(block: Block): void {
    this.func.setEdgeTarget(this.loop.entry, block);
    this.func.resizeEdgeArgs(this.loop.entry, 0);
  }

  /** The first byte that an access touches in so many turns, as an i64, and how many it spans. */
  span(builder: Builder, access: Inst, first: (value: Value) => Value, turns: Value): [start: Value, size: Value] {
    const { func } = this;
    const address = addressOf(func, access);
    const step = this.recurrences.stepOf(address) as bigint;
    const start = builder.convert(Opcode.Bitcast, Type.I64, first(address));
    const steps = builder.binary(Opcode.Add, turns, builder.int(Type.I64, -1));
    const reach = builder.binary(Opcode.Mul, steps, builder.int(Type.I64, step < 0n ? -step : step));
    const size = builder.binary(Opcode.Add, reach, builder.int(Type.I64, sizeOf(typeOfAccess(func, access))));
    return [step < 0n ? builder.binary(Opcode.Sub, start, reach) : start, size];
  }

  /** Distances are taken modulo 2^64, so no address can wrap. */
  private requireApart(builder: Builder, hazard: Hazard, first: (value: Value) => Value, turns: Value): void {
    const { gap } = hazard;
    const [[a, aSize], [b, bSize]] = [hazard.first, hazard.second].map((access) =>
      this.span(builder, access, first, gap === undefined ? turns : builder.int(Type.I64, 1)),
    );
    const isPast = (from: Value, to: Value, size: Value): Value =>
      builder.icmp(IntCond.Uge, builder.binary(Opcode.Sub, to, from), size);
    if (gap === undefined) {
      this.require(builder, isPast(a, b, aSize));
      this.require(builder, isPast(b, a, bSize));
      return;
    }
    const [behind, ahead] =
      (this.recurrences.stepOf(addressOf(this.func, hazard.first)) as bigint) > 0n ? [a, b] : [b, a];
    this.require(
      builder,
      isPast(builder.binary(Opcode.Add, behind, builder.int(Type.I64, 1)), ahead, builder.int(Type.I64, gap - 1)),
    );
  }

  private count(branch: Inst): boolean {
    const { func, loop } = this;
    const stays = loop.contains(func.edgeTarget(func.edge(branch, 0))) ? 0 : 1;
    const bounds =
      func.opcode(branch) === Opcode.BrIf ? boundsOf(this.recurrences, func.arg(branch, 0), stays === 0) : undefined;
    this.hasOtherExits ||= bounds === undefined;
    if (bounds === undefined) return false;
    const exit = { branch, stays, bounds };
    this.exits.push(exit);
    this.steps.push(exit);
    return true;
  }
}
