/** The standard streams, buffered as glibc buffers them. Every transfer is synchronous, as the interpreter is. */
import fs from "node:fs";
import { Killed } from "../signal.ts";

const BUFFER_SIZE = 4096;
const STANDARD_ERROR = 2;

/** Returns how many bytes were moved, or undefined after an error. */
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

export class OutputStream {
  failed = false;
  readonly isTerminal: boolean;
  private readonly descriptor: number;
  private pending = "";

  constructor(descriptor: number) {
    this.descriptor = descriptor;
    // An import would load sockets and streams at every start.
    this.isTerminal = process.getBuiltinModule("node:tty").isatty(descriptor);
  }

  /** Returns false after an error. */
  write(text: string): boolean {
    this.pending += text;
    const isDue = this.pending.length >= BUFFER_SIZE || (this.isTerminal && text.includes("\n"));
    return isDue || this.descriptor === STANDARD_ERROR ? this.flush() : true;
  }

  flush(): boolean {
    let bytes = Buffer.from(this.pending, "latin1");
    this.pending = "";
    while (bytes.length > 0) {
      const written = transfer(() => fs.writeSync(this.descriptor, bytes));
      if (written === undefined) {
        this.failed = true;
        return false;
      }
      bytes = bytes.subarray(written);
    }
    return true;
  }

  /** For when there is a fault to report, which a reader that has gone must not hide. */
  flushQuietly(): void {
    try {
      this.flush();
    } catch (error) {
      if (!(error instanceof Killed)) throw error;
    }
  }
}

export class InputStream {
  failed = false;
  ended = false;
  private readonly descriptor: number;
  /** The next byte is the last. */
  private pending: number[] = [];

  constructor(descriptor: number) {
    this.descriptor = descriptor;
  }

  /** The next byte, unless the input has ended. */
  next(): number | undefined {
    if (this.pending.length === 0 && !this.ended) {
      const buffer = new Uint8Array(BUFFER_SIZE);
      const count = transfer(() => fs.readSync(this.descriptor, buffer));
      this.failed ||= count === undefined;
      this.ended = count === 0;
      this.pending = [...buffer.subarray(0, count ?? 0).reverse()];
    }
    return this.pending.pop();
  }

  putBack(byte: number): void {
    this.pending.push(byte);
    this.ended = false;
  }
}
