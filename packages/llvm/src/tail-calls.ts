/** A call that is marked `tail` needs nothing of its caller's frame. Where only the return follows, it can take that over. */
import { Builder, CallFlag, type Func, type Inst, Opcode, type Value } from "@rucc/ir";
import { handOverFault } from "@rucc/ir/internal";

export function markTailCall(func: Func, call: Inst): void {
  const { params } = func.callSignature(call);
  // The importer passes some values by way of slots that the text knows nothing of.
  if (params.some(({ kind }, index) => kind === "scalar" && func.opcode(func.arg(call, index + 1)) === Opcode.SlotAddr))
    return;
  const end = pastMarkers(func, func.nextInst(call));
  const returned = returnedBy(func, end);
  if (returned?.length !== func.resultCount(call) || returned.some((value, index) => value !== call + index)) return;
  if (handOverFault(func, call) !== undefined) return;
  const builder = new Builder(func);
  builder.moveBefore(func.nextInst(call));
  builder.position = func.position(end);
  builder.ret(returned);
  const ret = func.nextInst(call);
  while (func.lastInst(builder.block) !== ret) func.removeInst(func.lastInst(builder.block));
  func.setCall(call, func.callSignature(call), CallFlag.Tail | CallFlag.Optional);
}

function pastMarkers(func: Func, first: Inst): Inst {
  let inst = first;
  while (func.opcode(inst) === Opcode.LifetimeEnd) inst = func.nextInst(inst);
  return inst;
}

/** The operands of a return, or of the one that a jump leads straight to. */
function returnedBy(func: Func, end: Inst): Value[] | undefined {
  const edge = func.opcode(end) === Opcode.Jump ? func.edge(end, 0) : undefined;
  const ret = edge === undefined ? end : pastMarkers(func, func.firstInst(func.edgeTarget(edge)));
  if (func.opcode(ret) !== Opcode.Return) return undefined;
  const params = edge === undefined ? [] : func.params(func.edgeTarget(edge));
  return Array.from({ length: func.argCount(ret) }, (_, index) => {
    const place = params.indexOf(func.arg(ret, index));
    return edge === undefined || place === -1 ? func.arg(ret, index) : func.edgeArg(edge, place);
  });
}
