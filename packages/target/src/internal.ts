/** For the other rucc packages only: nothing here is promised to stay. */
export * from "./x86_64/cond.ts";
export { Field, NONE, type OperandSpec, type X64Form, XMM } from "./x86_64/form.ts";
export * from "./x86_64/registers.ts";
export * as a64 from "./aarch64/internal.ts";
