/**
 * How a loop's values change from turn to turn.
 *
 * A *counter* is a parameter of the header to which each turn adds the same. A value is *affine* if it too changes by the
 * same on each turn, modulo its width; that is its *step*, and an invariant's is 0. Such a value can be worked out for any
 * turn ahead of the loop, by copying its instructions with the counters as they will be then.
 */
import { type Builder, type Func, Opcode, Type, type Value } from "@rucc/ir";
import { bitsOf, Trait } from "@rucc/ir/internal";
import { isSpeculable } from "../analysis/cost.ts";
import { hasRange, signedValue } from "../analysis/ranges.ts";
import { argsOf } from "../edit/blocks.ts";
import type { Loop } from "./loop.ts";

/** `unknown` is a step that is invariant and no constant. */
export type Step = bigint | "unknown";

const MAX_DEPTH = 24;

export class Recurrences {
  readonly loop: Loop;
  /** Loads that are taken to be invariant, each with its copy ahead of the loop once it has one. */
  readonly pinned = new Map<Value, Value>();
  private readonly func: Func;
  private readonly steps = new Map<Value, Step | undefined>();
  /** Whether an extension is taken to be affine. It is only until its operand wraps. */
  private readonly assumesNoWrap: boolean;

  constructor(loop: Loop, assumesNoWrap: boolean) {
    this.loop = loop;
    this.func = loop.func;
    this.assumesNoWrap = assumesNoWrap;
  }

  /** Undefined for a value that is not affine. */
  stepOf(value: Value, depth = 0): Step | undefined {
    if (!this.loop.defines(value) || this.pinned.has(value)) return 0n;
    if (!this.steps.has(value)) {
      const step = depth < MAX_DEPTH ? this.findStep(value, depth + 1) : undefined;
      const wrapped = typeof step === "bigint" ? BigInt.asIntN(bitsOf(this.func.type(value)), step) : step;
      // Such a value is still not made of invariants alone.
      this.steps.set(value, wrapped === 0n && step !== 0n ? undefined : wrapped);
    }
    return this.steps.get(value);
  }

  isInvariant(value: Value): boolean {
    return this.stepOf(value) === 0n;
  }

  /** The step, if it is a constant other than 0. */
  strideOf(value: Value): bigint | undefined {
    const step = this.stepOf(value);
    return step === "unknown" || step === 0n ? undefined : step;
  }

  /** What each turn adds to a counter: a constant, or one value from before the loop. Undefined for any other parameter. */
  incrementOf(param: Value): bigint | Value | undefined {
    const { func, loop } = this;
    let total = 0n;
    for (let value = loop.next(param), depth = 0; depth < MAX_DEPTH; value = func.arg(value, 0), depth++) {
      if (value === param) return total === 0n ? undefined : total;
      if (plainOpcode(func, value) !== Opcode.Add || bitsOf(func.type(value)) > 64) return undefined;
      const [left, right] = argsOf(func, value);
      if (func.opcode(right) === Opcode.Const) total += signedValue(func, right);
      else
        return depth > 0
          ? undefined
          : left === param && !loop.defines(right)
            ? right
            : right === param && !loop.defines(left)
              ? left
              : undefined;
    }
    return undefined;
  }

  /** The operands of the extensions that an affine value is made with, each of which must not wrap. */
  assumptionsOf(value: Value, into: Set<Value>, seen = new Set<Value>()): void {
    const { func } = this;
    if (seen.has(value) || this.isInvariant(value)) return;
    seen.add(value);
    if (func.opcode(value) === Opcode.SExt || func.opcode(value) === Opcode.ZExt) into.add(value);
    for (const arg of argsOf(func, value)) this.assumptionsOf(arg, into, seen);
  }

