/**
 * Builds operations on vectors of any power of two lanes, out of the IR's 16-byte ones. The importer and the loop
 * vectoriser both think in such vectors, since one of 8 lanes is half a register as bytes and four registers as i64.
 */
import { lowestBit } from "@rucc/base/internal";
import type { Builder } from "./builder.ts";
import { Fact } from "./facts.ts";
import { Trait } from "./form.ts";
import type { Func } from "./func.ts";
import { ANY_BYTE, repeatLane, splitLanes } from "./lane-bits.ts";
import { NO_VALUE, type Value } from "./nodes.ts";
import { IntCond, Opcode } from "./opcode.ts";
import { bitsOf, integerType, isFloat, laneCount, laneOf, sizeOf, Type, VECTOR_BYTES, vectorOf } from "./type.ts";

/** One that is shorter than a part is in the low lanes, and the others hold anything. */
export interface Vector {
  readonly lane: Type;
  readonly count: number;
  readonly parts: readonly Value[];
}

/** By size, the scalar that moves a short vector. Floats are already in the right registers. */
const CARRIERS: Readonly<Record<number, Type>> = { 1: Type.I8, 2: Type.I16, 4: Type.F32, 8: Type.F64 };
/** How far a lane is followed back through insertions and shuffles. */
const MAX_STEPS = 24;
/** The comparisons that machines make by negating another. */
const NEGATED = new Set([IntCond.Ne, IntCond.Sle, IntCond.Sge]);

/** For each shift, the one that has a single count for all the lanes. */
export const SHIFTS_OF_ALL: ReadonlyMap<Opcode, Opcode> = new Map([
  [Opcode.Shl, Opcode.VShl],
  [Opcode.LShr, Opcode.VLShr],
  [Opcode.AShr, Opcode.VAShr],
]);

export function partCount(lane: Type, count: number): number {
  return Math.ceil((sizeOf(lane) * count) / VECTOR_BYTES);
}

/** The vector that one part is by itself. */
export function wholeVector(func: Func, part: Value): Vector {
  return { lane: laneOf(func.type(part)), count: laneCount(func.type(part)), parts: [part] };
}

function times<T>(length: number, make: (index: number) => T): T[] {
  return Array.from({ length }, (_, index) => make(index));
}

export class VectorBuilder {
  protected readonly builder: Builder;
  protected readonly func: Func;

  constructor(builder: Builder) {
    this.builder = builder;
    this.func = builder.func;
  }

  splat(scalar: Value, count: number): Vector {
    const { func } = this;
    const lane = func.type(scalar);
    const part = func.is(scalar, Trait.Number)
      ? func.constantFromBits(vectorOf(lane), repeatLane(vectorOf(lane), func.constantBits(scalar)))
      : this.builder.operation(Opcode.Splat, [scalar]);
    return { lane, count, parts: times(partCount(lane, count), () => part) };
  }

  constant(lane: Type, count: number, bits: number | bigint): Vector {
    return this.splat(this.builder.int(lane, bits), count);
  }

  /** The scalar that every lane of a part is known to be, or NO_VALUE. */
  uniform(part: Value): Value {
    const { func } = this;
    if (func.opcode(part) === Opcode.Splat) return func.arg(part, 0);
    if (!func.is(part, Trait.Number)) return NO_VALUE;
    const [first, ...rest] = splitLanes(func.type(part), func.constantBits(part));
    return rest.every((bits) => bits === first) ? func.constantFromBits(laneOf(func.type(part)), first) : NO_VALUE;
  }

  /** Lanes that came from vectors are moved together. One that is NO_VALUE may be anything. */
  pack(lane: Type, lanes: readonly Value[]): Vector {
    const each = laneCount(vectorOf(lane));
    const parts = times(partCount(lane, lanes.length), (part) =>
      this.packPart(vectorOf(lane), lanes.slice(part * each, (part + 1) * each)),
    );
    return { lane, count: lanes.length, parts };
  }

  unpack(vector: Vector): Value[] {
    return times(vector.count, (index) => this.lane(vector, index));
  }

