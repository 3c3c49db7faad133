/** Edits to blocks and edges that several passes make. */
import { type Block, Builder, type Edge, type Func, type Inst, NO_BLOCK, NO_INST, NO_VALUE, Opcode } from "@rucc/ir";
import { type Target, Type, type Value } from "@rucc/ir";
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

export function isSameWay(func: Func, first: Edge, second: Edge): boolean {
  if (func.edgeTarget(first) !== func.edgeTarget(second)) return false;
  for (let arg = func.edgeArgCount(first) - 1; arg >= 0; arg--) {
    if (func.edgeArg(first, arg) !== func.edgeArg(second, arg)) return false;
  }
  return true;
}

export function replaceBranch(func: Func, branch: Inst, condition: Value, ifTrue: Edge, ifFalse: Edge): void {
  const builder = new Builder(func);
  builder.moveBefore(branch);
  builder.brIf(condition, func.edgeTarget(ifTrue), func.edgeTarget(ifFalse));
  for (const [index, model] of [ifTrue, ifFalse].entries()) {
    const edge = func.edge(func.prevInst(branch), index);
    redirect(func, edge, model);
    func.setEdgeWeight(edge, func.edgeWeight(model));
  }
  func.removeInst(branch);
}

export function targetOf(func: Func, edge: Edge): Target {
  return { block: func.edgeTarget(edge), args: func.edgeArgs(edge) };
}

/** Puts a block on an edge, and returns the jump that ends it. */
export function splitEdge(func: Func, source: Block, edge: Edge): Inst {
  const block = func.createBlock();
  func.placeBlock(block, source);
  redirect(func, appendJump(func, block, block, 0), edge);
  func.setEdgeTarget(edge, block);
  func.resizeEdgeArgs(edge, 0);
  return func.lastInst(block);
}

export function instsOf(func: Func, block: Block): Inst[] {
  const insts: Inst[] = [];
  for (let inst = func.firstInst(block); inst !== NO_INST; inst = func.nextInst(inst)) insts.push(inst);
  return insts;
}

export function argsOf(func: Func, node: Inst | Value): Value[] {
  const args: Value[] = [];
  for (let index = 0; index < func.argCount(node); index++) args.push(func.arg(node, index));
  return args;
}

export function edgesOf(func: Func, terminator: Inst): Edge[] {
  return Array.from({ length: func.edgeCount(terminator) }, (_, index) => func.edge(terminator, index));
}

export function setEdgeArgs(func: Func, edge: Edge, args: readonly Value[]): void {
  func.resizeEdgeArgs(edge, args.length);
  for (let index = 0; index < args.length; index++) func.setEdgeArg(edge, index, args[index]);
}
