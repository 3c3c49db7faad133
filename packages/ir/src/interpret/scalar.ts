/** Inside the interpreter every value is its bits, as an unsigned bigint. These convert at the boundary. */
import { floatFromBits, floatToBits } from "../float-bits.ts";
import { bitsOf, isFloat, isInteger, Type } from "../type.ts";

/**
 * A value as JavaScript sees it. A float comes out as a number, and anything else as a bigint: signed for `i8` to
 * `i128`, and otherwise unsigned. Either may go in, and an integer wraps to its type.
 */
export type Scalar = bigint | number;

export function toScalar(type: Type, bits: bigint): Scalar {
  if (isFloat(type)) return floatFromBits(type, bits);
  return isInteger(type) && type !== Type.I1 ? BigInt.asIntN(bitsOf(type), bits) : bits;
}

export function fromScalar(type: Type, value: Scalar): bigint {
  return isFloat(type) ? floatToBits(type, Number(value)) : BigInt.asUintN(bitsOf(type), BigInt(value));
}
