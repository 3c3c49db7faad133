/** The float intrinsics that need no library. */
import { FloatCond, IntCond, Opcode, Type, type Value } from "@rucc/ir";
import { integerType, precisionOf, type Vector } from "@rucc/ir/internal";
import type { Body } from "../context.ts";
import { bitcast } from "../lower/cast.ts";
import { constant, reinterpret, withConstant, wrap } from "../lower/integer.ts";
import { type Intrinsic, type IntrinsicTable, sameOnVectors, type Use } from "./intrinsic.ts";
import { immediate } from "./system.ts";

function unary(opcode: Opcode): Intrinsic {
  return { shape: "f:f", lower: ({ builder, args }) => builder.unary(opcode, args[0]), whole: sameOnVectors(opcode) };
}

function fuse({ builder, type, args }: Use): Value {
  return builder.func.result(builder.inst(Opcode.Fma, type.scalar, args));
}

function hasFma({ context, func }: Body): boolean {
  return context.target.rules.features.includes("fma") || func.symbol.features?.includes("fma") === true;
}

function multiplyAddVectors(body: Body, args: readonly Vector[]): Vector {
  const { vectors } = body;
  return hasFma(body)
    ? vectors.map(Opcode.Fma, args)
    : vectors.map(Opcode.FAdd, [vectors.map(Opcode.FMul, args.slice(0, 2)), args[2]]);
}

/** Either rounding is allowed. This is LLVM's choice: fused where the function may use an instruction for it. */
function multiplyAdd(use: Use): Value {
  const { body, builder, type, args } = use;
  if (type.bits <= 64 && hasFma(body)) return fuse(use);
  // This is how clang writes a difference with a product. Only the sign of a NaN could tell, and that is not promised.
  const { func } = builder;
  const [left, right, addend] = args;
  const product = (factor: Value): Value => builder.binary(Opcode.FMul, factor, right);
  if (func.opcode(left) === Opcode.FNeg) return builder.binary(Opcode.FSub, addend, product(func.arg(left, 0)));
  if (func.opcode(addend) === Opcode.FNeg) return builder.binary(Opcode.FSub, product(left), func.arg(addend, 0));
  return builder.binary(Opcode.FAdd, product(left), addend);
}

/** For zero, subnormal, normal, infinity, signalling NaN and quiet NaN: their bits in the mask of `is.fpclass`. */
const POSITIVE_CLASSES = [6, 7, 8, 9, 0, 1];
const NEGATIVE_CLASSES = [5, 4, 3, 2, 0, 1];

/**
 * The bits of an f80 as a 79-bit float in the manner of the others, whose leading digit is implied. An encoding that
 * has the wrong digit for its exponent becomes a signalling NaN, as it does for LLVM.
 */
function withoutIntegerBit({ body, builder, type, args }: Use): Value {
  const bits = bitcast(body, type, args[0], body.types.integer(80)) as Value;
  const field = (mask: bigint): Value => withConstant(builder, Opcode.And, bits, mask);
  const zero = builder.int(Type.I128, 0);
  const top = withConstant(builder, Opcode.LShr, field(0xffffn << 64n), 1);
  const packed = builder.binary(Opcode.Or, top, field((1n << 63n) - 1n));
  const hasExponent = builder.icmp(IntCond.Ne, field(0x7fffn << 64n), zero);
  const isInvalid = builder.binary(Opcode.Xor, hasExponent, builder.icmp(IntCond.Ne, field(1n << 63n), zero));
  return builder.select(isInvalid, builder.int(Type.I128, (0x7fffn << 63n) + 1n), packed);
}

