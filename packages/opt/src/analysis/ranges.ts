/**
 * What is known of integers: the *range* of each, and how far one can exceed another.
 *
 * Everything is about values read as signed, as mathematical integers, so a sign extension changes nothing. Knowledge comes
 * from a value's definition, from the branches that lead to a place, and for a loop's counter from the way that it goes.
 * Each question is answered on demand, with a fixed amount of fuel.
 */
import { type Block, Fact, type Func, IntCond, NO_VALUE, Opcode, Type, type Value } from "@rucc/ir";
import { bitsOf, INT_CONDS, isInteger, Trait, TYPES } from "@rucc/ir/internal";
import { across } from "../edit/blocks.ts";
import type { ControlFlow } from "./control-flow.ts";

export interface Range {
  readonly min: bigint;
  readonly max: bigint;
}

/** A comparison that holds, and the nearest other one that is known to there. */
export interface Knowledge {
  /** One of `eq`, `ne`, and less than or at most. */
  readonly cond: IntCond;
  readonly left: Value;
  readonly right: Value;
  readonly outer: Knowledge | undefined;
}

type Known = Knowledge | undefined;

const FUEL = 48;
const MAX_DEPTH = 4;
/** How many comparisons back a question looks, and how many edges into a block. */
const MAX_KNOWN = 24;
const MAX_EDGES = 3;

const WHOLE = TYPES.map((type): Range => {
  const half = 1n << BigInt(Math.max(bitsOf(type) - 1, 0));
  return { min: -half, max: half - 1n };
});

export function wholeRange(type: Type): Range {
  return WHOLE[type];
}

export function isWithin({ min, max }: Range, outer: Range): boolean {
  return min >= outer.min && max <= outer.max;
}

const least = (a: bigint, b: bigint): bigint => (a < b ? a : b);
const greatest = (a: bigint, b: bigint): bigint => (a > b ? a : b);
const union = (a: Range, b: Range): Range => ({ min: least(a.min, b.min), max: greatest(a.max, b.max) });

export function signedValue(func: Func, constant: Value): bigint {
  return func.isInt32(constant)
    ? BigInt(func.constantLow(constant))
    : BigInt.asIntN(bitsOf(func.type(constant)), func.constantBits(constant));
}

/** An i1 has no sign to speak of, and wider integers are rare. */
export function hasRange(type: Type): boolean {
  return isInteger(type) && bitsOf(type) >= 8 && bitsOf(type) <= 64;
}

/** What an addition, a subtraction or a product would give if it could not wrap. */
export function exactRange(opcode: Opcode, left: Range, right: Range): Range {
  if (opcode === Opcode.Add) return { min: left.min + right.min, max: left.max + right.max };
  if (opcode === Opcode.Sub) return { min: left.min - right.max, max: left.max - right.min };
  const corners = [left.min * right.min, left.min * right.max, left.max * right.min, left.max * right.max];
  return { min: corners.reduce(least), max: corners.reduce(greatest) };
}

export class Ranges {
  private readonly func: Func;
  /** Without it, only definitions count. */
  private readonly flow: ControlFlow | undefined;
  private readonly known: Known[] = [];
  private readonly tested = new Set<Value>();
  private fuel = 0;

  constructor(func: Func, flow?: ControlFlow) {
    this.func = func;
    this.flow = flow;
    if (flow === undefined) return;
    this.known = new Array<Known>(func.blockCount).fill(undefined);
    for (let index = 0; index < flow.order.length; index++) {
      const block = flow.order.get(index);
      if (index > 0)
        this.known[block] =
          flow.predecessors.count(block) === 1 ? this.onEdge(block, 0) : this.known[flow.dominators.parent(block)];
      // An edge into a join is asked about later.
      const branch = func.lastInst(block);
      if (func.opcode(branch) === Opcode.BrIf) this.learn(func.arg(branch, 0), true, undefined, MAX_DEPTH);
    }
  }

  /** What holds throughout a block. */
  at(block: Block): Known {
    return this.known[block];
  }

  of(value: Value, known?: Knowledge): Range {
    this.fuel = FUEL;
    return this.range(value, known, MAX_DEPTH);
  }

