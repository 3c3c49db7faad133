/** For the other rucc packages only: nothing here is promised to stay. */
export { writeObject } from "./compile-module.ts";
export {
  compileExecutable,
  compileTogether,
  linkProgram,
  type LinkRequest,
  requireOwnLinker,
  type Unit,
} from "./executable.ts";
export { ModuleCompiler, type ModuleOptions } from "./module-compiler.ts";
export { COMPILE_OPTIONS, isLibrary } from "./options.ts";
export { Helpers } from "./runtime/module.ts";
export { chooseTarget, type Target } from "./target.ts";
export { compileAddon, compileAddonParts } from "./hosted/addon.ts";
export { Checks, FAULT, NOTE_THROW, POLL } from "./hosted/checks.ts";
export { declarationsOf } from "./hosted/exports.ts";
export { buildGate, Frame, GATE, SLOT_SIZE, slotsOf } from "./hosted/frame.ts";
export {
  type CallerFactory,
  callerText,
  type Glue,
  type Owner,
  type Receiver,
  type Target as CallTarget,
} from "./hosted/glue.ts";
export { INNERMOST, STACK_BOUNDS } from "./hosted/runtime.ts";
export { type Crossing, isStruct, keyOf, type Shape, shapeOf } from "./hosted/shape.ts";
export { type Site, Sites } from "./hosted/sites.ts";
export { addedData, rewriting, runtimeFunction, viewOf } from "./view.ts";
export { traceModule } from "./trace.ts";
