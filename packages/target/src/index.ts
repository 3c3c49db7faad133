export type { PhysReg } from "@rucc/base/internal";
export type { Convention, Part, Passing, Place, Placement, Shape } from "./convention.ts";
export { placeArguments, placeResults } from "./convention.ts";
export {
  Flow,
  Purity,
  type ImmediateRange,
  type InstForm,
  InstructionSet,
  type OperandForm,
} from "./instruction-set.ts";
export { RegClass, type RegClassInfo, RegisterFile } from "./register-file.ts";
export { type CType, type ObjectFormat, TargetInfo } from "./target-info.ts";
export { type Arch, type Os, parseTriple, type Triple } from "./triple.ts";
export * as x86_64 from "./x86_64/index.ts";
export * as aarch64 from "./aarch64/index.ts";