  /** Whether a comparison is sure to be true. */
  proves(cond: IntCond, left: Value, right: Value, known: Known): boolean {
    if (isGreater(cond)) return this.proves(INT_CONDS[cond].mirrored, right, left, known);
    this.fuel = FUEL;
    if (cond === IntCond.Eq)
      return this.isAtMost(left, right, 0n, known, 0) && this.isAtMost(right, left, 0n, known, 0);
    if (cond === IntCond.Ne)
      return this.isAtMost(left, right, -1n, known, 1) || this.isAtMost(right, left, -1n, known, 1);
    const isStrict = cond === IntCond.Slt || cond === IntCond.Ult;
    if (INT_CONDS[cond].order === "unsigned") {
      if (this.func.opcode(left) === Opcode.URem && this.func.arg(left, 1) === right) return true;
      for (let fact = known, step = 0; fact !== undefined && step < MAX_KNOWN; fact = fact.outer, step++)
        if (fact.left === left && fact.right === right && (fact.cond === cond || fact.cond === IntCond.Ult))
          return true;
      if (this.range(left, known, MAX_DEPTH).min < 0n) return false;
    }
    return this.isAtMost(left, right, isStrict ? -1n : 0n, known, 2);
  }

  /** Whether it is known to be below something, read as unsigned, and so is not the greatest. */
  isBelowSomething(value: Value, known: Known): boolean {
    for (let fact = known, step = 0; fact !== undefined && step < MAX_KNOWN; fact = fact.outer, step++)
      if (fact.left === value && fact.cond === IntCond.Ult) return true;
    return false;
  }

  private onEdge(block: Block, index: number): Known {
    const { func } = this;
    const { predecessors } = this.flow as ControlFlow;
    const source = predecessors.block(block, index);
    const branch = func.lastInst(source);
    if (func.opcode(branch) !== Opcode.BrIf) return this.known[source];
    return this.learn(func.arg(branch, 0), predecessors.edge(block, index) === 0, this.known[source], MAX_DEPTH);
  }

  private learn(condition: Value, isTrue: boolean, outer: Known, depth: number): Known {
    const { func } = this;
    const opcode = func.opcode(condition);
    if (opcode === (isTrue ? Opcode.And : Opcode.Or) && depth > 0)
      return this.learn(
        func.arg(condition, 1),
        isTrue,
        this.learn(func.arg(condition, 0), isTrue, outer, depth - 1),
        depth - 1,
      );
    if (opcode !== Opcode.Icmp || !hasRange(func.type(func.arg(condition, 0)))) return outer;
    const cond: IntCond = func.intCond(condition) ^ Number(!isTrue);
    const [left, right] = [func.arg(condition, 0), func.arg(condition, 1)];
    this.tested.add(left).add(right);
    return isGreater(cond)
      ? { cond: INT_CONDS[cond].mirrored, left: right, right: left, outer }
      : { cond, left, right, outer };
  }

  private range(value: Value, known: Known, depth: number): Range {
    const { func } = this;
    if (func.opcode(value) === Opcode.Const) {
      const number = signedValue(func, value);
      return { min: number, max: number };
    }
    let { min, max } =
      depth > 0 && this.fuel-- > 0 ? this.byDefinition(value, known, depth - 1) : WHOLE[func.type(value)];
    for (
      let fact = this.tested.has(value) ? known : undefined, step = 0;
      fact !== undefined && step < MAX_KNOWN;
      fact = fact.outer, step++
    ) {
      const { cond, left, right } = fact;
      if (left !== value && right !== value) continue;
      const other = left === value ? right : left;
      const bound =
        depth > 0 || func.opcode(other) === Opcode.Const
          ? this.range(other, fact.outer, Math.min(depth - 1, 1))
          : WHOLE[func.type(value)];
      const gap = cond === IntCond.Slt || cond === IntCond.Ult ? 1n : 0n;
      if (cond === IntCond.Ne) {
        if (bound.min === bound.max) [min, max] = [min + BigInt(min === bound.min), max - BigInt(max === bound.min)];
      } else if (cond === IntCond.Eq) [min, max] = [greatest(min, bound.min), least(max, bound.max)];
      else if (INT_CONDS[cond].order === "signed") {
        if (left === value) max = least(max, bound.max - gap);
        else min = greatest(min, bound.min + gap);
      } else if (left === value && bound.min >= 0n) [min, max] = [greatest(min, 0n), least(max, bound.max - gap)];
      else if (right === value && min >= 0n) min = greatest(min, bound.min + gap);
    }
    // A place that cannot be reached has no values, and any answer would do.
    return min <= max ? { min, max } : { min: max, max };
  }