  lane({ lane, parts }: Vector, index: number): Value {
    const { func, builder } = this;
    const each = laneCount(vectorOf(lane));
    let part = parts[Math.floor(index / each)];
    let at = index % each;
    for (let step = 0; step < MAX_STEPS; step++) {
      const opcode = func.opcode(part);
      if (opcode === Opcode.Splat) return func.arg(part, 0);
      if (func.is(part, Trait.Number))
        return func.constantFromBits(lane, splitLanes(vectorOf(lane), func.constantBits(part))[at]);
      if (opcode === Opcode.InsertLane) {
        if (func.constantLow(func.arg(part, 2)) === at) return func.arg(part, 1);
        part = func.arg(part, 0);
        continue;
      }
      const source = opcode === Opcode.Shuffle ? this.shuffledLane(part, at) : undefined;
      if (source === undefined) break;
      part = func.arg(part, Math.floor(source / each));
      at = source % each;
    }
    return builder.operation(Opcode.ExtractLane, [part, builder.int(Type.I32, at)]);
  }

  /** `lanes` counts through both parts, and -1 may be anything. */
  shuffle(first: Value, second: Value, lanes: readonly number[]): Value {
    const size = sizeOf(laneOf(this.func.type(first)));
    const bytes = times(VECTOR_BYTES, (byte) => {
      const lane = lanes.at(Math.floor(byte / size)) ?? -1;
      return lane === -1 ? ANY_BYTE : lane * size + (byte % size);
    });
    if (bytes.every((source, byte) => source === byte || source === ANY_BYTE)) return first;
    return this.builder.operation(Opcode.Shuffle, [first, second, this.builder.lanes(Type.I8x16, bytes)]);
  }

  reverse({ lane, count, parts }: Vector): Vector {
    const each = count / parts.length;
    const order = times(each, (index) => each - 1 - index);
    return { lane, count, parts: parts.toReversed().map((part) => this.shuffle(part, part, order)) };
  }

  load(lane: Type, count: number, address: Value, facts = Fact.None): Vector {
    const { builder, func } = this;
    const carrier = CARRIERS[sizeOf(lane) * count] as Type | undefined;
    const parts = times(partCount(lane, count), (part) => {
      const loaded = builder.load(carrier ?? vectorOf(lane), builder.offset(address, part * VECTOR_BYTES));
      func.setFacts(loaded, facts);
      return carrier === undefined ? loaded : this.cast(this.alone(loaded), vectorOf(lane));
    });
    return { lane, count, parts };
  }

  store({ lane, count, parts }: Vector, address: Value, facts = Fact.None): void {
    const { builder } = this;
    const carrier = CARRIERS[sizeOf(lane) * count] as Type | undefined;
    parts.forEach((part, index) => {
      const value = carrier === undefined ? part : this.lane(this.reinterpret({ lane, count, parts }, carrier), 0);
      this.func.setFacts(builder.store(value, builder.offset(address, index * VECTOR_BYTES)), facts);
    });
  }

  /** An operation that goes lane by lane, on operands of one length. */
  map(opcode: Opcode, operands: readonly Vector[], cond = 0): Vector {
    const [{ count, parts: first }] = operands;
    const parts = first.map((_, part) =>
      this.builder.operation(
        opcode,
        operands.map((operand) => operand.parts[part]),
        cond,
      ),
    );
    return { lane: laneOf(this.func.type(parts[0])), count, parts };
  }

  /** `vshl` or one of its like, by an i32. */
  shift(opcode: Opcode, vector: Vector, count: Value): Vector {
    return { ...vector, parts: vector.parts.map((part) => this.builder.operation(opcode, [part, count])) };
  }

  /** Gives a *mask*: integers of the same width, each all ones or all zeros. */
  compare(cond: number, left: Vector, right: Vector): Vector {
    if (isFloat(left.lane)) return this.map(Opcode.VFcmp, [left, right], cond);
    if (!NEGATED.has(cond)) return this.map(Opcode.VIcmp, [left, right], cond);
    return this.not(this.map(Opcode.VIcmp, [left, right], cond ^ 1));
  }

  not(vector: Vector): Vector {
    return this.map(Opcode.Xor, [vector, this.constant(vector.lane, vector.count, -1)]);
  }

  abs(vector: Vector): Vector {
    return this.map(Opcode.SMax, [vector, this.map(Opcode.Sub, [this.constant(vector.lane, vector.count, 0), vector])]);
  }

