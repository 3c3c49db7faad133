/** What a module is written through, whether to an object or to assembly text. */
import type { AddressOf, DataOf, InitializerOf, Interner, Location, Name } from "@rucc/base";
import type { Inst, MachineFunc } from "@rucc/mir";
import type { ObjectFile, SymbolFacts } from "@rucc/object";
import type { TargetInfo } from "@rucc/target";
import type { CompiledFunction } from "./compiled-function.ts";
import type { InstructionWriter } from "./instruction-writer.ts";

export interface FunctionPlacement {
  readonly symbol: SymbolFacts;
  readonly align?: number | undefined;
  readonly section?: string | undefined;
}

export type DataAddress = AddressOf<SymbolFacts>;
export type Data = DataOf<SymbolFacts>;
export type Initializer = InitializerOf<SymbolFacts>;

/** Tells what is known of a name that code refers to. An unknown one is an ordinary import. */
export type SymbolLookup = (name: Name) => SymbolFacts | undefined;

export interface Emitter<Output> {
  /**
   * Shows it what is to come, before anything is added. A named section can then hold both constants and variables, and
   * one that would be too large is refused before it takes any memory.
   */
  plan(functions: readonly FunctionPlacement[], data: readonly Data[]): void;
  /** The function must have been through every pass. */
  addFunction(func: MachineFunc, placement: FunctionPlacement): void;
  addData(data: Data): void;
  /** The target must have been added already. */
  addAlias(symbol: SymbolFacts, target: SymbolFacts, offset: number): void;
  addInitializer(initializer: Initializer): void;
  /** Whether anything so far defines or refers to the name. */
  mentions(name: Name): boolean;
  finish(): Output;
}

/** Finds an instruction in the source, for an error. */
export type Locate = (inst: Inst) => Location | undefined;

/** For an object, the two halves of `addFunction` can be had apart. */
export interface ObjectWriter extends Emitter<ObjectFile> {
  assemble(func: MachineFunc): CompiledFunction;
  addCompiled(compiled: CompiledFunction, placement: FunctionPlacement, locate?: Locate): void;
}

/** What both kinds of emitter are made with. */
export interface EmitterContext {
  readonly names: Interner;
  readonly target: TargetInfo;
  readonly architecture: InstructionWriter;
  readonly lookup: SymbolLookup;
  readonly debugInfo: boolean;
  readonly functionSections: boolean;
  readonly dataSections: boolean;
}
