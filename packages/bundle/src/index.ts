/** What the `rucc` package exports: a front end's whole path, from the builder or from text to native code. */
export { CompileError, type Location, type Place, Source, structLayout, unionLayout } from "@rucc/base";
export type { Field, Layout, LayoutOptions, Member, ScalarName } from "@rucc/base";
export type { AliasType, ArrayType, BaseType, BlockScope, CodeType, DebugMember, DebugScope } from "@rucc/base";
export type { DebugType, DebugVariable, EnumType, FunctionScope, PointerType, RecordType } from "@rucc/base";
export * from "@rucc/builder";
export { InternalError, Unsupported } from "@rucc/codegen";
export { ExecutionError, Interpreter, Module, parseModule, printModule, verifyModule } from "@rucc/ir";
export * as ir from "@rucc/ir";
export { importLlvm } from "@rucc/llvm";
export * from "@rucc/module";
export { optimiseModule, type OptimiseOptions, PASSES, type PassName } from "@rucc/opt";
export * as tree from "@rucc/tree";
export * as regalloc from "@rucc/regalloc";
export { viewAllocation } from "@rucc/viewer";
