export { callback } from "./callback.ts";
export type { Callback } from "./types.ts";
export { type Code, type Import, jit, type JitOptions } from "./code.ts";
export { memoryAt, stringAt } from "./memory.ts";
export type { Argument, NativeFunction, Pointer, Received } from "./types.ts";
export { NativeError } from "./fault.ts";
