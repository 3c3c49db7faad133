import type { Reply, Request } from "./protocol.ts";

/** A worker from a file would not start in a page that was itself opened from one. */
const SCRIPT = URL.createObjectURL(new Blob([WORKER_SCRIPT], { type: "text/javascript" }));

/** One request at a time, in a worker. A new one ends any that is still going. */
export class Job {
  isBusy = false;
  private worker: Worker | undefined = undefined;

  start(request: Request, receive: (reply: Reply) => void): void {
    if (this.isBusy) this.stop();
    const worker = (this.worker ??= new Worker(SCRIPT));
    const take = (reply: Reply): void => {
      if (worker !== this.worker) return;
      this.isBusy = reply.kind === "output";
      receive(reply);
    };
    worker.onmessage = ({ data }: MessageEvent<Reply>) => {
      take(data);
    };
    worker.onerror = ({ message }) => {
      take({ kind: "failed", fault: { message } });
    };
    this.isBusy = true;
    worker.postMessage(request);
  }

  stop(): void {
    this.worker?.terminate();
    this.worker = undefined;
    this.isBusy = false;
  }
}
