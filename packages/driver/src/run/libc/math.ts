/**
 * `<math.h>` for `double` and `float`. Roots, roundings and remainders are exact. The transcendental functions are
 * JavaScript's, which may differ from glibc's in the last bits.
 */
import { Type } from "@rucc/ir";
import { decode, encode, fromScalar, type Real, toScalar } from "@rucc/ir/internal";
import { Errno, type Process } from "./process.ts";
import type { Functions } from "./prototype.ts";

const isNegative = (x: number): boolean => realOf(x).negative;
const copysign = (x: number, sign: number): number => (isNegative(x) === isNegative(sign) ? x : -x);
const realOf = (x: number): Real => decode(Type.F64, fromScalar(Type.F64, x));
const round = (x: number): number => copysign(Math.round(Math.abs(x)), x);
const rint = (x: number): number => (Math.abs(x % 1) === 0.5 ? 2 * round(x / 2) : round(x));

function ldexp(x: number, power: number): number {
  const real = realOf(x);
  if (real.kind !== "finite" || x === 0) return x;
  const exponent = real.exponent + Math.max(-4096, Math.min(power, 4096));
  return Number(toScalar(Type.F64, encode(Type.F64, { ...real, exponent })));
}

/** The power of two that leaves a fraction from a half up to one. */
function binaryExponent(x: number): number {
  const real = realOf(x);
  return real.kind === "finite" && x !== 0 ? real.exponent + real.digits.toString(2).length : 0;
}

const AS_IN_JAVASCRIPT = [
  ...["sqrt", "cbrt", "floor", "ceil", "trunc", "exp", "expm1", "log", "log2", "log10", "log1p"],
  ...["sin", "cos", "tan", "asin", "acos", "atan", "sinh", "cosh", "tanh", "asinh", "acosh", "atanh"],
] as const;

const UNARY: Record<string, (x: number) => number> = {
  ...Object.fromEntries(AS_IN_JAVASCRIPT.map((name) => [name, (x: number) => Math[name](x)])),
  fabs: Math.abs,
  exp2: (x) => (Number.isInteger(x) ? ldexp(1, x) : 2 ** x),
  round,
  rint,
  nearbyint: rint,
};

const BINARY: Record<string, (x: number, y: number) => number> = {
  pow: (x, y) => (x === 1 || (x === -1 && Math.abs(y) === Infinity) ? 1 : x ** y),
  atan2: Math.atan2,
  hypot: Math.hypot,
  fmod: (x, y) => x % y,
  fmin: (x, y) => (x < y || Number.isNaN(y) ? x : y),
  fmax: (x, y) => (x > y || Number.isNaN(y) ? x : y),
  copysign,
};

/** These give zero for a first argument that is not zero only by underflow. */
const UNDERFLOWING = ["exp", "exp2", "pow", "ldexp"];

export function mathsFunctions(program: Process): Functions {
  const functions: Functions = {};
  for (const [real, suffix, type] of [
    ["double", "", Type.F64],
    ["float", "f", Type.F32],
  ] as const) {
    /** Rounds a result to the type, and sets `errno` by what became of the arguments. */
    const checked = (name: string, args: readonly number[], exact: number): number => {
      const result = type === Type.F32 ? Math.fround(exact) : exact;
      const isLost = Math.abs(result) === Infinity || (result === 0 && args[0] !== 0 && UNDERFLOWING.includes(name));
      if (Number.isNaN(result) && !args.some(Number.isNaN)) program.setErrno(Errno.Domain);
      else if (isLost && args.every(Number.isFinite)) program.setErrno(Errno.Range);
      return result;
    };
    for (const [name, unary] of Object.entries(UNARY)) {
      functions[`${real} ${name}${suffix}(${real})`] = (x: number) => checked(name, [x], unary(x));
    }
    for (const [name, binary] of Object.entries(BINARY)) {
      functions[`${real} ${name}${suffix}(${real}, ${real})`] = (x: number, y: number) =>
        checked(name, [x, y], binary(x, y));
    }
    // What does not fit gives the least integer, as the processor's conversion does.
    const lround = (x: number): bigint => (Math.abs(x) < 2 ** 63 ? BigInt(round(x)) : -(2n ** 63n));
    Object.assign(functions, {
      [`long lround${suffix}(${real})`]: lround,
      [`llong llround${suffix}(${real})`]: lround,
      [`${real} ldexp${suffix}(${real}, int)`]: (x: number, power: bigint) =>
        checked("ldexp", [x], ldexp(x, Number(power))),
      [`${real} frexp${suffix}(${real}, ptr)`]: (x: number, power: bigint) => {
        program.memory.store(Type.I32, power, binaryExponent(x));
        return ldexp(x, -binaryExponent(x));
      },
      [`${real} modf${suffix}(${real}, ptr)`]: (x: number, whole: bigint) => {
        program.memory.store(type, whole, Math.trunc(x));
        return Math.abs(x) === Infinity ? copysign(0, x) : x % 1;
      },
    });
  }
  return functions;
}
