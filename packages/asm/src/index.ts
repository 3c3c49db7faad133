export type { Data, DataAddress, Emitter, FunctionPlacement, Initializer, SymbolLookup } from "./emitter.ts";
export { ObjectEmitter } from "./object-emitter.ts";
export { TextEmitter } from "./text-emitter.ts";
