/**
 * Emits a loop's values for several turns at once, each when it is first asked for.
 *
 * An integer is asked for by how many of its low bits matter, and is computed in lanes that narrow wherever that gives the
 * same bits. So bytes that C's rules made into `int` stay bytes. An i1 is a mask, of whatever width its comparison had.
 */
import { type Block, type Builder, type Edge, type Func, type Inst, IntCond, NO_VALUE, Opcode, Type } from "@rucc/ir";
import type { Value } from "@rucc/ir";
import { bitsOf, INT_CONDS, integerType, isFloat, laneCount, partCount, SHIFTS_OF_ALL, Trait } from "@rucc/ir/internal";
import { type Vector, VectorBuilder, vectorOf } from "@rucc/ir/internal";
import { hasRange, isWithin, type Range, Ranges, wholeRange } from "../analysis/ranges.ts";
import { across, argsOf } from "../edit/blocks.ts";
import type { CountedLoop } from "../loops/counted.ts";
import type { Loop } from "../loops/loop.ts";
import type { Recurrences } from "../loops/recurrences.ts";
import { edgesInto } from "./plan.ts";

/** Thrown for what has no form in lanes. The loop then stays as it is. */
export class NoLanes extends Error {}

/** The low bits of their results depend only on the low bits of their operands. */
const MODULAR = new Set([Opcode.Add, Opcode.Sub, Opcode.Mul, Opcode.And, Opcode.Or, Opcode.Xor, Opcode.PtrAdd]);
const EXTREMES = new Map([
  [Opcode.SMin, Opcode.UMin],
  [Opcode.SMax, Opcode.UMax],
  [Opcode.UMin, Opcode.UMin],
  [Opcode.UMax, Opcode.UMax],
]);
const WIDTHS = [Type.I8, Type.I16, Type.I32];

/** The narrowest lanes that hold some integers, and how they are extended from there. */
interface Fit {
  readonly lane: Type;
  readonly signed: boolean;
}

export class Lanes {
  readonly vectors: VectorBuilder;
  readonly width: number;
  /** The parameters that the fast loop has been given: what each starts as, and what it becomes. */
  readonly carried: { initial: Value; next: Value }[] = [];
  private readonly loop: Loop;
  private readonly func: Func;
  private readonly recurrences: Recurrences;
  private readonly builder: Builder;
  /** These two emit ahead of the fast loop. */
  private readonly outside: VectorBuilder;
  private readonly first: (value: Value) => Value;
  private readonly ahead: Builder;
  private readonly ranges: Ranges;
  private readonly exits: ReadonlySet<Inst>;
  private readonly known = new Map<string, Vector>();

  /** `start` is the number of the turn that the fast loop begins with. */
  constructor(
    { loop, recurrences, exits }: CountedLoop,
    width: number,
    builder: Builder,
    ahead: Builder,
    start: Value,
  ) {
    this.loop = loop;
    this.func = loop.func;
    this.recurrences = recurrences;
    this.exits = new Set(exits.map(({ branch }) => branch));
    this.width = width;
    this.builder = builder;
    this.ahead = ahead;
    this.vectors = new VectorBuilder(builder);
    this.outside = new VectorBuilder(ahead);
    this.first = recurrences.on(ahead, start);
    this.ranges = new Ranges(loop.func);
  }

  /** A pointer's lanes are i64. */
  laneTypeOf(value: Value): Type {
    return this.func.type(value) === Type.Ptr ? Type.I64 : this.func.type(value);
  }

  define(value: Value, vector: Vector): void {
    this.known.set(`${value} ${this.laneTypeOf(value)}`, vector);
  }

  /** For an integer, `lane` may be narrower than its type. */
  of(value: Value, lane = this.laneTypeOf(value)): Vector {
    return this.remember(`${value} ${lane}`, () => {
      if (lane === Type.I1) return this.computeMask(value);
      if (this.recurrences.isInvariant(value))
        return this.outside.splat(this.scalar(this.first(value), lane), this.width);
      const fit = isFloat(lane) ? undefined : this.fit(value);
      if (fit === undefined || bitsOf(fit.lane) >= bitsOf(lane) || this.func.opcode(value) === Opcode.Param)
        return this.compute(value, lane);
      return this.vectors.resize(this.of(value, fit.lane), lane, fit.signed);
    });
  }

