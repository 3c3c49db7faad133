/**
 * A thread of the resident compiler, from both sides.
 *
 * A command is synchronous and a socket is not. So the thread posts each request and sleeps, and the main thread wakes it
 * when the client's outcome is in its port.
 */
import v8 from "node:v8";
import { type MessagePort, parentPort, receiveMessageOnPort, Worker, workerData } from "node:worker_threads";
import type { Outcome, Request } from "../io.ts";
import type { Channel, Frame, Question } from "./channel.ts";
import { readShared, type SharedFile } from "./shared-file.ts";

type Execute = (args: readonly string[], delegate: (request: Request) => Outcome) => number | Promise<number>;

export class CompileThread {
  /** How many outcomes have been posted. */
  private readonly posted = new Int32Array(new SharedArrayBuffer(Int32Array.BYTES_PER_ELEMENT));
  private readonly worker: Worker;
  private hasEnded = false;

  constructor(script: string) {
    this.worker = new Worker(script, { workerData: this.posted });
    // After a bug or a lack of memory the client does the command itself, and so gives the message.
    this.worker.on("error", () => undefined).on("exit", () => (this.hasEnded = true));
  }

  /** Whether the command came to its end. It does not if the thread fails, or the client goes. */
  run(args: readonly string[], client: Channel): Promise<boolean> {
    if (this.hasEnded) return Promise.resolve(false);
    const { worker, posted } = this;
    return new Promise((resolve) => {
      let isOver = false;
      const finish = (isComplete: boolean): void => {
        if (isOver) return;
        isOver = true;
        worker.off("message", toClient).off("exit", fail);
        resolve(isComplete);
      };
      const fail = (): void => {
        finish(false);
      };
      const toClient = (message: Frame | number): void => {
        client.send(typeof message === "number" ? v8.serialize(message) : message);
        if (typeof message === "number") finish(true);
      };
      const fromClient = async (): Promise<void> => {
        for (let frame = await client.receive(); frame !== undefined && !isOver; frame = await client.receive()) {
          worker.postMessage(frame, [frame.buffer]);
          Atomics.add(posted, 0, 1);
          Atomics.notify(posted, 0);
        }
      };
      worker.on("message", toClient).on("exit", fail).postMessage(args);
      void fromClient().then(fail);
    });
  }

  stop(): void {
    void this.worker.terminate();
  }
}

/** The thread's side: does each command that it is given. */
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
