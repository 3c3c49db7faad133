/**
 * Each position of the linear order has four points, so that a range can start or end part-way through an instruction.
 * Moves happen only in the gap in front of an instruction, which is between its first point and the one before.
 */
export enum Point {
  /** Uses are read, and early definitions written. */
  Use,
  Clobber,
  /** Definitions are written, and late uses read. */
  Def,
  After,
  Stride,
}

export function pointOf(position: number): number {
  return position << 2;
}

export function positionOf(point: number): number {
  return point >> 2;
}

/** The gap at or after a point. */
export function nextGap(point: number): number {
  return (point + Point.After) & ~Point.After;
}
