/** `.rir` and `.mir` files differ only in their first line and in their functions. */
export interface Dialect {
  readonly format: "rir" | "mir";
  /** The word that starts a function with a body. Only after `func` is there a signature. */
  readonly keyword: "func" | "mfunc";
}

export const FORMAT_VERSION = 1;
