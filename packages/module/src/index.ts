export { compileModule } from "./compile-module.ts";
export { joinModules, type JoinOptions } from "./join.ts";
export { link, type LinkOptions } from "./link.ts";
export type { BinaryFormat, CompileOptions, TextFormat } from "./options.ts";
export type { LibraryFile, LibraryOutline } from "@rucc/object";
export { parseMachineModule } from "./machine-module.ts";
export { Statistics } from "./statistics.ts";
