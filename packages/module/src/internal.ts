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
