/** The values that a function may still use once a call returns. */
import { Predecessors } from "@rucc/base/internal";
import { Trait } from "./form.ts";
import type { Func } from "./func.ts";
import { type Block, type Inst, NO_BLOCK, NO_INST, type Value } from "./nodes.ts";
import { Opcode } from "./opcode.ts";

/** From each use it walks up to the definition, so the work is the blocks and the calls that the values are live in. */
export function liveAcrossCalls(func: Func, isAsked: (value: Value) => boolean): Map<Inst, Set<Value>> {
  const predecessors = new Predecessors<Block>().run(func);
  const across = new Map<Inst, Set<Value>>();
  const liveOut = new Map<Block, Set<Value>>();
  // By instruction: the call before it in its block, and how far into that block it is.
  const previousCalls = new Int32Array(func.nodeCount);
  const ranks = new Int32Array(func.nodeCount);
  for (let block = func.entry; block !== NO_BLOCK; block = func.nextBlock(block)) {
    for (let inst = func.firstInst(block), call = NO_INST, rank = 1; inst !== NO_INST; inst = func.nextInst(inst)) {
      [previousCalls[inst], ranks[inst]] = [call, rank++];
      if (func.opcode(inst) === Opcode.Call) call = inst;
    }
  }
  const add = <Key>(sets: Map<Key, Set<Value>>, key: Key, value: Value): boolean => {
    const set = sets.get(key) ?? new Set();
    return !set.has(value) && Boolean(sets.set(key, set.add(value)));
  };
  const use = (value: Value, user: Inst): void => {
    if (!isAsked(value) || func.is(value, Trait.Constant)) return;
    const pending = [user];
    for (const start of pending) {
      const block = func.blockOf(start);
      const isHome = block === func.blockOf(value);
      const defined = isHome && func.opcode(value) !== Opcode.Param ? ranks[func.definition(value)] : 0;
      let call = previousCalls[start] as Inst;
      while (call !== NO_INST && ranks[call] > defined && add(across, call, value)) call = previousCalls[call] as Inst;
      if (isHome) continue;
      for (let index = 0; index < predecessors.count(block); index++) {
        const source = predecessors.block(block, index);
        if (add(liveOut, source, value)) pending.push(func.lastInst(source));
      }
    }
  };
  for (let block = func.entry; block !== NO_BLOCK; block = func.nextBlock(block)) {
    const last = func.lastInst(block);
    for (let inst = func.firstInst(block); inst !== NO_INST; inst = func.nextInst(inst))
      for (let index = 0; index < func.argCount(inst); index++) use(func.arg(inst, index), inst);
    for (let index = 0; index < func.edgeCount(last); index++)
      for (const arg of func.edgeArgs(func.edge(last, index))) use(arg, last);
  }
  return across;
}
