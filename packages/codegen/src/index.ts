export { InternalError, Unsupported } from "./errors.ts";
export { Machine } from "./machine.ts";
export { compile, type Flags, type PassName, type PassReport, resume } from "./pipeline.ts";
export { type AllocatorName, ALLOCATORS, Workspace } from "./workspace.ts";
