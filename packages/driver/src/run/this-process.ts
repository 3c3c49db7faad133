import fs from "node:fs";
import path from "node:path";
import { Killed, type Surroundings } from "./libc/surroundings.ts";

export const THIS_PROCESS: Surroundings = {
  environment: () => Object.entries(process.env).map(([name, value = ""]) => `${name}=${value}`),
  shortName: (name) => path.basename(name),
  // An import would load sockets and streams at every start.
  isTerminal: (descriptor) => process.getBuiltinModule("node:tty").isatty(descriptor),
  write: (descriptor, bytes) => transfer(() => fs.writeSync(descriptor, bytes)),
  read: (descriptor, bytes) => transfer(() => fs.readSync(descriptor, bytes)),
};

function transfer(operation: () => number): number | undefined {
  for (;;) {
    try {
      return operation();
    } catch (error) {
      const { code } = error as NodeJS.ErrnoException;
      if (code === "EPIPE") throw new Killed("SIGPIPE");
      if (code !== "EAGAIN") return undefined;
      // Another process has made the descriptor non-blocking.
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 1);
    }
  }
}
