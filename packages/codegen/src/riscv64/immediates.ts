/** The instructions that make a constant. Each but the first works on the result of the one before. */
import { lowestBit } from "@rucc/base/internal";

export type Sequence = readonly (readonly [name: string, immediate: number])[];

function ofWord(word: number): Sequence {
  const low = (word << 20) >> 20;
  const upper = (word - low) >>> 12;
  if (upper === 0) return [["li", low]];
  return [["lui", upper], ...(low === 0 ? [] : [["addiw", low] as const])];
}

/** Twelve bits are added last, to a shorter constant that has been shifted up. */
function fromTheTop(low: number, high: number): Sequence {
  if (high === low >> 31) return ofWord(low);
  const last = (low << 20) >> 20;
  const restLow = (low - last) | 0;
  const restHigh = last < 0 && restLow === 0 ? (high + 1) | 0 : high;
  const shift = restLow === 0 ? 32 + lowestBit(restHigh) : lowestBit(restLow);
  const shorter =
    shift < 32
      ? fromTheTop((restLow >>> shift) | (restHigh << (32 - shift)), restHigh >> shift)
      : ofWord(restHigh >> (shift - 32));
  return last === 0 ? [...shorter, ["slli", shift]] : [...shorter, ["slli", shift], ["addi", last]];
}

export function sequenceFor(low: number, high: number): Sequence {
  const plain = fromTheTop(low, high);
  if (high < 0 || plain.length <= 2) return plain;
  // A mask and its like are negative constants shifted down.
  const zeros = Math.clz32(high);
  const raised =
    zeros === 32
      ? fromTheTop(-1, low)
      : fromTheTop((low << zeros) | ~(-1 << zeros), (high << zeros) | (low >>> (32 - zeros)));
  return raised.length + 1 < plain.length ? [...raised, ["srli", zeros]] : plain;
}
