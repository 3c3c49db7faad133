/** Inside the interpreter every value is its bits, as an unsigned bigint. These convert at the boundary. */
import { floatFromBits, floatToBits } from "../float-bits.ts";
import { bitsOf, isFloat, isInteger, Type } from "../type.ts";
import { decode, encode } from "./soft-float.ts";

/**
 * A value as JavaScript sees it. An `f32` or an `f64` comes out as a number, and anything else as a bigint: signed for
 * `i8` to `i128`, and otherwise the unsigned bits. Either may go in, and an integer wraps to its type. For an `f80` or an
 * `f128`, a number is its value and a bigint its bits.
 */
export type Scalar = bigint | number;

export function toScalar(type: Type, bits: bigint): Scalar {
  if (type === Type.F32 || type === Type.F64) return floatFromBits(type, bits);
  return isInteger(type) && type !== Type.I1 ? BigInt.asIntN(bitsOf(type), bits) : bits;
}

export function fromScalar(type: Type, value: Scalar): bigint {
  if (type === Type.F32 || type === Type.F64) return floatToBits(type, Number(value));
  if (isFloat(type) && typeof value === "number") return encode(type, decode(Type.F64, floatToBits(Type.F64, value)));
  return BigInt.asUintN(bitsOf(type), BigInt(value));
}