  select(mask: Vector, ifTrue: Vector, ifFalse: Vector): Vector {
    return this.map(Opcode.BitSelect, [this.resizeMask(mask, integerType(bitsOf(ifTrue.lane))), ifTrue, ifFalse]);
  }

  /** To lanes of the same kind and another width. */
  resize(vector: Vector, lane: Type, signed: boolean): Vector {
    let result = vector;
    while (bitsOf(result.lane) > bitsOf(lane)) result = this.halve(Opcode.Narrow, result);
    while (bitsOf(result.lane) < bitsOf(lane)) result = this.double(result, signed);
    return result;
  }

  /** Saturation keeps a mask as it is, and is the cheaper way to narrow. */
  resizeMask(mask: Vector, lane: Type): Vector {
    let result = mask;
    while (bitsOf(result.lane) > bitsOf(lane))
      result = this.halve(result.lane === Type.I64 ? Opcode.Narrow : Opcode.SNarrowSat, result);
    return this.resize(result, lane, true);
  }

  /** To lanes of half the width, by `narrow` or one of its like. */
  halve(opcode: Opcode, { count, parts }: Vector): Vector {
    const halved = times(Math.ceil(parts.length / 2), (part) =>
      this.builder.operation(opcode, [parts[2 * part], parts.at(2 * part + 1) ?? parts[0]]),
    );
    return { lane: laneOf(this.func.type(halved[0])), count, parts: halved };
  }

  /** Between integers and floats. Undefined if that would round twice. */
  convert(opcode: Opcode, vector: Vector, lane: Type): Vector | undefined {
    const whole = integerType(bitsOf(isFloat(lane) ? lane : vector.lane));
    if (bitsOf(isFloat(lane) ? vector.lane : lane) > bitsOf(whole)) return undefined;
    const each = (from: Vector, how: Opcode, to: Type): Vector => ({
      ...{ lane: to, count: from.count },
      parts: from.parts.map((part) => this.builder.convert(how, vectorOf(to), part)),
    });
    // With room to spare the signed conversion does for both, and it is the cheaper.
    if (!isFloat(lane)) return this.resize(each(vector, lane === whole ? opcode : Opcode.FToSI, whole), lane, false);
    return each(
      this.resize(vector, whole, opcode === Opcode.SIToF),
      vector.lane === whole ? opcode : Opcode.SIToF,
      lane,
    );
  }

  /** The same bits as other lanes. */
  reinterpret(vector: Vector, lane: Type): Vector {
    const count = (vector.count * sizeOf(vector.lane)) / sizeOf(lane);
    return { lane, count, parts: vector.parts.map((part) => this.cast(part, vectorOf(lane))) };
  }

  cast(part: Value, type: Type): Value {
    const { func } = this;
    const source = func.opcode(part) === Opcode.Bitcast ? func.arg(part, 0) : part;
    if (func.type(source) === type) return source;
    if (func.is(source, Trait.Number)) return func.constantFromBits(type, func.constantBits(source));
    return this.builder.convert(Opcode.Bitcast, type, source);
  }

  /** The sums of neighbouring lanes, at twice the width. */
  addNeighbours(vector: Vector, signed: boolean): Vector {
    const bits = this.builder.int(Type.I32, bitsOf(vector.lane));
    const both = this.reinterpret(vector, integerType(2 * bitsOf(vector.lane)));
    const down = (of: Vector): Vector => this.shift(signed ? Opcode.VAShr : Opcode.VLShr, of, bits);
    const low = signed
      ? down(this.shift(Opcode.VShl, both, bits))
      : this.map(Opcode.And, [both, this.constant(both.lane, both.count, 2 ** bitsOf(vector.lane) - 1)]);
    return this.map(Opcode.Add, [low, down(both)]);
  }

  /** Combines the parts, in any order, until at most `most` are left. */
  fold(opcode: Opcode, vector: Vector, most = 1): Vector {
    let { count, parts } = vector;
    for (; parts.length > most; count /= 2) {
      const all = parts;
      parts = times(all.length / 2, (part) => this.builder.binary(opcode, all[2 * part], all[2 * part + 1]));
    }
    return { lane: vector.lane, count, parts };
  }

