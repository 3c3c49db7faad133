/**
 * Roughly how many instructions an operation on vectors takes, to set against the scalar ones. The figures are SSE2's, which
 * is the poorest of the machines.
 */
import { type Func, type Inst, Opcode, Type } from "@rucc/ir";
import { isVector, laneOf, sizeOf, Trait } from "@rucc/ir/internal";
import { costOf } from "../analysis/cost.ts";
import { isNumber } from "../simplify/evaluate.ts";

/** By the size of a lane: 1, 2, 4 and 8 bytes. */
type Costs = readonly [number, number, number, number];

/** The lanes are moved out and back one at a time, which never pays. */
const BY_LANES: Costs = [1000, 1000, 1000, 1000];
const EXTREME: Costs = [2, 2, 4, 9];
const DIVISION: Costs = [16, 5, 14, 20];
const COSTS: Readonly<Partial<Record<Opcode, Costs>>> = {
  [Opcode.Mul]: [8, 1, 5, 8],
  [Opcode.VIcmp]: [1, 1, 1, 5],
  [Opcode.BitSelect]: [3, 3, 3, 3],
  [Opcode.VShl]: [2, 1, 1, 1],
  [Opcode.VLShr]: [2, 1, 1, 1],
  [Opcode.VAShr]: [4, 1, 1, 3],
  [Opcode.SExtLow]: [2, 2, 2, 2],
  [Opcode.SExtHigh]: [2, 2, 2, 2],
  [Opcode.Narrow]: [0, 3, 5, 1],
  [Opcode.Shuffle]: [8, 3, 1, 1],
  [Opcode.Bswap]: [0, 3, 8, 8],
  [Opcode.Rotl]: [5, 3, 3, 3],
  [Opcode.Rotr]: [5, 3, 3, 3],
  [Opcode.Popcnt]: [10, 14, 18, 22],
  [Opcode.InsertLane]: [5, 2, 2, 1],
  [Opcode.SIToF]: [0, 0, 1, 6],
  [Opcode.FToSI]: [0, 0, 1, 6],
  [Opcode.UIToF]: [0, 0, 6, 24],
  [Opcode.FToUI]: [0, 0, 24, 24],
  [Opcode.Bitcast]: [0, 0, 0, 0],
  [Opcode.Freeze]: [0, 0, 0, 0],
  ...Object.fromEntries([Opcode.SMin, Opcode.SMax, Opcode.UMin, Opcode.UMax].map((opcode) => [opcode, EXTREME])),
  ...Object.fromEntries([Opcode.SDiv, Opcode.UDiv, Opcode.SRem, Opcode.URem].map((opcode) => [opcode, DIVISION])),
  ...Object.fromEntries(
    [
      Opcode.Shl,
      Opcode.LShr,
      Opcode.AShr,
      Opcode.Clz,
      Opcode.Ctz,
      Opcode.ClzNonzero,
      Opcode.CtzNonzero,
      Opcode.BitReverse,
      Opcode.SMulHi,
      Opcode.UMulHi,
    ].map((opcode) => [opcode, BY_LANES]),
  ),
};
/** These take about as long for one lane as for all, and much longer than the rest. */
const SLOW: Readonly<Partial<Record<Opcode, number>>> = {
  [Opcode.FDiv]: 6,
  [Opcode.Sqrt]: 8,
  [Opcode.Floor]: 10,
  [Opcode.Ceil]: 10,
  [Opcode.FTrunc]: 10,
  [Opcode.Nearest]: 10,
};

/** For any instruction, of scalars or of vectors. */
export function timeOf(func: Func, inst: Inst): number {
  const opcode = func.opcode(inst);
  const type = func.is(inst, Trait.TypedByOperand) ? func.type(func.arg(inst, 0)) : func.type(inst);
  if (!isVector(type))
    return SLOW[opcode] ?? (func.is(inst, Trait.Divides) ? 5 : opcode === Opcode.Popcnt ? 12 : scalarTime(func, inst));
  const operand = func.opcode(func.arg(inst, 0));
  // What was widened from 32 bits is converted as it was, and a lane that is loaded into zeros needs no move.
  if (opcode === Opcode.SIToF && (operand === Opcode.SExtLow || operand === Opcode.SExtHigh)) return 0;
  if (opcode === Opcode.InsertLane && operand === Opcode.WideConst) return 0;
  const isRotation = opcode === Opcode.Rotl || opcode === Opcode.Rotr;
  const costs = isRotation && !isNumber(func, func.arg(inst, 1)) ? BY_LANES : COSTS[opcode];
  return SLOW[opcode] ?? costs?.[Math.log2(sizeOf(laneOf(type)))] ?? 1;
}

/** Addresses and extensions mostly fold into the accesses. */
function scalarTime(func: Func, inst: Inst): number {
  const opcode = func.opcode(inst);
  if (opcode === Opcode.PtrAdd || func.is(inst, Trait.Resizes)) return 0;
  return opcode === Opcode.Shl && func.type(inst) === Type.I64 && func.isInt32(func.arg(inst, 1))
    ? 0
    : costOf(func, inst);
}
