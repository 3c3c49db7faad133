import { isRecord, type OptionRules } from "@rucc/base/internal";
import type { AllocatorName, Level, TlsModel } from "@rucc/codegen";
import { ALLOCATORS } from "@rucc/codegen/internal";
import type { LibraryFile, LibraryOutline } from "@rucc/object";
import type { PassName } from "@rucc/opt";
import { PASS_LIST } from "@rucc/opt/internal";
import { Statistics } from "./statistics.ts";

export type BinaryFormat = "object" | "executable" | "addon";
export type TextFormat = "assembly" | "ir" | "mir" | "mir-final" | "html" | "addon-types";

export interface CompileOptions {
  /**
   * By default an object. `addon` is a `.node` file, and `addon-types` its TypeScript. `mir` is the machine IR before
   * allocation, and `mir-final` what is encoded. `html` shows every pass.
   */
  readonly emit?: BinaryFormat | TextFormat | undefined;
  /** For an executable or an addon, the objects, archives and shared libraries to link it with, besides the system's C library. */
  readonly libraries?: readonly (LibraryFile | LibraryOutline)[] | undefined;
  /** A triple. By default the module's own, or the host's if it has none. */
  readonly target?: string | undefined;
  /** The least processor that the code must run on, as `x86-64-v2` or `x86-64+popcnt`. By default any of the target's. */
  readonly cpu?: string | undefined;
  /** The optimisation level, by default 0. */
  readonly level?: Level | undefined;
  /** Which of the level's IR passes may run. By default all. */
  readonly passes?: readonly PassName[] | undefined;
  /** Says that another optimiser has been over the module, so that only the back end need work, as `-fno-optimise` does. */
  readonly mayBeOptimised?: boolean | undefined;
  readonly regalloc?: AllocatorName | undefined;
  /** For `html`, the allocator to show beside that one. By default `fast`, or beside that `greedy`. */
  readonly compareRegalloc?: AllocatorName | undefined;
  readonly framePointer?: boolean | undefined;
  readonly redZone?: boolean | undefined;
  /** Give a canary to every function that has a buffer on the stack, or to all. */
  readonly stackProtector?: "buffers" | "always" | undefined;
  /** By default `initial-exec` for an executable, and otherwise `general-dynamic`, which also works under `dlopen`. */
  readonly tlsModel?: TlsModel | undefined;
  /** Give each function, or each variable, a section of its own, so that the linker can drop those that are unused. */
  readonly functionSections?: boolean | undefined;
  readonly dataSections?: boolean | undefined;
  /** Tell a debugger of lines, variables and types. */
  readonly debugInfo?: boolean | undefined;
  /** Check rucc's own work after each pass. The input is verified either way. */
  readonly verify?: boolean | undefined;
  readonly statistics?: Statistics | undefined;
}

export function isLibrary(value: unknown): boolean {
  if (!isRecord(value) || typeof value.name !== "string") return false;
  const { bytes, functions } = value;
  return "bytes" in value
    ? bytes instanceof Uint8Array
    : Array.isArray(functions) && functions.every((name) => typeof name === "string");
}

export const COMPILE_OPTIONS: OptionRules<CompileOptions> = {
  emit: ["object", "executable", "addon", "addon-types", "assembly", "ir", "mir", "mir-final", "html"],
  libraries: {
    wanted: "an array of { name, bytes } or { name, functions }",
    accepts: (value) => Array.isArray(value) && value.every(isLibrary),
  },
  target: "string",
  cpu: "string",
  level: [0, 1, 2],
  passes: PASS_LIST,
  mayBeOptimised: "boolean",
  regalloc: ALLOCATORS,
  compareRegalloc: ALLOCATORS,
  framePointer: "boolean",
  redZone: "boolean",
  stackProtector: ["buffers", "always"],
  tlsModel: ["general-dynamic", "initial-exec"],
  functionSections: "boolean",
  dataSections: "boolean",
  debugInfo: "boolean",
  verify: "boolean",
  statistics: { wanted: "a Statistics", accepts: (value) => value instanceof Statistics },
};
