/** What a module is written through, whether to an object or to assembly text, and the choices that both share. */
import { CompileError, type Name } from "@rucc/base";
import { type MachineFunc, NO_BLOCK } from "@rucc/mir";
import type { SectionKind, SymbolFacts } from "@rucc/object";

export interface FunctionPlacement {
  readonly symbol: SymbolFacts;
  readonly align?: number | undefined;
  readonly section?: string | undefined;
}

/** An address inside data: `symbol + addend`, less `base` if there is one. */
export interface DataAddress {
  readonly offset: number;
  readonly size: 4 | 8;
  readonly symbol: SymbolFacts;
  readonly addend: number;
  readonly base?: SymbolFacts | undefined;
}

export interface Data {
  readonly symbol: SymbolFacts;
  readonly size: number;
  readonly align: number;
  readonly constant: boolean;
  /** The first bytes; the rest are zero. */
  readonly bytes: Uint8Array;
  /** In order of offset. */
  readonly relocations: readonly DataAddress[];
  readonly section?: string | undefined;
}

export interface Initializer {
  readonly kind: "constructor" | "destructor";
  readonly symbol: SymbolFacts;
  readonly priority: number;
}

/** Tells what is known of a name that code refers to. An unknown one is an ordinary import. */
export type SymbolLookup = (name: Name) => SymbolFacts | undefined;

export interface Emitter<Output> {
  /** The function must have been through every pass. */
  addFunction(func: MachineFunc, placement: FunctionPlacement): void;
  addData(data: Data): void;
  /** The target must have been added already. */
  addAlias(symbol: SymbolFacts, target: SymbolFacts, offset: number): void;
  addInitializer(initializer: Initializer): void;
  finish(): Output;
}

export interface SectionChoice {
  readonly name: string;
  readonly kind: SectionKind;
}

const FUNCTION_ALIGN = 16;
export const READ_ONLY: SectionChoice = { name: ".rodata", kind: "constant" };
const LAST_PRIORITY = 65535;

/** Linkers give these names a meaning. Data in any other named section is writable, so any data can share one. */
const NAMED_KINDS: readonly (readonly [RegExp, SectionKind])[] = [
  [/^\.text\b/, "code"],
  [/^\.rodata\b/, "constant"],
  [/^\.bss\b/, "zero"],
  [/^\.tdata\b/, "thread-data"],
  [/^\.tbss\b/, "thread-zero"],
  [/^\.init_array\b/, "constructors"],
  [/^\.fini_array\b/, "destructors"],
];

/** A block's alignment is counted from the start of its function. */
export function functionAlign(func: MachineFunc, placement: FunctionPlacement): number {
  let align = Math.max(placement.align ?? 1, FUNCTION_ALIGN);
  for (let block = func.entry; block !== NO_BLOCK; block = func.nextBlock(block))
    align = Math.max(align, func.align(block));
  return align;
}

export function functionSection({ section }: FunctionPlacement): SectionChoice {
  return { name: section ?? ".text", kind: "code" };
}

export function dataSection({ symbol, constant, bytes, relocations, section }: Data): SectionChoice {
  const isZero = relocations.length === 0 && bytes.every((byte) => byte === 0);
  if (section !== undefined) {
    const kind =
      NAMED_KINDS.find(([pattern]) => pattern.test(section))?.[1] ?? (symbol.threadLocal ? "thread-data" : "data");
    if ((kind.endsWith("zero") && !isZero) || kind.startsWith("thread") !== symbol.threadLocal) {
      throw new CompileError(`section ${section} is for ${kind} only`);
    }
    return { name: section, kind };
  }
  if (symbol.threadLocal)
    return isZero ? { name: ".tbss", kind: "thread-zero" } : { name: ".tdata", kind: "thread-data" };
  if (!constant) return isZero ? { name: ".bss", kind: "zero" } : { name: ".data", kind: "data" };
  // The loader writes absolute addresses, and only then makes this section read-only.
  return relocations.some(({ base }) => base === undefined) ? { name: ".data.rel.ro", kind: "data" } : READ_ONLY;
}

export function initializerSection({ kind, priority }: Initializer): SectionChoice {
  const suffix = priority === LAST_PRIORITY ? "" : `.${String(priority).padStart(5, "0")}`;
  return kind === "constructor"
    ? { name: `.init_array${suffix}`, kind: "constructors" }
    : { name: `.fini_array${suffix}`, kind: "destructors" };
}
