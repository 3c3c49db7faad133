/** What the page and its workers say to each other. */
import type { AllocatorName, Level } from "@rucc/codegen";

export const LANGUAGES = { rir: "rucc IR", ll: "LLVM IR", tree: "Trees", ts: "Builder" } as const;
export type Language = keyof typeof LANGUAGES;

/** All that a link holds. An allocator that is empty is the usual one. */
export interface Input {
  readonly text: string;
  readonly language: Language;
  readonly target: string;
  readonly level: `${Level}`;
  readonly regalloc: AllocatorName | "";
  readonly compareRegalloc: AllocatorName | "";
}

export interface Request {
  readonly task: "compile" | "run" | "link";
  readonly input: Input;
}

/** Lines and columns count from 1. */
export interface Fault {
  readonly message: string;
  readonly line?: number | undefined;
  readonly column?: number | undefined;
}

/** Any but `output` ends the request. */
export type Reply =
  | { readonly kind: "output"; readonly text: string }
  | { readonly kind: "compiled"; readonly viewer: string; readonly assembly: string; readonly milliseconds: number }
  | { readonly kind: "ended"; readonly how: string }
  | { readonly kind: "linked"; readonly bytes: Uint8Array<ArrayBuffer> }
  | { readonly kind: "failed"; readonly fault: Fault };
