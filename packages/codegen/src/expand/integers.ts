/** Integer operations in terms of simpler ones, at any width. */
import { IntCond, Opcode, Type, type Value } from "@rucc/ir";
import { bitsOf, CRC_POLYNOMIALS, integerType } from "@rucc/ir/internal";
import type { Expand, Rewriter } from "../context/rewriter.ts";

const SIGNED = new Set([Opcode.SDiv, Opcode.SRem, Opcode.SMin, Opcode.SMax, Opcode.SMulHi, Opcode.AShr]);

function extension(opcode: Opcode): Opcode {
  return SIGNED.has(opcode) ? Opcode.SExt : Opcode.ZExt;
}

/** Does a narrow division, right shift, minimum or maximum in 32 bits. */
export const widenBinary: Expand = (b, { opcode, type, args }) => {
  const [left, right] = args.map((arg) => b.extend(arg, Type.I32, SIGNED.has(opcode)));
  return b.convert(Opcode.Trunc, type, b.binary(opcode, left, right));
};

/** Sign extension keeps both the signed and the unsigned order. */
export const widenBooleanCompare: Expand = (b, { inst, args }) => {
  const [left, right] = args.map((arg) => b.convert(Opcode.SExt, Type.I32, arg));
  return b.icmp(b.func.intCond(inst), left, right);
};

/** For operations that can do nothing to a single bit. */
export const identity: Expand = (_, { args }) => args[0];

export const widenMulHi: Expand = (b, { opcode, type, args }) => {
  const [left, right] = args.map((arg) => b.convert(extension(opcode), integerType(bitsOf(type) * 2), arg));
  return b.convert(Opcode.Trunc, type, b.withConstant(Opcode.LShr, b.binary(Opcode.Mul, left, right), bitsOf(type)));
};

const ORDERS = new Map([
  [Opcode.SMin, IntCond.Slt],
  [Opcode.SMax, IntCond.Sgt],
  [Opcode.UMin, IntCond.Ult],
  [Opcode.UMax, IntCond.Ugt],
]);

export const minMaxBySelect: Expand = (b, { opcode, args: [left, right] }) =>
  b.select(b.icmp(ORDERS.get(opcode) as IntCond, left, right), left, right);

export const rotateByShifts: Expand = (b, { opcode, type, args: [value, count] }) => {
  const [toward, away] = opcode === Opcode.Rotl ? [Opcode.Shl, Opcode.LShr] : [Opcode.LShr, Opcode.Shl];
  if (b.func.isInt32(count)) {
    const shiftBy = (op: Opcode, by: number): Value => b.withConstant(op, value, by & (bitsOf(type) - 1));
    return b.binary(Opcode.Or, shiftBy(toward, b.func.constantLow(count)), shiftBy(away, -b.func.constantLow(count)));
  }
  const shift = (op: Opcode, by: Value): Value => b.binary(op, value, b.withConstant(Opcode.And, by, bitsOf(type) - 1));
  return b.binary(Opcode.Or, shift(toward, count), shift(away, b.binary(Opcode.Sub, b.int(type, 0), count)));
};

export const overflowByCompare: Expand = (b, { opcode, type, args: [left, right] }) => {
  const zero = b.int(type, 0);
  const signsDiffer = (first: Value, second: Value, third: Value, fourth: Value): Value => {
    const both = b.binary(Opcode.And, b.binary(Opcode.Xor, first, second), b.binary(Opcode.Xor, third, fourth));
    return b.icmp(IntCond.Slt, both, zero);
  };
  if (opcode === Opcode.SAddOverflow || opcode === Opcode.UAddOverflow) {
    const sum = b.binary(Opcode.Add, left, right);
    return [sum, opcode === Opcode.UAddOverflow ? b.icmp(IntCond.Ult, sum, left) : signsDiffer(sum, left, sum, right)];
  }
  if (opcode === Opcode.SSubOverflow || opcode === Opcode.USubOverflow) {
    const difference = b.binary(Opcode.Sub, left, right);
    const unsigned = opcode === Opcode.USubOverflow;
    return [difference, unsigned ? b.icmp(IntCond.Ult, left, right) : signsDiffer(left, right, difference, left)];
  }
  const product = b.binary(Opcode.Mul, left, right);
  const signed = opcode === Opcode.SMulOverflow;
  const high = b.binary(signed ? Opcode.SMulHi : Opcode.UMulHi, left, right);
  return [product, b.icmp(IntCond.Ne, high, signed ? b.withConstant(Opcode.AShr, product, bitsOf(type) - 1) : zero)];
};

