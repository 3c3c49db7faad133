export type { AddressOf, ClauseOf, DataOf, InitializerOf, LandingOf } from "./definitions.ts";
export { CompileError, type Location, type Locator, Source } from "./diagnostic.ts";
export type { Id, Mark } from "./id.ts";
export { Interner, type Name } from "./interner.ts";
export { type Field, type Layout, type LayoutOptions, type Member, type ScalarName } from "./layout.ts";
export { structLayout, unionLayout } from "./layout.ts";
export type { AliasType, ArrayType, BaseType, BlockScope, CodeType, DebugMember, DebugScope, Place } from "./debug.ts";
export type { DebugType, DebugVariable, EnumType, FunctionScope, PointerType, RecordType } from "./debug.ts";