  fit(...values: Value[]): Fit {
    const type = this.laneTypeOf(values[0]);
    const ranges = hasRange(this.func.type(values[0])) ? values.map((value) => this.ranges.of(value)) : undefined;
    for (const lane of WIDTHS.filter((each) => ranges !== undefined && bitsOf(each) < bitsOf(type))) {
      const whole = wholeRange(lane);
      const holds = (range: Range): boolean => ranges?.every((each) => isWithin(each, range)) === true;
      if (holds({ min: 0n, max: 2n * whole.max + 1n })) return { lane, signed: false };
      if (holds(whole)) return { lane, signed: true };
    }
    return { lane: type, signed: true };
  }

  /** Whether lanes of this type hold the integers, read as signed. */
  holdsSigned(lane: Type, ...values: Value[]): boolean {
    return values.every((value) => isWithin(this.ranges.of(value), wholeRange(lane)));
  }

  /** Gives the fast loop a parameter. `next` is asked for now. */
  carry(initial: Value, next: (param: Value) => Value): Value {
    const param = this.func.appendParam(this.builder.block, this.func.type(initial));
    const entry = { initial, next: NO_VALUE };
    this.carried.push(entry);
    entry.next = next(param);
    return param;
  }

  private remember(key: string, make: () => Vector): Vector {
    const vector = this.known.get(key) ?? make();
    this.known.set(key, vector);
    return vector;
  }

  /** An invariant's low bits, ahead of the loop. */
  private scalar(value: Value, lane: Type): Value {
    const { func, ahead } = this;
    if (func.opcode(value) === Opcode.Const) return func.constantFromBits(lane, func.constantBits(value));
    const bits = func.type(value) === Type.Ptr ? ahead.convert(Opcode.Bitcast, Type.I64, value) : value;
    return func.type(bits) === lane ? bits : ahead.convert(Opcode.Trunc, lane, bits);
  }

  private compute(value: Value, lane: Type): Vector {
    const { func, vectors } = this;
    const opcode = func.opcode(value);
    const args = argsOf(func, value);
    const [x, y] = args;
    const own = this.laneTypeOf(value);
    const all = (at: Type): Vector[] => args.map((arg) => this.of(arg, at));
    if (opcode === Opcode.Param) return this.loop.isCarried(value) ? this.counter(value, lane) : this.join(value, lane);
    if (opcode === Opcode.Load) return vectors.resize(this.of(value), lane, false);
    if (opcode === Opcode.Result || func.resultCount(func.definition(value)) > 1) throw new NoLanes();
    if (opcode === Opcode.Freeze) return vectors.map(opcode, all(lane));
    if (opcode === Opcode.Select) return vectors.select(this.of(x), this.of(y, lane), this.of(args[2], lane));
    if (MODULAR.has(opcode)) return vectors.map(opcode === Opcode.PtrAdd ? Opcode.Add : opcode, all(lane));
    if (func.is(value, Trait.Converts)) return this.convert(value, lane);
    if (!func.is(value, Trait.Arithmetic)) throw new NoLanes();
    if (isFloat(lane)) return vectors.map(opcode, all(lane));
    const extreme = EXTREMES.get(opcode);
    if (extreme !== undefined) {
      // Sign extension keeps both orders.
      const fit = this.fit(x, y);
      return vectors.resize(vectors.map(fit.signed ? opcode : extreme, all(fit.lane)), lane, fit.signed);
    }
    if (func.is(value, Trait.Divides)) {
      const fit = this.fit(x, y);
      const unsigned = opcode === Opcode.SDiv ? Opcode.UDiv : opcode === Opcode.SRem ? Opcode.URem : opcode;
      if (!fit.signed) return vectors.resize(vectors.map(unsigned, all(fit.lane)), lane, false);
    }
    return SHIFTS_OF_ALL.has(opcode) && this.recurrences.isInvariant(y)
      ? this.shift(opcode, x, y, lane)
      : vectors.resize(vectors.map(opcode, all(own)), lane, false);
  }