  private byDefinition(value: Value, known: Known, depth: number): Range {
    const { func } = this;
    const opcode = func.opcode(value);
    const whole = WHOLE[func.type(value)];
    if (opcode === Opcode.Param) return this.ofParam(value, depth);
    if (!func.is(value, Trait.Arithmetic | Trait.Resizes) && opcode !== Opcode.Select) return whole;
    const first = func.arg(value, opcode === Opcode.Select ? 1 : 0);
    if (func.type(first) === Type.I1) return opcode === Opcode.SExt ? { min: -1n, max: 0n } : { min: 0n, max: 1n };
    if (!hasRange(func.type(first))) return whole;
    if (COUNTS.has(opcode)) return { min: 0n, max: BigInt(bitsOf(func.type(value))) };
    const left = this.range(first, known, depth);
    if (opcode === Opcode.ZExt && left.min < 0n) return { min: 0n, max: 2n * WHOLE[func.type(first)].max + 1n };
    if (func.is(value, Trait.Resizes)) return isWithin(left, whole) ? left : whole;
    if (func.argCount(value) === 1) return whole;
    const right = this.range(func.arg(value, func.argCount(value) - 1), known, depth);
    const range = combine(opcode, left, right, whole) ?? whole;
    if (isWithin(range, whole)) return range;
    return (func.facts(value) & Fact.NoSignedWrap) === 0
      ? whole
      : { min: greatest(range.min, whole.min), max: least(range.max, whole.max) };
  }

  /** The union of its arguments. One that only adds to the parameter does not lower its least value, and so on. */
  private ofParam(param: Value, depth: number): Range {
    const { func, flow } = this;
    const block = func.blockOf(param);
    const count = flow?.predecessors.count(block) ?? 0;
    if (flow === undefined || count === 0 || count > MAX_EDGES || func.paramCount(block) > MAX_KNOWN)
      return WHOLE[func.type(param)];
    let { max: min, min: max } = WHOLE[func.type(param)];
    for (let index = 0; index < count; index++) {
      const arg = across(func, flow.edgeInto(func, block, index), param);
      const step = this.stepOf(arg, param);
      const range = this.range(arg, this.onEdge(block, index), step === undefined ? depth : Math.min(depth, 1));
      if (step === undefined || step < 0n) min = least(min, range.min);
      if (step === undefined || step > 0n) max = greatest(max, range.max);
    }
    return { min, max };
  }

  /** What a value adds to a parameter without wrapping. */
  private stepOf(value: Value, param: Value): bigint | undefined {
    const [base, addend] = this.split(value);
    return base === param ? addend : undefined;
  }

  /** The value as another plus a constant. */
  private split(value: Value): [Value, bigint] {
    const { func } = this;
    let [base, addend] = [value, 0n];
    for (let step = 0; step < MAX_DEPTH; step++, base = func.arg(base, 0)) {
      const opcode = func.opcode(base);
      if (
        opcode === Opcode.Add &&
        (func.facts(base) & Fact.NoSignedWrap) !== 0 &&
        func.opcode(func.arg(base, 1)) === Opcode.Const
      )
        addend += signedValue(func, func.arg(base, 1));
      else if (opcode !== Opcode.SExt || !hasRange(func.type(func.arg(base, 0)))) break;
    }
    return [base, addend];
  }

