/** What runs in a `CompileThread`: it does each command that it is given. */
import v8 from "node:v8";
import { type MessagePort, parentPort, receiveMessageOnPort, workerData } from "node:worker_threads";
import type { Outcome, Request } from "../io.ts";
import type { Frame, Question } from "./channel.ts";
import { readShared, type SharedFile } from "./shared-file.ts";

type Execute = (args: readonly string[], delegate: (request: Request) => Outcome) => number | Promise<number>;

export function work(execute: Execute): void {
  const port = parentPort as MessagePort;
  const posted = workerData as Int32Array;
  const ask = (question: Question): Outcome | SharedFile => {
    const count = Atomics.load(posted, 0);
    port.postMessage(v8.serialize(question));
    while (Atomics.load(posted, 0) === count) Atomics.wait(posted, 0, count);
    return v8.deserialize(receiveMessageOnPort(port)?.message as Frame) as Outcome | SharedFile;
  };
  const askClient = (request: Request): Outcome => {
    const answer = ask({ request, isRepeat: false });
    if (!("identity" in answer)) return answer;
    const result = readShared(answer);
    return result === undefined ? (ask({ request, isRepeat: true }) as Outcome) : { result };
  };
  port.on("message", (args: readonly string[]) => {
    port.postMessage(execute(args, askClient));
  });
}
