/** Arithmetic on alignments and 32-bit masks. */

/** Rounds up to a multiple of `alignment`. Exact up to 2^53, which a mask would not be. */
export function alignUp(value: number, alignment: number): number {
  const excess = value % alignment;
  return excess === 0 ? value : value + alignment - excess;
}

export function isPowerOfTwo(value: number): boolean {
  return value > 0 && value <= 0x8000_0000 && Number.isInteger(value) && (value & (value - 1)) === 0;
}

/** The index of the lowest set bit of a mask that is not zero. */
export function lowestBit(mask: number): number {
  return 31 - Math.clz32(mask & -mask);
}

export function fitsInt8(value: number): boolean {
  return value >= -128 && value <= 127;
}

export function fitsInt32(value: number): boolean {
  return (value | 0) === value;
}

/** The signed 64-bit integer with these halves. */
export function joinHalves(low: number, high: number): bigint {
  return (BigInt(high) << 32n) | BigInt(low >>> 0);
}

export function lowHalf(value: bigint): number {
  return Number(BigInt.asIntN(32, value));
}

export function highHalf(value: bigint): number {
  return Number(BigInt.asIntN(32, value >> 32n));
}
