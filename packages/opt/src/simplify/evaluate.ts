/** Operations on constants. What is undefined or unspecified, such as a NaN's payload, is left for the machine. */
import { FloatCond, type Func, IntCond, NO_VALUE, Opcode, Type, type Value } from "@rucc/ir";
import { bitsOf, INT_CONDS, isEquality, isFloat, isVector, precisionOf, Trait } from "@rucc/ir/internal";

export function isNumber(func: Func, value: Value): boolean {
  return func.is(value, Trait.Number);
}

/**
 * The result of an operation on one or two numbers, or NO_VALUE. `cond` is the condition of a comparison, and a unary
 * operation takes its operand twice.
 */
export function evaluate(func: Func, opcode: Opcode, type: Type, cond: number, left: Value, right: Value): Value {
  const from = func.type(left);
  if (isVector(from)) return NO_VALUE;
  if (opcode === Opcode.Bitcast)
    return bitsOf(type) > 64 ? NO_VALUE : func.constantFromBits(type, func.constantBits(left));
  if (isFloat(from) || isFloat(type)) return evaluateFloat(func, opcode, type, cond, left, right);
  if (opcode === Opcode.Icmp && isEquality(cond)) return func.constant(type, Number(left === right) ^ cond, 0);
  const result = evaluateInteger(opcode, cond, bitsOf(from), func.constantBits(left), func.constantBits(right));
  return result === undefined ? NO_VALUE : func.constantFromBits(type, result);
}

/** One over an f32 or an f64, if both are normal powers of two; or NO_VALUE. A product with it rounds as the quotient does. */
export function exactReciprocal(func: Func, value: Value): Value {
  const type = func.type(value);
  if (!isNumber(func, value) || bitsOf(type) > 64) return NO_VALUE;
  const unit = 1n << BigInt(precisionOf(type) - 1);
  const sign = 1n << BigInt(bitsOf(type) - 1);
  const bits = func.constantBits(value);
  // The bits of 1.0, doubled, less those of a power of two are the bits of its reciprocal.
  const [size, sum] = [bits % sign, sign - 2n * unit];
  return size % unit === 0n && size > 0n && size < sum
    ? func.constantFromBits(type, bits - size + (sum - size))
    : NO_VALUE;
}

/** The operands are unsigned, and the result has yet to be wrapped. */
function evaluateInteger(opcode: Opcode, cond: IntCond, bits: number, a: bigint, b: bigint): bigint | undefined {
  if (a === 0n && (opcode === Opcode.ClzNonzero || opcode === Opcode.CtzNonzero)) return undefined;
  const width = BigInt(bits);
  const signedA = BigInt.asIntN(bits, a);
  const signedB = BigInt.asIntN(bits, b);
  switch (opcode) {
    case Opcode.Add:
    case Opcode.PtrAdd:
      return a + b;
    case Opcode.Sub:
      return a - b;
    case Opcode.Mul:
      return a * b;
    case Opcode.SDiv:
    case Opcode.SRem:
      if (b === 0n || (signedB === -1n && a === 1n << (width - 1n))) return undefined;
      return opcode === Opcode.SDiv ? signedA / signedB : signedA % signedB;
    case Opcode.UDiv:
      return b === 0n ? undefined : a / b;
    case Opcode.URem:
      return b === 0n ? undefined : a % b;
    case Opcode.And:
      return a & b;
    case Opcode.Or:
      return a | b;
    case Opcode.Xor:
      return a ^ b;
    case Opcode.Shl:
      return b < width ? a << b : undefined;
    case Opcode.LShr:
      return b < width ? a >> b : undefined;
    case Opcode.AShr:
      return b < width ? signedA >> b : undefined;
    case Opcode.Rotl:
      return (a << (b % width)) | (a >> (width - (b % width)));
    case Opcode.Rotr:
      return (a >> (b % width)) | (a << (width - (b % width)));
    case Opcode.SMulHi:
      return (signedA * signedB) >> width;
    case Opcode.UMulHi:
      return (a * b) >> width;
    case Opcode.SMin:
      return signedA < signedB ? a : b;
    case Opcode.SMax:
      return signedA > signedB ? a : b;
    case Opcode.UMin:
      return a < b ? a : b;
    case Opcode.UMax:
      return a > b ? a : b;
    case Opcode.Clz:
    case Opcode.ClzNonzero:
      return a === 0n ? width : BigInt(bits - a.toString(2).length);
    case Opcode.Ctz:
    case Opcode.CtzNonzero:
      return a === 0n ? width : BigInt((a & -a).toString(2).length - 1);
    case Opcode.Popcnt:
      return BigInt(a.toString(2).replaceAll("0", "").length);
    case Opcode.Bswap:
      return reverse(a, width, 8n);
    case Opcode.BitReverse:
      return reverse(a, width, 1n);
    case Opcode.Trunc:
    case Opcode.ZExt:
      return a;
    case Opcode.SExt:
      return signedA;
    case Opcode.Concat:
      return a | (b << width);
    case Opcode.Icmp:
      return BigInt(INT_CONDS[cond].order === "signed" ? compare(cond, signedA, signedB) : compare(cond, a, b));
    default:
      return undefined;
  }
}

