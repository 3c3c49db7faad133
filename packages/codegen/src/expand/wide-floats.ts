/** What f80 and f128 have no instructions for. Arithmetic on f128 is all the runtime's. Speed matters little here. */
import { FloatCond, IntCond, Opcode, Type, type Value } from "@rucc/ir";
import { bitsOf, has, OPCODES, Trait } from "@rucc/ir/internal";
import type { Expand, Expansion } from "../context/rewriter.ts";
import { libm, runtimeMode } from "./floats.ts";
import { callLibrary } from "./library.ts";

const { I8, I32, F80, F128 } = Type;

const changeSign: Expand = (b, { opcode, type, args }) => {
  const [slot, other] = args.map((arg) => {
    const copy = b.temporaries.take(16, 16);
    b.store(arg, copy);
    return copy;
  });
  const top = (copy: Value): Value => b.offset(copy, bitsOf(type) / 8 - 1);
  const byte = b.load(I8, top(slot));
  let changed =
    opcode === Opcode.FNeg ? b.withConstant(Opcode.Xor, byte, 0x80) : b.withConstant(Opcode.And, byte, 0x7f);
  if (opcode === Opcode.CopySign)
    changed = b.binary(Opcode.Or, changed, b.withConstant(Opcode.And, b.load(I8, top(other)), 0x80));
  b.store(changed, top(slot));
  return b.load(type, slot);
};

const selectByBranch: Expand = (b, { inst, type, args: [condition, ifTrue, ifFalse] }) => {
  const block = b.cut(inst);
  const chosen = b.func.appendParam(block, type);
  b.brIf(condition, { block, args: [ifTrue] }, { block, args: [ifFalse] });
  return chosen;
};

const hide: Expand = (b, { type, args: [value] }) =>
  b.reinterpret(b.unary(Opcode.Opaque, b.reinterpret(value, F128)), type);

/** Without vector registers an f128 is where an i128 is already. */
const castThroughMemory: Expand = (b, { type, args: [value] }) =>
  b.platform.target.hasVectors ? b.reinterpret(value, type) : undefined;

const ARITHMETIC = new Map([
  [Opcode.FAdd, "__addtf3"],
  [Opcode.FSub, "__subtf3"],
  [Opcode.FMul, "__multf3"],
  [Opcode.FDiv, "__divtf3"],
]);

const compute: Expand = (b, { opcode, args }) => callLibrary(b, ARITHMETIC.get(opcode) as string, F128, args);

const resize: Expand = (b, { opcode, type, args }) => {
  const verb = opcode === Opcode.FPromote ? "extend" : "trunc";
  return callLibrary(b, `__${verb}${runtimeMode(b.typeOf(args[0]))}${runtimeMode(type)}2`, type, args);
};

/** For each ordered condition, the routine and how its result stands to zero when the condition holds. */
const COMPARES = new Map<FloatCond, readonly [string, IntCond]>([
  [FloatCond.Oeq, ["__eqtf2", IntCond.Eq]],
  [FloatCond.Olt, ["__lttf2", IntCond.Slt]],
  [FloatCond.Ogt, ["__gttf2", IntCond.Sgt]],
  [FloatCond.Ole, ["__letf2", IntCond.Sle]],
  [FloatCond.Oge, ["__getf2", IntCond.Sge]],
  [FloatCond.Ord, ["__unordtf2", IntCond.Eq]],
]);

const compare: Expand = (b, { inst, args }) => {
  const test = (cond: FloatCond): Value => {
    const [routine, relation] = COMPARES.get(cond) as readonly [string, IntCond];
    return b.icmp(relation, callLibrary(b, routine, I32, args)[0], b.int(I32, 0));
  };
  const cond = b.func.floatCond(inst);
  const ordered: FloatCond = cond & ~1;
  const holds =
    ordered === FloatCond.One ? b.binary(Opcode.Or, test(FloatCond.Olt), test(FloatCond.Ogt)) : test(ordered);
  return cond === ordered ? holds : b.withConstant(Opcode.Xor, holds, 1);
};

export const WIDE_FLOATS: readonly Expansion[] = [
  { opcodes: [Opcode.FNeg, Opcode.FAbs, Opcode.CopySign], types: [F80, F128], expand: changeSign },
  { opcodes: [Opcode.Select], types: [F80, F128], expand: selectByBranch },
  { opcodes: [...ARITHMETIC.keys()], types: [F128], expand: compute },
  libm([Opcode.Sqrt], [F128]),
  { opcodes: [Opcode.FPromote, Opcode.FDemote], types: [F128], expand: resize },
  { opcodes: [Opcode.Fcmp], types: [F128], expand: compare },
  { opcodes: [Opcode.Opaque], types: [F80], expand: hide },
  { opcodes: [Opcode.Bitcast], types: [F128], expand: castThroughMemory },
];

/** For a machine that has none. Calls and returns are refused as their arguments are placed. */
export function withoutF80(): Expansion {
  return {
    opcodes: OPCODES.filter((opcode) => opcode !== Opcode.Call && !has(opcode, Trait.Terminator)),
    types: [F80],
    expand(b, { inst }) {
      throw b.unsupported(inst, "f80 on this architecture");
    },
  };
}
