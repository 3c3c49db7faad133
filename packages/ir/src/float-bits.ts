/** Between numbers and the bits of an f32 or f64. A NaN's payload does not survive being a number. */
import { Type } from "./type.ts";

const scratch = new DataView(new ArrayBuffer(8));

export function floatToBits(type: Type, value: number): bigint {
  if (type === Type.F32) scratch.setFloat32(0, value);
  else scratch.setFloat64(0, value);
  return type === Type.F32 ? BigInt(scratch.getUint32(0)) : scratch.getBigUint64(0);
}

export function floatFromBits(type: Type, bits: bigint): number {
  scratch.setBigUint64(0, bits);
  return type === Type.F32 ? scratch.getFloat32(4) : scratch.getFloat64(0);
}