  /** Whether `left - right` is at most `most`. */
  private isAtMost(left: Value, right: Value, most: bigint, known: Known, depth: number): boolean {
    const { func } = this;
    const [[x, c], [y, d]] = [this.split(left), this.split(right)];
    const limit = most - c + d;
    if (x === y) return limit >= 0n;
    if (this.range(left, known, MAX_DEPTH).max - this.range(right, known, MAX_DEPTH).min <= most) return true;
    if (depth === 0 || this.fuel <= 0 || func.opcode(y) === Opcode.Const) return false;
    for (let fact = known, step = 0; fact !== undefined && step < MAX_KNOWN; fact = fact.outer, step++) {
      const { cond } = fact;
      const [base, addend] = cond === IntCond.Ne ? [NO_VALUE, 0n] : this.split(fact.left);
      if (base !== x || (INT_CONDS[cond].order === "unsigned" && this.range(fact.right, known, 2).min < 0n)) continue;
      const gap = cond === IntCond.Slt || cond === IntCond.Ult ? 1n : 0n;
      if (this.isAtMost(fact.right, y, limit + addend + gap, known, depth - 1)) return true;
    }
    return func.opcode(x) === Opcode.Param && this.isAlwaysPassed(x, y, limit, depth - 1);
  }

  /** By induction over the edges into the parameter's block, for a value from before that. */
  private isAlwaysPassed(param: Value, right: Value, most: bigint, depth: number): boolean {
    const { func } = this;
    const flow = this.flow as ControlFlow;
    const [block, home] = [func.blockOf(param), func.blockOf(right)];
    const count = flow.predecessors.count(block);
    if (count === 0 || count > MAX_EDGES || func.paramCount(block) > MAX_KNOWN) return false;
    if (home === block || !flow.dominators.dominates(home, block)) return false;
    for (let index = 0; index < count; index++) {
      const arg = across(func, flow.edgeInto(func, block, index), param);
      if ((this.stepOf(arg, param) ?? 1n) > 0n && !this.isAtMost(arg, right, most, this.onEdge(block, index), depth))
        return false;
    }
    return true;
  }
}

const COUNTS = new Set([Opcode.Clz, Opcode.Ctz, Opcode.Popcnt]);

function isGreater(cond: IntCond): boolean {
  return INT_CONDS[cond].unsigned === IntCond.Ugt || INT_CONDS[cond].unsigned === IntCond.Uge;
}

/** The range of a binary operation before it wraps, or undefined if nothing is known. */
function combine(opcode: Opcode, left: Range, right: Range, whole: Range): Range | undefined {
  const areNatural = left.min >= 0n && right.min >= 0n;
  const count = right.min === right.max && right.min >= 0n && whole.max >> right.min > 0n ? right.min : undefined;
  switch (opcode) {
    case Opcode.Add:
    case Opcode.Sub:
    case Opcode.Mul:
      return exactRange(opcode, left, right);
    case Opcode.Shl:
      return count === undefined ? undefined : { min: left.min << count, max: left.max << count };
    case Opcode.AShr:
    case Opcode.LShr:
      if (right.min !== right.max || right.min < 0n || (2n * whole.max) >> right.min === 0n) return undefined;
      if (opcode === Opcode.AShr || left.min >= 0n) return { min: left.min >> right.min, max: left.max >> right.min };
      return right.min === 0n ? left : { min: 0n, max: (2n * whole.max + 1n) >> right.min };
    case Opcode.And:
      if (areNatural) return { min: 0n, max: least(left.max, right.max) };
      return left.min < 0n && right.min < 0n ? undefined : { min: 0n, max: left.min < 0n ? right.max : left.max };
    case Opcode.Or:
    case Opcode.Xor:
      return areNatural ? { min: 0n, max: (1n << BigInt((left.max | right.max).toString(2).length)) - 1n } : undefined;
    case Opcode.SDiv:
    case Opcode.UDiv:
      return areNatural && right.min > 0n ? { min: left.min / right.max, max: left.max / right.min } : undefined;
    case Opcode.SRem:
    case Opcode.URem:
      if (right.min < 0n || right.max === 0n) return undefined;
      return { min: opcode === Opcode.SRem && left.min < 0n ? 1n - right.max : 0n, max: right.max - 1n };
    case Opcode.UMin:
      return right.min >= 0n ? { min: 0n, max: right.max } : undefined;
    case Opcode.SMin:
      return { min: least(left.min, right.min), max: least(left.max, right.max) };
    case Opcode.SMax:
      return { min: greatest(left.min, right.min), max: greatest(left.max, right.max) };
    case Opcode.Select:
    case Opcode.UMax:
      return union(left, right);
    default:
      return undefined;
  }
}
