/** What one quick look at a body's calls says of it, before any pass has run. */
import { CallFlag, type Func, type GlobalSymbol, type Inst, NO_BLOCK, Opcode } from "@rucc/ir";
import { calleeOf } from "./analysis/globals.ts";

/** Tells `onCall` of each direct call, and says whether any call returns twice. */
export function surveyCalls(func: Func, onCall: (callee: GlobalSymbol) => void): boolean {
  let returnsTwice = false;
  for (let node = 0 as Inst; node < func.nodeCount; node++) {
    if (func.opcode(node) !== Opcode.Call) continue;
    returnsTwice ||= (func.callFlags(node) & CallFlag.ReturnsTwice) !== 0;
    if (func.opcode(func.arg(node, 0)) === Opcode.SymbolAddr) onCall(func.symbolOf(func.arg(node, 0)));
  }
  return returnsTwice;
}

export function hasIndirectCall(func: Func): boolean {
  for (let node = 0 as Inst; node < func.nodeCount; node++)
    if (func.opcode(node) === Opcode.Call && func.blockOf(node) !== NO_BLOCK && calleeOf(func, node) === undefined)
      return true;
  return false;
}
