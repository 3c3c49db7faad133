/** AAPCS64, the procedure call standard for the 64-bit Arm architecture, and Apple's variant of it. */
import type { Layout, ScalarName } from "@rucc/base";
import { alignOfMember, masksOfRegs, sizeOfMember } from "@rucc/base/internal";
import type { Convention, Part, Passing } from "../convention.ts";
import { VS, XS } from "./registers.ts";

const WORD = 8;
const MAX_HOMOGENEOUS = 4;
const FLOAT_PARTS: Partial<Record<ScalarName, Part["type"]>> = { f32: "f32", f64: "f64", f128: "v128", v128: "v128" };

/** The one float or vector type that fills all of something, with no padding, if there is one. */
function homogeneousType(type: ScalarName | Layout): ScalarName | undefined {
  if (typeof type === "string") return type in FLOAT_PARTS ? type : undefined;
  const kinds = new Set(type.fields.map((field) => homogeneousType(field.type)));
  let filled = 0;
  for (const { type: member, count, offset } of type.fields.toSorted((left, right) => left.offset - right.offset)) {
    if (offset > filled) return undefined;
    filled = Math.max(filled, offset + count * sizeOfMember(member));
  }
  return kinds.size === 1 && filled === type.size ? [...kinds][0] : undefined;
}

/** The same, if there are few enough for each to have a float register. */
function floatMember(type: ScalarName | Layout): ScalarName | undefined {
  const member = homogeneousType(type);
  return member !== undefined && sizeOfMember(type) <= MAX_HOMOGENEOUS * sizeOfMember(member) ? member : undefined;
}

/** That of its members. More that is asked for the struct as a whole does not count. */
function naturalAlign({ align, fields }: Layout): number {
  return Math.min(
    align,
    2 * WORD,
    fields.reduce((most, { type }) => Math.max(most, alignOfMember(type)), 1),
  );
}

function classify(type: ScalarName | Layout, alignOf: (layout: Layout) => number): Passing {
  const size = sizeOfMember(type);
  const split = (part: Part["type"], stride: number): Part[] =>
    Array.from({ length: Math.ceil(size / stride) }, (_, index) => ({
      type: part,
      offset: index * stride,
      size: Math.min(stride, size - index * stride),
    }));
  const member = floatMember(type);
  if (member !== undefined) return split(FLOAT_PARTS[member] as Part["type"], sizeOfMember(member));
  if (size > 2 * WORD) return "reference";
  return (typeof type === "string" ? size : alignOf(type)) > WORD ? split("i128", size) : split("i64", WORD);
}

export const AAPCS64: Convention = {
  name: "aapcs64",
  classify: (type) => classify(type, naturalAlign),
  argumentAlign: naturalAlign,
  intArgs: XS.slice(0, 8),
  floatArgs: VS.slice(0, 8),
  positional: false,
  backfills: false,
  alignsPairs: true,
  packsStack: false,
  stacksUnnamed: false,
  largeByReference: false,
  intResults: XS.slice(0, 8),
  floatResults: VS.slice(0, 8),
  x87Results: 0,
  sretArgument: XS[8],
  sretResult: undefined,
  calleeSaved: [...XS.slice(19, 30), ...VS.slice(8, 16)],
  // A callee keeps only the low halves of v8 to v15, so nothing is left in them across a call.
  clobbers: masksOfRegs([...XS.slice(0, 19), ...VS]),
  homeSize: 0,
  redZone: 0,
  stackAlign: 16,
  vaListSize: 32,
};

export const APPLE: Convention = {
  ...AAPCS64,
  name: "apple",
  classify: (type) => classify(type, ({ align }) => align),
  argumentAlign(layout, isNamed) {
    const member = isNamed ? floatMember(layout) : undefined;
    return member === undefined ? Math.max(layout.align, WORD) : sizeOfMember(member);
  },
  alignsPairs: false,
  packsStack: true,
  stacksUnnamed: true,
  vaListSize: WORD,
};

/** The copy that a reference points to would be in the frame that a tail call ends, so it goes among the arguments. */
export const TAIL: Convention = {
  ...AAPCS64,
  name: "tail",
  classify(type, role) {
    const passing = AAPCS64.classify(type, role);
    return passing === "reference" && role === "argument" ? "memory" : passing;
  },
  calleePops: true,
};
