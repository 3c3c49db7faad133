export { compileModule } from "./compile-module.ts";
export type { CompileOptions, TextFormat } from "./options.ts";
export { parseMachineModule } from "./machine-module.ts";
export { Statistics } from "./statistics.ts";
