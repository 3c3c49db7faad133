/** What x86-64 has no instructions for. */
import { Opcode, RmwOp, Type } from "@rucc/ir";
import type { Feature } from "@rucc/target";
import type { Platform } from "../context/platform.ts";
import type { Expansion } from "../context/rewriter.ts";
import { divideByConstant } from "../expand/division.ts";
import { conversions, libm } from "../expand/floats.ts";
import * as integers from "../expand/integers.ts";
import { allocateOnStack, copyMemory, fillMemory, retryAtomic } from "../expand/memory.ts";
import { WIDE_FLOATS } from "../expand/wide-floats.ts";
import { WIDE_INTEGERS } from "../expand/wide-integers.ts";
import { factorProduct } from "./arithmetic.ts";

const { I1, I8, I16, I32, I64, I128, F80, F128 } = Type;
const NARROW = [I1, I8, I16];
const ADD_OVERFLOWS = [Opcode.SAddOverflow, Opcode.UAddOverflow, Opcode.SSubOverflow, Opcode.USubOverflow];
const DIVISIONS = [Opcode.SDiv, Opcode.UDiv, Opcode.SRem, Opcode.URem];
const ROUNDINGS = [Opcode.Floor, Opcode.Ceil, Opcode.FTrunc, Opcode.Nearest];
const SHIFTS = [Opcode.Shl, Opcode.LShr, Opcode.AShr, Opcode.Rotl, Opcode.Rotr];

const OPTIMISATIONS: Expansion[] = [
  { opcodes: DIVISIONS, types: [I8, I16, I32, I64], expand: divideByConstant },
  { opcodes: [Opcode.Mul], types: [I32, I64], expand: factorProduct },
];

export function expansions({ convention, features }: Platform, optimises: boolean): Expansion[] {
  /** With the feature, only these types are left to expand. */
  const unless = (feature: Feature, types: Type[]): Type[] | undefined =>
    features.includes(feature) ? types : undefined;
  return [
    ...WIDE_INTEGERS,
    ...conversions(false),
    libm([Opcode.FRem]),
    libm(ROUNDINGS, unless("sse4.1", [F80, F128])),
    libm([Opcode.Fma], unless("fma", [F80, F128])),
    ...WIDE_FLOATS,
    ...(optimises ? OPTIMISATIONS : []),
    { opcodes: [...SHIFTS, Opcode.BitReverse], types: [I1], expand: integers.identity },
    { opcodes: [Opcode.Icmp], types: [I1], expand: integers.widenBooleanCompare },
    { opcodes: [Opcode.SMin, Opcode.SMax, Opcode.UMin, Opcode.UMax], types: [I1], expand: integers.widenBinary },
    { opcodes: DIVISIONS, types: NARROW, expand: integers.widenBinary },
    { opcodes: [Opcode.SMulHi, Opcode.UMulHi], types: NARROW, expand: integers.widenMulHi },
    { opcodes: ADD_OVERFLOWS, types: [I1, I128], expand: integers.overflowByCompare },
    {
      opcodes: [Opcode.SMulOverflow, Opcode.UMulOverflow],
      types: [...NARROW, I128],
      expand: integers.overflowByCompare,
    },
    { opcodes: [Opcode.Clz], types: unless("lzcnt", [...NARROW, I128]), expand: integers.countZerosBySelect },
    { opcodes: [Opcode.Ctz], types: unless("bmi", [...NARROW, I128]), expand: integers.countZerosBySelect },
    { opcodes: [Opcode.CtzNonzero], types: [I1], expand: (b) => b.int(I1, 0) },
    { opcodes: [Opcode.ClzNonzero, Opcode.Popcnt], types: NARROW, expand: integers.widenCount },
    { opcodes: [Opcode.Popcnt], types: unless("popcnt", []), expand: integers.popcountByMasks },
    { opcodes: [Opcode.Crc32], expand: integers.checksumByBits },
    { opcodes: [Opcode.Crc32c], types: unless("sse4.2", []), expand: integers.checksumByBits },
    { opcodes: [Opcode.BitReverse], expand: integers.bitReverseByMasks },
    { opcodes: [Opcode.MemCopy, Opcode.MemMove], expand: copyMemory },
    { opcodes: [Opcode.ObjectSize], expand: (b) => b.int(I64, -1) },
    { opcodes: [Opcode.MemSet], expand: fillMemory },
    { opcodes: [Opcode.AtomicRmw], expand: retryAtomic([RmwOp.Xchg, RmwOp.Add, RmwOp.Sub]) },
    { opcodes: [Opcode.Alloca], expand: allocateOnStack(convention.stackAlign) },
  ];
}
