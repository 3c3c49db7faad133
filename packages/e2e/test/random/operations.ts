/** Every pure operation at every type, each guarded so that its result is specified. */
import { FloatCond, IntCond, Opcode, Type, type Value } from "@rucc/ir";
import { bitsOf } from "@rucc/ir/internal";
import type { Body } from "./body.ts";
import { edgeBits, FLOATS, INTEGERS, SCALARS, TYPES } from "./constants.ts";

/** Gives an operand of a type. It may be a NaN of unspecified bits. */
type Operands = (type: Type) => Value;
type Operation = (body: Body, next: Operands) => Value | Value[];

/** The members of an enum from `first` through `last`. */
export const range = (first, last) => Array.from({ length: last - first + 1 }, (_, index) => first + index);

const SHARES = 40;
const OPERATIONS: Operation[] = [];
const COMPARISONS: Operation[] = [];

/** Adds `make(x, y)` for every x and y. */
function family(xs, ys, make: (x, y) => Operation, list = OPERATIONS): void {
  for (const x of xs) for (const y of ys) list.push(make(x, y));
}

const TOTAL = [...range(Opcode.Add, Opcode.Mul), ...range(Opcode.And, Opcode.Xor), ...range(Opcode.Rotl, Opcode.UMax)];
family(
  TOTAL,
  INTEGERS,
  (opcode, type) =>
    ({ b }, next) =>
      b.binary(opcode, next(type), next(type)),
);
family(
  range(Opcode.SAddOverflow, Opcode.UMulOverflow),
  INTEGERS,
  (opcode, type) =>
    ({ b }, next) =>
      b.withOverflow(opcode, next(type), next(type)),
);
family(
  [Opcode.Clz, Opcode.Ctz, Opcode.Popcnt, Opcode.BitReverse],
  INTEGERS,
  (opcode, type) =>
    ({ b }, next) =>
      b.unary(opcode, next(type)),
);
family(
  [Opcode.Bswap],
  INTEGERS.slice(2),
  (opcode, type) =>
    ({ b }, next) =>
      b.unary(opcode, next(type)),
);

family([Opcode.ClzNonzero, Opcode.CtzNonzero], INTEGERS, (opcode, type) => ({ b }, next) => {
  const operand = next(type);
  return b.select(b.icmp(IntCond.Ne, operand, b.int(type, 0)), b.unary(opcode, operand), b.int(type, -1));
});

family(range(Opcode.SDiv, Opcode.URem), INTEGERS, (opcode, type) => (body, next) => {
  const { b, random } = body;
  const equals = (value, bits) => b.icmp(IntCond.Eq, value, b.int(type, bits));
  const bits = random.chance(0.6) ? edgeBits(random, type) || 1n : undefined;
  let [dividend, divisor] = [next(type), bits === undefined ? next(type) : body.known(type, bits)];
  if (bits === undefined) divisor = b.select(equals(divisor, 0), b.int(type, 1), divisor);
  const signed = opcode === Opcode.SDiv || opcode === Opcode.SRem;
  if (signed && (bits === undefined || BigInt.asIntN(bitsOf(type), bits) === -1n)) {
    const overflows = b.binary(Opcode.And, equals(dividend, 1n << BigInt(bitsOf(type) - 1)), equals(divisor, -1));
    dividend = b.select(overflows, b.int(type, 0), dividend);
  }
  return b.binary(opcode, dividend, divisor);
});

family(range(Opcode.Shl, Opcode.AShr), INTEGERS, (opcode, type) => (body, next) => {
  const { b, random } = body;
  const last = bitsOf(type) - 1;
  const shift = (count) => b.binary(opcode, next(type), count);
  if (random.chance(0.6)) {
    return shift(body.known(type, BigInt(random.pick([0, 1, last >> 1, (last + 1) >> 1, last, random.next()]) & last)));
  }
  const count = next(type);
  if (random.chance(0.6)) return shift(b.binary(Opcode.And, count, b.int(type, last)));
  // A count that is too large must not trap.
  return b.select(b.icmp(IntCond.Ule, count, b.int(type, last)), shift(count), count);
});

family(
  range(Opcode.FAdd, Opcode.FRem),
  FLOATS,
  (opcode, type) => (body, next) => body.loosen(body.b.binary(opcode, next(type), next(type))),
);
family(
  range(Opcode.Sqrt, Opcode.Nearest),
  FLOATS,
  (opcode, type) => (body, next) => body.loosen(body.b.unary(opcode, next(type))),
);
family([Opcode.Fma], FLOATS, (opcode, type) => (body, next) => {
  const { b } = body;
  return body.loosen(b.func.result(b.inst(opcode, type, [next(type), next(type), next(type)])));
});
family(
  [Opcode.FNeg, Opcode.FAbs],
  FLOATS,
  (opcode, type) => (body, next) => body.b.unary(opcode, body.exact(next(type))),
);
family(
  [Opcode.CopySign],
  FLOATS,
  (opcode, type) => (body, next) => body.b.binary(opcode, body.exact(next(type)), body.exact(next(type))),
);

const conversion =
  (opcode, from, to): Operation =>
  (body, next) =>
    body.b.convert(opcode, to, body.exact(next(from)));
