import { def, PlainFunction, Policy, use } from "../src/index.ts";

export const reads = (vreg, reg) => ({ vreg, constraint: reg === undefined ? use() : use(Policy.Fixed, reg) });
export const writes = (vreg, reg) => ({ vreg, constraint: reg === undefined ? def() : def(Policy.Fixed, reg) });
export const overwrites = (vreg, operand) => ({ vreg, constraint: def(Policy.Reuse, operand) });
export const inst = (...operands) => ({ operands });
export const call = (clobbers, ...operands) => ({ operands, clobbers });
export const block = (params, insts, ...edges) => ({
  params,
  insts,
  edges: edges.map(([target, ...args]) => ({ target, args })),
});

/** A function whose values are all of class 0. */
export const func = (...blocks) => new PlainFunction(blocks, new Array(32).fill(0));
