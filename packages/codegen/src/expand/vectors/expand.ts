/**
 * A vector operation that has no rule becomes others by its recipe, or failing that is done a lane at a time. A recipe
 * uses only operations that are simpler than its own, so that expansion ends.
 */
import { FloatCond, IntCond, Opcode, Type, type Value } from "@rucc/ir";
import { has, INT_CONDS, laneCount, laneOf, maskOf, mnemonic, precisionOf, Trait, typeName } from "@rucc/ir/internal";
import { VECTOR_BYTES } from "@rucc/ir/internal";
import type { Rewriter, Site } from "../../context/rewriter.ts";
import { reciprocal } from "../division.ts";
import { Operands } from "./operands.ts";
import { expandShuffle } from "./shuffles.ts";
import type { VectorUnit } from "./unit.ts";

type Recipe = (v: Operands) => Value | undefined;

const { And, Or, Xor, Add, Sub, Mul, VShl, VLShr, VAShr, BitSelect } = Opcode;

export function expandVector(b: Rewriter, site: Site, unit: VectorUnit): Value | undefined {
  const v = new Operands(b, site, unit);
  if (v.opcode === Opcode.Shuffle) return expandShuffle(v);
  if (unit.has(v.opcode, v.type, v.cond)) return undefined;
  return RECIPES[v.opcode]?.(v) ?? laneByLane(v);
}

function laneByLane(v: Operands): Value {
  const { b, opcode, result } = v;
  if (has(opcode, Trait.Lanes))
    throw new Error(`there is no rule or recipe for ${mnemonic(opcode)} on ${typeName(v.type)}`);
  const operands = v.args.map((arg) => v.lanesOf(arg));
  const lanes = operands[0].map((_, lane) =>
    b.func.result(
      b.inst(
        opcode,
        laneOf(result),
        operands.map((all) => all[lane]),
      ),
    ),
  );
  return v.fromLanes(result, lanes);
}

/** Down to `eq` and `sgt`. */
const compareIntegers: Recipe = (v) => {
  const { type, unit } = v;
  const cond: IntCond = v.cond;
  const [x, y] = v.args;
  if (cond === IntCond.Ule && unit.has(Opcode.UMin, type)) return v.compare(IntCond.Eq, v.op(Opcode.UMin, x, y), x);
  if (cond === IntCond.Ugt) return v.compare(IntCond.Sgt, v.with(Xor, x, v.signBit), v.with(Xor, y, v.signBit));
  if (cond === IntCond.Slt || cond === IntCond.Ult || cond === IntCond.Uge)
    return v.compare(INT_CONDS[cond].mirrored, y, x);
  return v.with(Xor, v.compare(cond ^ 1, x, y), -1);
};

/** Down to `oeq` and the four ordered inequalities. */
const compareFloats: Recipe = (v) => {
  const cond: FloatCond = v.cond;
  const [x, y] = v.args;
  if (cond === FloatCond.One) return v.op(Or, v.compare(FloatCond.Olt, x, y), v.compare(FloatCond.Ogt, x, y));
  if (cond === FloatCond.Ord) return v.op(And, v.compare(FloatCond.Oeq, x, x), v.compare(FloatCond.Oeq, y, y));
  return v.with(Xor, v.compare(cond ^ 1, x, y), -1);
};

const extreme =
  (cond: IntCond): Recipe =>
  (v) => {
    const [x, y] = v.args;
    if (cond === IntCond.Ult && v.unit.has(Opcode.USubSat, v.type)) return v.op(Sub, x, v.op(Opcode.USubSat, x, y));
    if (cond === IntCond.Ugt && v.unit.has(Opcode.USubSat, v.type)) return v.op(Add, v.op(Opcode.USubSat, x, y), y);
    return v.op(BitSelect, v.compare(cond, x, y), x, y);
  };

const select: Recipe = (v) => {
  const [condition, ifTrue, ifFalse] = v.args;
  return v.op(BitSelect, v.op(Opcode.Splat, v.b.extend(condition, laneOf(maskOf(v.type)), true)), ifTrue, ifFalse);
};

const changeSign: Recipe = (v) => {
  const [x, y] = v.args.map((arg) => v.cast(arg, maskOf(v.type)));
  if (v.opcode === Opcode.FNeg) return v.cast(v.with(Xor, x, v.signBit), v.type);
  const magnitude = v.with(And, x, v.signBit - 1n);
  return v.cast(v.opcode === Opcode.FAbs ? magnitude : v.op(Or, magnitude, v.with(And, y, v.signBit)), v.type);
};

