/** Reshapes the ends of blocks for selection, at the optimising levels. */
import { type Block, type Func, type Inst, NO_BLOCK, NO_INST, NO_VALUE, Opcode, type Target } from "@rucc/ir";
import type { Value } from "@rucc/ir";
import type { Rewriter } from "../context/rewriter.ts";

/** How many levels of `and` and `or` one branch may be split through. */
const MAX_DEPTH = 3;

export function reshapeBranches(b: Rewriter): void {
  const { func } = b;
  for (let block = func.lastBlock; block !== NO_BLOCK; block = func.prevBlock(block)) {
    const terminator = func.lastInst(block);
    if (func.opcode(terminator) === Opcode.BrIf) splitCondition(b, terminator, MAX_DEPTH);
    else if (func.opcode(terminator) === Opcode.Jump) returnAfterCall(b, terminator);
  }
}

/** `And`, `Or` or `Xor` for an i1 that amounts to one, where `Xor` is only ever a negation. Otherwise `Const`. */
function connective(func: Func, value: Value): Opcode {
  const opcode = func.opcode(value);
  if (opcode === Opcode.And || opcode === Opcode.Or) return opcode;
  if (opcode === Opcode.Xor) return isBit(func, func.arg(value, 1), 1) ? opcode : Opcode.Const;
  if (opcode !== Opcode.Select) return Opcode.Const;
  return isBit(func, func.arg(value, 2), 0)
    ? Opcode.And
    : isBit(func, func.arg(value, 1), 1)
      ? Opcode.Or
      : Opcode.Const;
}

function isBit(func: Func, value: Value, bit: number): boolean {
  return func.opcode(value) === Opcode.Const && func.constantLow(value) === bit;
}

function targetOf(func: Func, branch: Inst, index: number): Target {
  const edge = func.edge(branch, index);
  return { block: func.edgeTarget(edge), args: func.edgeArgs(edge) };
}

/** Two compares and two jumps are less than two compares, two `set`s, an `and` and a jump. */
function splitCondition(b: Rewriter, branch: Inst, depth: number): void {
  const { func } = b;
  const tested = func.arg(branch, 0);
  const condition = func.opcode(tested) === Opcode.Freeze ? func.arg(tested, 0) : tested;
  const opcode = connective(func, condition);
  if (opcode === Opcode.Const || depth === 0) return;
  const [yes, no] = [targetOf(func, branch, 0), targetOf(func, branch, 1)];
  const [yesWeight, noWeight] = [func.edgeWeight(func.edge(branch, 0)), func.edgeWeight(func.edge(branch, 1))];
  const first = func.arg(condition, 0);
  const block = func.blockOf(branch);
  b.moveBefore(branch);
  b.moveTo(block);
  func.removeInst(branch);
  if (opcode === Opcode.Xor) {
    splitCondition(b, b.weightedBrIf(first, no, yes, noWeight, yesWeight), depth - 1);
    return;
  }
  const isAnd = opcode === Opcode.And;
  const second = func.arg(condition, func.opcode(condition) === Opcode.Select && !isAnd ? 2 : 1);
  const rest = b.blockAfter();
  const head = b.weightedBrIf(first, isAnd ? rest : yes, isAnd ? no : rest, yesWeight, noWeight);
  // Which of the two tests usually decides is not known.
  if (isAnd ? noWeight > yesWeight : yesWeight > noWeight)
    for (const index of [0, 1]) func.setEdgeWeight(func.edge(head, index), 0);
  b.moveTo(rest);
  splitCondition(b, b.weightedBrIf(second, yes, no, yesWeight, noWeight), depth - 1);
  splitCondition(b, head, depth - 1);
}

/** Copies a lone `return` up to a call that jumps to it, so that the call can become a jump. */
function returnAfterCall(b: Rewriter, jump: Inst): void {
  const { func } = b;
  const call = func.prevInst(jump);
  if (call === NO_INST || func.opcode(call) !== Opcode.Call || func.slots.length > 0) return;
  const edge = func.edge(jump, 0);
  const target: Block = func.edgeTarget(edge);
  const ret = func.firstInst(target);
  if (func.opcode(ret) !== Opcode.Return || func.argCount(ret) > 1 || func.paramCount(target) !== func.argCount(ret))
    return;
  const param = func.firstParam(target);
  if (param !== NO_VALUE && (func.arg(ret, 0) !== param || func.edgeArg(edge, 0) !== func.result(call))) return;
  b.moveBefore(jump);
  b.ret(func.edgeArgs(edge));
  func.removeInst(jump);
}