for (const [index, narrow] of INTEGERS.entries()) {
  family([Opcode.Trunc], INTEGERS.slice(index + 1), (opcode, wide) => conversion(opcode, wide, narrow));
  family([Opcode.ZExt, Opcode.SExt], INTEGERS.slice(index + 1), (opcode, wide) => conversion(opcode, narrow, wide));
}
for (const [integer, other] of [
  [Type.I32, Type.F32],
  [Type.I64, Type.F64],
  [Type.I64, Type.Ptr],
]) {
  OPERATIONS.push(conversion(Opcode.Bitcast, integer, other), conversion(Opcode.Bitcast, other, integer));
}
for (const float of FLOATS) {
  family([Opcode.SIToF, Opcode.UIToF], INTEGERS, (opcode, integer) => conversion(opcode, integer, float));
  family([Opcode.FToSI, Opcode.FToUI], INTEGERS, (opcode, integer) => ({ b }, next) => {
    const operand = next(float);
    const signed = opcode === Opcode.FToSI;
    const limit = 2 ** (bitsOf(integer) - Number(signed));
    const above = b.fcmp(signed ? FloatCond.Oge : FloatCond.Ogt, operand, b.float(float, signed ? -limit : -1));
    const inRange = b.binary(Opcode.And, above, b.fcmp(FloatCond.Olt, operand, b.float(float, limit)));
    return b.select(inRange, b.convert(opcode, integer, operand), b.int(integer, 42));
  });
}

family(
  [Opcode.Crc32, Opcode.Crc32c],
  INTEGERS.slice(1, 5),
  (opcode, type) => (body, next) => body.b.operation(opcode, [next(Type.I32), next(type)]),
);
family(
  [Opcode.Opaque, Opcode.Freeze],
  TYPES,
  (opcode, type) => (body, next) => body.b.unary(opcode, body.exact(next(type))),
);

OPERATIONS.push(
  (body, next) => body.loosen(body.b.convert(Opcode.FPromote, Type.F64, next(Type.F32))),
  (body, next) => body.loosen(body.b.convert(Opcode.FDemote, Type.F32, next(Type.F64))),
  ({ b }, next) => b.binary(Opcode.PtrAdd, next(Type.Ptr), next(Type.I64)),
  ({ b }, next) => b.concat(next(Type.I64), next(Type.I64)),
  ({ b }, next) => b.split(next(Type.I128)),
);

/** Two operands that are equal often enough to tell `<` from `<=`. */
function comparands(body: Body, next: Operands, type: Type): [Value, Value] {
  const { b, random } = body;
  if (random.chance(0.25)) {
    const bits = edgeBits(random, type);
    return [
      body.known(type, bits),
      body.known(type, bits ^ (random.chance(0.5) ? 0n : 1n << BigInt(random.below(bitsOf(type))))),
    ];
  }
  const left = next(type);
  if (!INTEGERS.includes(type) || random.chance(0.75)) return [left, random.chance(0.1) ? left : next(type)];
  return [b.binary(random.pick([Opcode.And, Opcode.And, Opcode.Sub]), left, next(type)), b.int(type, 0)];
}

family(
  range(IntCond.Eq, IntCond.Ule),
  [...INTEGERS, Type.Ptr],
  (cond, type) => (body, next) => body.b.icmp(cond, ...comparands(body, next, type)),
  COMPARISONS,
);
family(
  range(FloatCond.Oeq, FloatCond.Uno),
  FLOATS,
  (cond, type) => (body, next) => body.b.fcmp(cond, ...comparands(body, next, type)),
  COMPARISONS,
);
OPERATIONS.push(...COMPARISONS);

/** An i1 for a branch or a select, most often straight from a comparison. */
export function condition(body: Body): Value {
  const { b, random } = body;
  if (random.chance(0.25)) return body.operand(Type.I1);
  if (random.chance(0.1)) {
    const type = random.pick(INTEGERS);
    const opcode = random.pick(range(Opcode.SAddOverflow, Opcode.UMulOverflow));
    const [result, overflowed] = b.withOverflow(opcode, body.operand(type), body.operand(type));
    body.add(result);
    return overflowed;
  }
  const compared = random.pick(COMPARISONS)(body, (type) => body.looseOperand(type)) as Value;
  if (random.chance(0.2)) body.add(compared);
  return random.chance(0.1) ? b.binary(Opcode.Xor, compared, b.int(Type.I1, 1)) : compared;
}

export function compute(body: Body): void {
  body.add(...[body.random.pick(OPERATIONS)(body, (type) => body.looseOperand(type))].flat());
}

/** Tries one operation on several edge cases, and observes each result before anything can mask it. */
export function probe(body: Body, operation = body.random.pick(OPERATIONS)): void {
  for (let round = 0; round < 4; round++) body.observe(...[operation(body, (type) => body.edgeCase(type))].flat());
}

/** Probes one of `SHARES` parts of the operations, so that as many seeds in a row leave none to chance. */
export function probeShare(body: Body, seed: number): void {
  for (const [index, operation] of OPERATIONS.entries()) if (index % SHARES === seed % SHARES) probe(body, operation);
}

/** The plain arithmetic that addressing modes and two-address instructions compete for. */
export function combine(body: Body): void {
  const { b, random } = body;
  const type = random.pick([Type.I8, Type.I16, Type.I32, Type.I32, Type.I64, Type.I64]);
  const scaled = (value) => b.binary(random.pick([Opcode.Shl, Opcode.Mul]), value, b.int(type, random.below(6)));
  let value = body.operand(type);
  for (let count = 1 + random.below(3); count > 0; count--) {
    const operands = random.shuffled([value, random.chance(0.3) ? scaled(body.operand(type)) : body.operand(type)]);
    value = b.binary(random.pick([Opcode.Add, Opcode.Add, Opcode.Sub, Opcode.Xor, Opcode.Or, Opcode.And]), ...operands);
  }
  body.add(value);
}

export function select(body: Body): void {
  const type = body.random.pick(SCALARS);
  const early = body.random.chance(0.3) ? condition(body) : undefined;
  const [ifTrue, ifFalse] = [body.operand(type), body.operand(type)];
  body.add(body.b.select(early ?? condition(body), ifTrue, ifFalse));
}