/** In the order above, the classes are adjacent ranges of a float's bits, so a run of them is one comparison. */
function isInClass(use: Use): Value {
  const { builder, type } = use;
  const mask = immediate(use, 1);
  const sign = 1n << BigInt(type.scalar === Type.F80 ? 78 : type.bits - 1);
  const leastNormal = 1n << BigInt(precisionOf(type.scalar) - 1);
  const infinity = sign - leastNormal;
  const starts = [0n, 1n, leastNormal, infinity, infinity + 1n, infinity + leastNormal / 2n, sign];

  const integer = integerType(type.bits);
  const tests: Value[] = [];
  const testRuns = (value: Value, base: bigint, wanted: readonly boolean[]): void => {
    for (let first = wanted.indexOf(true); first !== -1;) {
      let end = first;
      while (wanted[end]) end++;
      const distance = withConstant(builder, Opcode.Sub, value, base + starts[first]);
      tests.push(builder.icmp(IntCond.Ult, distance, builder.int(integer, starts[end] - starts[first])));
      first = wanted.indexOf(true, end);
    }
  };
  const [positive, negative] = [POSITIVE_CLASSES, NEGATIVE_CLASSES].map((bits) =>
    bits.map((bit) => ((mask >> bit) & 1) === 1),
  );
  const bits = type.scalar === Type.F80 ? withoutIntegerBit(use) : reinterpret(builder, use.args[0], integer);
  if (positive.every((wanted, index) => wanted === negative[index])) {
    testRuns(withConstant(builder, Opcode.And, bits, sign - 1n), 0n, positive);
  } else {
    testRuns(bits, 0n, positive);
    testRuns(bits, sign, negative);
  }
  return tests.length === 0
    ? builder.int(Type.I1, 0)
    : tests.reduce((any, test) => builder.binary(Opcode.Or, any, test));
}

/** Converts to an integer, giving the nearest limit for a value out of range and zero for a NaN. */
function convertSaturating({ body, builder, type, result, args: [value] }: Use, signed: boolean): Value {
  const float = type.scalar;
  if (!type.legal) throw body.refuse(`a saturating conversion from ${type.text()}`);
  const bound = (limit: bigint): Value =>
    float === Type.F32 || float === Type.F64
      ? builder.float(float, Number(limit))
      : builder.convert(Opcode.FPromote, float, builder.float(Type.F64, Number(limit)));
  // Both bounds are zero or powers of two, and so exact as floats.
  const above = 1n << BigInt(signed ? result.bits - 1 : result.bits);
  const least = signed ? -above : 0n;
  const unless = (cond: FloatCond, threshold: Value, limit: bigint, otherwise: Value): Value =>
    builder.select(builder.fcmp(cond, value, threshold), constant(builder, result, limit), otherwise);
  let integer = wrap(builder, result, builder.convert(signed ? Opcode.FToSI : Opcode.FToUI, result.scalar, value));
  integer = unless(FloatCond.Ole, bound(least), least, integer);
  integer = unless(FloatCond.Oge, bound(above), above - 1n, integer);
  return unless(FloatCond.Uno, value, 0n, integer);
}

/** Unlike C's `fmin` and `fmax`, these give a NaN if either operand is one, and put -0 below +0. */
function extreme(wins: FloatCond.Olt | FloatCond.Ogt): Intrinsic {
  return {
    shape: "f:ff",
    lower(use) {
      const { builder, args } = use;
      const [left, right] = args;
      const winningZero = wins === FloatCond.Olt ? NEGATIVE_CLASSES[0] : POSITIVE_CLASSES[0];
      const winsTie = isInClass({ ...use, args: [left, builder.int(Type.I32, 1 << winningZero)] });
      const tied = builder.select(winsTie, left, right);
      const unequal = builder.select(builder.fcmp(wins, left, right), left, right);
      const ordered = builder.select(builder.fcmp(FloatCond.Oeq, left, right), tied, unequal);
      return builder.select(
        builder.fcmp(FloatCond.Uno, left, right),
        builder.binary(Opcode.FAdd, left, right),
        ordered,
      );
    },
  };
}

export const FLOAT_INTRINSICS: IntrinsicTable = {
  fabs: unary(Opcode.FAbs),
  sqrt: unary(Opcode.Sqrt),
  floor: unary(Opcode.Floor),
  ceil: unary(Opcode.Ceil),
  trunc: unary(Opcode.FTrunc),
  rint: unary(Opcode.Nearest),
  nearbyint: unary(Opcode.Nearest),
  roundeven: unary(Opcode.Nearest),
  copysign: {
    shape: "f:ff",
    lower: ({ builder, args }) => builder.binary(Opcode.CopySign, args[0], args[1]),
    whole: sameOnVectors(Opcode.CopySign),
  },
  fma: { shape: "f:fff", lower: fuse, whole: sameOnVectors(Opcode.Fma) },
  fmuladd: { shape: "f:fff", lower: multiplyAdd, whole: multiplyAddVectors },
  minimum: extreme(FloatCond.Olt),
  maximum: extreme(FloatCond.Ogt),
  "is.fpclass": { shape: "b:fw", lower: isInClass },
  "fptosi.sat": { shape: "n:f", lower: (use) => convertSaturating(use, true) },
  "fptoui.sat": { shape: "n:f", lower: (use) => convertSaturating(use, false) },
};
