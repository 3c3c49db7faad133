/** What ARMv8.0 has no instructions for. */
import { FloatCond, IntCond, Opcode, RmwOp, Type } from "@rucc/ir";
import { INT_CONDS, isEquality } from "@rucc/ir/internal";
import type { Platform } from "../context/platform.ts";
import type { Expand, Expansion } from "../context/rewriter.ts";
import { divideByConstant } from "../expand/division.ts";
import { conversions, libm } from "../expand/floats.ts";
import * as integers from "../expand/integers.ts";
import { allocateOnStack, copyMemory, fillMemory, retryAtomic } from "../expand/memory.ts";
import { WIDE_FLOATS, withoutF80 } from "../expand/wide-floats.ts";
import { WIDE_INTEGERS } from "../expand/wide-integers.ts";

const { I1, I8, I16, I32, I64, I128, F32, F64, F128 } = Type;

/** A test of the sign, or of some bits for zero, has rules at every width. */
const widenCompare: Expand = (b, { inst, args: [left, right] }) => {
  const { func } = b;
  const cond = func.intCond(inst);
  const isSigned = INT_CONDS[cond].order === "signed";
  const constant = func.isInt32(right) ? func.constantLow(right) : undefined;
  const isMask = func.opcode(left) === Opcode.And && func.isInt32(func.arg(left, 1));
  if (constant === 0 ? cond === IntCond.Slt || (isEquality(cond) && isMask) : constant === -1 && cond === IntCond.Sgt)
    return undefined;
  return b.icmp(cond, b.extend(left, I32, isSigned), b.extend(right, I32, isSigned));
};

/** No one condition means ordered and unequal. */
const compareTwice: Expand = (b, { inst, args: [left, right] }) => {
  const cond = b.func.floatCond(inst);
  if (cond === FloatCond.One)
    return b.binary(Opcode.Or, b.fcmp(FloatCond.Olt, left, right), b.fcmp(FloatCond.Ogt, left, right));
  return cond === FloatCond.Ueq
    ? b.binary(Opcode.Or, b.fcmp(FloatCond.Oeq, left, right), b.fcmp(FloatCond.Uno, left, right))
    : undefined;
};

export function expansions({ convention, features }: Platform, optimises: boolean): Expansion[] {
  const narrow = [I1, I8, I16];
  const divisions = [Opcode.SDiv, Opcode.UDiv, Opcode.SRem, Opcode.URem];
  const extremes = [Opcode.SMin, Opcode.SMax, Opcode.UMin, Opcode.UMax];
  const rotations = [Opcode.Rotl, Opcode.Rotr];
  const sumOverflows = [Opcode.SAddOverflow, Opcode.UAddOverflow, Opcode.SSubOverflow, Opcode.USubOverflow];
  return [
    withoutF80(),
    ...WIDE_INTEGERS,
    ...conversions(true),
    libm([Opcode.FRem]),
    libm([Opcode.Floor, Opcode.Ceil, Opcode.FTrunc, Opcode.Nearest, Opcode.Fma], [F128]),
    ...WIDE_FLOATS,
    ...(optimises ? [{ opcodes: divisions, types: [I8, I16, I32, I64], expand: divideByConstant }] : []),
    {
      opcodes: [Opcode.Shl, Opcode.LShr, Opcode.AShr, ...rotations, Opcode.BitReverse],
      types: [I1],
      expand: integers.identity,
    },
    { opcodes: [Opcode.Icmp], types: [I1], expand: integers.widenBooleanCompare },
    { opcodes: [Opcode.Icmp], types: [I8, I16], expand: widenCompare },
    { opcodes: [Opcode.Fcmp], types: [F32, F64], expand: compareTwice },
    { opcodes: [...divisions, ...extremes, Opcode.LShr, Opcode.AShr], types: narrow, expand: integers.widenBinary },
    { opcodes: rotations, types: narrow, expand: integers.rotateByShifts },
    { opcodes: [Opcode.SMulHi, Opcode.UMulHi], types: [...narrow, I32], expand: integers.widenMulHi },
    { opcodes: sumOverflows, types: [...narrow, I128], expand: integers.overflowByCompare },
    { opcodes: [Opcode.SMulOverflow, Opcode.UMulOverflow], expand: integers.overflowByCompare },
    { opcodes: [Opcode.Clz, Opcode.Ctz], types: [...narrow, I128], expand: integers.countZerosBySelect },
    { opcodes: [Opcode.CtzNonzero], types: [I1], expand: (b) => b.int(I1, 0) },
    { opcodes: [Opcode.ClzNonzero, Opcode.Popcnt], types: narrow, expand: integers.widenCount },
    { opcodes: [Opcode.Popcnt], expand: integers.popcountByMasks },
    { opcodes: features.includes("crc") ? [] : [Opcode.Crc32, Opcode.Crc32c], expand: integers.checksumByBits },
    { opcodes: [Opcode.BitReverse], types: narrow, expand: integers.bitReverseByMasks },
    { opcodes: [Opcode.MemCopy, Opcode.MemMove], expand: copyMemory },
    { opcodes: [Opcode.ObjectSize], expand: (b) => b.int(I64, -1) },
    { opcodes: [Opcode.MemSet], expand: fillMemory },
    { opcodes: [Opcode.AtomicRmw], expand: retryAtomic([RmwOp.Xchg, RmwOp.Add, RmwOp.Sub]) },
    { opcodes: [Opcode.Alloca], expand: allocateOnStack(convention.stackAlign) },
  ];
}
