/** Every vector operation, for a machine that has none. Lanes are shifted out of a pair of words, and back into one. */
import { IntCond, Opcode, Type, type Value } from "@rucc/ir";
import { bitsOf, integerType, isFloat, laneCount, laneOf, splitLanes, VECTOR_BYTES, vectorOf } from "@rucc/ir/internal";
import type { Expand, Rewriter, Site } from "../../context/rewriter.ts";
import { castPair } from "../pairs.ts";
import { asLanes } from "./shuffles.ts";

const { I8, I32, I64, I128 } = Type;
const WORD_BITS = 64;

class Lanes {
  readonly b: Rewriter;
  readonly opcode: Opcode;
  readonly args: readonly Value[];
  readonly cond: number;
  readonly result: Type;

  constructor(b: Rewriter, { inst, opcode, type, args }: Site) {
    this.b = b;
    this.opcode = opcode;
    this.args = args;
    this.cond = b.func.immediateA(inst);
    this.result = type;
  }

  get lane(): Type {
    return laneOf(this.result);
  }

  words(vector: Value): Value[] {
    return this.b.split(castPair(this.b, vector, I128));
  }

  /** Lanes that nothing uses are never selected. */
  of(vector: Value, type = this.b.typeOf(vector)): Value[] {
    const { b } = this;
    const [lane, width] = [laneOf(type), bitsOf(laneOf(type))];
    if (b.func.opcode(vector) === Opcode.WideConst)
      return splitLanes(type, b.func.constantBits(vector)).map((bits) => b.func.constantFromBits(lane, bits));
    const words = this.words(vector);
    return Array.from({ length: laneCount(type) }, (_, index) => {
      const word = this.shift(Opcode.LShr, words[Math.floor((index * width) / WORD_BITS)], (index * width) % WORD_BITS);
      const bits = this.resize(word, integerType(width));
      return isFloat(lane) ? b.convert(Opcode.Bitcast, lane, bits) : bits;
    });
  }

  /** A lane's bits at their place in a word. */
  placed(lane: Value, index: number): Value {
    const { b } = this;
    const width = bitsOf(b.typeOf(lane));
    const bits = isFloat(b.typeOf(lane)) ? b.convert(Opcode.Bitcast, integerType(width), lane) : lane;
    return this.shift(Opcode.Shl, this.resize(bits, I64), (index * width) % WORD_BITS);
  }

  pack(lanes: readonly Value[]): Value {
    const half = lanes.length / 2;
    const word = (own: readonly Value[]): Value => this.any(own.map((lane, index) => this.placed(lane, index)));
    return this.fromWords([word(lanes.slice(0, half)), word(lanes.slice(half))]);
  }

  fromWords([low, high]: readonly Value[]): Value {
    return castPair(this.b, this.b.concat(low, high), this.result);
  }

  /** Computes each lane of the result from those of the first `count` operands. */
  each(compute: (...lanes: Value[]) => Value, count = this.args.length): Value {
    const operands = this.args.slice(0, count).map((arg) => this.of(arg));
    return this.pack(operands[0].map((_, index) => compute(...operands.map((lanes) => lanes[index]))));
  }

  any(values: readonly Value[]): Value {
    return values.reduce((sum, value) => this.b.binary(Opcode.Or, sum, value));
  }

  shift(opcode: Opcode, value: Value, count: number): Value {
    return count === 0 ? value : this.b.withConstant(opcode, value, count);
  }

  resize(value: Value, type: Type): Value {
    const from = this.b.typeOf(value);
    if (from === type) return value;
    return bitsOf(type) < bitsOf(from) ? this.b.convert(Opcode.Trunc, type, value) : this.b.extend(value, type, false);
  }
}

type Recipe = (v: Lanes) => Value;

const insert: Recipe = (v) => {
  const { b } = v;
  const [vector, lane, constant] = v.args;
  const [index, width] = [b.func.constantLow(constant), bitsOf(v.lane)];
  const half = Math.floor((index * width) / WORD_BITS);
  const field = ((1n << BigInt(width)) - 1n) << BigInt((index * width) % WORD_BITS);
  const words = v.words(vector);
  return v.fromWords(words.with(half, v.any([b.withConstant(Opcode.And, words[half], ~field), v.placed(lane, index)])));
};

/** By the widest lanes that it moves whole. */
const shuffle: Recipe = (v) => {
  const mask = splitLanes(Type.I8x16, v.b.func.constantBits(v.args[2])).map(Number);
  const size = [8, 4, 2].find((bytes) => asLanes(mask, bytes) !== undefined) ?? 1;
  const sources = v.args.slice(0, 2).flatMap((arg) => v.of(arg, vectorOf(integerType(size * 8))));
  return v.pack((asLanes(mask, size) as number[]).map((source) => sources[Math.max(source, 0)]));
};

const swizzle: Recipe = (v) => {
  const { b } = v;
  const [low, high] = v.words(v.args[0]);
  const below = (index: Value, limit: number): Value => b.icmp(IntCond.Ult, index, b.int(I8, limit));
  return v.pack(
    v.of(v.args[1]).map((index) => {
      const word = b.select(
        below(index, VECTOR_BYTES / 2),
        low,
        b.select(below(index, VECTOR_BYTES), high, b.int(I64, 0)),
      );
      const count = v.shift(Opcode.Shl, v.resize(b.withConstant(Opcode.And, index, 7), I64), 3);
      return v.resize(b.binary(Opcode.LShr, word, count), I8);
    }),
  );
};

