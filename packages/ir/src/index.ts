export { Builder, type Target } from "./builder.ts";
export { CATCH_WORD, type Landing } from "./landing.ts";
export { type Declaration, type Edge, Func, type StackSlot, type SwitchCase } from "./func.ts";
export {
  type AliasDefinition,
  type DataDefinition,
  type DataRelocation,
  type FunctionDefinition,
  type Initializer,
  Module,
} from "./module.ts";
export { type Block, type Inst, NO_BLOCK, NO_INST, NO_VALUE, type Slot, type Value } from "./nodes.ts";
export { CallFlag, FloatCond, IntCond, Opcode, Ordering, RmwOp } from "./opcode.ts";
export {
  byValue,
  type ConventionName,
  type Extension,
  memory,
  type MemoryParam,
  type Param,
  scalar,
  type ScalarParam,
  type Signature,
  signature,
  SRET,
  type SretParam,
  type StructParam,
  structResult,
} from "./signature.ts";
export { GlobalSymbol, type Inlining, type Linkage, type SymbolKind, type Visibility } from "./symbol.ts";
export { Type } from "./type.ts";
export { parseModule } from "./text/parse.ts";
export { printFunc, printModule } from "./text/print.ts";
export { verifyFunc } from "./verify/func.ts";
export { verifyModule } from "./verify/module.ts";
export { ExecutionError, type StopReason } from "./interpret/error.ts";
export { type HostCall, type HostFunction, Interpreter, type InterpreterOptions } from "./interpret/interpreter.ts";
export type { Memory } from "./interpret/memory.ts";
export type { Scalar } from "./interpret/scalar.ts";
export { Fact, inRegion } from "./facts.ts";
