/** How each x86-64 convention passes a value, from its layout alone. */
import type { Layout, ScalarName } from "@rucc/base";
import { alignOfMember, sizeOfMember } from "@rucc/base/internal";
import type { Convention, Part } from "../convention.ts";

/** The System V ABI's classes for the eightbytes of a value. */
enum Class {
  None,
  Integer,
  Sse,
  SseUp,
  X87,
  X87Up,
  Memory,
}

type Classes = [low: Class, high: Class];

const EIGHTBYTE = 8;

const FLOAT_CLASSES: Partial<Record<ScalarName, readonly Class[]>> = {
  f32: [Class.Sse],
  f64: [Class.Sse],
  f80: [Class.X87, Class.X87Up],
  f128: [Class.Sse, Class.SseUp],
  v128: [Class.Sse, Class.SseUp],
};

export const classifySysV: Convention["classify"] = (type, role) => {
  const size = sizeOfMember(type);
  const inMemory = role === "argument" ? "memory" : "reference";
  if (size > 2 * EIGHTBYTE) return inMemory;
  const [low, high] = classesAt(type, 0);
  if (low === Class.Memory) return inMemory;
  if (low === Class.X87) return role === "result" ? [{ type: "f80", offset: 0, size }] : inMemory;
  if (high === Class.SseUp) return [{ type: "v128", offset: 0, size }];
  return [low, high].flatMap((own, index): Part[] => {
    if (own === Class.None) return [];
    const offset = index * EIGHTBYTE;
    const bytes = Math.min(size - offset, EIGHTBYTE);
    return [{ type: own === Class.Integer ? "i64" : bytes === 4 ? "f32" : "f64", offset, size: bytes }];
  });
};

/** What a member gives to each eightbyte of the whole. If either class is Memory, both are. */
function classesAt(type: ScalarName | Layout, offset: number): Classes {
  if (offset % alignOfMember(type) !== 0) return [Class.Memory, Class.Memory];
  if (typeof type === "string") {
    const [first, second = Class.None] = FLOAT_CLASSES[type] ?? [
      Class.Integer,
      type === "i128" ? Class.Integer : Class.None,
    ];
    return offset < EIGHTBYTE ? [first, second] : [Class.None, first];
  }
  let low = Class.None;
  let high = Class.None;
  for (const field of type.fields) {
    for (let index = 0; index < field.count; index++) {
      const own = classesAt(field.type, offset + field.offset + index * sizeOfMember(field.type));
      low = merge(low, own[0]);
      high = merge(high, own[1]);
    }
  }
  if (low === Class.Memory || high === Class.Memory || (high === Class.X87Up) !== (low === Class.X87))
    return [Class.Memory, Class.Memory];
  return [low, high === Class.SseUp && low !== Class.Sse ? Class.Sse : high];
}

function merge(left: Class, right: Class): Class {
  if (left === right || right === Class.None) return left;
  if (left === Class.None) return right;
  if (left === Class.Memory || right === Class.Memory) return Class.Memory;
  if (left === Class.Integer || right === Class.Integer) return Class.Integer;
  return left >= Class.X87 || right >= Class.X87 ? Class.Memory : Class.Sse;
}

/** What a struct holds makes no difference here: only its size does. */
export const classifyWin64: Convention["classify"] = (type, role) => {
  const size = sizeOfMember(type);
  if (type === "f32" || type === "f64") return [{ type, offset: 0, size }];
  if (role === "result" && (type === "i128" || type === "v128")) return [{ type: "v128", offset: 0, size }];
  return [1, 2, 4, 8].includes(size) ? [{ type: "i64", offset: 0, size }] : "reference";
};
