/** The integer intrinsics, at any width. */
import { isPowerOfTwo } from "@rucc/base/internal";
import { IntCond, Opcode, Type, type Value } from "@rucc/ir";
import {
  constant,
  integerBinary,
  integerCompare,
  resize,
  shiftBy,
  slack,
  spreadSign,
  withConstant,
  wrap,
} from "../lower/integer.ts";
import { type Intrinsic, type IntrinsicTable, sameOnVectors, type Use } from "./intrinsic.ts";
import { immediate } from "./system.ts";

function countLeadingZeros(use: Use): Value {
  const { builder, type, args } = use;
  const count = builder.unary(immediate(use, 1) === 0 ? Opcode.Clz : Opcode.ClzNonzero, args[0]);
  return type.odd ? wrap(builder, type, withConstant(builder, Opcode.Sub, count, slack(type))) : count;
}

function countTrailingZeros(use: Use): Value {
  const { builder, type, args } = use;
  if (!type.odd) return builder.unary(immediate(use, 1) === 0 ? Opcode.Ctz : Opcode.CtzNonzero, args[0]);
  return builder.unary(Opcode.CtzNonzero, withConstant(builder, Opcode.Or, args[0], 1n << BigInt(type.bits)));
}

/** Reversing the holding type leaves an odd width at its top. */
function reverse({ builder, type, args }: Use, opcode: Opcode): Value {
  return shiftBy(builder, Opcode.LShr, builder.unary(opcode, args[0]), slack(type));
}

function swapBytes(use: Use): Value {
  if (use.type.bits % 16 !== 0) throw use.body.error("bswap needs an even number of bytes");
  return reverse(use, Opcode.Bswap);
}

function absolute({ builder, type, args }: Use): Value {
  const value = spreadSign(builder, type, args[0]);
  return builder.binary(Opcode.SMax, value, builder.binary(Opcode.Sub, builder.int(type.scalar, 0), value));
}

function binary(opcode: Opcode): Intrinsic {
  return {
    shape: "i:ii",
    lower: ({ builder, type, args }) => integerBinary(builder, opcode, type, args[0], args[1]),
    whole: sameOnVectors(opcode),
  };
}

/** Shifts the concatenation of two values, and keeps the half that the bits move into. */
function funnelShift({ builder, type, args: [high, low, amount] }: Use, left: boolean): Value {
  const { func } = builder;
  const { bits } = type;
  const [kept, other] = left ? [high, low] : [low, high];
  const [toward, away] = left ? [Opcode.Shl, Opcode.LShr] : [Opcode.LShr, Opcode.Shl];
  if (bits === 1) return kept;
  if (high === low && !type.odd) return builder.binary(left ? Opcode.Rotl : Opcode.Rotr, high, amount);
  const join = (first: Value, second: Value): Value => wrap(builder, type, builder.binary(Opcode.Or, first, second));
  if (func.opcode(amount) === Opcode.Const || func.opcode(amount) === Opcode.WideConst) {
    const count = Number(func.constantBits(amount) % BigInt(bits));
    return count === 0
      ? kept
      : join(shiftBy(builder, toward, kept, count), shiftBy(builder, away, other, bits - count));
  }
  const count = isPowerOfTwo(bits)
    ? withConstant(builder, Opcode.And, amount, bits - 1)
    : withConstant(builder, Opcode.URem, amount, bits);
  // In two steps, so that a count of zero does not shift by the whole width.
  const rest = builder.binary(Opcode.Sub, builder.int(type.scalar, bits - 1), count);
  return join(builder.binary(toward, kept, count), builder.binary(away, shiftBy(builder, away, other, 1), rest));
}

function rotation(opcode: Opcode): Intrinsic["whole"] {
  return ({ vectors }, [high, low, count]) =>
    high.parts.join() === low.parts.join() ? vectors.map(opcode, [high, count]) : undefined;
}

/** An odd width is moved to the top of its holding type, where it overflows exactly when that does. */
function withOverflow({ builder, type, args: [left, right] }: Use, opcode: Opcode): [Value, Value] {
  const raise = (value: Value): Value => shiftBy(builder, Opcode.Shl, value, slack(type));
  let second = right;
  if (opcode === Opcode.SMulOverflow) second = spreadSign(builder, type, right);
  else if (opcode !== Opcode.UMulOverflow) second = raise(right);
  const [value, overflowed] = builder.withOverflow(opcode, raise(left), second);
  return [shiftBy(builder, Opcode.LShr, value, slack(type)), overflowed];
}

function checked(opcode: Opcode): Intrinsic {
  return { shape: "o:ii", lower: (use) => withOverflow(use, opcode) };
}

