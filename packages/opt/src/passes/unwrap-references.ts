/**
 * The `unwrap-references` pass: a reference that is live across no collection has one word all its life. Where it is a
 * parameter of a block or a selection, that word takes its place, and the passes for integers see through it. A language
 * with tagged words has its counters and its booleans in such references.
 */
import { Builder, type Edge, type Func, type Inst, NO_INST, Opcode, Type, type Value } from "@rucc/ir";
import { liveAcrossCalls, Trait } from "@rucc/ir/internal";
import type { ControlFlow } from "../analysis/control-flow.ts";
import type { Globals } from "../analysis/globals.ts";
import { removeReplacedParams, setEdgeArgs } from "../edit/blocks.ts";

export function unwrapReferences(func: Func, flow: ControlFlow, globals: Globals): boolean {
  if (!func.hasReferences()) return false;
  const { order, predecessors } = flow.update(func);
  const builder = new Builder(func);
  const moving = new Set<Value>();
  for (const [call, live] of liveAcrossCalls(func, (value) => func.type(value) === Type.Ref))
    if (globals.mayCollect(func, call)) for (const value of live) moving.add(value);
  const isSettled = (value: Value): boolean => func.type(value) === Type.Ref && !moving.has(value);
  const words = new Map<Value, Value>();
  const wordBefore = (inst: Inst, reference: Value): Value => {
    builder.moveBefore(inst);
    return words.get(reference) ?? builder.snapshot(reference);
  };
  /** The edges that must pass more words, with the places of the arguments that those are of. */
  const passing: [branch: Inst, edge: Edge, places: number[]][] = [];
  const retyped: Value[] = [];
  let changed = false;

  for (let rank = 0; rank < order.length; rank++) {
    const block = order.get(rank);
    const params = func.params(block);
    const places = [...params.keys()].filter((place) => rank > 0 && isSettled(params[place]));
    const branches = Array.from({ length: predecessors.count(block) }, (_, at) =>
      func.lastInst(predecessors.block(block, at)),
    );
    // Code between a catching call and its branch would cost a real test.
    if (places.length > 0 && !branches.some((branch) => followsCatchingCall(func, branch))) {
      branches.forEach((branch, index) => passing.push([branch, flow.edgeInto(func, block, index), places]));
      for (const place of places) words.set(params[place], func.appendParam(block, Type.I64));
      retyped.push(...places.map((place) => params[place]));
    }
    for (let inst = func.firstInst(block); inst !== NO_INST; inst = func.nextInst(inst)) {
      const [opcode, result] = [func.opcode(inst), func.result(inst)];
      if (opcode === Opcode.ToRef && isSettled(result)) words.set(result, func.arg(inst, 0));
      else if (opcode === Opcode.Select && isSettled(result)) {
        const [first, second] = [1, 2].map((index) => wordBefore(inst, func.arg(inst, index)));
        words.set(result, builder.select(func.arg(inst, 0), first, second));
        retyped.push(result);
      } else if (opcode === Opcode.FromRef && words.has(func.arg(inst, 0))) {
        func.removeInst(inst);
        func.replace(result, words.get(func.arg(inst, 0)) as Value);
        changed = true;
      }
    }
  }

  for (const [branch, edge, places] of passing) {
    const args = func.edgeArgs(edge);
    setEdgeArgs(func, edge, [...args, ...places.map((place) => wordBefore(branch, args[place]))]);
  }
  for (const reference of retyped) {
    const isParam = func.opcode(reference) === Opcode.Param;
    builder.moveBefore(isParam ? func.firstInst(func.blockOf(reference)) : func.definition(reference));
    const wrapped = builder.snapshot(words.get(reference) as Value);
    if (!isParam) func.removeInst(func.definition(reference));
    func.replace(reference, wrapped);
  }
  removeReplacedParams(func);
  func.resolveAliases();
  return changed || retyped.length > 0;
}

function followsCatchingCall(func: Func, branch: Inst): boolean {
  let inst = func.prevInst(branch);
  while (inst !== NO_INST && func.is(inst, Trait.Marker)) inst = func.prevInst(inst);
  return inst !== NO_INST && func.opcode(inst) === Opcode.Call && func.landing(inst) !== undefined;
}