  /** Combines all the lanes, in any order. */
  reduce(opcode: Opcode, vector: Vector): Value {
    const { lane, count, parts } = this.fold(opcode, vector);
    let [part] = parts;
    for (let step = lowestBit(count) - 1; step >= 0; step--) {
      const upper = this.shuffle(
        part,
        part,
        times(1 << step, (index) => (1 << step) + index),
      );
      part = this.builder.binary(opcode, part, upper);
    }
    return this.lane({ lane, count: 1, parts: [part] }, 0);
  }

  /** An i32 with the top bit of each of at most 16 lanes. */
  bitMask(mask: Vector): Value {
    const { builder } = this;
    const { lane, count, parts } = this.resizeMask(mask, integerType(bitsOf(mask.lane) / mask.parts.length));
    const bits = builder.operation(Opcode.BitMask, parts);
    return count === laneCount(vectorOf(lane))
      ? bits
      : builder.binary(Opcode.And, bits, builder.int(Type.I32, 2 ** count - 1));
  }

  private double({ lane, count, parts }: Vector, signed: boolean): Vector {
    const { SExtLow, SExtHigh, ZExtLow, ZExtHigh, FPromoteLow, FPromoteHigh } = Opcode;
    const halves = isFloat(lane) ? [FPromoteLow, FPromoteHigh] : signed ? [SExtLow, SExtHigh] : [ZExtLow, ZExtHigh];
    const doubled = times(partCount(lane, 2 * count), (part) =>
      this.builder.operation(halves[part % 2], [parts[part >> 1]]),
    );
    return { lane: laneOf(this.func.type(doubled[0])), count, parts: doubled };
  }

  /** A part with a scalar in its first lane. */
  private alone(scalar: Value): Value {
    const { builder } = this;
    const zero = builder.int(vectorOf(this.func.type(scalar)), 0);
    return builder.operation(Opcode.InsertLane, [zero, scalar, builder.int(Type.I32, 0)]);
  }

  /** Which lane of a shuffle's operands one of its result's is, if it is a whole one. */
  private shuffledLane(shuffle: Value, lane: number): number | undefined {
    const { func } = this;
    const size = sizeOf(laneOf(func.type(shuffle)));
    const bytes = splitLanes(Type.I8x16, func.constantBits(func.arg(shuffle, 2))).slice(lane * size, (lane + 1) * size);
    const first = Number(bytes[0]);
    const isWhole = first !== ANY_BYTE && first % size === 0 && bytes.every((byte, at) => Number(byte) === first + at);
    return isWhole ? first / size : undefined;
  }

  private packPart(type: Type, lanes: readonly Value[]): Value {
    const { func, builder } = this;
    const given = lanes.filter((lane) => lane !== NO_VALUE);
    const isNumber = (lane: Value): boolean => lane !== NO_VALUE && func.is(lane, Trait.Number);
    const isExtracted = (lane: Value): boolean => lane !== NO_VALUE && func.opcode(lane) === Opcode.ExtractLane;
    if (given.length > 0 && given.every((lane) => lane === given[0]) && !isExtracted(given[0]))
      return this.splat(given[0], 1).parts[0];
    // The constants are one more vector to take lanes from.
    const numbers = builder.lanes(
      type,
      lanes.map((lane) => (isNumber(lane) ? func.constantBits(lane) : 0)),
    );
    const sources = lanes.map((lane) => (isExtracted(lane) ? func.arg(lane, 0) : isNumber(lane) ? numbers : NO_VALUE));
    const place = (index: number): number =>
      isExtracted(lanes[index]) ? func.constantLow(func.arg(lanes[index], 1)) : index;
    const [first = numbers, ...others] = [...new Set(sources)].filter((source) => source !== NO_VALUE);
    let order = sources.map((source, index) => (source === first ? place(index) : -1));
    let part = others.length === 0 ? this.shuffle(first, first, order) : first;
    for (const other of others) {
      const wanted = order.map((from, index) => (sources[index] === other ? laneCount(type) + place(index) : from));
      part = this.shuffle(part, other, wanted);
      order = wanted.map((from, index) => (from === -1 ? from : index));
    }
    lanes.forEach((lane, index) => {
      if (lane !== NO_VALUE && sources[index] === NO_VALUE)
        part = builder.operation(Opcode.InsertLane, [part, lane, builder.int(Type.I32, index)]);
    });
    return part;
  }
}