const selectBits: Recipe = (v) => {
  const { b } = v;
  const [mask, x, y] = v.args.map((arg) => castPair(b, arg, I128));
  return castPair(b, b.binary(Opcode.Xor, y, b.binary(Opcode.And, mask, b.binary(Opcode.Xor, x, y))), v.result);
};

const gatherSigns: Recipe = (v) =>
  v.any(
    v.of(v.args[0]).map((lane, index) => {
      const sign = v.shift(Opcode.LShr, lane, bitsOf(v.b.typeOf(lane)) - 1);
      return v.shift(Opcode.Shl, v.resize(sign, I32), index);
    }),
  );

const shiftAll =
  (opcode: Opcode): Recipe =>
  (v) => {
    const count = v.resize(v.args[1], v.lane);
    return v.each((x) => v.b.binary(opcode, x, count), 1);
  };

/** A signed sum can overflow only toward the sign of its left operand. */
const saturate =
  (opcode: Opcode, limit?: number): Recipe =>
  (v) =>
    v.each((x, y) => {
      const { b, lane } = v;
      const [wrapped, overflowed] = b.withOverflow(opcode, x, y);
      const greatest = (1n << BigInt(bitsOf(lane) - 1)) - 1n;
      const nearest =
        limit === undefined
          ? b.withConstant(Opcode.Xor, v.shift(Opcode.AShr, x, bitsOf(lane) - 1), greatest)
          : b.int(lane, limit);
      return b.select(overflowed, nearest, wrapped);
    });

const average: Recipe = (v) =>
  v.each((x, y) => v.b.binary(Opcode.Sub, v.any([x, y]), v.shift(Opcode.LShr, v.b.binary(Opcode.Xor, x, y), 1)));

const dot: Recipe = (v) => {
  const { b } = v;
  const [left, right] = v.args.map((arg) => v.of(arg).map((lane) => b.extend(lane, I32, true)));
  const product = (index: number): Value => b.binary(Opcode.Mul, left[index], right[index]);
  return v.pack([0, 2, 4, 6].map((index) => b.binary(Opcode.Add, product(index), product(index + 1))));
};

const widen =
  (opcode: Opcode, half: number): Recipe =>
  (v) => {
    const count = laneCount(v.result);
    const lanes = v.of(v.args[0]).slice(half * count, (half + 1) * count);
    return v.pack(lanes.map((lane) => v.b.convert(opcode, v.lane, lane)));
  };

const narrow: Recipe = (v) => {
  const { b, opcode, lane } = v;
  const isSigned = opcode === Opcode.SNarrowSat;
  const limit = 2 ** (bitsOf(lane) - Number(isSigned));
  const clamp = (x: Value): Value =>
    opcode === Opcode.Narrow
      ? x
      : b.withConstant(Opcode.SMin, b.withConstant(Opcode.SMax, x, isSigned ? -limit : 0), limit - 1);
  const lanes = v.args.flatMap((arg) => v.of(arg));
  return v.pack(lanes.map((x) => b.convert(isFloat(lane) ? Opcode.FDemote : Opcode.Trunc, lane, clamp(x))));
};

const RECIPES: Readonly<Partial<Record<Opcode, Recipe>>> = {
  [Opcode.Splat]: (v) => v.pack(new Array<Value>(laneCount(v.result)).fill(v.args[0])),
  [Opcode.ExtractLane]: (v) => v.of(v.args[0])[v.b.func.constantLow(v.args[1])],
  [Opcode.InsertLane]: insert,
  [Opcode.Shuffle]: shuffle,
  [Opcode.Swizzle]: swizzle,
  [Opcode.VIcmp]: (v) => v.each((x, y) => v.b.extend(v.b.icmp(v.cond, x, y), v.lane, true)),
  [Opcode.VFcmp]: (v) => v.each((x, y) => v.b.extend(v.b.fcmp(v.cond, x, y), v.lane, true)),
  [Opcode.BitSelect]: selectBits,
  [Opcode.BitMask]: gatherSigns,
  [Opcode.VShl]: shiftAll(Opcode.Shl),
  [Opcode.VLShr]: shiftAll(Opcode.LShr),
  [Opcode.VAShr]: shiftAll(Opcode.AShr),
  [Opcode.SAddSat]: saturate(Opcode.SAddOverflow),
  [Opcode.SSubSat]: saturate(Opcode.SSubOverflow),
  [Opcode.UAddSat]: saturate(Opcode.UAddOverflow, -1),
  [Opcode.USubSat]: saturate(Opcode.USubOverflow, 0),
  [Opcode.UAvg]: average,
  [Opcode.Dot]: dot,
  [Opcode.SExtLow]: widen(Opcode.SExt, 0),
  [Opcode.SExtHigh]: widen(Opcode.SExt, 1),
  [Opcode.ZExtLow]: widen(Opcode.ZExt, 0),
  [Opcode.ZExtHigh]: widen(Opcode.ZExt, 1),
  [Opcode.FPromoteLow]: widen(Opcode.FPromote, 0),
  [Opcode.FPromoteHigh]: widen(Opcode.FPromote, 1),
  [Opcode.SIToFLow]: widen(Opcode.SIToF, 0),
  [Opcode.Narrow]: narrow,
  [Opcode.SNarrowSat]: narrow,
  [Opcode.UNarrowSat]: narrow,
};

export const byLanes: Expand = (b, site) => {
  const v = new Lanes(b, site);
  return RECIPES[v.opcode]?.(v) ?? v.each((...lanes) => b.func.result(b.inst(v.opcode, v.lane, lanes)));
};
