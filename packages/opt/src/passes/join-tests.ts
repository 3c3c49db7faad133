/**
 * The `join-tests` pass: branches that test one value against constants, one after another, become one. Two bounds become
 * a range, which the rules make a single comparison, and several equalities become a switch.
 */
import { type Block, Builder, type Func, type Inst, IntCond, NO_INST, NO_VALUE, Opcode, type Value } from "@rucc/ir";
import { INT_CONDS, isEquality, isInteger } from "@rucc/ir/internal";
import type { ControlFlow } from "../analysis/control-flow.ts";
import { canBypass, isSameWay, moveInst, replaceBranch, targetOf } from "../edit/blocks.ts";

const MIN_CASES = 3;

export function joinTests(func: Func, flow: ControlFlow): boolean {
  const { order } = flow.update(func);
  const absorbed = new Set<Block>();
  for (let index = 0; index < order.length; index++) {
    const branch = func.lastInst(order.get(index));
    if (absorbed.has(order.get(index)) || testedBy(func, branch) === NO_VALUE) continue;
    const join = isEquality(func.intCond(func.arg(branch, 0))) ? joinEqualities : joinBounds;
    for (const block of join(func, flow, branch)) absorbed.add(block);
  }
  if (absorbed.size > 0) flow.invalidate();
  return absorbed.size > 0;
}

/** The integer that a branch compares with a constant, or NO_VALUE. */
function testedBy(func: Func, branch: Inst): Value {
  const test = func.opcode(branch) === Opcode.BrIf ? func.arg(branch, 0) : NO_VALUE;
  if (test === NO_VALUE || func.opcode(test) !== Opcode.Icmp || func.opcode(func.arg(test, 1)) !== Opcode.Const)
    return NO_VALUE;
  return isInteger(func.type(func.arg(test, 0))) ? func.arg(test, 0) : NO_VALUE;
}

/** The branch that an edge leads to, if all that its block does is to test the same value. */
function nextTest(func: Func, flow: ControlFlow, branch: Inst, index: number): Inst {
  const block = func.edgeTarget(func.edge(branch, index));
  const next = func.lastInst(block);
  if (flow.predecessors.count(block) !== 1 || func.paramCount(block) > 0 || !canBypass(func, block)) return NO_INST;
  if (testedBy(func, next) !== testedBy(func, branch)) return NO_INST;
  const test = func.definition(func.arg(next, 0));
  return func.firstInst(block) === test && func.nextInst(test) === next ? next : NO_INST;
}

function joinBounds(func: Func, flow: ControlFlow, branch: Inst): Block[] {
  for (const onward of [0, 1]) {
    const next = nextTest(func, flow, branch, onward);
    const shared =
      next === NO_INST
        ? -1
        : [0, 1].findIndex((at) => isSameWay(func, func.edge(next, at), func.edge(branch, 1 - onward)));
    if (shared === -1) continue;
    // The conditions on which each goes on.
    const tests = [func.arg(branch, 0), func.arg(next, 0)];
    const conds: IntCond[] = [func.intCond(tests[0]) ^ onward, func.intCond(tests[1]) ^ (1 - shared)];
    if (INT_CONDS[conds[0]].order !== INT_CONDS[conds[1]].order) continue;
    const builder = new Builder(func);
    const block = func.blockOf(next);
    builder.moveBefore(branch);
    moveInst(func, func.definition(tests[1]), builder.block, branch);
    const [first, second] = tests.map((test, at) => builder.icmp(conds[at], func.arg(test, 0), func.arg(test, 1)));
    replaceBranch(
      func,
      branch,
      builder.binary(Opcode.And, first, second),
      func.edge(next, 1 - shared),
      func.edge(next, shared),
    );
    return [block];
  }
  return [];
}

function joinEqualities(func: Func, flow: ControlFlow, branch: Inst): Block[] {
  const unequal = (test: Inst): number => Number(func.intCond(func.arg(test, 0)) === IntCond.Eq);
  const chain = [branch];
  for (let last = branch; ; chain.push(last)) {
    last = nextTest(func, flow, last, unequal(last));
    if (last === NO_INST || !isEquality(func.intCond(func.arg(last, 0)))) break;
  }
  const values = chain.map((test) => func.constantBits(func.arg(func.arg(test, 0), 1)));
  if (chain.length < MIN_CASES || new Set(values).size < values.length) return [];
  const last = chain[chain.length - 1];
  const edges = [func.edge(last, unequal(last))];
  const cases = chain.map((test, at) => {
    const edge = func.edge(test, 1 - unequal(test));
    if (edges.length === 1 || !isSameWay(func, edge, edges[edges.length - 1])) edges.push(edge);
    return { value: values[at], edge: edges.length - 1 };
  });
  const builder = new Builder(func);
  const blocks = chain.slice(1).map((test) => func.blockOf(test));
  builder.moveBefore(branch);
  // What is below a test may use its result.
  for (const test of chain.slice(1)) moveInst(func, func.definition(func.arg(test, 0)), builder.block, branch);
  builder.switch(
    testedBy(func, branch),
    edges.map((edge) => targetOf(func, edge)),
    cases,
  );
  func.removeInst(branch);
  return blocks;
}
