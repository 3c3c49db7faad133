/**
 * The operations whose results depend only on their operands. Each is computed exactly and then wrapped or rounded.
 * Operands are unsigned bits, and the caller wraps each result to its type.
 */
import { floatFromBits, floatToBits } from "../float-bits.ts";
import { has, mnemonic, Trait } from "../form.ts";
import { FloatCond, IntCond, Opcode, RmwOp } from "../opcode.ts";
import { bitsOf, type Type } from "../type.ts";
import { undefinedBehaviour } from "./error.ts";
import * as soft from "./soft-float.ts";

/** `junk` stands in for an unspecified result. */
export function integerOperation(opcode: Opcode, width: number, junk: bigint, a: bigint, b = 0n): bigint {
  const [signedA, signedB] = [BigInt.asIntN(width, a), BigInt.asIntN(width, b)];
  const bits = BigInt(width);
  const digits = (): string => a.toString(2).padStart(width, "0");
  if (has(opcode, Trait.Divides)) {
    if (b === 0n) throw undefinedBehaviour(`${mnemonic(opcode)} by zero`);
    if ((opcode === Opcode.SDiv || opcode === Opcode.SRem) && signedB === -1n && a === 1n << (bits - 1n)) {
      throw undefinedBehaviour(`${mnemonic(opcode)} of ${signedA} by -1 overflows`);
    }
  }
  // prettier-ignore
  switch (opcode) {
    case Opcode.Add: return a + b;
    case Opcode.Sub: return a - b;
    case Opcode.Mul: return a * b;
    case Opcode.SDiv: return signedA / signedB;
    case Opcode.UDiv: return a / b;
    case Opcode.SRem: return signedA % signedB;
    case Opcode.URem: return a % b;
    case Opcode.And: return a & b;
    case Opcode.Or: return a | b;
    case Opcode.Xor: return a ^ b;
    case Opcode.Shl: return b < bits ? a << b : junk;
    case Opcode.LShr: return b < bits ? a >> b : junk;
    case Opcode.AShr: return b < bits ? signedA >> b : junk;
    case Opcode.Rotl: return (a << (b % bits)) | (a >> (bits - (b % bits)));
    case Opcode.Rotr: return (a >> (b % bits)) | (a << (bits - (b % bits)));
    case Opcode.SMulHi: return (signedA * signedB) >> bits;
    case Opcode.UMulHi: return (a * b) >> bits;
    case Opcode.SMin: return signedA < signedB ? a : b;
    case Opcode.SMax: return signedA > signedB ? a : b;
    case Opcode.UMin: return a < b ? a : b;
    case Opcode.UMax: return a > b ? a : b;
    case Opcode.Clz: return a === 0n ? bits : BigInt(digits().indexOf("1"));
    case Opcode.Ctz: return a === 0n ? bits : BigInt(width - 1 - digits().lastIndexOf("1"));
    case Opcode.ClzNonzero: return a === 0n ? junk : integerOperation(Opcode.Clz, width, junk, a);
    case Opcode.CtzNonzero: return a === 0n ? junk : integerOperation(Opcode.Ctz, width, junk, a);
    case Opcode.Popcnt: return BigInt(digits().replaceAll("0", "").length);
    case Opcode.Bswap: return reverse(a, bits, 8n);
    case Opcode.BitReverse: return reverse(a, bits, 1n);
    default: throw new Error(`${mnemonic(opcode)} is not an integer operation`);
  }
}

/** Reverses the order of the groups of `group` bits. */
function reverse(value: bigint, bits: bigint, group: bigint): bigint {
  let reversed = 0n;
  for (let shift = 0n; shift < bits; shift += group)
    reversed = (reversed << group) | ((value >> shift) % (1n << group));
  return reversed;
}

/** The polynomials, with the lowest bit first. */
export const CRC_POLYNOMIALS: Readonly<Partial<Record<Opcode, bigint>>> = {
  [Opcode.Crc32]: 0xedb8_8320n,
  [Opcode.Crc32c]: 0x82f6_3b78n,
};

