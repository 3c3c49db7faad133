/** The kinds of immediate. Each turns a value, given as two halves, into the bits that it flips in an instruction. */
import { lowestBit } from "@rucc/base/internal";

export type Encode = (low: number, high: number, bits: number) => number | undefined;

export interface ImmediateKind {
  /** Undefined if the instruction cannot hold the value. `bits` is the width of its registers. */
  readonly encode: Encode;
  readonly format: (value: bigint, bits: number) => string;
}

const IMMR = 16;
const IMMS = 10;
/** Turns an addition into a subtraction, or the other way. */
const OPPOSITE = 1 << 30;
const SHIFTED_12 = 1 << 22;

function popcount(word: number): number {
  let count = 0;
  for (let rest = word; rest !== 0; rest &= rest - 1) count++;
  return count;
}

/** Twelve bits, perhaps shifted by twelve. A negative one is done by the opposite operation, with the same flags. */
export function encodeArithmetic(low: number, high: number): number | undefined {
  if (high !== low >> 31) return undefined;
  const size = Math.abs(low);
  const sign = low < 0 ? OPPOSITE : 0;
  if (size < 0x1000) return sign | (size << IMMS);
  return size % 0x1000 === 0 && size < 0x100_0000 ? sign | SHIFTED_12 | ((size >> 12) << IMMS) : undefined;
}

/** A run of ones, rotated within an element of 2 to 64 bits, which is repeated. */
export const encodeLogical: Encode = (low, upper, bits) => {
  const high = bits === 32 ? low : upper;
  const lowStarts = low & ~((low << 1) | (high >>> 31));
  const highStarts = high & ~((high << 1) | (low >>> 31));
  const runs = popcount(lowStarts) + popcount(highStarts);
  if (runs === 0 || (runs & (runs - 1)) !== 0) return undefined;
  const size = 64 / runs;
  if (size < 64 && (low !== high || low !== ((low << size) | (low >>> (32 - size))))) return undefined;
  const start = lowStarts === 0 ? 32 + lowestBit(highStarts) : lowestBit(lowStarts);
  const ones = (popcount(low) + popcount(high)) / runs;
  const imms = ((-2 * size) & 63) | (ones - 1);
  return (size === 64 ? 1 << 22 : 0) | ((-start & (size - 1)) << IMMR) | (imms << IMMS);
};

/** A register's 16-bit pieces, the lowest first. */
export function halfwords(low: number, high: number, bits: number): number[] {
  return bits === 32 ? [low & 0xffff, low >>> 16] : [low & 0xffff, low >>> 16, high & 0xffff, high >>> 16];
}

/** As `movz`, `movn` or `orr` with the zero register, in the order that assemblers try them. */
export const encodeMove: Encode = (low, high, bits) => {
  if (high === 0 && low >= 0 && low <= 0xffff) return 0x5280_0000 | (low << 5);
  for (const [opcode, flip] of [
    [0x5280_0000, 0],
    [0x1280_0000, -1],
  ]) {
    const pieces = halfwords(low ^ flip, high ^ flip, bits);
    const index = Math.max(
      pieces.findIndex((piece) => piece !== 0),
      0,
    );
    if (pieces.every((piece, at) => at === index || piece === 0)) return opcode | (index << 21) | (pieces[index] << 5);
  }
  const logical = encodeLogical(low, high, bits);
  return logical === undefined ? undefined : 0x3200_03e0 | logical;
};

/** An integer in a range, which `place` puts in its fields. */
function ranged(
  min: number,
  max: (bits: number) => number,
  place: (value: number, bits: number) => number,
  step = 1,
): ImmediateKind {
  return {
    encode: (low, high, bits) =>
      high === low >> 31 && low >= min && low <= max(bits) && low % step === 0 ? place(low, bits) : undefined,
    format: (value) => `#${value}`,
  };
}

const count = (place: (value: number, bits: number) => number): ImmediateKind => ranged(0, (bits) => bits - 1, place);
const hexadecimal: ImmediateKind["format"] = (value, bits) => `#0x${BigInt.asUintN(bits, value).toString(16)}`;

/** The value of `fmov`'s eight bits: a sign, three of exponent and four of fraction. */
function floatOfImmediate(byte: number): number {
  return (byte & 0x80 ? -1 : 1) * (1 + (byte & 15) / 16) * 2 ** ((((byte >> 4) & 7) ^ 4) - 3);
}

/** For lanes of each width: a shift up, a shift down, and the number of a lane. */
const LANE_KINDS = Array.from("BHSD").flatMap((letter, size): [string, ImmediateKind][] => [
  [
    `up${letter}`,
    ranged(
      0,
      () => (8 << size) - 1,
      (value) => value << 16,
    ),
  ],
  [
    `down${letter}`,
    ranged(
      1,
      () => 8 << size,
      (value) => ((8 << size) - value) << 16,
    ),
  ],
  [
    `lane${letter}`,
    {
      ...ranged(
        0,
        () => 15 >> size,
        (value) => value << (17 + size),
      ),
      format: String,
    },
  ],
]);

export const IMMEDIATE_KINDS: Readonly<Partial<Record<string, ImmediateKind>>> = {
  ...Object.fromEntries(LANE_KINDS),
  byte: ranged(
    0,
    () => 15,
    (value) => value << 11,
  ),
  arith: { encode: encodeArithmetic, format: (value) => `#${value}` },
  logical: { encode: encodeLogical, format: hexadecimal },
  move: { encode: encodeMove, format: hexadecimal },
  half: ranged(
    0,
    () => 0xffff,
    (value) => value << 5,
  ),
  shift: count((value) => value << IMMS),
  extend: ranged(
    0,
    () => 4,
    (value) => value << IMMS,
  ),
  left: count((value, bits) => ((-value & (bits - 1)) << IMMR) | ((bits - 1 - value) << IMMS)),
  right: count((value, bits) => (value << IMMR) | ((bits - 1) << IMMS)),
  /** A bit field, as its lowest bit plus 64 times its width. */
  field: {
    encode: (low, high, bits) =>
      high === 0 && low >= 64 && (low & 63) + (low >> 6) <= bits
        ? ((low & 63) << IMMR) | (((low & 63) + (low >> 6) - 1) << IMMS)
        : undefined,
    format: (value) => `#${value & 63n}, #${value >> 6n}`,
  },
  bit: ranged(
    0,
    () => 63,
    (value) => ((value >> 5) << 31) | ((value & 31) << 19),
  ),
  step: ranged(
    -256,
    () => 255,
    (value) => (value & 0x1ff) << 12,
  ),
  pairStep: ranged(
    -512,
    () => 504,
    (value) => ((value >> 3) & 0x7f) << 15,
    8,
  ),
  float: {
    ...ranged(
      0,
      () => 0xff,
      (value) => value << 13,
    ),
    format: (value) => `#${floatOfImmediate(Number(value)).toFixed(8)}`,
  },
};

/** The immediate of `ubfx` and `sbfx`. */
export function bitField(lowest: number, width: number): number {
  return lowest + 64 * width;
}