/** Of an ordering, with or without a sign. A condition and its negation differ in the lowest bit. */
function compare(cond: IntCond, a: bigint, b: bigint): number {
  const positive: IntCond = INT_CONDS[cond].unsigned & ~1;
  return Number(positive === IntCond.Ult ? a < b : a > b) ^ (cond & 1);
}

function reverse(value: bigint, width: bigint, unit: bigint): bigint {
  let result = 0n;
  for (let at = 0n; at < width; at += unit) result = (result << unit) | ((value >> at) & ((1n << unit) - 1n));
  return result;
}

const scratch = new DataView(new ArrayBuffer(8));

function readFloat(func: Func, value: Value): number {
  scratch.setInt32(0, func.constantLow(value), true);
  scratch.setInt32(4, func.constantHigh(value), true);
  return func.type(value) === Type.F32 ? scratch.getFloat32(0, true) : scratch.getFloat64(0, true);
}

/** An f64 has over twice the digits of an f32, so rounding a basic operation through it gives what rounding once does. */
function makeFloat(func: Func, type: Type, value: number): Value {
  if (Number.isNaN(value)) return NO_VALUE;
  if (type === Type.F32) scratch.setFloat32(0, value, true);
  else scratch.setFloat64(0, value, true);
  return func.constant(type, scratch.getInt32(0, true), scratch.getInt32(4, true));
}

function evaluateFloat(func: Func, opcode: Opcode, type: Type, cond: FloatCond, left: Value, right: Value): Value {
  if (bitsOf(type) > 64 || bitsOf(func.type(left)) > 64) return NO_VALUE;
  if (opcode === Opcode.SIToF || opcode === Opcode.UIToF) {
    const bits = func.constantBits(left);
    const exact = Number(opcode === Opcode.SIToF ? BigInt.asIntN(bitsOf(func.type(left)), bits) : bits);
    return Number.isSafeInteger(exact) ? makeFloat(func, type, exact) : NO_VALUE;
  }
  const a = readFloat(func, left);
  const b = readFloat(func, right);
  if (opcode === Opcode.Fcmp) return func.constant(type, Number(compareFloats(cond & ~1, a, b)) ^ (cond & 1), 0);
  if (opcode !== Opcode.FToSI && opcode !== Opcode.FToUI) return makeFloat(func, type, floatArithmetic(opcode, a, b));
  if (!Number.isFinite(a)) return NO_VALUE;
  const whole = BigInt(Math.trunc(a));
  const wrapped = opcode === Opcode.FToSI ? BigInt.asIntN(bitsOf(type), whole) : BigInt.asUintN(bitsOf(type), whole);
  return wrapped === whole ? func.constantFromBits(type, whole) : NO_VALUE;
}

function compareFloats(ordered: FloatCond, a: number, b: number): boolean {
  switch (ordered) {
    case FloatCond.Oeq:
      return a === b;
    case FloatCond.Olt:
      return a < b;
    case FloatCond.Ogt:
      return a > b;
    case FloatCond.Ole:
      return a <= b;
    case FloatCond.Oge:
      return a >= b;
    case FloatCond.One:
      return a < b || a > b;
    default:
      return a <= b || a > b;
  }
}

function floatArithmetic(opcode: Opcode, a: number, b: number): number {
  switch (opcode) {
    case Opcode.FAdd:
      return a + b;
    case Opcode.FSub:
      return a - b;
    case Opcode.FMul:
      return a * b;
    case Opcode.FDiv:
      return a / b;
    case Opcode.FNeg:
      return -a;
    case Opcode.FAbs:
      return Math.abs(a);
    case Opcode.Floor:
      return Math.floor(a);
    case Opcode.Ceil:
      return Math.ceil(a);
    case Opcode.FTrunc:
      return Math.trunc(a);
    case Opcode.FPromote:
    case Opcode.FDemote:
      return a;
    default:
      return NaN;
  }
}