export function checksum(opcode: Opcode, width: number, sum: bigint, data: bigint): bigint {
  let rest = sum ^ data;
  for (let step = 0; step < width; step++) rest = (rest >> 1n) ^ ((rest & 1n) * (CRC_POLYNOMIALS[opcode] as bigint));
  return rest;
}

export function overflowOperation(opcode: Opcode, width: number, a: bigint, b: bigint): [bigint, bigint] {
  const signed = opcode === Opcode.SAddOverflow || opcode === Opcode.SSubOverflow || opcode === Opcode.SMulOverflow;
  const wrap = (value: bigint): bigint => (signed ? BigInt.asIntN(width, value) : BigInt.asUintN(width, value));
  let exact = wrap(a) * wrap(b);
  if (opcode === Opcode.SAddOverflow || opcode === Opcode.UAddOverflow) exact = wrap(a) + wrap(b);
  if (opcode === Opcode.SSubOverflow || opcode === Opcode.USubOverflow) exact = wrap(a) - wrap(b);
  return [exact, BigInt(exact !== wrap(exact))];
}

const RMW_OPERATIONS = {
  [RmwOp.Add]: Opcode.Add,
  [RmwOp.Sub]: Opcode.Sub,
  [RmwOp.And]: Opcode.And,
  [RmwOp.Or]: Opcode.Or,
  [RmwOp.Xor]: Opcode.Xor,
  [RmwOp.SMin]: Opcode.SMin,
  [RmwOp.SMax]: Opcode.SMax,
  [RmwOp.UMin]: Opcode.UMin,
  [RmwOp.UMax]: Opcode.UMax,
};

/** What `atomic_rmw` stores. */
export function modify(op: RmwOp, width: number, old: bigint, operand: bigint): bigint {
  if (op === RmwOp.Xchg) return operand;
  return op === RmwOp.Nand ? ~(old & operand) : integerOperation(RMW_OPERATIONS[op], width, 0n, old, operand);
}

export function compareIntegers(cond: IntCond, width: number, a: bigint, b: bigint): boolean {
  const [signedA, signedB] = [BigInt.asIntN(width, a), BigInt.asIntN(width, b)];
  // prettier-ignore
  switch (cond) {
    case IntCond.Eq: return a === b;
    case IntCond.Ne: return a !== b;
    case IntCond.Slt: return signedA < signedB;
    case IntCond.Sle: return signedA <= signedB;
    case IntCond.Sgt: return signedA > signedB;
    case IntCond.Sge: return signedA >= signedB;
    case IntCond.Ult: return a < b;
    case IntCond.Ule: return a <= b;
    case IntCond.Ugt: return a > b;
    case IntCond.Uge: return a >= b;
  }
}

export function compareFloats(cond: FloatCond, type: Type, aBits: bigint, bBits: bigint): boolean {
  // Two wide floats compare as their order does with zero.
  const [a, b] =
    bitsOf(type) > 64
      ? [soft.compare(soft.decode(type, aBits), soft.decode(type, bBits)), 0]
      : [floatFromBits(type, aBits), floatFromBits(type, bBits)];
  const unordered = Number.isNaN(a) || Number.isNaN(b);
  // prettier-ignore
  switch (cond) {
    case FloatCond.Oeq: return a === b;
    case FloatCond.One: return a < b || a > b;
    case FloatCond.Olt: return a < b;
    case FloatCond.Ole: return a <= b;
    case FloatCond.Ogt: return a > b;
    case FloatCond.Oge: return a >= b;
    case FloatCond.Ord: return !unordered;
    case FloatCond.Ueq: return unordered || a === b;
    case FloatCond.Une: return a !== b;
    case FloatCond.Ult: return unordered || a < b;
    case FloatCond.Ule: return unordered || a <= b;
    case FloatCond.Ugt: return unordered || a > b;
    case FloatCond.Uge: return unordered || a >= b;
    case FloatCond.Uno: return unordered;
  }
}

