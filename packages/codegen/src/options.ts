/** What a caller may ask of `compile`. */
import type { Name } from "@rucc/base";
import type { GlobalSymbol } from "@rucc/ir";
import type { AllocatorName } from "./allocators.ts";
import type { PassReport } from "./pass-report.ts";

export type Level = 0 | 1 | 2;

export type TlsModel = "general-dynamic" | "initial-exec";

export interface Flags {
  /** From 1 on, selection and layout take more care. It also chooses the allocator, unless `regalloc` does. */
  readonly level?: Level | undefined;
  /** The extensions that every function may use, beyond the machine's and its own. */
  readonly features?: readonly string[] | undefined;
  /** Keep a frame pointer in every function. By default only those that need one have one. */
  readonly framePointer?: boolean | undefined;
  /** Let a function that makes no calls keep data below the stack pointer. By default it may. */
  readonly redZone?: boolean | undefined;
  /** Give a canary to every function that has a buffer on the stack, or to all, whatever each asks for. */
  readonly stackProtector?: "buffers" | "always" | undefined;
  /** By default `general-dynamic`, which works anywhere. `initial-exec` is faster, but not for a library that `dlopen` loads. */
  readonly tlsModel?: TlsModel | undefined;
  /** Finds the program's symbols, so that no operation calls one in place of the C library's. By default, the function's own. */
  readonly lookup?: ((name: Name) => GlobalSymbol | undefined) | undefined;
  readonly regalloc?: AllocatorName | undefined;
  /** Work out where the variables are that the function declares. It changes no code. */
  readonly debugInfo?: boolean | undefined;
  /** Check the function after each pass that has a check. */
  readonly verify?: boolean | undefined;
  /** Stop with the function in virtual registers. `resume` goes on from there. */
  readonly stopBeforeAllocation?: boolean | undefined;
  readonly afterPass?: ((report: PassReport) => void) | undefined;
}
