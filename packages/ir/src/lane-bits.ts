/** A vector's bits, as those of its lanes. Lane 0 is the lowest. */
import { bitsOf, laneCount, laneOf, type Type } from "./type.ts";

/** In the mask of a `shuffle`, a byte that may be anything. */
export const ANY_BYTE = 0xff;

/** Each is unsigned. */
export function splitLanes(type: Type, bits: bigint): bigint[] {
  const width = bitsOf(laneOf(type));
  return Array.from({ length: laneCount(type) }, (_, lane) => BigInt.asUintN(width, bits >> BigInt(lane * width)));
}

/** Each lane is wrapped, and any that are missing are zero. */
export function joinLanes(type: Type, lanes: readonly (bigint | number)[]): bigint {
  const width = bitsOf(laneOf(type));
  return lanes.reduceRight<bigint>((high, lane) => (high << BigInt(width)) | BigInt.asUintN(width, BigInt(lane)), 0n);
}

export function repeatLane(type: Type, lane: bigint | number): bigint {
  return joinLanes(type, new Array<bigint | number>(laneCount(type)).fill(lane));
}
