/** The conditions, by their encoding. A condition and its negation differ in the lowest bit. */
export enum Cond {
  Eq,
  Ne,
  Hs,
  Lo,
  Mi,
  Pl,
  Vs,
  Vc,
  Hi,
  Ls,
  Ge,
  Lt,
  Gt,
  Le,
}

export const COND_NAMES = ["eq", "ne", "hs", "lo", "mi", "pl", "vs", "vc", "hi", "ls", "ge", "lt", "gt", "le"] as const;
