#!/usr/bin/env node
/** The `rucc` command. It loads the compiler or the server's client, and never both unless the server fails. */
import { createRequire } from "node:module";
import path from "node:path";
import type * as client from "./client.ts";
import { serverStamp } from "./stamps.ts";
import type * as starter from "./starter.ts";

const load = createRequire(__filename);
const loadCommand = (): starter.Command => (load("./starter.js") as typeof starter).loadCommand();

function start([first, ...rest]: readonly string[]): number | Promise<number> {
  if (first === "--stop-server") return (load("./client.js") as typeof client).stopServers(rest);
  if (first !== "--server") return loadCommand().main(process.argv.slice(2));
  // A program is the client's own child, and has its terminal.
  if (rest[0] === "run") return loadCommand().main(rest);
  return (load("./client.js") as typeof client).runThroughServer(rest, {
    stamp: serverStamp(),
    server: path.join(__dirname, "server.js"),
    execute: (args, delegate) => {
      const { delegatedIo, execute, reportingBugs } = loadCommand();
      return reportingBugs(() => execute(args, delegatedIo(delegate)));
    },
  });
}

/** Standard output may have failed first. */
function finish(code: number): void {
  if (code !== 0) process.exitCode = code;
}

const outcome = start(process.argv.slice(2));
if (typeof outcome === "number") finish(outcome);
else void outcome.then(finish);
