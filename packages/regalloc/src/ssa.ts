/**
 * Puts a function whose variables may be assigned many times into SSA form.
 *
 * Each definition gets a value of its own. Then, for one variable at a time, the blocks that it is live into take the value
 * that their predecessors agree on, or a new parameter once they do not.
 */
import { isDef } from "@rucc/base/internal";
import type { VReg } from "./function.ts";
import type { PlainBlock } from "./plain-function.ts";

/** `variables` says which variable each value stands for. The first values are the variables' own numbers. */
export function toSsa(
  blocks: readonly PlainBlock[],
  variableCount: number,
): { blocks: PlainBlock[]; variables: VReg[] } {
  const variables = Array.from({ length: variableCount }, (_, variable) => variable);
  const create = (variable: VReg): VReg => variables.push(variable) - 1;
  const definitions = new Int32Array(variableCount);
  const predecessors = blocks.map((): number[] => []);
  /** By block, each variable's value at its start and at its end. */
  const [atStart, atEnd] = [0, 1].map(() => blocks.map(() => new Map<VReg, VReg>()));
  /** By variable, the blocks that read it before they assign it. */
  const readers = variables.map(() => new Set<number>());

  // A use stays its variable's number, complemented, until the value that comes into its block is known.
  const local = blocks.map(({ params, insts, edges, frequency }, block) => {
    const define = (variable: VReg): VReg => {
      const value = definitions[variable]++ === 0 ? variable : create(variable);
      atEnd[block].set(variable, value);
      return value;
    };
    const read = (variable: VReg): VReg => atEnd[block].get(variable) ?? (readers[variable].add(block), ~variable);
    for (const { target } of edges) predecessors[target].push(block);
    return {
      params: params.map(define),
      insts: insts.map((inst) => {
        const used = inst.operands.map(({ vreg, constraint }) => (isDef(constraint) ? undefined : read(vreg)));
        return {
          ...inst,
          operands: inst.operands.map((operand, index) => ({ ...operand, vreg: used[index] ?? define(operand.vreg) })),
        };
      }),
      edges: edges.map(({ target, args }) => ({ target, args: args.map(read) })),
      frequency,
    };
  });

  const leaving = (block: number, variable: VReg): VReg | undefined =>
    atEnd[block].get(variable) ?? atStart[block].get(variable);
  const added = blocks.map((): VReg[] => []);
  for (const [variable, live] of readers.entries()) {
    if (definitions[variable] < 2) continue;
    for (const block of live)
      for (const before of predecessors[block]) if (!atEnd[before].has(variable)) live.add(before);
    // Nothing defines this one, so `validate` reports the path that reaches a use with no assignment.
    if (live.delete(0)) atStart[0].set(variable, create(variable));
    const open = new Set([...live].sort((left, right) => left - right));
    for (let changed = true; changed;) {
      changed = false;
      for (const block of open) {
        const incoming = new Set(predecessors[block].flatMap((before) => leaving(before, variable) ?? []));
        const [only] = incoming;
        if (incoming.size === 0 || (incoming.size === 1 && atStart[block].get(variable) === only)) continue;
        atStart[block].set(variable, incoming.size === 1 ? only : create(variable));
        changed = true;
        if (incoming.size === 1) continue;
        added[block].push(variable);
        open.delete(block);
      }
    }
  }

  const whole = local.map(({ params, insts, edges, frequency }, block) => {
    const resolve = (vreg: VReg): VReg => (vreg >= 0 ? vreg : (atStart[block].get(~vreg) ?? ~vreg));
    const passed = (target: number): VReg[] => added[target].map((variable) => leaving(block, variable) ?? variable);
    return {
      params: [...params, ...added[block].map((variable) => resolve(~variable))],
      insts: insts.map((inst) => ({
        ...inst,
        operands: inst.operands.map((operand) => ({ ...operand, vreg: resolve(operand.vreg) })),
      })),
      edges: edges.map(({ target, args }) => ({ target, args: [...args.map(resolve), ...passed(target)] })),
      frequency,
    };
  });
  return { blocks: whole, variables };
}
