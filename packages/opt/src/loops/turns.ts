/** For how many turns a test of an affine value is sure to hold, worked out ahead of the loop. */
import { type Builder, type Inst, IntCond, Opcode, Type, type Value } from "@rucc/ir";
import { INT_CONDS } from "@rucc/ir/internal";
import { signedValue, wholeRange } from "../analysis/ranges.ts";
import { argsOf } from "../edit/blocks.ts";
import type { Recurrences } from "./recurrences.ts";

/** A test that holds for as long as `value` stands in this relation to the limit. */
export interface Bound {
  readonly value: Value;
  readonly cond: IntCond;
  /** An invariant. For an invariant `value`, the condition is that it equals this i1. */
  readonly limit: Value;
}

const MAX_DEPTH = 2;

/** The bounds that together keep an i1 as it is wanted, or undefined if it depends on anything else. */
export function boundsOf(
  recurrences: Recurrences,
  condition: Value,
  wanted: boolean,
  depth = MAX_DEPTH,
): Bound[] | undefined {
  const { func } = recurrences.loop;
  const opcode = func.opcode(condition);
  if (recurrences.isInvariant(condition))
    return [{ value: condition, cond: IntCond.Eq, limit: func.constant(Type.I1, Number(wanted), 0) }];
  if (opcode === (wanted ? Opcode.And : Opcode.Or) && depth > 0) {
    const [first, second] = argsOf(func, condition).map((arg) => boundsOf(recurrences, arg, wanted, depth - 1));
    return first && second && [...first, ...second];
  }
  if (opcode === Opcode.Result && !wanted) return overflowBound(recurrences, func.definition(condition));
  if (opcode !== Opcode.Icmp) return undefined;
  const [left, right] = argsOf(func, condition);
  const cond: IntCond = func.intCond(condition) ^ Number(!wanted);
  const bound = recurrences.isInvariant(right)
    ? { value: left, cond, limit: right }
    : { value: right, cond: INT_CONDS[cond].mirrored, limit: left };
  const isAffine = recurrences.strideOf(bound.value) !== undefined && recurrences.isInvariant(bound.limit);
  return isAffine && cond !== IntCond.Eq ? [bound] : undefined;
}

/** A checked sum with a constant does not overflow while its other operand leaves room. */
function overflowBound(recurrences: Recurrences, check: Inst): Bound[] | undefined {
  const { func } = recurrences.loop;
  const [value, addend] = argsOf(func, check);
  if (
    func.opcode(check) !== Opcode.SAddOverflow ||
    func.opcode(addend) !== Opcode.Const ||
    recurrences.strideOf(value) === undefined
  )
    return undefined;
  const [number, { min, max }] = [signedValue(func, addend), wholeRange(func.type(value))];
  const limit = func.constantFromBits(func.type(value), (number < 0n ? min : max) - number);
  return [{ value, cond: number < 0n ? IntCond.Sge : IntCond.Sle, limit }];
}

/** That the operand of an extension has not wrapped. */
export function noWrapBound(recurrences: Recurrences, extension: Value): Bound {
  const { func } = recurrences.loop;
  const value = func.arg(extension, 0);
  const isSigned = func.opcode(extension) === Opcode.SExt;
  const goesUp = (recurrences.strideOf(value) as bigint) > 0n;
  const cond = isSigned ? IntCond.Sle : IntCond.Ule;
  return {
    value,
    cond: goesUp ? cond : INT_CONDS[cond].mirrored,
    limit: func.constantFromBits(func.type(value), extreme(func.type(value), isSigned, goesUp)),
  };
}

function extreme(type: Type, isSigned: boolean, isGreatest: boolean): bigint {
  return isSigned ? wholeRange(type)[isGreatest ? "max" : "min"] : -BigInt(isGreatest);
}

/** Whether the test fails on the very turn that `countTurns` gives. */
export function isExact(recurrences: Recurrences, { value, cond }: Bound): boolean {
  const stride = recurrences.strideOf(value);
  const strict = stride === 1n ? IntCond.Ult : stride === -1n ? IntCond.Ugt : undefined;
  return strict !== undefined && (cond === IntCond.Ne || INT_CONDS[cond].unsigned === strict);
}

/** An i64 that is no more than the number of turns on which the test holds. The value does not wrap within those. */
export function countTurns(
  builder: Builder,
  recurrences: Recurrences,
  first: (value: Value) => Value,
  { value, cond, limit }: Bound,
): Value {
  const { func } = builder;
  const number = (of: Value): Value =>
    func.type(of) === Type.Ptr ? builder.convert(Opcode.Bitcast, Type.I64, first(of)) : first(of);
  const [start, end] = [number(value), number(limit)];
  const type = func.type(start);
  const stride = recurrences.strideOf(value);
  if (stride === undefined) return builder.convert(Opcode.SExt, Type.I64, builder.icmp(cond, start, end));
  const goesUp = stride > 0n;
  const stepsTo = (goal: Value, less = 0): Value => {
    const distance = builder.binary(Opcode.Sub, goesUp ? goal : start, goesUp ? start : goal);
    const wide = type === Type.I64 ? distance : builder.convert(Opcode.ZExt, Type.I64, distance);
    return builder.binary(
      Opcode.UDiv,
      builder.binary(Opcode.Sub, wide, builder.int(Type.I64, less)),
      builder.int(Type.I64, goesUp ? stride : -stride),
    );
  };
  if (cond === IntCond.Ne) return stepsTo(end);
  const { order, unsigned } = INT_CONDS[cond];
  const isSigned = order === "signed";
  if (isExact(recurrences, { value, cond, limit })) {
    const further = isSigned ? (goesUp ? Opcode.SMax : Opcode.SMin) : goesUp ? Opcode.UMax : Opcode.UMin;
    return stepsTo(builder.binary(further, end, start));
  }
  // One that moves away from its limit holds until it wraps.
  const approaches = goesUp === (unsigned === IntCond.Ult || unsigned === IntCond.Ule);
  const isStrict = unsigned === IntCond.Ult || unsigned === IntCond.Ugt;
  const steps = approaches
    ? stepsTo(end, Number(isStrict))
    : stepsTo(builder.int(type, extreme(type, isSigned, goesUp)));
  // A count that wraps to 0 is only too low.
  const turns = builder.binary(Opcode.Add, steps, builder.int(Type.I64, 1));
  return builder.select(builder.icmp(cond, start, end), turns, builder.int(Type.I64, 0));
}