  private shift(opcode: Opcode, value: Value, count: Value, lane: Type): Vector {
    const { func, vectors, ahead } = this;
    const own = this.laneTypeOf(value);
    const ofAll = SHIFTS_OF_ALL.get(opcode) as Opcode;
    const known = func.isInt32(count) && func.constantLow(count) >= 0 ? func.constantLow(count) : Infinity;
    if (known >= bitsOf(own)) {
      const by =
        bitsOf(own) < 32
          ? ahead.convert(Opcode.ZExt, Type.I32, this.first(count))
          : this.scalar(this.first(count), Type.I32);
      return vectors.resize(vectors.shift(ofAll, this.of(value), by), lane, false);
    }
    const by = ahead.int(Type.I32, known);
    if (opcode === Opcode.Shl)
      return known < bitsOf(lane)
        ? vectors.shift(ofAll, this.of(value, lane), by)
        : vectors.constant(lane, this.width, 0);
    // The bits that are wanted may all lie within narrower lanes, or the whole operand may.
    const enough = integerType(Math.min(bitsOf(lane) + known, bitsOf(own)));
    const fit = this.fit(value);
    if (bitsOf(fit.lane) < bitsOf(enough) && known < bitsOf(fit.lane) && (!fit.signed || opcode === Opcode.AShr))
      return vectors.resize(
        vectors.shift(fit.signed ? ofAll : Opcode.VLShr, this.of(value, fit.lane), by),
        lane,
        fit.signed,
      );
    return vectors.resize(vectors.shift(ofAll, this.of(value, enough), by), lane, false);
  }

  private convert(value: Value, lane: Type): Vector {
    const { func, vectors } = this;
    const [opcode, operand] = [func.opcode(value), func.arg(value, 0)];
    const [from, to] = [this.laneTypeOf(operand), this.laneTypeOf(value)];
    if (from === Type.I1) {
      if (!func.is(value, Trait.Resizes)) throw new NoLanes();
      const mask = vectors.resizeMask(this.of(operand), lane);
      return opcode === Opcode.SExt ? mask : vectors.map(Opcode.And, [mask, vectors.constant(lane, this.width, 1)]);
    }
    if (func.is(value, Trait.Resizes))
      return bitsOf(lane) <= bitsOf(from)
        ? this.of(operand, lane)
        : vectors.resize(this.of(operand), lane, opcode === Opcode.SExt);
    if (opcode === Opcode.Bitcast) return vectors.resize(vectors.reinterpret(this.of(operand), to), lane, false);
    if (isFloat(from) && isFloat(to)) return vectors.resize(this.of(operand), lane, false);
    const isWord = isFloat(to) && bitsOf(from) > 32 && opcode === Opcode.SIToF && this.holdsSigned(Type.I32, operand);
    const converted = vectors.convert(opcode, this.of(operand, isWord ? Type.I32 : from), to);
    if (converted === undefined) throw new NoLanes();
    return vectors.resize(converted, lane, false);
  }

  /** Its first part is carried, and the others follow from that. */
  private counter(param: Value, lane: Type): Vector {
    const { outside, builder, width, ahead } = this;
    const increment = this.recurrences.incrementOf(param);
    if (increment === undefined) throw new NoLanes();
    const type = vectorOf(lane);
    const each = laneCount(type);
    const step = outside.splat(
      typeof increment === "bigint" ? ahead.int(lane, increment) : this.scalar(increment, lane),
      each,
    ).parts[0];
    const times = (factor: (index: number) => number): Value =>
      ahead.binary(
        Opcode.Mul,
        step,
        ahead.lanes(
          type,
          Array.from({ length: each }, (_, index) => factor(index)),
        ),
      );
    const start = outside.splat(this.scalar(this.first(param), lane), each).parts[0];
    const low = this.carry(
      ahead.binary(
        Opcode.Add,
        start,
        times((index) => index),
      ),
      (own) =>
        builder.binary(
          Opcode.Add,
          own,
          times(() => width),
        ),
    );
    const parts = Array.from({ length: partCount(lane, width) }, (_, part) =>
      part === 0
        ? low
        : builder.binary(
            Opcode.Add,
            low,
            times(() => part * each),
          ),
    );
    return { lane, count: width, parts };
  }

