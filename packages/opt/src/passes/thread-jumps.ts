/**
 * The `thread-jumps` pass: where an edge into a small block decides the branch that ends it, the edge gets a copy of the
 * block that jumps straight on. `&&`, `||`, scope cleanups and inlined tests all leave such blocks.
 */
import { type Block, type Edge, type Func, type Inst, NO_VALUE, Opcode, Type, type Value } from "@rucc/ir";
import { Trait } from "@rucc/ir/internal";
import type { ControlFlow } from "../analysis/control-flow.ts";
import { costOf, costOfBlock } from "../analysis/cost.ts";
import { across, canBypass } from "../edit/blocks.ts";
import { type Duplicator, EVERY_EDGE } from "../edit/duplicator.ts";
import { edgeTaken } from "../simplify/branches.ts";
import { evaluate, isNumber } from "../simplify/evaluate.ts";

const MAX_COST = 5;
/** Also of the blocks that it leads to, since each copy passes all their arguments again. */
const MAX_PARAMS = 48;
/** How many operations deep the branch's operand is evaluated. */
const MAX_DEPTH = 3;
/** How many blocks back a branch on the same comparison is looked for. */
const MAX_DISTANCE = 3;

export class JumpThreader {
  private readonly flow: ControlFlow;
  private readonly duplicator: Duplicator;

  constructor(flow: ControlFlow, duplicator: Duplicator) {
    this.flow = flow;
    this.duplicator = duplicator;
  }

  run(func: Func): boolean {
    const { order } = this.flow.update(func);
    for (let index = 1; index < order.length; index++) {
      if (this.isCandidate(func, order.get(index))) this.thread(func, order.get(index));
    }
    return this.duplicator.commit(func);
  }

  /** To thread through the start of a loop would give the loop a second entry. */
  private isCandidate(func: Func, block: Block): boolean {
    const branch = func.lastInst(block);
    if (func.opcode(branch) !== Opcode.BrIf && func.opcode(branch) !== Opcode.Switch) return false;
    if (this.flow.predecessors.count(block) < 2 || this.flow.startsCycle(block) || !canBypass(func, block))
      return false;
    if (func.paramCount(block) > MAX_PARAMS || costOfBlock(func, block) - costOf(func, branch) > MAX_COST) return false;
    return this.duplicator.canCopy(func, block);
  }

  private thread(func: Func, block: Block): void {
    const { flow, duplicator } = this;
    const branch = func.lastInst(block);
    const operand = func.arg(branch, 0);
    for (let index = 0; index < flow.predecessors.count(block); index++) {
      const edge = flow.edgeInto(func, block, index);
      let known = valueOn(func, edge, operand, MAX_DEPTH);
      if (known === NO_VALUE && func.opcode(operand) === Opcode.Icmp) known = this.implied(func, block, index, operand);
      if (known !== NO_VALUE) {
        const exit = edgeTaken(func, branch, known);
        if (isNarrow(func, exit)) duplicator.request(func, block, index, exit);
      } else if (passesComparison(func, edge, branch)) {
        if (isNarrow(func, func.edge(branch, 0)) && isNarrow(func, func.edge(branch, 1)))
          duplicator.request(func, block, index, EVERY_EDGE);
      }
    }
  }

  /** The value of a comparison that a branch on the only way to this edge has already made. */
  private implied(func: Func, block: Block, predecessor: number, test: Value): Value {
    const { flow } = this;
    const edge = flow.edgeInto(func, block, predecessor);
    const isLocal = func.blockOf(test) === block;
    const left = isLocal ? across(func, edge, func.arg(test, 0)) : func.arg(test, 0);
    const right = isLocal ? across(func, edge, func.arg(test, 1)) : func.arg(test, 1);
    for (let step = 0, target = block, index = predecessor; step < MAX_DISTANCE; step++, index = 0) {
      const source = flow.predecessors.block(target, index);
      const branch = func.lastInst(source);
      const made = func.opcode(branch) === Opcode.BrIf ? func.arg(branch, 0) : NO_VALUE;
      if (made !== NO_VALUE && func.opcode(made) === Opcode.Icmp) {
        const negation = func.intCond(made) ^ func.intCond(test);
        if (negation <= 1 && func.arg(made, 0) === left && func.arg(made, 1) === right) {
          return func.constant(Type.I1, 1 ^ negation ^ flow.predecessors.edge(target, index), 0);
        }
      }
      if (flow.predecessors.count(source) !== 1) break;
      target = source;
    }
    return NO_VALUE;
  }
}

function isNarrow(func: Func, edge: Edge): boolean {
  return func.edgeArgCount(edge) <= MAX_PARAMS;
}

/** The number that a value of the edge's target has when it is reached that way, or NO_VALUE. */
function valueOn(func: Func, edge: Edge, value: Value, depth: number): Value {
  const passed = across(func, edge, value);
  if (isNumber(func, passed)) return passed;
  const opcode = func.opcode(value);
  const isComputed = func.is(value, Trait.Arithmetic | Trait.Converts) || opcode === Opcode.Icmp;
  if (depth === 0 || !isComputed || func.blockOf(value) !== func.edgeTarget(edge)) return NO_VALUE;
  const left = valueOn(func, edge, func.arg(value, 0), depth - 1);
  const right = func.argCount(value) === 1 ? left : valueOn(func, edge, func.arg(value, 1), depth - 1);
  if (left === NO_VALUE || right === NO_VALUE) return NO_VALUE;
  return evaluate(func, opcode, func.type(value), func.immediateA(value), left, right);
}

/** Whether the edge passes a comparison's result to a block that only branches on it. A copy can use the flags. */
function passesComparison(func: Func, edge: Edge, branch: Inst): boolean {
  if (func.opcode(branch) !== Opcode.BrIf || costOfBlock(func, func.edgeTarget(edge)) > 2) return false;
  let tested = func.arg(branch, 0);
  if (func.opcode(tested) === Opcode.Icmp && isNumber(func, func.arg(tested, 1))) tested = func.arg(tested, 0);
  let passed = across(func, edge, tested);
  if (passed === tested) return false;
  if (func.opcode(passed) === Opcode.ZExt) passed = func.arg(passed, 0);
  // A language may have other numbers than 0 and 1 for its booleans.
  if (func.opcode(passed) === Opcode.Select && [1, 2].every((index) => isNumber(func, func.arg(passed, index))))
    passed = func.arg(passed, 0);
  return func.is(passed, Trait.Compares);
}