  /** Emits affine values as they are on the turn with this number, an i64 from 0. */
  on(builder: Builder, turn: Value): (value: Value) => Value {
    const { func, loop } = this;
    const copies = new Map<Value, Value>();
    const copy = (value: Value): Value => {
      if (!loop.defines(value)) return value;
      const known = this.pinned.get(value) ?? copies.get(value);
      if (known !== undefined) return known;
      const made = loop.isCarried(value)
        ? this.counterOn(builder, value, turn)
        : copyOperation(builder, value, argsOf(func, value).map(copy));
      copies.set(value, made);
      return made;
    };
    return copy;
  }

  private counterOn(builder: Builder, param: Value, turn: Value): Value {
    const { func, loop } = this;
    if (turn === builder.int(Type.I64, 0)) return loop.initial(param);
    const increment = this.incrementOf(param) as bigint | Value;
    const isPointer = func.type(param) === Type.Ptr;
    const type = isPointer ? Type.I64 : func.type(param);
    const count = type === Type.I64 ? turn : builder.convert(Opcode.Trunc, type, turn);
    const total = builder.binary(
      Opcode.Mul,
      count,
      typeof increment === "bigint" ? builder.int(type, increment) : increment,
    );
    return builder.binary(isPointer ? Opcode.PtrAdd : Opcode.Add, loop.initial(param), total);
  }

  private findStep(value: Value, depth: number): Step | undefined {
    const { func } = this;
    if (this.loop.isCarried(value)) {
      const increment = func.type(value) === Type.I1 ? undefined : this.incrementOf(value);
      return typeof increment === "number" ? "unknown" : increment;
    }
    const opcode = plainOpcode(func, value);
    if (!func.is(value, Trait.Pure) || opcode === Opcode.Split || !isSpeculable(func, func.definition(value)))
      return undefined;
    const steps = argsOf(func, value).map((arg) => this.stepOf(arg, depth));
    if (steps.every((step) => step === 0n)) return 0n;
    const [left, right] = steps;
    const type = func.type(value);
    if (left === undefined || steps.includes(undefined) || !(hasRange(type) || type === Type.Ptr)) return undefined;
    const nonzero = (step: bigint): Step | undefined => (step === 0n ? undefined : step);
    const factor =
      func.opcode(func.arg(value, steps.length - 1)) === Opcode.Const
        ? signedValue(func, func.arg(value, steps.length - 1))
        : undefined;
    switch (opcode) {
      case Opcode.Add:
      case Opcode.Sub:
        if (left === "unknown" || typeof right !== "bigint") return "unknown";
        return nonzero(opcode === Opcode.Add ? left + right : left - right);
      case Opcode.Mul:
        if (left !== 0n && right !== 0n) return undefined;
        return left === "unknown" || factor === undefined ? "unknown" : nonzero(left * factor);
      case Opcode.Shl:
        if (factor === undefined || factor < 0n || factor >= bitsOf(type)) return undefined;
        return left === "unknown" ? left : left << factor;
      case Opcode.Trunc:
      case Opcode.Bitcast:
        return left;
      case Opcode.SExt:
      case Opcode.ZExt:
        return this.assumesNoWrap && left !== "unknown" ? left : undefined;
      default:
        return undefined;
    }
  }
}

/** A pointer's sum and the first result of a checked one are sums too. */
function plainOpcode(func: Func, value: Value): Opcode {
  const opcode = func.opcode(value);
  return opcode === Opcode.PtrAdd || opcode === Opcode.SAddOverflow || opcode === Opcode.UAddOverflow
    ? Opcode.Add
    : opcode;
}

/** The copy has no facts, since it may run where the original would not. */
function copyOperation(builder: Builder, value: Value, args: readonly Value[]): Value {
  const { func } = builder;
  if (func.resultCount(func.definition(value)) === 2)
    return builder.withOverflow(func.opcode(value), args[0], args[1])[0];
  const made = builder.inst(func.opcode(value), func.type(value), args);
  func.setImmediates(made, func.immediateA(value), 0);
  return func.result(made);
}
