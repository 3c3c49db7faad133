import type { DebugVariable, Location, Locator, Name, Place } from "@rucc/base";
import { NO_POSITION } from "@rucc/base/internal";
import type { Signature } from "./signature.ts";

export type SymbolKind = "function" | "data" | "label";

/**
 * `external` and `weak` symbols are seen by other objects, and a `weak` one may be overridden or, if only declared,
 * absent. `common` is zeroed data that the linker merges. `internal` is local to the object, and `private` is local
 * and has no entry in its symbol table.
 */
export type Linkage = "external" | "weak" | "common" | "internal" | "private";

export type Visibility = "default" | "hidden" | "protected";

/** What a function's author asks of the inliner. `hint` raises its budget, and `always` lifts it. */
export type Inlining = "default" | "hint" | "always" | "never";

/** A name with an address. Functions refer to these objects, so compiling one needs no module. */
export class GlobalSymbol {
  name: Name;
  kind: SymbolKind;
  linkage: Linkage = "external";
  visibility: Visibility = "default";
  threadLocal = false;
  /** For a thread-local, a promise that it is in the executable or in a library that is loaded with it. */
  initialExec = false;
  /** A promise that the definition ends up in the same executable or library as this module. */
  dsoLocal = false;
  /** On Windows: that it comes from a DLL, or that this one offers it to others. */
  dll: "import" | "export" | undefined = undefined;
  /** For a definition, a promise that every other is the same, so that the linker may keep any one. */
  comdat = false;
  /** With `comdat`, the name of the definitions that are kept or dropped together. By default its own. */
  group: Name | undefined = undefined;
  /** Whether this module defines it. */
  defined = false;
  /** A function's signature, where it is known. */
  signature: Signature | undefined = undefined;
  inlining: Inlining = "default";
  /** A hint that the function is rarely called. */
  cold = false;
  /** A promise that a call of the function writes to no memory that outlives it, and waits for no other thread. */
  readOnly = false;
  /** Whether the optimiser must not take this function's callees for the C library's, nor call that for a loop. */
  noBuiltins = false;
  /** The processor's extensions that this function may use, beyond those of the whole compile. */
  features: readonly string[] | undefined = undefined;
  /** Whether a canary guards the return address: if the function has a buffer on the stack, or always. */
  stackProtector: "buffers" | "always" | undefined = undefined;
  /** Whether the function keeps a frame pointer that it may not need: if it makes calls, or always. */
  framePointer: "non_leaf" | "always" | undefined = undefined;
  /** Keeps a definition that nothing in the module refers to. */
  used = false;
  /** The same, and the linker must keep it too. */
  retained = false;
  /** The text that declares it, and where. */
  source: Locator | undefined = undefined;
  position = NO_POSITION;

  constructor(name: Name, kind: SymbolKind) {
    this.name = name;
    this.kind = kind;
  }

  locate(): Location | undefined {
    return this.position === NO_POSITION ? undefined : this.source?.locate(this.position);
  }

  /** What a debugger is told of data. */
  declared(): { readonly place: Place; readonly variable: DebugVariable } | undefined {
    const variable = this.position === NO_POSITION ? undefined : this.source?.variable?.(this.position);
    const place = variable && this.source?.origin(this.position);
    return variable && place && { place, variable };
  }

  isLocal(): boolean {
    return this.linkage === "internal" || this.linkage === "private";
  }

  /** Whether its distance from the code is fixed at link time, so that no table of addresses is needed. */
  isNear(): boolean {
    if (this.isLocal()) return true;
    // An absent weak symbol is null, which is no fixed distance from anything.
    if (this.linkage === "weak" && !this.defined) return false;
    return this.dsoLocal || this.visibility === "hidden";
  }
}
