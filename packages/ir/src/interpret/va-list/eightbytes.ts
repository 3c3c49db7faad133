/**
 * Which registers carry a value under the System V x86-64 ABI, which decides where a `va_list` finds it. The back end
 * has its own account of this: a reference that shared it could not find its faults.
 */
import type { Field } from "@rucc/base";
import { alignOfMember, sizeOfMember } from "@rucc/base/internal";

type Class = "none" | "integer" | "sse" | "sseup" | "x87" | "x87up" | "memory";

/** The bytes of a value that one register holds. */
export interface RegisterPart {
  readonly bank: "integer" | "float";
  readonly offset: number;
  readonly size: number;
}

const IN_MEMORY: readonly Class[] = ["memory", "memory"];

/** The parts of an argument, or undefined if it always goes on the stack. */
export function registerParts(type: Field["type"]): RegisterPart[] | undefined {
  const size = sizeOfMember(type);
  const classes = classify(type, 0);
  if (classes[0] === "memory" || classes[0] === "x87") return undefined;
  if (classes[1] === "sseup") return [{ bank: "float", offset: 0, size }];
  return classes.flatMap((own, index) => {
    const offset = 8 * index;
    const bank = own === "integer" ? own : "float";
    return own === "none" ? [] : [{ bank, offset, size: Math.min(8, size - offset) }];
  });
}

export function isReturnedInMemory(type: Field["type"]): boolean {
  return classify(type, 0)[0] === "memory";
}

/** The classes that a member at `start` gives the two eightbytes of the whole. */
function classify(type: Field["type"], start: number): readonly Class[] {
  const size = sizeOfMember(type);
  if (size > 16 || start % alignOfMember(type) !== 0) return IN_MEMORY;
  if (typeof type === "string") {
    if (size === 16)
      return type === "i128" ? ["integer", "integer"] : type === "f80" ? ["x87", "x87up"] : ["sse", "sseup"];
    const own = type === "f32" || type === "f64" ? "sse" : "integer";
    return start < 8 ? [own, "none"] : ["none", own];
  }
  let classes: Class[] = ["none", "none"];
  for (const { type: member, count, offset } of type.fields) {
    for (let index = 0; index < count; index++) {
      const own = classify(member, start + offset + index * sizeOfMember(member));
      classes = classes.map((earlier, eightbyte) => merge(earlier, own[eightbyte]));
    }
  }
  const [low, high] = classes;
  if (classes.includes("memory") || (low === "x87") !== (high === "x87up")) return IN_MEMORY;
  return high === "sseup" && low !== "sse" ? [low, "sse"] : classes;
}

function merge(first: Class, second: Class): Class {
  const both = [first, second];
  if (first === second || both.includes("none")) return first === "none" ? second : first;
  if (both.includes("memory")) return "memory";
  if (both.includes("integer")) return "integer";
  return both.includes("x87") || both.includes("x87up") ? "memory" : "sse";
}
