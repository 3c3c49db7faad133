/** For the other rucc packages only: nothing here is promised to stay. */
export { compileModule, type CompileOptions } from "./compile-module.ts";
export { Interpreter } from "./run/c-interpreter.ts";
export { writeExecutable } from "./write-executable.ts";
export { execute, reportingBugs } from "./driver.ts";
export { delegatedIo } from "./io.ts";
export { runThroughServer, stopServers } from "./server/client.ts";
export { work } from "./server/work.ts";
export { serve } from "./server/listener.ts";
