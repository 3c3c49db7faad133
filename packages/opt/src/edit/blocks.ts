/** Edits to blocks and edges that several passes make. */
import { type Block, type Edge, type Func, type Inst, NO_BLOCK, NO_INST, NO_VALUE, Opcode, Type } from "@rucc/ir";
import type { Value } from "@rucc/ir";
import type { ControlFlow } from "../analysis/control-flow.ts";

/** Drops each parameter that was given to `replace`, and its arguments. */
export function removeReplacedParams(func: Func): void {
  for (let block = func.entry; block !== NO_BLOCK; block = func.nextBlock(block)) {
    const terminator = func.lastInst(block);
    for (let index = func.edgeCount(terminator) - 1; index >= 0; index--) {
      const edge = func.edge(terminator, index);
      let kept = 0;
      let param = func.firstParam(func.edgeTarget(edge));
      for (let arg = 0; param !== NO_VALUE; arg++, param = func.nextParam(param)) {
        if (func.opcode(param) === Opcode.Param) func.setEdgeArg(edge, kept++, func.edgeArg(edge, arg));
      }
      func.resizeEdgeArgs(edge, kept);
    }
  }
  for (let block = func.entry; block !== NO_BLOCK; block = func.nextBlock(block)) func.removeReplacedParams(block);
}

export function moveInst(func: Func, inst: Inst, block: Block, before: Inst): void {
  func.removeInst(inst);
  func.insertInst(inst, block, before);
}

/** Ends a block with a jump, and returns the edge, which has `argCount` places to fill. */
export function appendJump(func: Func, block: Block, target: Block, argCount: number): Edge {
  const jump = func.createInst(Opcode.Jump, Type.Void, 0);
  func.insertInst(jump, block, NO_INST);
  const edge = func.addEdge(jump, target);
  func.reserveEdgeArgs(edge, argCount);
  return edge;
}

/** Gives `edge` the target and the arguments of `model`. */
export function redirect(func: Func, edge: Edge, model: Edge): void {
  func.setEdgeTarget(edge, func.edgeTarget(model));
  func.resizeEdgeArgs(edge, func.edgeArgCount(model));
  for (let arg = func.edgeArgCount(model) - 1; arg >= 0; arg--) func.setEdgeArg(edge, arg, func.edgeArg(model, arg));
}

/** Whether edges into the block can be led elsewhere. Those of `br_indirect` go by address, and cannot. */
export function canBypass(func: Func, block: Block): boolean {
  return block !== func.entry && !func.labels.has(block);
}

/** What a value is at the start of an edge: a parameter of its target is the argument, and any other is itself. */
export function across(func: Func, edge: Edge, value: Value): Value {
  const block = func.edgeTarget(edge);
  if (func.opcode(value) !== Opcode.Param || func.blockOf(value) !== block) return value;
  let place = 0;
  for (let param = func.firstParam(block); param !== value; param = func.nextParam(param)) place++;
  return func.edgeArg(edge, place);
}

/** Gives each loop that can have one a *preheader*: a block that only jumps to the header, and is the one way in. */
export function makePreheaders(func: Func, flow: ControlFlow): boolean {
  const { headers } = flow.loops(func);
  const { predecessors } = flow;
  const blockCount = func.blockCount;
  for (let index = 0; index < headers.length; index++) {
    const header = headers.get(index);
    if (!canBypass(func, header) || flow.preheaderOf(func, header) !== NO_BLOCK) continue;
    const preheader = func.createBlock();
    func.placeBlock(preheader, func.prevBlock(header));
    const edge = appendJump(func, preheader, header, func.paramCount(header));
    for (let param = func.firstParam(header), arg = 0; param !== NO_VALUE; param = func.nextParam(param)) {
      func.setEdgeArg(edge, arg++, func.appendParam(preheader, func.type(param)));
    }
    for (let entry = predecessors.count(header) - 1; entry >= 0; entry--) {
      if (flow.dominators.dominates(header, predecessors.block(header, entry))) continue;
      func.setEdgeTarget(flow.edgeInto(func, header, entry), preheader);
    }
  }
  if (func.blockCount === blockCount) return false;
  flow.invalidate();
  return true;
}