export function floatOperation(opcode: Opcode, type: Type, junk: bigint, aBits: bigint, bBits = 0n): bigint {
  const sign = 1n << BigInt(bitsOf(type) - 1);
  if (opcode === Opcode.FNeg) return aBits ^ sign;
  if (opcode === Opcode.FAbs) return aBits & ~sign;
  if (opcode === Opcode.CopySign) return (aBits & ~sign) | (bBits & sign);
  if (bitsOf(type) > 64)
    return soft.encode(type, exactOperation(opcode, soft.decode(type, aBits), soft.decode(type, bBits)), junk);
  const value = doubleOperation(opcode, floatFromBits(type, aBits), floatFromBits(type, bBits));
  return Number.isNaN(value) ? soft.encode(type, soft.NAN, junk) : floatToBits(type, value);
}

export function fusedMultiplyAdd(type: Type, junk: bigint, operands: readonly bigint[]): bigint {
  const [a, b, c] = operands.map((bits) => soft.decode(type, bits));
  return soft.encode(type, soft.add(soft.multiply(a, b), c), junk);
}

/** An f64 has over twice the digits of an f32, so for these operations rounding through one changes nothing. */
function doubleOperation(opcode: Opcode, a: number, b: number): number {
  // prettier-ignore
  switch (opcode) {
    case Opcode.FAdd: return a + b;
    case Opcode.FSub: return a - b;
    case Opcode.FMul: return a * b;
    case Opcode.FDiv: return a / b;
    case Opcode.FRem: return a % b;
    case Opcode.Sqrt: return Math.sqrt(a);
    case Opcode.Floor: return Math.floor(a);
    case Opcode.Ceil: return Math.ceil(a);
    case Opcode.FTrunc: return Math.trunc(a);
    case Opcode.Nearest: return Math.abs(a % 1) === 0.5 ? 2 * Math.round(a / 2) : Math.round(a);
    default: throw new Error(`${mnemonic(opcode)} is not a float operation`);
  }
}

function exactOperation(opcode: Opcode, a: soft.Real, b: soft.Real): soft.Real {
  // prettier-ignore
  switch (opcode) {
    case Opcode.FAdd: return soft.add(a, b);
    case Opcode.FSub: return soft.subtract(a, b);
    case Opcode.FMul: return soft.multiply(a, b);
    case Opcode.FDiv: return soft.divide(a, b);
    case Opcode.FRem: return soft.remainder(a, b);
    case Opcode.Sqrt: return soft.squareRoot(a);
    case Opcode.Floor: return soft.roundToInteger(a, "down");
    case Opcode.Ceil: return soft.roundToInteger(a, "up");
    case Opcode.FTrunc: return soft.roundToInteger(a, "zero");
    case Opcode.Nearest: return soft.roundToInteger(a, "nearest");
    default: throw new Error(`${mnemonic(opcode)} is not a float operation`);
  }
}

export function convert(opcode: Opcode, from: Type, to: Type, junk: bigint, bits: bigint): bigint {
  // prettier-ignore
  switch (opcode) {
    case Opcode.SExt: return BigInt.asIntN(bitsOf(from), bits);
    case Opcode.FPromote:
    case Opcode.FDemote: return soft.encode(to, soft.decode(from, bits), junk);
    case Opcode.SIToF: return soft.encode(to, soft.fromInteger(BigInt.asIntN(bitsOf(from), bits)));
    case Opcode.UIToF: return soft.encode(to, soft.fromInteger(bits));
    case Opcode.FToSI:
    case Opcode.FToUI: {
      const whole = soft.toInteger(soft.decode(from, bits));
      if (whole === undefined) return junk;
      const wrapped = opcode === Opcode.FToSI ? BigInt.asIntN(bitsOf(to), whole) : BigInt.asUintN(bitsOf(to), whole);
      return wrapped === whole ? whole : junk;
    }
    default: return bits;
  }
}
