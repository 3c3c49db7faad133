/** Which section each thing goes in. Objects and assembly text both follow a format's scheme. */
import { CompileError } from "@rucc/base";
import type { MachineFunc } from "@rucc/mir";
import type { SectionKind, SymbolFacts } from "@rucc/object";
import type { Data, FunctionPlacement, Initializer } from "./emitter.ts";

export interface SectionChoice {
  readonly name: string;
  readonly kind: SectionKind;
  /** The symbol that has the section to itself, if the linker is to keep only one copy. */
  readonly comdat?: SymbolFacts;
}

export interface SectionScheme {
  /** For literals and jump tables. */
  readonly readOnly: SectionChoice;
  forFunction(placement: FunctionPlacement, func: MachineFunc): SectionChoice;
  forData(data: Data): SectionChoice;
  forInitializer(initializer: Initializer): SectionChoice;
}

/** The names that linkers give a meaning. Data in any other named section is writable, so any data can share one. */
export type NamedKinds = readonly (readonly [RegExp, SectionKind])[];

export const LAST_PRIORITY = 65535;
export const ZERO: SectionChoice = { name: ".bss", kind: "zero" };
export const WRITABLE: SectionChoice = { name: ".data", kind: "data" };

export function codeSection({ section }: FunctionPlacement): SectionChoice {
  return { name: section ?? ".text", kind: "code" };
}

export function isZero({ bytes, relocations }: Data): boolean {
  return relocations.length === 0 && bytes.every((byte) => byte === 0);
}

export function namedSection(name: string, data: Data, kinds: NamedKinds): SectionChoice {
  const { threadLocal } = data.symbol;
  const kind = kinds.find(([pattern]) => pattern.test(name))?.[1] ?? (threadLocal ? "thread-data" : "data");
  if ((kind.endsWith("zero") && !isZero(data)) || kind.startsWith("thread") !== threadLocal) {
    throw new CompileError(`section ${name} is for ${kind} only`);
  }
  return { name, kind };
}

/** Linkers sort sections by name. */
export function sortable(priority: number): string {
  return String(priority).padStart(5, "0");
}