/** A scalar shifted by an i32 and put in every lane, as a constant if it can be. */
function shiftedPattern(v: Operands, opcode: Opcode, bits: bigint, count: Value): Value {
  const { b, width, type } = v;
  if (!b.func.isInt32(count)) {
    const lane = laneOf(type);
    const by = width === 32 ? count : b.convert(width < 32 ? Opcode.Trunc : Opcode.ZExt, lane, count);
    return v.op(Opcode.Splat, b.binary(opcode, b.int(lane, bits), by));
  }
  const by = BigInt(b.func.constantLow(count) & (width - 1));
  return v.each(opcode === Opcode.Shl ? bits << by : bits >> by);
}

/** Bytes are shifted in pairs, and what crosses over is cleared. */
const shiftBytes: Recipe = (v) => {
  const [x, count] = v.args;
  const shifted = v.cast(v.op(v.opcode, v.cast(x, Type.I16x8), count), v.type);
  return v.op(And, shifted, shiftedPattern(v, v.opcode === VShl ? Opcode.Shl : Opcode.LShr, 0xffn, count));
};

const shiftWithSign: Recipe = (v) => {
  const [x, count] = v.args;
  const sign = shiftedPattern(v, Opcode.LShr, v.signBit, count);
  return v.op(Sub, v.op(Xor, v.op(VLShr, x, count), sign), sign);
};

const shiftAlike =
  (opcode: Opcode): Recipe =>
  (v) => {
    const count = v.uniformBits(v.args[1]);
    return count === undefined ? undefined : v.shift(opcode, v.args[0], Number(count % BigInt(v.width)));
  };

const rotate: Recipe = (v) => {
  const count = v.uniformBits(v.args[1]);
  if (count === undefined) return undefined;
  const left = Number(BigInt.asUintN(64, v.opcode === Opcode.Rotl ? count : -count) % BigInt(v.width));
  return left === 0 ? v.args[0] : v.op(Or, v.shift(VShl, v.args[0], left), v.shift(VLShr, v.args[0], v.width - left));
};

const swapBytes: Recipe = (v) => {
  const [x] = v.args;
  if (v.width === 16) return v.op(Or, v.shift(VShl, x, 8), v.shift(VLShr, x, 8));
  const mask = Array.from({ length: VECTOR_BYTES }, (_, byte) => byte ^ (v.width / 8 - 1));
  return v.op(Opcode.Shuffle, x, x, v.b.lanes(Type.I8x16, mask));
};

/** Adds neighbouring runs of bits, which double in length until they fill the lanes. */
const countBits: Recipe = (v) => {
  const hasBytes = v.unit.has(Opcode.Popcnt, Type.I8x16);
  let sums = hasBytes ? v.cast(v.op(Opcode.Popcnt, v.cast(v.args[0], Type.I8x16)), v.type) : v.args[0];
  for (let run = hasBytes ? 8 : 1; run < v.width; run *= 2) {
    const lower = (2n ** 64n - 1n) / (2n ** BigInt(run) + 1n);
    sums = v.op(Add, v.with(And, sums, lower), v.with(And, v.shift(VLShr, sums, run), lower));
  }
  return sums;
};

/** The low or the high half of a product, from one of twice the width. */
const multiplyWidened: Recipe = (v) => {
  if (v.width > 16) return undefined;
  const halves = v.opcode === Opcode.SMulHi ? [Opcode.SExtLow, Opcode.SExtHigh] : [Opcode.ZExtLow, Opcode.ZExtHigh];
  const products = halves.map((half) => v.op(Mul, ...v.args.map((arg) => v.op(half, arg))));
  return v.op(Opcode.Narrow, ...products.map((product) => v.shift(VLShr, product, v.opcode === Mul ? 0 : v.width)));
};

/** A negative operand read as unsigned adds the other one to the high half. */
const signedHighProduct: Recipe = (v) => {
  if (!v.unit.has(Opcode.UMulHi, v.type)) return multiplyWidened(v);
  const [x, y] = v.args;
  const excess = (of: Value, other: Value): Value => v.op(And, v.shift(VAShr, of, v.width - 1), other);
  return v.op(Sub, v.op(Sub, v.op(Opcode.UMulHi, x, y), excess(x, y)), excess(y, x));
};

