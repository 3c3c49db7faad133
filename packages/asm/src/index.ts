export type { Data, DataAddress, Emitter, FunctionPlacement, Initializer, SymbolLookup } from "./emitter.ts";
export { type EmitterOptions, objectEmitter, textEmitter } from "./formats.ts";
