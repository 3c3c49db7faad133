/** For the playground only: the interpreter's C library, which needs nothing of Node. */
export { runMain } from "./run/libc/start.ts";
export { Killed, type Surroundings } from "./run/libc/surroundings.ts";
