import { Program } from "@rucc/builder";
import { jit } from "../src/index.ts";

/** Compiles one function, `f`, whose body gets the builder, the arguments and the program. */
export function compiled(params, result, body, options = undefined) {
  const program = new Program();
  const func = program.function("f", params, result, (f, ...args) => body(f, args, program));
  return jit(program.module, options).function(func);
}

export function errorOf(run) {
  try {
    run();
  } catch (error) {
    return error;
  }
  throw new Error("nothing was thrown");
}

export const IS_WINDOWS = process.platform === "win32";

/** Gives the thread's handle. `run` takes a pointer, and returns one. */
export function startThread(f, program, run, argument) {
  if (IS_WINDOWS) {
    const create = program.import("CreateThread", ["ptr", "u64", "ptr", "ptr", "u32", "ptr"], "ptr");
    return f.call(create, null, 0, run, argument, 0, null);
  }
  const thread = f.slot("ptr");
  f.call(program.import("pthread_create", ["ptr", "ptr", "ptr", "ptr"], "i32"), thread, null, run, argument);
  return f.load("ptr", thread);
}

export function joinThread(f, program, thread) {
  if (IS_WINDOWS) f.call(program.import("WaitForSingleObject", ["ptr", "i32"], "i32"), thread, -1);
  else f.call(program.import("pthread_join", ["ptr", "ptr"], "i32"), thread, null);
}