/** By a constant above 1, as ../division.ts does it. */
const divide: Recipe = (v) => {
  const { opcode, width } = v;
  const [x] = v.args;
  const divisor = v.uniformBits(v.args[1]) ?? 0n;
  if (divisor < 2n || divisor >= v.signBit || width === 64) return undefined;
  const signed = opcode === Opcode.SDiv || opcode === Opcode.SRem;
  const { multiplier, shift } = reciprocal(divisor, width, width - Number(signed));
  const high = v.with(signed ? Opcode.SMulHi : Opcode.UMulHi, x, multiplier);
  const isLong = multiplier >> BigInt(width - Number(signed)) !== 0n;
  let quotient: Value;
  if (signed)
    quotient = v.op(Add, v.shift(VAShr, isLong ? v.op(Add, high, x) : high, shift), v.shift(VLShr, x, width - 1));
  else if (isLong) quotient = v.shift(VLShr, v.op(Add, v.shift(VLShr, v.op(Sub, x, high), 1), high), shift - 1);
  else quotient = v.shift(VLShr, high, shift);
  return opcode === Opcode.SDiv || opcode === Opcode.UDiv ? quotient : v.op(Sub, x, v.with(Mul, quotient, divisor));
};

const saturateSigned: Recipe = (v) => {
  const [x, y] = v.args;
  const adds = v.opcode === Opcode.SAddSat;
  const wrapped = v.op(adds ? Add : Sub, x, y);
  const overflowed = v.op(And, v.op(Xor, wrapped, x), v.op(Xor, adds ? wrapped : x, y));
  const limit = v.with(Xor, v.shift(VAShr, x, v.width - 1), v.signBit - 1n);
  return v.op(BitSelect, v.shift(VAShr, overflowed, v.width - 1), limit, wrapped);
};

/** Once the lanes are in range, saturation changes nothing. */
const narrow: Recipe = (v) => {
  const half = v.width / 2;
  const isSigned = !v.unit.has(Opcode.UNarrowSat, v.type);
  const cut = (x: Value): Value =>
    isSigned ? v.shift(VAShr, v.shift(VShl, x, half), half) : v.with(And, x, 2 ** half - 1);
  const [x, y] = v.args;
  const low = cut(x);
  return v.op(isSigned ? Opcode.SNarrowSat : Opcode.UNarrowSat, low, x === y ? low : cut(y));
};

const narrowUnsigned: Recipe = (v) =>
  v.op(Opcode.Narrow, ...v.args.map((x) => v.with(Opcode.SMin, v.with(Opcode.SMax, x, 0), 2 ** (v.width / 2) - 1)));

/** Each half is exact as a float, so only their sum rounds. */
const unsignedToFloat: Recipe = (v) => {
  if (v.type !== Type.F32x4) return undefined;
  const [x] = v.args;
  const [low, high] = [v.with(And, x, 0xffff), v.shift(VLShr, x, 16)].map((half) =>
    v.b.convert(Opcode.SIToF, v.type, half),
  );
  return v.op(Opcode.FAdd, v.with(Opcode.FMul, high, v.b.func.constantBits(v.b.float(Type.F32, 2 ** 16))), low);
};

/** Lanes that were widened from 32 bits are converted as they were. */
const signedToFloat: Recipe = (v) => {
  const { func } = v.b;
  const [x] = v.args;
  const isWidened = func.opcode(x) === Opcode.SExtLow || func.opcode(x) === Opcode.SExtHigh;
  if (!isWidened || v.type !== Type.F64x2 || !v.unit.has(Opcode.SIToFLow, Type.I32x4)) return undefined;
  const words = func.resolve(func.arg(x, 0));
  return v.op(Opcode.SIToFLow, func.opcode(x) === Opcode.SExtLow ? words : v.vectors.shuffle(words, words, [2, 3]));
};

/** From this size on a float has no fraction, so adding it rounds to the nearest. That may be one step too far. */
const round: Recipe = (v) => {
  const { opcode, b } = v;
  const [x] = v.args;
  const float = (value: number): Value =>
    v.each(b.func.constantBits(b.float(laneOf(v.type) as Type.F32 | Type.F64, value)));
  const [size, whole] = [v.op(Opcode.FAbs, x), float(2 ** (precisionOf(laneOf(v.type)) - 1))];
  let rounded = v.op(Opcode.FSub, v.op(Opcode.FAdd, size, whole), whole);
  if (opcode !== Opcode.Nearest) {
    const [near, exact] = opcode === Opcode.FTrunc ? [rounded, size] : [v.op(Opcode.CopySign, rounded, x), x];
    const isPast = v.compare(opcode === Opcode.Ceil ? FloatCond.Olt : FloatCond.Ogt, near, exact);
    rounded = v.op(BitSelect, isPast, v.op(Opcode.FAdd, near, float(opcode === Opcode.Ceil ? 1 : -1)), near);
  }
  return v.op(BitSelect, v.compare(FloatCond.Olt, size, whole), v.op(Opcode.CopySign, rounded, x), x);
};

