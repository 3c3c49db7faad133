/** Turns any shuffle into those that the machine has. A mask is the source of each byte, or ANY_BYTE. */
import { NO_VALUE, Opcode, Type, type Value } from "@rucc/ir";
import { ANY_BYTE, splitLanes, VECTOR_BYTES } from "@rucc/ir/internal";
import type { Operands } from "./operands.ts";

type Mask = readonly number[];

const { I8x16, I16x8 } = Type;

function fits(mask: Mask, source: (byte: number) => number): boolean {
  return mask.every((wanted, byte) => wanted === ANY_BYTE || wanted === source(byte));
}

function renumber(mask: Mask, change: (source: number, byte: number) => number): number[] {
  return mask.map((source, byte) => (source === ANY_BYTE ? source : change(source, byte)));
}

/** The source of each lane of this size, with -1 for any. Undefined if lanes are cut. */
export function asLanes(mask: Mask, size: number): number[] | undefined {
  const lanes = Array.from({ length: VECTOR_BYTES / size }, (_, lane) => {
    const source = mask.slice(lane * size, (lane + 1) * size).find((byte) => byte !== ANY_BYTE);
    return source === undefined ? -1 : Math.floor(source / size);
  });
  return fits(mask, (byte) => lanes[Math.floor(byte / size)] * size + (byte % size)) ? lanes : undefined;
}

export function expandShuffle(v: Operands): Value | undefined {
  const { args, type, unit } = v;
  const mask = splitLanes(I8x16, v.b.func.constantBits(args[2])).map(Number);
  const isExact = (candidate: Mask): boolean => candidate.every((source, byte) => source === mask[byte]);
  if (type === I8x16 && unit.shuffles.some(({ masks }) => masks.some(isExact))) return undefined;
  const [first, second] = [v.cast(args[0], I8x16), v.cast(args[1], I8x16)];
  const isOfSecond = mask.every((source) => source >= VECTOR_BYTES);
  const isOfOne =
    first === second || isOfSecond || mask.every((source) => source < VECTOR_BYTES || source === ANY_BYTE);
  const bytes = isOfOne
    ? permute(
        v,
        isOfSecond ? second : first,
        renumber(mask, (source) => source % VECTOR_BYTES),
      )
    : merge(v, first, second, mask);
  return v.cast(bytes, type);
}

/** One instruction, if there is one. */
function direct(v: Operands, first: Value, second: Value, mask: Mask): Value | undefined {
  const wrap = first === second ? VECTOR_BYTES : Infinity;
  for (const { masks } of v.unit.shuffles) {
    const found = masks.find((own) => fits(mask, (byte) => (own[byte] === ANY_BYTE ? -1 : own[byte] % wrap)));
    if (found !== undefined) return v.op(Opcode.Shuffle, first, second, v.b.lanes(I8x16, found));
  }
  return undefined;
}

/** Every other lane is what narrowing leaves. */
function byNarrowing(v: Operands, first: Value, second: Value, mask: Mask): Value | undefined {
  const wrap = first === second ? VECTOR_BYTES : Infinity;
  for (const [size, wide] of [
    [1, I16x8],
    [2, Type.I32x4],
  ]) {
    for (const odd of [0, 1]) {
      if (!fits(mask, (byte) => (2 * byte - (byte % size) + odd * size) % wrap)) continue;
      const lower = (part: Value): Value => v.shift(Opcode.VLShr, v.cast(part, wide), odd * 8 * size);
      const low = lower(first);
      return v.cast(v.op(Opcode.Narrow, low, first === second ? low : lower(second)), I8x16);
    }
  }
  return undefined;
}

function merge(v: Operands, first: Value, second: Value, mask: Mask): Value {
  const swapped = renumber(mask, (source) => source ^ VECTOR_BYTES);
  const found =
    direct(v, first, second, mask) ?? direct(v, second, first, swapped) ?? byNarrowing(v, first, second, mask);
  if (found !== undefined) return found;
  const own = (of: Mask): Mask => of.map((source) => (source < VECTOR_BYTES ? source : ANY_BYTE));
  const isZero = (part: Value): boolean => part === v.b.int(I8x16, 0);
  const moved = (part: Value, of: Mask): Value =>
    v.uniformBits(part) === undefined ? permute(v, part, own(of)) : part;
  const kept = (of: Mask): Value =>
    v.b.lanes(
      I8x16,
      of.map((source) => -Number(source < VECTOR_BYTES)),
    );
  if (isZero(first)) return v.op(Opcode.And, moved(second, swapped), kept(swapped));
  if (isZero(second)) return v.op(Opcode.And, moved(first, mask), kept(mask));
  return v.op(Opcode.BitSelect, kept(mask), moved(first, mask), moved(second, swapped));
}

function permute(v: Operands, part: Value, mask: Mask): Value {
  if (fits(mask, (byte) => byte)) return part;
  const found = direct(v, part, part, mask);
  if (found !== undefined) return found;
  if (v.unit.has(Opcode.Swizzle, I8x16)) return v.op(Opcode.Swizzle, part, v.b.lanes(I8x16, mask));
  const words = asLanes(mask, 2);
  const narrowed = byNarrowing(v, part, part, mask);
  if (narrowed !== undefined) return narrowed;
  if (words !== undefined) return v.cast(permuteWords(v, v.cast(part, I16x8), words), I8x16);
  // As words, the bytes are two vectors.
  const [low, high] = [v.op(Opcode.ZExtLow, part), v.op(Opcode.ZExtHigh, part)];
  const halves = [mask.slice(0, 8), mask.slice(8)].map((half) =>
    v.vectors.shuffle(
      low,
      high,
      half.map((source) => (source === ANY_BYTE ? -1 : source)),
    ),
  );
  return v.op(Opcode.UNarrowSat, halves[0], halves[1]);
}

/** If each half takes from at most two pairs of words, those are brought into it, and it is then put in order. */
function permuteWords(v: Operands, part: Value, words: readonly number[]): Value {
  const pairs = [words.slice(0, 4), words.slice(4)].map((half) => [
    ...new Set(half.filter((word) => word >= 0).map((word) => word >> 1)),
  ]);
  const step = (from: Value | undefined, source: (lane: number) => number): Value | undefined => {
    const mask = Array.from({ length: VECTOR_BYTES }, (_, byte) =>
      source(byte >> 1) < 0 ? ANY_BYTE : 2 * source(byte >> 1) + (byte % 2),
    );
    return from === undefined || fits(mask, (byte) => byte) ? from : direct(v, from, from, mask);
  };
  const place = (lane: number): number =>
    words[lane] < 0 ? -1 : (lane & 4) + 2 * pairs[lane >> 2].indexOf(words[lane] >> 1) + (words[lane] % 2);
  let moved = pairs.every(({ length }) => length <= 2) ? v.cast(part, I8x16) : undefined;
  moved = step(moved, (lane) => 2 * (pairs[lane >> 2].at((lane >> 1) % 2) ?? -1) + (lane % 2));
  moved = step(moved, (lane) => (lane < 4 ? place(lane) : lane));
  moved = step(moved, (lane) => (lane < 4 ? lane : place(lane)));
  if (moved !== undefined) return moved;
  const lanes = v.lanesOf(part);
  return v.fromLanes(
    I16x8,
    words.map((word) => (word < 0 ? NO_VALUE : lanes[word])),
  );
}
