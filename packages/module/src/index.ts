export { compileModule } from "./compile-module.ts";
export type { CompileOptions, TextFormat } from "./options.ts";
export type { LibraryFile } from "@rucc/object";
export { parseMachineModule } from "./machine-module.ts";
export { Statistics } from "./statistics.ts";
