export type { CodeRelocation, CompiledFunction, FrameStep, FunctionLines, Row } from "./compiled-function.ts";
export type { CallTable, CodePoint, FunctionVariable, TableField } from "./compiled-function.ts";
export type { Data, DataAddress, Emitter, FunctionPlacement, Initializer } from "./emitter.ts";
export type { Locate, ObjectWriter, SymbolLookup } from "./emitter.ts";
export { type EmitterOptions, objectEmitter, textEmitter } from "./formats.ts";
