/** For the other rucc packages only: nothing here is promised to stay. */
export * from "./x86_64/cond.ts";
export { Field, Kind, NONE, type OperandSpec, type X64Form, XMM } from "./x86_64/form.ts";
export * from "./x86_64/registers.ts";
export * as a64 from "./aarch64/internal.ts";
export * as rv from "./riscv64/internal.ts";
export { Assigner } from "./assigner.ts";
export { hostTriple, TRIPLES } from "./target-info.ts";
export { endsBlock } from "./instruction-set.ts";
export * from "./x86_64/threads.ts";
export { Flow, InstructionSet, Purity } from "./instruction-set.ts";
export { RegClass, RegisterFile } from "./register-file.ts";
export { cpuOfInfo, featuresOf, parseCpu, withImplied } from "./cpus.ts";
