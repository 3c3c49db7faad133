/** What the guards and transforms of rule.ts do with a constant. */
import { lowestBit } from "@rucc/base/internal";
import { type Func, type Value } from "@rucc/ir";
import { bitsOf } from "@rucc/ir/internal";
import { type Fits, type ImmediateLeaf, Transform } from "./rule.ts";

const isInt32: Fits = (low, high) => high === low >> 31;

export function guardOf({ type, guard }: ImmediateLeaf): Fits {
  if (typeof guard === "function") return guard;
  if (typeof guard === "number") return (low, high) => low === guard && isInt32(low, high);
  const bits = bitsOf(type);
  switch (guard) {
    case "any":
      return isInt32;
    case "positive":
      return (low, high) => low > 0 && high === 0;
    case "power-of-two":
      return (low, high) => low > 0 && high === 0 && hasOneBit(low);
    case "count":
      return (low, high) => low >= 0 && low < bits && high === 0;
    case "low-ones":
      return (low, high) =>
        high === 0 ? low !== 0 && (low & (low + 1)) === 0 : low === -1 && high > 0 && (high & (high + 1)) === 0;
    case "one-bit":
      if (bits <= 32) return (low) => hasOneBit(low & (-1 >>> (32 - bits)));
      return (low, high) => (high === 0 ? hasOneBit(low) : low === 0 && hasOneBit(high));
  }
}

function hasOneBit(word: number): boolean {
  return word !== 0 && (word & (word - 1)) === 0;
}

export function transformed(func: Func, constant: Value, transform: Transform): number {
  const low = func.constantLow(constant);
  const width = bitsOf(func.type(constant));
  switch (transform) {
    case Transform.None:
      return low;
    case Transform.Log2:
      return low === 0 ? 32 + lowestBit(func.constantHigh(constant)) : lowestBit(low);
    case Transform.MinusOne:
      return low - 1;
    case Transform.Negate:
      return -low;
    case Transform.LeadingZeros:
      return func.constantHigh(constant) === 0 ? 32 + Math.clz32(low) : Math.clz32(func.constantHigh(constant));
    case Transform.ShiftCount:
      return low & 63;
    case Transform.Unsigned:
      return low & ((1 << width) - 1);
    case Transform.Complement:
      return -low & (width - 1);
  }
}