/** The signed limit on the side of zero that the first argument is on, which is the one that a result can pass. */
function signedLimit({ builder, type, args }: Use): Value {
  const sign = integerBinary(builder, Opcode.AShr, type, args[0], builder.int(type.scalar, type.bits - 1));
  return builder.binary(Opcode.Xor, sign, constant(builder, type, (1n << BigInt(type.bits - 1)) - 1n));
}

function signedSaturating(opcode: Opcode, onVectors: Opcode): Intrinsic {
  return {
    shape: "i:ii",
    whole: sameOnVectors(onVectors),
    lower(use) {
      const [value, overflowed] = withOverflow(use, opcode);
      return use.builder.select(overflowed, signedLimit(use), value);
    },
  };
}

function addUnsignedSaturating({ builder, type, args: [left, right] }: Use): Value {
  const room = builder.binary(Opcode.Xor, left, constant(builder, type, -1n));
  return builder.binary(Opcode.Add, left, builder.binary(Opcode.UMin, right, room));
}

function subtractUnsignedSaturating({ builder, args: [left, right] }: Use): Value {
  return builder.binary(Opcode.Sub, builder.binary(Opcode.UMax, left, right), right);
}

function shiftSaturating(use: Use, signed: boolean): Value {
  const { builder, type, args } = use;
  const shifted = integerBinary(builder, Opcode.Shl, type, args[0], args[1]);
  const restored = integerBinary(builder, signed ? Opcode.AShr : Opcode.LShr, type, shifted, args[1]);
  const limit = signed ? signedLimit(use) : constant(builder, type, -1n);
  return builder.select(builder.icmp(IntCond.Eq, restored, args[0]), shifted, limit);
}

function threeWay(greater: IntCond): Intrinsic {
  return {
    shape: "n:ii",
    lower({ builder, type, result, args: [left, right] }) {
      const exceeds = (first: Value, second: Value): Value =>
        resize(builder, integerCompare(builder, greater, type, first, second), result.scalar);
      return integerBinary(builder, Opcode.Sub, result, exceeds(left, right), exceeds(right, left));
    },
  };
}

export const INTEGER_INTRINSICS: IntrinsicTable = {
  ctlz: { shape: "i:ib", lower: countLeadingZeros, whole: sameOnVectors(Opcode.Clz) },
  cttz: { shape: "i:ib", lower: countTrailingZeros },
  ctpop: {
    shape: "i:i",
    lower: ({ builder, args }) => builder.unary(Opcode.Popcnt, args[0]),
    whole: sameOnVectors(Opcode.Popcnt),
  },
  bswap: {
    shape: "i:i",
    lower: swapBytes,
    whole: (body, args) => (args[0].lane === Type.I8 ? undefined : body.vectors.map(Opcode.Bswap, args)),
  },
  bitreverse: { shape: "i:i", lower: (use) => reverse(use, Opcode.BitReverse) },
  abs: { shape: "i:ib", lower: absolute, whole: ({ vectors }, [vector]) => vectors.abs(vector) },
  smin: binary(Opcode.SMin),
  smax: binary(Opcode.SMax),
  umin: binary(Opcode.UMin),
  umax: binary(Opcode.UMax),
  fshl: { shape: "i:iii", lower: (use) => funnelShift(use, true), whole: rotation(Opcode.Rotl) },
  fshr: { shape: "i:iii", lower: (use) => funnelShift(use, false), whole: rotation(Opcode.Rotr) },
  "sadd.with.overflow": checked(Opcode.SAddOverflow),
  "uadd.with.overflow": checked(Opcode.UAddOverflow),
  "ssub.with.overflow": checked(Opcode.SSubOverflow),
  "usub.with.overflow": checked(Opcode.USubOverflow),
  "smul.with.overflow": checked(Opcode.SMulOverflow),
  "umul.with.overflow": checked(Opcode.UMulOverflow),
  "sadd.sat": signedSaturating(Opcode.SAddOverflow, Opcode.SAddSat),
  "ssub.sat": signedSaturating(Opcode.SSubOverflow, Opcode.SSubSat),
  "uadd.sat": { shape: "i:ii", lower: addUnsignedSaturating, whole: sameOnVectors(Opcode.UAddSat) },
  "usub.sat": { shape: "i:ii", lower: subtractUnsignedSaturating, whole: sameOnVectors(Opcode.USubSat) },
  "sshl.sat": { shape: "i:ii", lower: (use) => shiftSaturating(use, true) },
  "ushl.sat": { shape: "i:ii", lower: (use) => shiftSaturating(use, false) },
  scmp: threeWay(IntCond.Sgt),
  ucmp: threeWay(IntCond.Ugt),
};
