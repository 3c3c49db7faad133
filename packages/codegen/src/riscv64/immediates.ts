/** The instructions that make a constant. Each but the first works on the result of the one before. */
import { joinHalves } from "@rucc/base/internal";

export type Sequence = readonly (readonly [name: string, immediate: number])[];

function ofWord(word: number): Sequence {
  const low = (word << 20) >> 20;
  const upper = (word - low) >>> 12;
  if (upper === 0) return [["li", low]];
  return [["lui", upper], ...(low === 0 ? [] : [["addiw", low] as const])];
}

/** Twelve bits are added last, to a shorter constant that has been shifted up. */
function fromTheTop(value: bigint): Sequence {
  if (BigInt.asIntN(32, value) === value) return ofWord(Number(value));
  const low = BigInt.asIntN(12, value);
  let [rest, shift] = [BigInt.asIntN(64, value - low), 0];
  for (; rest % 2n === 0n; shift++) rest /= 2n;
  return [...fromTheTop(rest), ["slli", shift], ...(low === 0n ? [] : [["addi", Number(low)] as const])];
}

export function sequenceFor(low: number, high: number): Sequence {
  if (high === low >> 31) return ofWord(low);
  const value = BigInt.asIntN(64, joinHalves(low, high));
  const plain = fromTheTop(value);
  if (high < 0) return plain;
  // A mask and its like are negative constants shifted down.
  const zeros = high === 0 ? 32 : Math.clz32(high);
  const raised = fromTheTop(BigInt.asIntN(64, ((value + 1n) << BigInt(zeros)) - 1n));
  return raised.length + 1 < plain.length ? [...raised, ["srli", zeros]] : plain;
}
