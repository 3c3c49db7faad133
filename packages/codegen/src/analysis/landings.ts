import { type Func, type Inst, Opcode } from "@rucc/ir";

/** Whether a terminator branches on whether a call threw. */
export function isLandingBranch(func: Func, terminator: Inst): boolean {
  if (func.opcode(terminator) !== Opcode.BrIf) return false;
  const condition = func.arg(terminator, 0);
  const call = func.definition(condition);
  return func.opcode(call) === Opcode.Call && func.landing(call) !== undefined && func.threw(call) === condition;
}
