import type { OptionRule, OptionRules } from "@rucc/base/internal";
import type { Func } from "@rucc/ir";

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
export const PASSES = [
  ...CHEAP_PASSES,
  "number-values",
  "convert-ifs",
  "rotate-loops",
  "hoist-invariants",
  "know-library",
  "loop-recursion",
  "unwrap-floats",
  "unwrap-references",
  "join-tests",
  "bound-values",
  "carry-loads",
  "dead-stores",
  "sink-stores",
  "unswitch-loops",
  "unroll-loops",
  "widen-counters",
  "vectorise-loops",
  "reduce-strength",
  "split-loops",
  "pack-lanes",
] as const;

export type PassName = (typeof PASSES)[number];

export interface OptimiseOptions {
  /** By default 2. Level 1 has only the cheap passes, and inlines only functions that are marked `always`. */
  readonly level?: 1 | 2 | undefined;
  /** Which of the level's passes may run. By default all. */
  readonly passes?: readonly PassName[] | undefined;
  /**
   * Says that another optimiser has been over the module, as `-fno-optimise` does. All that is then done is to inline what
   * is marked `always`, and to tidy vectors that were split into scalars.
   */
  readonly mayBeOptimised?: boolean | undefined;
  /** Whether the program has its own function by this name of the C library's, outside the module. */
  readonly isTaken?: ((name: string) => boolean) | undefined;
  /** Note which call each inlined instruction came from, for a debugger. It changes no code. */
  readonly debugInfo?: boolean | undefined;
  /** Run the verifier after each pass. The input is verified either way. */
  readonly verify?: boolean | undefined;
  /** Told the time of each run of a pass, and of reading and verifying each body. */
  readonly onTime?: ((phase: string, milliseconds: number) => void) | undefined;
  /** Shown the function after each run of a pass. It may change only the names of values. */
  readonly afterPass?: ((pass: PassName, func: Func) => void) | undefined;
}

export const PASS_LIST: OptionRule = {
  wanted: `an array of any of ${PASSES.join(", ")}`,
  accepts: (value) => Array.isArray(value) && value.every((pass: PassName) => PASSES.includes(pass)),
};

export const OPTIMISE_OPTIONS: OptionRules<OptimiseOptions> = {
  level: [1, 2],
  passes: PASS_LIST,
  mayBeOptimised: "boolean",
  isTaken: "function",
  debugInfo: "boolean",
  verify: "boolean",
  onTime: "function",
  afterPass: "function",
};

export function passesOf({ level, passes = PASSES }: OptimiseOptions): ReadonlySet<PassName> {
  const available: readonly PassName[] = level === 1 ? CHEAP_PASSES : PASSES;
  return new Set(passes.filter((pass) => available.includes(pass)));
}
