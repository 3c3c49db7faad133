/**
 * Catching calls and `throw`.
 *
 * The machine has no value that says whether a callee threw: the unwinder just goes on somewhere else. So each catching
 * call is left at the end of its block, in front of a branch that is the only use of that result.
 */
import { type Inst, NO_BLOCK, NO_INST, Opcode, Type, type Value } from "@rucc/ir";
import { countUses, mapUses, Trait } from "@rucc/ir/internal";
import type { Expansion, Rewriter } from "../context/rewriter.ts";
import { callLibrary } from "./library.ts";

export const THROW = "__rucc_throw";

export const THROW_BY_CALL: Expansion = {
  opcodes: [Opcode.Throw],
  expand(b, { args }) {
    callLibrary(b, THROW, Type.Void, args);
    b.inst(Opcode.Unreachable, Type.Void);
    return [];
  },
};

export function isolateLandings(b: Rewriter): void {
  const { func } = b;
  if (func.callLandings().length === 0) return;
  const calls: Inst[] = [];
  const useCounts = countUses(func);
  for (let block = func.entry; block !== NO_BLOCK; block = func.nextBlock(block))
    for (let inst = func.firstInst(block); inst !== NO_INST; inst = func.nextInst(inst))
      if (func.opcode(inst) === Opcode.Call && func.landing(inst) !== undefined) calls.push(inst);
  const joined = new Map<Value, Value>();
  const branches = new Set<Inst>();
  // Backward, so that each cut moves only what lies before the last.
  for (const call of calls.reverse()) {
    const threw = func.threw(call);
    let next = func.nextInst(call);
    while (func.is(next, Trait.Marker)) next = func.nextInst(next);
    if (func.opcode(next) === Opcode.BrIf && func.arg(next, 0) === threw && useCounts[threw] === 1) continue;
    const rest = b.cut(func.nextInst(call));
    joined.set(threw, func.appendParam(rest, Type.I1));
    b.position = func.position(call);
    b.brIfRarely(threw, { block: rest, args: [b.int(Type.I1, 1)] }, { block: rest, args: [b.int(Type.I1, 0)] });
    branches.add(func.lastInst(b.block));
  }
  if (joined.size > 0) mapUses(func, (value, user) => (branches.has(user) ? value : (joined.get(value) ?? value)));
}