  /** A parameter of a block within the loop is its argument on whichever edge was taken. */
  private join(param: Value, lane: Type): Vector {
    const { func, loop, vectors } = this;
    const [[, last], ...others] = edgesInto(loop, func.blockOf(param));
    return others.reduce(
      (otherwise, [source, edge]) => {
        const chosen = this.of(across(func, edge, param), lane);
        return vectors.select(
          this.taken(source, edge),
          chosen,
          lane === Type.I1 ? vectors.resizeMask(otherwise, chosen.lane) : otherwise,
        );
      },
      this.of(across(func, last, param), lane),
    );
  }

  private combine(opcode: Opcode, masks: readonly Vector[]): Vector {
    const lane = integerType(Math.min(...masks.map((mask) => bitsOf(mask.lane))));
    return masks
      .map((mask) => this.vectors.resizeMask(mask, lane))
      .reduce((left, right) => this.vectors.map(opcode, [left, right]));
  }

  /** The turns that take an edge. A counted exit is never taken. */
  private taken(source: Block, edge: Edge): Vector {
    const { func, loop, vectors } = this;
    return this.remember(`edge ${edge}`, () => {
      const branch = func.lastInst(source);
      const index = edge - func.edge(branch, 0);
      const masks = loop.runsEveryTurn(source)
        ? []
        : [
            this.combine(
              Opcode.Or,
              edgesInto(loop, source).map((into) => this.taken(...into)),
            ),
          ];
      if (func.opcode(branch) === Opcode.BrIf && !this.exits.has(branch)) {
        masks.push(index === 0 ? this.of(func.arg(branch, 0)) : vectors.not(this.of(func.arg(branch, 0))));
      } else if (func.opcode(branch) === Opcode.Switch) {
        if (func.type(func.arg(branch, 0)) === Type.I1) throw new NoLanes();
        const tested = this.of(func.arg(branch, 0));
        const cases = func.cases(branch).filter((each) => (index === 0 ? each.edge !== 0 : each.edge === index));
        const equal = cases.map(({ value }) =>
          vectors.compare(IntCond.Eq, tested, vectors.constant(tested.lane, this.width, value)),
        );
        const any = this.combine(Opcode.Or, [vectors.constant(tested.lane, this.width, 0), ...equal]);
        masks.push(index === 0 ? vectors.not(any) : any);
      }
      return masks.length === 0 ? vectors.constant(Type.I8, this.width, -1) : this.combine(Opcode.And, masks);
    });
  }

  private computeMask(value: Value): Vector {
    const { func, vectors, ahead } = this;
    const opcode = func.opcode(value);
    const [x, y] = argsOf(func, value);
    if (this.recurrences.isInvariant(value)) {
      const lane = integerType(Math.min(Math.max(128 / this.width, 8), 64));
      return this.outside.splat(ahead.convert(Opcode.SExt, lane, this.first(value)), this.width);
    }
    if (opcode === Opcode.Param && !this.loop.isCarried(value)) return this.join(value, Type.I1);
    if (func.is(value, Trait.Bitwise)) return this.combine(opcode, [this.of(x), this.of(y)]);
    if (opcode === Opcode.Fcmp) return vectors.compare(func.floatCond(value), this.of(x), this.of(y));
    if (opcode !== Opcode.Icmp || func.type(x) === Type.I1) throw new NoLanes();
    const { lane, signed } = this.fit(x, y);
    const { unsigned } = INT_CONDS[func.intCond(value)];
    return vectors.compare(signed ? func.intCond(value) : unsigned, this.of(x, lane), this.of(y, lane));
  }
}
