/**
 * The `roots` pass: gives each call that may collect the references that are live across it, as operands on the stack.
 *
 * It works on machine instructions, so whatever selection has folded or repeated is accounted for. `to_ref` and
 * `from_ref` have become copies. One whose result is live across no such call has no time to differ from its operand, and
 * is removed.
 */
import { isDef, Policy, Predecessors, use } from "@rucc/base/internal";
import type { Block, Inst, MachineFunc, VReg } from "@rucc/mir";
import { NO_BLOCK, NO_INST } from "@rucc/mir/internal";
import { NONE } from "@rucc/regalloc";
import { Liveness } from "@rucc/regalloc/internal";
import type { RootNotes } from "../context/root-notes.ts";

/** Returns a call that returns twice and has references live across it, which nothing would update, or NO_INST. */
export function findRoots(func: MachineFunc, { snapshots, collectingCalls, secondReturns }: RootNotes): Inst {
  const copies = new Map(snapshots.map((inst) => [func.vreg(func.firstOperand(inst)), inst]));
  const across = liveAcross(
    func,
    new Set([...collectingCalls, ...secondReturns]),
    (vreg) => func.isReference(vreg) || copies.has(vreg),
  );
  const hasSlots = func.slots.some(({ holdsRoots }) => holdsRoots);
  const referencesAt = (call: Inst): VReg[] => (across.get(call) ?? []).filter((vreg) => func.isReference(vreg));
  for (const call of collectingCalls) for (const vreg of across.get(call) ?? []) copies.delete(vreg);
  removeCopies(func, copies);
  for (const call of collectingCalls) {
    const roots = referencesAt(call);
    if (roots.length > 0) func.prependOperands(call, roots, use(Policy.Stack));
    if (roots.length > 0 || hasSlots) func.safepoints.set(call, undefined);
  }
  // An argument on the stack could otherwise be loaded again, as it was before a collection.
  func.reusesIncoming ||= func.safepoints.size > 0;
  return secondReturns.find((call) => referencesAt(call).length > 0) ?? NO_INST;
}

function liveAcross(
  func: MachineFunc,
  calls: ReadonlySet<Inst>,
  isTracked: (vreg: VReg) => boolean,
): Map<Inst, VReg[]> {
  const across = new Map<Inst, VReg[]>();
  if (calls.size === 0) return across;
  const { liveIn } = new Liveness().run(func, new Predecessors().run(func));
  for (let block = func.entry; block !== NO_BLOCK; block = func.nextBlock(block)) {
    const live = new Set<VReg>();
    const add = (vreg: VReg): unknown => isTracked(vreg) && live.add(vreg);
    for (let edge = 0; edge < func.successorCount(block); edge++) {
      const target = func.successor(block, edge);
      for (let entry = liveIn.first(target); entry !== NONE; entry = liveIn.next(entry)) add(liveIn.item(entry));
      for (let index = 0; index < func.paramCount(target); index++) add(func.edgeArg(block, edge, index));
    }
    for (let inst = func.lastInst(block); inst !== NO_INST; inst = func.prevInst(inst)) {
      const [first, end] = [func.firstOperand(inst), func.firstOperand(inst) + func.operandCount(inst)];
      for (let operand = first; operand < end; operand++)
        if (isDef(func.constraint(operand))) live.delete(func.vreg(operand));
      if (calls.has(inst)) across.set(inst, [...live]);
      for (let operand = first; operand < end; operand++) if (!isDef(func.constraint(operand))) add(func.vreg(operand));
    }
  }
  return across;
}

/** `copies` are by their results. */
function removeCopies(func: MachineFunc, copies: ReadonlyMap<VReg, Inst>): void {
  const sources = new Map([...copies].map(([result, inst]) => [result, func.vreg(func.firstOperand(inst) + 1)]));
  const resolve = (vreg: VReg): VReg => {
    const chain: VReg[] = [];
    let source = vreg;
    for (; sources.has(source); source = sources.get(source) as VReg) chain.push(source);
    for (const link of chain) sources.set(link, source);
    return source;
  };
  const removed = new Set(copies.values());
  for (let block: Block = func.entry; block !== NO_BLOCK; block = func.nextBlock(block)) {
    for (let inst = func.firstInst(block); inst !== NO_INST; inst = func.nextInst(inst)) {
      if (removed.has(inst)) func.removeInst(inst, block);
      for (let index = 0, operand = func.firstOperand(inst); index < func.operandCount(inst); index++, operand++)
        if (!isDef(func.constraint(operand))) func.setVReg(operand, resolve(func.vreg(operand)));
    }
    for (let edge = 0; edge < func.successorCount(block); edge++)
      for (let index = 0; index < func.paramCount(func.successor(block, edge)); index++)
        func.setEdgeArg(block, edge, index, resolve(func.edgeArg(block, edge, index)));
  }
}
