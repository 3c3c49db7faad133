/** lp64d, the convention of the RISC-V ELF psABI for 64-bit integers and double-precision registers. */
import type { Layout, ScalarName } from "@rucc/base";
import { alignOfMember, masksOfRegs, sizeOfMember } from "@rucc/base/internal";
import type { Convention, Part, Passing } from "../convention.ts";
import { AS, FAS, FSS, FTS, SS, TS } from "./registers.ts";

const WORD = 8;
/** The scalars that may travel apart from the rest of their struct. A pointer is not among them. */
const FIELD_PARTS: Partial<Record<ScalarName, Part["type"]>> = {
  ...{ f32: "f32", f64: "f64" },
  ...{ i1: "i64", i8: "i64", i16: "i64", i32: "i64", i64: "i64" },
};

/** Adds the scalars of something to `parts`, and says whether they can all travel apart: at most two, and in no union. */
function flatten(type: ScalarName | Layout, offset: number, parts: Part[]): boolean {
  if (typeof type === "string") {
    const part = FIELD_PARTS[type];
    return part !== undefined && parts.push({ type: part, offset, size: sizeOfMember(type) }) <= 2;
  }
  let end = 0;
  for (const field of type.fields.toSorted((left, right) => left.offset - right.offset)) {
    if (type.isUnion === true || field.offset < end || field.count > 2) return false;
    end = field.offset;
    for (let index = 0; index < field.count; index++, end += sizeOfMember(field.type))
      if (!flatten(field.type, offset + end, parts)) return false;
  }
  return true;
}

function asIntegers(type: ScalarName | Layout): Passing {
  const size = sizeOfMember(type);
  if (size > 2 * WORD) return "reference";
  if (alignOfMember(type) > WORD) return [{ type: "i128", offset: 0, size }];
  const offsets = size > WORD ? [0, WORD] : [0];
  return offsets.map((offset) => ({ type: "i64", offset, size: Math.min(WORD, size - offset) }));
}

function classify(type: ScalarName | Layout): Passing {
  const parts: Part[] = [];
  return flatten(type, 0, parts) && parts.some((part) => part.type !== "i64") ? parts : asIntegers(type);
}

export const LP64D: Convention = {
  name: "lp64d",
  classify,
  asIntegers,
  argumentAlign: ({ align }) => Math.min(align, 2 * WORD),
  intArgs: AS,
  floatArgs: FAS,
  positional: false,
  backfills: true,
  alignsPairs: false,
  packsStack: false,
  stacksUnnamed: false,
  largeByReference: false,
  extendsToWords: true,
  intResults: AS.slice(0, 2),
  floatResults: FAS.slice(0, 2),
  x87Results: 0,
  sretArgument: undefined,
  sretResult: undefined,
  calleeSaved: [...SS, ...FSS],
  clobbers: masksOfRegs([...AS, ...TS, ...FAS, ...FTS]),
  homeSize: 0,
  redZone: 0,
  stackAlign: 16,
  vaListSize: WORD,
};

/** The copy that a reference points to would be in the frame that a tail call ends, so it goes among the arguments. */
const inPlace = (passing: Passing): Passing => (passing === "reference" ? "memory" : passing);

export const TAIL: Convention = {
  ...LP64D,
  name: "tail",
  classify: (type, role) => (role === "argument" ? inPlace(classify(type)) : classify(type)),
  asIntegers: (type) => inPlace(asIntegers(type)),
  calleePops: true,
};
