/**
 * A thread of the resident compiler, as the main thread sees it.
 *
 * A command is synchronous and a socket is not. So the thread posts each request and sleeps, and the main thread wakes it
 * when the client's outcome is in its port.
 */
import v8 from "node:v8";
import { Worker } from "node:worker_threads";
import type { Channel, Frame } from "./channel.ts";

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
