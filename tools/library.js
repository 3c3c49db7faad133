// The library that the `rucc` package exports: a front end's whole path, from text or the builder to an object.
export * from "@rucc/base";
export * from "@rucc/ir";
export * from "@rucc/llvm";
export * from "@rucc/module";
export * from "@rucc/opt";
export * as tree from "@rucc/tree";
export { InternalError, Unsupported } from "@rucc/codegen";
