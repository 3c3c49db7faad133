/** What native code leaves to rucc's runtime: finding the call that catches a `throw`, and visiting the roots. */
import type { Func } from "../func.ts";
import { liveAcrossCalls } from "../liveness.ts";
import type { Inst, Value } from "../nodes.ts";
import { CallFlag, Opcode } from "../opcode.ts";
import { Type } from "../type.ts";
import { Fault, undefinedBehaviour } from "./error.ts";
import type { Environment } from "./execute.ts";

/** `(visit, context)` calls `visit(address, context)` for each root of the calling thread. */
export const VISIT_ROOTS = "rucc_visit_roots";

const WORD = 8;
const knownReferences = new WeakMap<Func, Map<Inst, Set<Value>>>();

/** Ends the frames above the call that catches the word, and returns that call's results. */
export function throwWord({ stack, junk }: Environment, word: bigint): bigint[] {
  const index = stack.frames.findLastIndex(
    ({ func, inst }) => func.opcode(inst) === Opcode.Call && func.landing(inst) !== undefined,
  );
  if (index === -1) throw new Fault("exception", `uncaught exception: ${BigInt.asIntN(64, word)}`);
  const { func, inst } = stack.frames[index];
  if (func.landing(inst)?.personality !== undefined)
    throw new Fault("unsupported", "the interpreter cannot run another language's personality routine");
  stack.unwind(index + 1);
  return [...func.callSignature(inst).results.map(() => junk), 1n, word];
}

/** A value has no address, so it is lent one for its visit. */
export function visitRoots({ stack, memory }: Environment, visit: (address: bigint) => void): void {
  const saved = stack.save();
  const cell = stack.allocate(WORD, WORD, "a root");
  for (const { func, inst, values } of stack.frames.toReversed()) {
    if ((func.callFlags(inst) & CallFlag.NoCollect) !== 0)
      throw undefinedBehaviour("visiting the roots during a call that is no_collect");
    const known = knownReferences.get(func) ?? liveAcrossCalls(func, (value) => func.type(value) === Type.Ref);
    knownReferences.set(func, known);
    for (const value of known.get(inst) ?? []) {
      memory.storeBits(Type.Ref, cell, values[value]);
      visit(cell);
      values[value] = memory.loadBits(Type.Ref, cell);
    }
    // A tail call of a host function keeps its frame here, and natively has none.
    for (const { address, size, holdsRoots } of func.isTailCall(inst) ? [] : func.slots)
      for (let offset = 0; holdsRoots && offset < size; offset += WORD) visit(values[address] + BigInt(offset));
  }
  stack.restore(saved);
}
