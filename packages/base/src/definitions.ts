/** What a module defines besides code. The IR and the emitters know a symbol each in their own way. */
import type { Name } from "./interner.ts";

/** An address inside data: `symbol + addend`, less the address of `base` if there is one. */
export interface AddressOf<Symbol> {
  readonly offset: number;
  /** Only a difference can be 4 bytes. */
  readonly size: 4 | 8;
  readonly symbol: Symbol;
  readonly addend: number;
  readonly base?: Symbol | undefined;
}

export interface DataOf<Symbol> {
  readonly symbol: Symbol;
  readonly size: number;
  readonly align: number;
  readonly constant: boolean;
  /** The first bytes. The rest are zero, and so are those under a relocation. */
  readonly bytes: Uint8Array;
  /** In order of offset. */
  readonly relocations: readonly AddressOf<Symbol>[];
  readonly section?: string | undefined;
}

/** A function to call before `main` (a constructor) or after it. Lower priorities are constructed first. */
export interface InitializerOf<Symbol> {
  readonly kind: "constructor" | "destructor";
  readonly symbol: Symbol;
  readonly priority: number;
  /** The COMDAT group that it is kept or dropped with. */
  readonly group?: Name | undefined;
}

/** It is also the highest. */
export const DEFAULT_PRIORITY = 65535;

/** One thing that a landing pad of C++ or Rust asks for: a type to catch (by default any), or the only types to let by. */
export type ClauseOf<Symbol> =
  | { readonly kind: "catch"; readonly type: Symbol | undefined }
  | { readonly kind: "filter"; readonly types: readonly Symbol[] };

/** What a catching call catches. */
export interface LandingOf<Symbol> {
  /** The routine of another language that decides. Without one, the call catches every word that `throw` throws. */
  readonly personality: Symbol | undefined;
  /** Whether it is entered even for an exception that no clause takes. */
  readonly cleanup: boolean;
  readonly clauses: readonly ClauseOf<Symbol>[];
}

export function mapLanding<From, To>(landing: LandingOf<From>, map: (symbol: From) => To): LandingOf<To> {
  const optional = (symbol: From | undefined): To | undefined => (symbol === undefined ? undefined : map(symbol));
  return {
    personality: optional(landing.personality),
    cleanup: landing.cleanup,
    clauses: landing.clauses.map((clause) =>
      clause.kind === "catch"
        ? { kind: "catch", type: optional(clause.type) }
        : { kind: "filter", types: clause.types.map(map) },
    ),
  };
}
