/** The `merge-blocks` pass: bypasses empty blocks, drops choices that choose nothing, and joins straight lines. */
import { IntList } from "@rucc/base/internal";
import { type Block, Builder, type Edge, type Func, type Inst, IntCond, NO_INST, NO_VALUE, Opcode } from "@rucc/ir";
import type { Value } from "@rucc/ir";
import type { ControlFlow } from "../analysis/control-flow.ts";
import { across, canBypass, isSameWay, moveInst, redirect, replaceBranch } from "../edit/blocks.ts";

/** The search for a parameter's argument is linear. */
const MAX_BYPASSED_PARAMS = 32;

export class BlockMerger {
  private readonly flow: ControlFlow;
  private readonly args = new IntList<Value>();

  constructor(flow: ControlFlow) {
    this.flow = flow;
  }

  /** Says whether an edge changed. Joining blocks gives the other cheap passes nothing new, and does not count. */
  run(func: Func): boolean {
    const { flow } = this;
    const { order } = flow.update(func);
    let changed = false;
    // Backward, so that an edge crosses a chain of empty blocks in one step.
    for (let index = order.length - 1; index >= 0; index--) {
      const terminator = func.lastInst(order.get(index));
      if (func.opcode(terminator) === Opcode.BrIndirect) continue;
      for (let edge = func.edgeCount(terminator) - 1; edge >= 0; edge--) {
        if (this.bypass(func, func.edge(terminator, edge))) changed = true;
      }
    }
    for (let index = 0; index < order.length; index++) {
      if (reduceBranch(func, func.lastInst(order.get(index)))) changed = true;
    }
    if (changed) flow.invalidate();
    this.joinLines(func);
    return changed;
  }

  private bypass(func: Func, edge: Edge): boolean {
    const { flow, args } = this;
    const block = func.edgeTarget(edge);
    const jump = func.firstInst(block);
    if (func.opcode(jump) !== Opcode.Jump || !canBypass(func, block) || !this.isPassage(func, block)) return false;
    const onward = func.edge(jump, 0);
    // Each edge would need its own copy of the moves that the block makes once.
    if (flow.predecessors.count(block) > 1 && func.edgeArgCount(onward) > func.paramCount(block) + 1) return false;
    args.clear();
    for (let arg = 0; arg < func.edgeArgCount(onward); arg++) args.push(across(func, edge, func.edgeArg(onward, arg)));
    redirect(func, edge, onward);
    for (let arg = 0; arg < args.length; arg++) func.setEdgeArg(edge, arg, args.get(arg));
    return true;
  }

  /** Whether an empty block neither heads a loop nor has parameters that are used beyond it. */
  private isPassage(func: Func, block: Block): boolean {
    const { flow } = this;
    const count = func.paramCount(block);
    return !flow.startsCycle(block) && (count === 0 || (count <= MAX_BYPASSED_PARAMS && flow.isLeaf(block)));
  }

  private joinLines(func: Func): void {
    const { order, predecessors } = this.flow.update(func);
    let changed = false;
    for (let index = 0; index < order.length; index++) {
      const block = order.get(index);
      while (func.isPlaced(block) && func.opcode(func.lastInst(block)) === Opcode.Jump) {
        const next = func.successor(block, 0);
        if (predecessors.count(next) > 1 || !canBypass(func, next)) break;
        absorb(func, block, next);
        changed = true;
      }
    }
    func.resolveAliases();
    if (changed) this.flow.invalidate();
  }
}

function absorb(func: Func, block: Block, next: Block): void {
  const jump = func.lastInst(block);
  for (let param = func.firstParam(next), arg = 0; param !== NO_VALUE; param = func.nextParam(param)) {
    func.replace(param, func.edgeArg(func.edge(jump, 0), arg++));
  }
  func.removeInst(jump);
  while (func.firstInst(next) !== NO_INST) moveInst(func, func.firstInst(next), block, NO_INST);
  func.removeBlock(next);
}

function reduceBranch(func: Func, branch: Inst): boolean {
  const opcode = func.opcode(branch);
  if (opcode !== Opcode.BrIf && opcode !== Opcode.Switch) return false;
  const only = onlyWayOut(func, branch);
  if (only !== undefined) {
    func.keepOnlyEdge(branch, only);
    return true;
  }
  const operand = func.arg(branch, 0);
  if (opcode === Opcode.BrIf) {
    if (func.opcode(operand) !== Opcode.Xor || !isTrue(func, func.arg(operand, 1))) return false;
    replaceBranch(func, branch, func.arg(operand, 0), func.edge(branch, 1), func.edge(branch, 0));
    return true;
  }
  const cases = func.cases(branch);
  const hasDefault = !leadsNowhere(func, func.edge(branch, 0));
  if (cases.length !== (hasDefault ? 1 : 2)) return false;
  const builder = new Builder(func);
  builder.moveBefore(branch);
  const test = builder.icmp(IntCond.Eq, operand, builder.int(func.type(operand), cases[0].value));
  replaceBranch(
    func,
    branch,
    test,
    func.edge(branch, cases[0].edge),
    func.edge(branch, hasDefault ? 0 : cases[1].edge),
  );
  return true;
}

function isTrue(func: Func, value: Value): boolean {
  return func.isInt32(value) && func.constantLow(value) === 1;
}

function leadsNowhere(func: Func, edge: Edge): boolean {
  return func.opcode(func.firstInst(func.edgeTarget(edge))) === Opcode.Unreachable;
}

/** An edge that does what every edge that may be taken does. */
function onlyWayOut(func: Func, branch: Inst): Edge | undefined {
  let only: Edge | undefined;
  for (let index = 0; index < func.edgeCount(branch); index++) {
    const edge = func.edge(branch, index);
    if (leadsNowhere(func, edge)) continue;
    if (only !== undefined && !isSameWay(func, only, edge)) return undefined;
    only = edge;
  }
  return only ?? func.edge(branch, 0);
}
