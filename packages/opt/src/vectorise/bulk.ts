/** Loops that only fill or copy memory. */
import { type Builder, type Func, type Inst, NO_INST, Opcode, Type, type Value } from "@rucc/ir";
import { sizeOf } from "@rucc/ir/internal";
import { argsOf } from "../edit/blocks.ts";
import type { CountedLoop } from "../loops/counted.ts";
import { distanceBetween } from "../loops/linear.ts";
import { repeatByte } from "../promote/promoter.ts";
import type { Plan } from "./plan.ts";

export interface Bulk {
  readonly store: Inst;
  /** The load that is copied, or NO_INST for a fill. */
  readonly load: Inst;
}

/** Undefined for any other loop, and for a copy between ranges that may overlap, which takes a check in any case. */
export function findBulk(
  { counted, accesses, reductions, conflicts }: Plan,
  results: readonly Value[],
): Bulk | undefined {
  const { recurrences } = counted;
  const { func } = counted.loop;
  const [store, load = NO_INST, ...rest] = accesses.toReversed() as (Inst | undefined)[];
  if (
    store === undefined ||
    rest.length > 0 ||
    reductions.length > 0 ||
    func.opcode(store) !== Opcode.Store ||
    func.symbol.noBuiltins
  )
    return undefined;
  if (results.some((value) => recurrences.stepOf(value) === undefined)) return undefined;
  const [value, address] = argsOf(func, store);
  if (load === NO_INST) return isFill(func, value) && recurrences.isInvariant(value) ? { store, load } : undefined;
  const stride = recurrences.strideOf(address) as bigint;
  if (value !== func.result(load) || stride !== recurrences.strideOf(func.arg(load, 0))) return undefined;
  // Reading ahead of the writes is what `memmove` does.
  const lead = distanceBetween(func, address, func.arg(load, 0));
  return conflicts.length === 0 || (lead !== undefined && lead * stride > 0n) ? { store, load } : undefined;
}

/** Whether all its bytes are the same. */
function isFill(func: Func, value: Value): boolean {
  const type = func.type(value);
  return (
    type === Type.I8 ||
    (func.opcode(value) === Opcode.Const && value === repeatByte(func, type, func.constantLow(value)))
  );
}

/** Does all the turns, and returns their number. */
export function emitBulk(builder: Builder, { recurrences }: CountedLoop, { store, load }: Bulk, turns: Value): Value {
  const { func } = builder;
  const [value, address] = argsOf(func, store);
  const stride = recurrences.strideOf(address) as bigint;
  const lowest = recurrences.on(
    builder,
    stride > 0n ? builder.int(Type.I64, 0) : builder.binary(Opcode.Add, turns, builder.int(Type.I64, -1)),
  );
  const size = builder.binary(Opcode.Mul, turns, builder.int(Type.I64, sizeOf(func.type(value))));
  if (load !== NO_INST) builder.bulk(Opcode.MemMove, lowest(address), lowest(func.arg(load, 0)), size);
  else
    builder.bulk(
      Opcode.MemSet,
      lowest(address),
      func.type(value) === Type.I8 ? lowest(value) : builder.int(Type.I8, func.constantLow(value)),
      size,
    );
  return turns;
}
