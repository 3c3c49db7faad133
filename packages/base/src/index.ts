export { CompileError, type Location, Source } from "./diagnostic.ts";
export type { Id, Mark } from "./id.ts";
export { Interner, type Name } from "./interner.ts";
