import type { AllocatorName, Level } from "@rucc/codegen";
import type { LibraryFile } from "@rucc/object";
import type { PassName } from "@rucc/opt";
import type { Statistics } from "./statistics.ts";

export type TextFormat = "assembly" | "ir" | "mir" | "mir-final" | "html";

export interface CompileOptions {
  /** By default an object. `mir` is the machine IR before allocation, and `mir-final` what is encoded. `html` shows every pass. */
  readonly emit?: "object" | "executable" | TextFormat | undefined;
  /** For an executable, the shared libraries that it may use, in the order of search. One must be the C library. */
  readonly libraries?: readonly LibraryFile[] | undefined;
  /** A triple. By default the module's own, or the host's if it has none. */
  readonly target?: string | undefined;
  /** The optimisation level, by default 0. */
  readonly level?: Level | undefined;
  /** Which of the level's IR passes may run. By default all. */
  readonly passes?: readonly PassName[] | undefined;
  /** The module may have been through an optimiser already, so look for signs that it has not before optimising it. */
  readonly mayBeOptimised?: boolean | undefined;
  readonly regalloc?: AllocatorName | undefined;
  readonly framePointer?: boolean | undefined;
  readonly redZone?: boolean | undefined;
  /** Write line tables, for a debugger. */
  readonly debugInfo?: boolean | undefined;
  /** Check rucc's own work after each pass. The input is verified either way. */
  readonly verify?: boolean | undefined;
  readonly statistics?: Statistics | undefined;
}
