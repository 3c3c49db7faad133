/**
 * The `convert-ifs` pass: a branch whose two ways do a little arithmetic and meet again becomes `select`s.
 * If both ways end by storing to one place, one store of the selected value does for them.
 */
import { type Block, Builder, type Edge, type Func, type Inst, NO_BLOCK, NO_INST, Opcode, type Value } from "@rucc/ir";
import { bitsOf, commonFacts, isFloat, Trait } from "@rucc/ir/internal";
import { typeOfAccess } from "../analysis/aliases.ts";
import type { ControlFlow } from "../analysis/control-flow.ts";
import { costOf, isSpeculable } from "../analysis/cost.ts";
import { argsOf, canBypass, moveInst, redirect } from "../edit/blocks.ts";

/** For both ways together. */
const MAX_COST = 4;
const MAX_SELECTS = 2;
const MAX_DEPTH = 5;
/** A branch that goes one way this many times as often as the other is predicted, and costs less than a select. */
const PREDICTABLE = 50;

export function convertIfs(func: Func, flow: ControlFlow): boolean {
  const { order } = flow.update(func);
  let changed = false;
  for (let index = order.length - 1; index >= 0; index--) {
    const branch = func.lastInst(order.get(index));
    if (func.opcode(branch) === Opcode.BrIf && convert(func, flow, branch)) changed = true;
  }
  if (changed) flow.invalidate();
  return changed;
}

function convert(func: Func, flow: ControlFlow, branch: Inst): boolean {
  const taken = func.edge(branch, 0);
  const other = func.edge(branch, 1);
  const trueArm = armOf(func, flow, taken);
  const falseArm = armOf(func, flow, other);
  const ifTrue = trueArm === NO_BLOCK ? taken : func.edge(func.lastInst(trueArm), 0);
  const ifFalse = falseArm === NO_BLOCK ? other : func.edge(func.lastInst(falseArm), 0);
  if (func.edgeTarget(ifTrue) !== func.edgeTarget(ifFalse) || isPredictable(func, taken, other)) return false;
  if (trueArm !== NO_BLOCK && falseArm !== NO_BLOCK && mergeStores(func, flow, ifTrue, ifFalse, [trueArm, falseArm]))
    return true;
  if (costOfArm(func, trueArm) + costOfArm(func, falseArm) > MAX_COST || !canSelect(func, ifTrue, ifFalse))
    return false;

  hoistArm(func, trueArm, branch);
  hoistArm(func, falseArm, branch);
  const builder = new Builder(func);
  builder.moveBefore(branch);
  redirect(func, taken, ifTrue);
  for (let arg = 0; arg < func.edgeArgCount(taken); arg++) {
    if (func.edgeArg(taken, arg) === func.edgeArg(ifFalse, arg)) continue;
    func.setEdgeArg(
      taken,
      arg,
      builder.select(func.arg(branch, 0), func.edgeArg(taken, arg), func.edgeArg(ifFalse, arg)),
    );
  }
  func.keepOnlyEdge(branch, taken);
  return true;
}

function mergeStores(func: Func, flow: ControlFlow, ifTrue: Edge, ifFalse: Edge, arms: readonly Block[]): boolean {
  const join = func.edgeTarget(ifTrue);
  const stores = arms.map((arm) => func.prevInst(func.lastInst(arm)));
  if (flow.predecessors.count(join) !== 2 || !canBypass(func, join) || flow.startsCycle(join)) return false;
  if (stores.some((store) => store === NO_INST || func.opcode(store) !== Opcode.Store)) return false;
  const [first, second] = stores;
  const type = typeOfAccess(func, first);
  if (type !== typeOfAccess(func, second) || !isSameSum(func, func.arg(first, 1), func.arg(second, 1), MAX_DEPTH))
    return false;
  const builder = new Builder(func);
  const again = (value: Value): Value =>
    func.blockOf(value) === arms[0]
      ? func.result(builder.inst(func.opcode(value), func.type(value), argsOf(func, value).map(again)))
      : value;
  builder.moveBefore(func.firstInst(join));
  builder.position = func.position(first);
  const merged = builder.store(func.appendParam(join, type), again(func.arg(first, 1)));
  func.setFacts(merged, commonFacts(func.facts(first), func.facts(second)));
  for (const [at, edge] of [ifTrue, ifFalse].entries()) {
    func.resizeEdgeArgs(edge, func.paramCount(join));
    func.setEdgeArg(edge, func.paramCount(join) - 1, func.arg(stores[at], 0));
    func.removeInst(stores[at]);
  }
  return true;
}

/** Whether two addresses are worked out in the same way. */
function isSameSum(func: Func, first: Value, second: Value, depth: number): boolean {
  if (first === second) return true;
  if (depth === 0 || func.opcode(first) !== func.opcode(second) || func.type(first) !== func.type(second)) return false;
  const isPart = func.is(first, Trait.Arithmetic | Trait.Resizes) || func.opcode(first) === Opcode.PtrAdd;
  return (
    isPart &&
    func.resultCount(func.definition(first)) === 1 &&
    argsOf(func, first).every((arg, at) => isSameSum(func, arg, func.arg(second, at), depth - 1))
  );
}

/** The edge's target, if it is reached no other way and ends in a jump. */
function armOf(func: Func, flow: ControlFlow, edge: Edge): Block {
  const block = func.edgeTarget(edge);
  const isPrivate = flow.predecessors.count(block) === 1 && func.paramCount(block) === 0 && canBypass(func, block);
  return isPrivate && func.opcode(func.lastInst(block)) === Opcode.Jump ? block : NO_BLOCK;
}

function isPredictable(func: Func, first: Edge, second: Edge): boolean {
  const [a, b] = [func.edgeWeight(first), func.edgeWeight(second)];
  return Math.max(a, b) > PREDICTABLE * Math.min(a, b);
}

function costOfArm(func: Func, arm: Block): number {
  if (arm === NO_BLOCK) return 0;
  let cost = 0;
  for (let inst = func.firstInst(arm); inst !== func.lastInst(arm) && cost <= MAX_COST; inst = func.nextInst(inst)) {
    const opcode = func.opcode(inst);
    // A snapshot crosses no call on its way out of an arm, and what it makes goes no further than a select.
    if (
      !(isSpeculable(func, inst) || func.is(inst, Trait.Snapshot)) ||
      func.is(inst, Trait.Slow) ||
      bitsOf(func.type(inst)) > 64
    )
      return Infinity;
    // An address is no longer free once it is an operand of a select.
    cost += opcode === Opcode.PtrAdd ? 1 : Math.max(costOf(func, inst), 0.25);
  }
  return cost;
}

/** A select of floats may go through the integer registers, and counts as two. */
function canSelect(func: Func, ifTrue: Edge, ifFalse: Edge): boolean {
  let count = 0;
  for (let arg = 0; arg < func.edgeArgCount(ifTrue); arg++) {
    if (func.edgeArg(ifTrue, arg) === func.edgeArg(ifFalse, arg)) continue;
    const type = func.type(func.edgeArg(ifTrue, arg));
    count += isFloat(type) ? 2 : 1;
    if (count > MAX_SELECTS || bitsOf(type) > 64) return false;
  }
  return true;
}

function hoistArm(func: Func, arm: Block, branch: Inst): void {
  while (arm !== NO_BLOCK && func.firstInst(arm) !== func.lastInst(arm)) {
    moveInst(func, func.firstInst(arm), func.blockOf(branch), branch);
  }
}
