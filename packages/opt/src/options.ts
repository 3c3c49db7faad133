/** The passes of -O1, and then those that -O2 adds. */
const CHEAP_PASSES = [
  "promote",
  "simplify",
  "dead-code",
  "merge-blocks",
  "inline",
  "thread-jumps",
  "order-lanes",
] as const;
export const PASSES = [...CHEAP_PASSES, "number-values", "convert-ifs", "rotate-loops", "hoist-invariants"] as const;

export type PassName = (typeof PASSES)[number];

export interface OptimiseOptions {
  /** By default 2. Level 1 has only the cheap passes, and inlines only functions that are marked `always`. */
  readonly level?: 1 | 2 | undefined;
  /** Which of the level's passes may run. By default all. */
  readonly passes?: readonly PassName[] | undefined;
  /**
   * The module may have been through an optimiser already. Functions are then left alone unless they keep their variables
   * in stack slots, as a front end does. Vectors that were split into scalars are still tidied.
   */
  readonly mayBeOptimised?: boolean | undefined;
  /** Run the verifier after each pass. The input is verified either way. */
  readonly verify?: boolean | undefined;
  /** Told the time of each run of a pass, and of reading and verifying each body. */
  readonly onTime?: ((phase: string, milliseconds: number) => void) | undefined;
}

export function passesOf({ level, passes = PASSES }: OptimiseOptions): ReadonlySet<PassName> {
  const available: readonly PassName[] = level === 1 ? CHEAP_PASSES : PASSES;
  return new Set(passes.filter((pass) => available.includes(pass)));
}
