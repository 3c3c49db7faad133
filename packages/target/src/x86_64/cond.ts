/** Condition codes, numbered as they are encoded. A condition and its negation differ in the lowest bit. */
export enum Cond {
  O,
  No,
  B,
  Ae,
  E,
  Ne,
  Be,
  A,
  S,
  Ns,
  P,
  Np,
  L,
  Ge,
  Le,
  G,
  /** Float equality also tests parity, for NaN. Only a branch can do that, as two jumps. */
  EAndNp,
  NeOrP,
}

export const COND_NAMES: readonly string[] = "o no b ae e ne be a s ns p np l ge le g e_and_np ne_or_p".split(" ");

export function negateCond(cond: Cond): Cond {
  return cond ^ 1;
}
