/** What RV64GC has no instructions for. */
import { IntCond, Opcode, RmwOp, Type } from "@rucc/ir";
import { INT_CONDS } from "@rucc/ir/internal";
import { isLandingBranch } from "../analysis/landings.ts";
import type { Platform } from "../context/platform.ts";
import type { Expand, Expansion } from "../context/rewriter.ts";
import { divideByConstant } from "../expand/division.ts";
import { conversions, libm } from "../expand/floats.ts";
import * as integers from "../expand/integers.ts";
import { allocateOnStack, copyMemory, exchangeWithinWord, fillMemory, retryAtomic } from "../expand/memory.ts";
import { WIDE_FLOATS, withoutF80 } from "../expand/wide-floats.ts";
import { WIDE_INTEGERS } from "../expand/wide-integers.ts";

const { I1, I8, I16, I32, I64, I128, F128 } = Type;

/**
 * Only whole registers are compared. Sign extension keeps both orders, and most instructions leave an i32 so. What is
 * narrower is loaded with zeros. The compare is changed in place.
 */
const widenCompare: Expand = (b, { inst, args }) => {
  const isSigned = b.typeOf(args[0]) === I32 || INT_CONDS[b.func.intCond(inst)].order === "signed";
  b.func.setArg(inst, 0, b.extend(args[0], I64, isSigned));
  b.func.setArg(inst, 1, b.extend(args[1], I64, isSigned));
  return undefined;
};

/** A choice between a bool and a constant is logic. */
const selectByLogic: Expand = (b, { type, args: [condition, ifTrue, ifFalse] }) => {
  if (type !== I1) return undefined;
  if (ifFalse === b.int(I1, 0)) return b.binary(Opcode.And, condition, ifTrue);
  return ifTrue === b.int(I1, 1) ? b.binary(Opcode.Or, condition, ifFalse) : undefined;
};

/**
 * Makes the condition of a branch or a select a compare, in place. The extension costs nothing where the bool is known to be
 * clean, and a compare of floats that has no instruction is tested the other way round.
 */
const testCondition: Expand = (b, { inst, opcode, args }) => {
  const { func } = b;
  const condition = args[0];
  if (func.opcode(condition) === Opcode.Icmp || (opcode === Opcode.BrIf && isLandingBranch(func, inst)))
    return undefined;
  const isNegated = func.opcode(condition) === Opcode.Fcmp && func.floatCond(condition) % 2 === 1;
  const [left, right] = isNegated ? b.argsOf(func.definition(condition)) : [];
  const tested = isNegated ? b.fcmp(func.floatCond(condition) ^ 1, left, right) : condition;
  func.setArg(inst, 0, b.icmp(isNegated ? IntCond.Eq : IntCond.Ne, b.extend(tested, I64, false), b.int(I64, 0)));
  return undefined;
};

export function expansions({ convention }: Platform, optimises: boolean): Expansion[] {
  const narrow = [I1, I8, I16];
  const divisions = [Opcode.SDiv, Opcode.UDiv, Opcode.SRem, Opcode.URem];
  const rotations = [Opcode.Rotl, Opcode.Rotr];
  const overflows = [Opcode.SAddOverflow, Opcode.UAddOverflow, Opcode.SSubOverflow, Opcode.USubOverflow];
  const { Xchg, Add, Sub, And, Or, Xor, SMin, SMax, UMin, UMax } = RmwOp;
  return [
    withoutF80(),
    ...WIDE_INTEGERS,
    ...conversions(true),
    libm([Opcode.FRem, Opcode.Floor, Opcode.Ceil, Opcode.FTrunc, Opcode.Nearest]),
    libm([Opcode.Fma], [F128]),
    ...WIDE_FLOATS,
    ...(optimises ? [{ opcodes: divisions, types: [I8, I16, I32, I64], expand: divideByConstant }] : []),
    {
      opcodes: [Opcode.Shl, Opcode.LShr, Opcode.AShr, ...rotations, Opcode.BitReverse, Opcode.Popcnt],
      types: [I1],
      expand: integers.identity,
    },
    { opcodes: [Opcode.Icmp], types: [...narrow, I32], expand: widenCompare },
    { opcodes: [Opcode.Select], types: [I1], expand: selectByLogic },
    { opcodes: optimises ? [Opcode.Select, Opcode.BrIf] : [], types: [I1], expand: testCondition },
    { opcodes: [...divisions, Opcode.LShr, Opcode.AShr], types: narrow, expand: integers.widenBinary },
    { opcodes: [Opcode.SMin, Opcode.SMax, Opcode.UMin, Opcode.UMax], expand: integers.minMaxBySelect },
    { opcodes: rotations, expand: integers.rotateByShifts },
    { opcodes: [Opcode.SMulHi, Opcode.UMulHi], types: [...narrow, I32], expand: integers.widenMulHi },
    { opcodes: [...overflows, Opcode.SMulOverflow, Opcode.UMulOverflow], expand: integers.overflowByCompare },
    { opcodes: [Opcode.Clz, Opcode.Ctz], types: [I128], expand: integers.countZerosBySelect },
    { opcodes: [Opcode.Clz, Opcode.Ctz, Opcode.ClzNonzero, Opcode.CtzNonzero], expand: integers.countZerosByPopcount },
    { opcodes: [Opcode.Popcnt], types: narrow, expand: integers.widenCount },
    { opcodes: [Opcode.Popcnt], expand: integers.popcountByMasks },
    { opcodes: [Opcode.Bswap], expand: integers.swapBytesByMasks },
    { opcodes: [Opcode.BitReverse], expand: integers.bitReverseByMasks },
    { opcodes: [Opcode.Crc32, Opcode.Crc32c], expand: integers.checksumByBits },
    { opcodes: [Opcode.MemCopy, Opcode.MemMove], expand: copyMemory },
    { opcodes: [Opcode.ObjectSize], expand: (b) => b.int(I64, -1) },
    { opcodes: [Opcode.MemSet], expand: fillMemory },
    { opcodes: [Opcode.AtomicRmw], types: narrow, expand: retryAtomic([]) },
    { opcodes: [Opcode.AtomicRmw], expand: retryAtomic([Xchg, Add, Sub, And, Or, Xor, SMin, SMax, UMin, UMax]) },
    { opcodes: [Opcode.CmpXchg], types: narrow, expand: exchangeWithinWord },
    { opcodes: [Opcode.Alloca], expand: allocateOnStack(convention.stackAlign) },
  ];
}
