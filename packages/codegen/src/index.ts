export { InternalError, Unsupported } from "./errors.ts";
export { Machine } from "./machine.ts";
export {
  type AllocatorName,
  ALLOCATORS,
  compile,
  type Flags,
  type PassName,
  type PassReport,
  resume,
} from "./pipeline.ts";
export { Workspace } from "./workspace.ts";
