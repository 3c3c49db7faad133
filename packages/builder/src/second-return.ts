/**
 * Keeps in memory the values that may be used after a second return.
 *
 * A loop may compute a value again between `setjmp` and `longjmp`. A register would then go back to the earlier one, and a
 * spill slot would not. In a slot it is always the latest, as the variables beside it are.
 */
import { Builder, CallFlag, type Func, type Inst, NO_INST, Opcode, Type, type Value } from "@rucc/ir";
import { instructionsOf } from "./pointer-flow.ts";

export function returnsTwice(func: Func, inst: Inst): boolean {
  return func.opcode(inst) === Opcode.Call && (func.callFlags(inst) & CallFlag.ReturnsTwice) !== 0;
}

/** The function must be in the order in which it was written, so that a value comes before the calls that it outlasts. */
export function demoteAcrossSecondReturns(func: Func, hasLabels: boolean): void {
  const insts = [...instructionsOf(func)];
  const last = hasLabels ? Infinity : insts.findLastIndex((inst) => returnsTwice(func, inst));
  const builder = new Builder(func);
  /** A stretch is code that is entered only at its start. The first runs only once. */
  const stretches = new Map<Value, number>();
  const slots = new Map<Value, Value>();
  const slotOf = (value: Value): Value => {
    const slot = slots.get(value) ?? builder.slotFor(func.type(value));
    if (slots.has(value)) return slot;
    slots.set(value, slot);
    const isParam = func.opcode(value) === Opcode.Param;
    builder.moveBefore(isParam ? func.firstInst(func.blockOf(value)) : func.nextInst(func.definition(value)));
    builder.store(value, slot);
    return slot;
  };
  let stretch = 0;
  // A collector updates a reference only in a slot, once no later code but a second return would use it.
  const isReference = (value: Value): boolean => func.type(value) === Type.Ref;
  for (const param of func.params(func.entry).filter(isReference)) stretches.set(param, stretch);
  insts.forEach((inst, place) => {
    for (let index = 0; index < func.argCount(inst); index++) {
      const value = func.arg(inst, index);
      if ((stretches.get(value) ?? stretch) === stretch) continue;
      const slot = slotOf(value);
      builder.moveBefore(inst);
      func.setArg(inst, index, builder.load(func.type(value), slot));
    }
    if (returnsTwice(func, inst) || func.nextInst(inst) === NO_INST) stretch++;
    for (let index = 0; place < last && index < func.resultCount(inst); index++)
      if (stretch > 0 || isReference(func.result(inst, index))) stretches.set(func.result(inst, index), stretch);
  });
}