/** `clz` and `ctz`, from the operations that leave zero unspecified. */
export const countZerosBySelect: Expand = (b, { opcode, type, args: [value] }) => {
  const count = b.unary(opcode === Opcode.Clz ? Opcode.ClzNonzero : Opcode.CtzNonzero, value);
  return b.select(b.icmp(IntCond.Eq, value, b.int(type, 0)), b.int(type, bitsOf(type)), count);
};

/** Counts a narrow value's leading zeros or set bits in 32 bits. */
export const widenCount: Expand = (b, { opcode, type, args: [value] }) => {
  const count = b.unary(opcode, b.convert(Opcode.ZExt, Type.I32, value));
  const exact = opcode === Opcode.Popcnt ? count : b.withConstant(Opcode.Sub, count, 32 - bitsOf(type));
  return b.convert(Opcode.Trunc, type, exact);
};

/** The masks of every other run of 1, 2 and 4 bits. */
const ALTERNATING = [0x5555_5555_5555_5555n, 0x3333_3333_3333_3333n, 0x0f0f_0f0f_0f0f_0f0fn];

/** Takes each pair of neighbouring runs of 1, 2 and then 4 bits, both moved to the lower one's place. */
function combineRuns(b: Rewriter, value: Value, combine: (low: Value, high: Value, width: number) => Value): Value {
  return ALTERNATING.reduce((bits, mask, level) => {
    const high = b.withConstant(Opcode.And, b.withConstant(Opcode.LShr, bits, 1 << level), mask);
    return combine(b.withConstant(Opcode.And, bits, mask), high, 1 << level);
  }, value);
}

/** Sums the bits within each byte, and then the bytes with one multiplication. */
export const popcountByMasks: Expand = (b, { type, args: [value] }) => {
  const bytes = combineRuns(b, value, (low, high) => b.binary(Opcode.Add, low, high));
  return b.withConstant(Opcode.LShr, b.withConstant(Opcode.Mul, bytes, 0x0101_0101_0101_0101n), bitsOf(type) - 8);
};

/** Counts the zeros that are left when every bit beyond the first set one has been set too. */
export const countZerosByPopcount: Expand = (b, { opcode, type, args: [value] }) => {
  let spread = value;
  if (opcode === Opcode.Ctz || opcode === Opcode.CtzNonzero)
    spread = b.binary(Opcode.Or, value, b.binary(Opcode.Sub, b.int(type, 0), value));
  else
    for (let run = 1; run < bitsOf(type); run *= 2)
      spread = b.binary(Opcode.Or, spread, b.withConstant(Opcode.LShr, spread, run));
  return b.unary(Opcode.Popcnt, b.withConstant(Opcode.Xor, spread, -1));
};

/** Swaps neighbouring bytes, then neighbouring pairs of them, and at last the two halves. */
export const swapBytesByMasks: Expand = (b, { type, args: [value] }) => {
  let swapped = value;
  for (let run = 8; 2 * run < bitsOf(type); run *= 2) {
    const mask = (2n ** 64n - 1n) / (2n ** BigInt(run) + 1n);
    const raised = b.withConstant(Opcode.Shl, b.withConstant(Opcode.And, swapped, mask), run);
    swapped = b.binary(Opcode.Or, raised, b.withConstant(Opcode.And, b.withConstant(Opcode.LShr, swapped, run), mask));
  }
  return b.withConstant(Opcode.Rotl, swapped, bitsOf(type) / 2);
};

export const bitReverseByMasks: Expand = (b, { type, args: [value] }) => {
  const swap = (low: Value, high: Value, width: number): Value =>
    b.binary(Opcode.Or, b.withConstant(Opcode.Shl, low, width), high);
  const bytes = combineRuns(b, value, swap);
  return type === Type.I8 ? bytes : b.unary(Opcode.Bswap, bytes);
};

/** Divides a bit at a time. */
export const checksumByBits: Expand = (b, { opcode, args: [sum, data] }) => {
  const whole = (value: Value): Value => (b.typeOf(value) === Type.I64 ? value : b.extend(value, Type.I64, false));
  let rest = b.binary(Opcode.Xor, whole(sum), whole(data));
  for (let step = bitsOf(b.typeOf(data)); step > 0; step--) {
    const multiple = b.withConstant(Opcode.Mul, b.withConstant(Opcode.And, rest, 1), CRC_POLYNOMIALS[opcode] as bigint);
    rest = b.binary(Opcode.Xor, b.withConstant(Opcode.LShr, rest, 1), multiple);
  }
  return b.convert(Opcode.Trunc, Type.I32, rest);
};
