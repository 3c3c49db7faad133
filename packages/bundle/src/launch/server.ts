/** The resident compiler: its main thread, and each thread that compiles. */
import { createRequire } from "node:module";
import { isMainThread } from "node:worker_threads";
import { serve, work } from "@rucc/driver/internal";
import type * as command from "./command.ts";
import { serverStamp } from "./stamps.ts";

if (isMainThread) serve(serverStamp(), __filename);
else {
  const { delegatedIo, execute } = createRequire(__filename)("./command.js") as typeof command;
  work((args, delegate) => execute(args, delegatedIo(delegate)));
}