const gatherSigns: Recipe = (v) => {
  const { b, type } = v;
  const [x] = v.args;
  if (type === Type.I8x16) {
    const [low, high] = [Opcode.SExtLow, Opcode.SExtHigh].map((half) => v.op(Opcode.BitMask, v.op(half, x)));
    return b.binary(Or, low, b.withConstant(Opcode.Shl, high, 8));
  }
  const count = laneCount(type);
  const weights = b.lanes(
    type,
    Array.from({ length: count }, (_, lane) => 1 << lane),
  );
  const bits = v.vectors.reduce(Or, {
    lane: laneOf(type),
    count,
    parts: [v.op(And, v.shift(VAShr, x, v.width - 1), weights)],
  });
  return v.width === 32 ? bits : b.convert(v.width < 32 ? Opcode.ZExt : Opcode.Trunc, Type.I32, bits);
};

/** Through memory, with a zero after the table for every index that is past it. */
const swizzle: Recipe = (v) => {
  const { b } = v;
  const table = b.temporaries.take(VECTOR_BYTES + 1, VECTOR_BYTES);
  b.store(v.args[0], table);
  b.store(b.int(Type.I8, 0), b.offset(table, VECTOR_BYTES));
  const indexes = v.lanesOf(v.with(Opcode.UMin, v.args[1], VECTOR_BYTES));
  return v.fromLanes(
    v.type,
    indexes.map((index) => b.load(Type.I8, b.binary(Opcode.PtrAdd, table, b.extend(index, Type.I64, false)))),
  );
};

const RECIPES: Readonly<Partial<Record<Opcode, Recipe>>> = {
  [Opcode.VIcmp]: compareIntegers,
  [Opcode.VFcmp]: compareFloats,
  [Opcode.SMin]: extreme(IntCond.Slt),
  [Opcode.SMax]: extreme(IntCond.Sgt),
  [Opcode.UMin]: extreme(IntCond.Ult),
  [Opcode.UMax]: extreme(IntCond.Ugt),
  [Opcode.Select]: select,
  [Opcode.FNeg]: changeSign,
  [Opcode.FAbs]: changeSign,
  [Opcode.CopySign]: changeSign,
  [Opcode.Floor]: round,
  [Opcode.Ceil]: round,
  [Opcode.FTrunc]: round,
  [Opcode.Nearest]: round,
  [VShl]: shiftBytes,
  [VLShr]: shiftBytes,
  [VAShr]: shiftWithSign,
  [Opcode.Shl]: shiftAlike(VShl),
  [Opcode.LShr]: shiftAlike(VLShr),
  [Opcode.AShr]: shiftAlike(VAShr),
  [Opcode.Rotl]: rotate,
  [Opcode.Rotr]: rotate,
  [Opcode.Bswap]: swapBytes,
  [Opcode.Popcnt]: countBits,
  [Mul]: multiplyWidened,
  [Opcode.UMulHi]: multiplyWidened,
  [Opcode.SMulHi]: signedHighProduct,
  [Opcode.SDiv]: divide,
  [Opcode.UDiv]: divide,
  [Opcode.SRem]: divide,
  [Opcode.URem]: divide,
  [Opcode.SAddSat]: saturateSigned,
  [Opcode.SSubSat]: saturateSigned,
  [Opcode.UAddSat]: (v) => v.op(Add, v.args[0], v.op(Opcode.UMin, v.args[1], v.with(Xor, v.args[0], -1))),
  [Opcode.USubSat]: (v) => v.op(Sub, v.op(Opcode.UMax, ...v.args), v.args[1]),
  [Opcode.Narrow]: narrow,
  [Opcode.UNarrowSat]: narrowUnsigned,
  [Opcode.UIToF]: unsignedToFloat,
  [Opcode.SIToF]: signedToFloat,
  [Opcode.SIToFLow]: (v) => v.b.convert(Opcode.SIToF, v.result, v.op(Opcode.SExtLow, v.args[0])),
  [Opcode.BitMask]: gatherSigns,
  [Opcode.Swizzle]: swizzle,
};
