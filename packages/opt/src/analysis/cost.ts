/** What an instruction costs, and whether it may run where the program would not have run it. */
import { type Block, type Func, type Inst, NO_BLOCK, NO_INST, Opcode } from "@rucc/ir";
import { Trait } from "@rucc/ir/internal";

/** Roughly how many machine instructions it becomes. */
export function costOf(func: Func, inst: Inst): number {
  switch (func.opcode(inst)) {
    case Opcode.Jump:
    case Opcode.Return:
    case Opcode.Unreachable:
    case Opcode.Trunc:
    case Opcode.Bitcast:
    case Opcode.ToRef:
    case Opcode.FromRef:
    case Opcode.LifetimeStart:
    case Opcode.LifetimeEnd:
      return 0;
    case Opcode.PtrAdd:
      return func.isInt32(func.arg(inst, 1)) ? 0 : 1;
    case Opcode.Call:
    case Opcode.MemCopy:
    case Opcode.MemMove:
    case Opcode.MemSet:
      return 2 + func.argCount(inst);
    case Opcode.Switch:
      return 2 + func.edgeCount(inst);
    default:
      return 1;
  }
}

export function costOfBlock(func: Func, block: Block): number {
  let cost = 0;
  for (let inst = func.firstInst(block); inst !== NO_INST; inst = func.nextInst(inst)) cost += costOf(func, inst);
  return cost;
}

export function costOfFunc(func: Func): number {
  let cost = 0;
  for (let block = func.entry; block !== NO_BLOCK; block = func.nextBlock(block)) cost += costOfBlock(func, block);
  return cost;
}

/** Whether it has no effect, reads no memory and cannot trap. */
export function isSpeculable(func: Func, inst: Inst): boolean {
  if (!func.is(inst, Trait.Divides)) return func.is(inst, Trait.Pure) && func.opcode(inst) !== Opcode.FRem;
  const divisor = func.arg(inst, 1);
  return func.isInt32(divisor) && func.constantLow(divisor) > 1;
}
