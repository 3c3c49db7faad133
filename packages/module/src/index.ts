export { compileModule, type CompileOptions, type TextFormat } from "./compile-module.ts";
export { parseMachineModule } from "./machine-module.ts";
export { Statistics } from "./statistics.ts";
