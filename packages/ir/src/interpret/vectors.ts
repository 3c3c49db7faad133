/** The operations on vectors. Operands are unsigned bits. */
import { has, mnemonic, Trait } from "../form.ts";
import { ANY_BYTE, joinLanes, repeatLane, splitLanes } from "../lane-bits.ts";
import { Opcode } from "../opcode.ts";
import { bitsOf, isFloat, laneOf, Type } from "../type.ts";
import {
  compareFloats,
  compareIntegers,
  convert,
  floatOperation,
  fusedMultiplyAdd,
  integerOperation,
} from "./arithmetic.ts";

/** `type` is that of the first operand, `result` that of the result, and `cond` that of a comparison. */
export function vectorOperation(
  opcode: Opcode,
  type: Type,
  result: Type,
  cond: number,
  junk: bigint,
  args: readonly bigint[],
): bigint {
  const lane = laneOf(type);
  const width = bitsOf(lane);
  const [a, b, c] = args;
  const [left, right] = args.map((bits) => splitLanes(type, bits));
  const signed = (value: bigint): bigint => BigInt.asIntN(width, value);
  const each = (compute: (x: bigint, y: bigint, index: number) => bigint, lanes = left): bigint =>
    joinLanes(
      result,
      lanes.map((x, index) => compute(x, args.length > 1 ? right[index] : 0n, index)),
    );
  const clamp = (value: bigint, isSigned: boolean): bigint => {
    const limit = 1n << BigInt(bitsOf(laneOf(result)) - Number(isSigned));
    const least = isSigned ? -limit : 0n;
    return value < least ? least : value >= limit ? limit - 1n : value;
  };
  const widen = (how: Opcode, half: number): bigint =>
    each(
      (x) => convert(how, lane, laneOf(result), junk, x),
      left.slice((half * left.length) / 2, ((half + 1) * left.length) / 2),
    );
  const narrow = (compute: (x: bigint) => bigint): bigint => joinLanes(result, [...left, ...right].map(compute));

  if (opcode === Opcode.Fma)
    return each((x, y, index) => fusedMultiplyAdd(lane, junk, [x, y, splitLanes(type, c)[index]]));
  if (has(opcode, Trait.Arithmetic))
    return each((x, y) =>
      isFloat(lane) ? floatOperation(opcode, lane, junk, x, y) : integerOperation(opcode, width, junk, x, y),
    );
  if (has(opcode, Trait.Converts))
    return opcode === Opcode.Bitcast ? a : each((x) => convert(opcode, lane, laneOf(result), junk, x));
  // prettier-ignore
  switch (opcode) {
    case Opcode.Splat: return repeatLane(result, a);
    case Opcode.ExtractLane: return left[Number(b)];
    case Opcode.InsertLane: return joinLanes(type, left.with(Number(c), b));
    case Opcode.Shuffle: return pickBytes([a, b], c, (index) => (index === ANY_BYTE ? junk : 0n));
    case Opcode.Swizzle: return pickBytes([a], b, () => 0n);
    case Opcode.VIcmp: return each((x, y) => -BigInt(compareIntegers(cond, width, x, y)));
    case Opcode.VFcmp: return each((x, y) => -BigInt(compareFloats(cond, lane, x, y)));
    case Opcode.BitSelect: return (a & b) | (~a & c);
    case Opcode.BitMask: return left.reduceRight((high, x) => (high << 1n) | BigInt(signed(x) < 0n), 0n);
    case Opcode.VShl: return each((x) => integerOperation(Opcode.Shl, width, junk, x, b));
    case Opcode.VLShr: return each((x) => integerOperation(Opcode.LShr, width, junk, x, b));
    case Opcode.VAShr: return each((x) => integerOperation(Opcode.AShr, width, junk, x, b));
    case Opcode.SAddSat: return each((x, y) => clamp(signed(x) + signed(y), true));
    case Opcode.UAddSat: return each((x, y) => clamp(x + y, false));
    case Opcode.SSubSat: return each((x, y) => clamp(signed(x) - signed(y), true));
    case Opcode.USubSat: return each((x, y) => clamp(x - y, false));
    case Opcode.UAvg: return each((x, y) => (x + y + 1n) >> 1n);
    case Opcode.Dot: return joinLanes(result, sumPairs(left.map((x, index) => signed(x) * signed(right[index]))));
    case Opcode.SExtLow: return widen(Opcode.SExt, 0);
    case Opcode.SExtHigh: return widen(Opcode.SExt, 1);
    case Opcode.ZExtLow: return widen(Opcode.ZExt, 0);
    case Opcode.ZExtHigh: return widen(Opcode.ZExt, 1);
    case Opcode.FPromoteLow: return widen(Opcode.FPromote, 0);
    case Opcode.FPromoteHigh: return widen(Opcode.FPromote, 1);
    case Opcode.SIToFLow: return widen(Opcode.SIToF, 0);
    case Opcode.Narrow: return narrow((x) => (isFloat(lane) ? convert(Opcode.FDemote, lane, laneOf(result), junk, x) : x));
    case Opcode.SNarrowSat: return narrow((x) => clamp(signed(x), true));
    case Opcode.UNarrowSat: return narrow((x) => clamp(signed(x), false));
    default: throw new Error(`${mnemonic(opcode)} is not a vector operation`);
  }
}

function pickBytes(sources: readonly bigint[], indexes: bigint, beyond: (index: number) => bigint): bigint {
  const bytes = sources.flatMap((source) => splitLanes(Type.I8x16, source));
  const picked = splitLanes(Type.I8x16, indexes).map((index) => bytes.at(Number(index)) ?? beyond(Number(index)));
  return joinLanes(Type.I8x16, picked);
}

function sumPairs(values: readonly bigint[]): bigint[] {
  return values.flatMap((value, index) => (index % 2 === 0 ? value + values[index + 1] : []));
}
