export type { ArithmeticBuilder, Comparison } from "./arithmetic.ts";
export type { AtomicBuilder, AtomicType, AtomicUpdate, MemoryOrder } from "./atomics.ts";
export type { ThrownType } from "./body.ts";
export type { Arm, ArmResult, Case, ControlBuilder, Label } from "./control.ts";
export type { Contents, Item } from "./data.ts";
export { debugTypeOf, type Description } from "./debug.ts";
export type { ExceptionBuilder, Handlers } from "./exceptions.ts";
export type { Arguments, FunctionBody, FunctionBuilder } from "./function-builder.ts";
export type { LaneBuilder } from "./lanes.ts";
export type { LoadOptions, MemoryBuilder, StoreOptions } from "./memory.ts";
export { type DataOptions, type FunctionOptions, type GlobalOptions, type ImportOptions, Program } from "./program.ts";
export type { CalleeOptions, DeclaredDataOptions, ProgramOptions } from "./program.ts";
export { type FieldType, type Struct, struct } from "./struct.ts";
export type {
  FloatType,
  FloatVector,
  IntegerType,
  IntegerVector,
  LaneOf,
  MaskOf,
  NumberType,
  ParamType,
  ResultType,
  SignedType,
  Type,
  UnsignedType,
  VectorType,
} from "./types.ts";
export { sizeOf } from "./types.ts";
export type {
  Address,
  Dynamic,
  FunctionRef,
  FunctionType,
  Global,
  Literal,
  Operand,
  OperandOf,
  Region,
  Value,
  ValueOf,
  Variable,
} from "./values.ts";
