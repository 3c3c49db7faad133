/** Not an import, because it brings in Node's streams and sockets, and most compiles start no process. */
export function childProcess(): typeof import("node:child_process") {
  return process.getBuiltinModule("node:child_process");
}
