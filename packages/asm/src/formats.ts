/** Chooses the emitter for a target. */
import type { Interner } from "@rucc/base";
import type { ObjectFile } from "@rucc/object";
import type { Triple } from "@rucc/target";
import { CoffObjectEmitter } from "./coff/object-emitter.ts";
import { CoffTextEmitter } from "./coff/text-emitter.ts";
import { ElfObjectEmitter } from "./elf/object-emitter.ts";
import { ElfTextEmitter } from "./elf/text-emitter.ts";
import type { Emitter, SymbolLookup } from "./emitter.ts";

export interface EmitterOptions {
  /** Windows has COFF. The default is ELF. */
  readonly triple?: Triple | undefined;
  readonly lookup?: SymbolLookup | undefined;
  /** Write line tables. */
  readonly debugInfo?: boolean | undefined;
}

const unknown: SymbolLookup = () => undefined;

export function objectEmitter(names: Interner, options: EmitterOptions = {}): Emitter<ObjectFile> {
  const { triple, lookup = unknown, debugInfo = false } = options;
  return triple?.os === "windows"
    ? new CoffObjectEmitter(names, lookup, debugInfo, triple.msvc)
    : new ElfObjectEmitter(names, lookup, debugInfo);
}

export function textEmitter(names: Interner, options: EmitterOptions = {}): Emitter<string> {
  const { triple, lookup = unknown, debugInfo = false } = options;
  return triple?.os === "windows"
    ? new CoffTextEmitter(names, lookup, debugInfo, triple.msvc)
    : new ElfTextEmitter(names, lookup, debugInfo);
}
