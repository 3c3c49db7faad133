/** The standard streams, buffered as glibc buffers them. */
import { bytesOf } from "./bytes.ts";
import { Killed, type Surroundings } from "./surroundings.ts";

const BUFFER_SIZE = 4096;
const STANDARD_ERROR = 2;

export class OutputStream {
  failed = false;
  readonly isTerminal: boolean;
  private readonly system: Surroundings;
  private readonly descriptor: number;
  private pending = "";

  constructor(system: Surroundings, descriptor: number) {
    this.system = system;
    this.descriptor = descriptor;
    this.isTerminal = system.isTerminal(descriptor);
  }

  /** Returns false after an error. */
  write(text: string): boolean {
    this.pending += text;
    const isDue = this.pending.length >= BUFFER_SIZE || (this.isTerminal && text.includes("\n"));
    return isDue || this.descriptor === STANDARD_ERROR ? this.flush() : true;
  }

  flush(): boolean {
    let bytes = bytesOf(this.pending);
    this.pending = "";
    while (bytes.length > 0) {
      const written = this.system.write(this.descriptor, bytes);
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
  private readonly system: Surroundings;
  private readonly descriptor: number;
  /** The next byte is the last. */
  private pending: number[] = [];

  constructor(system: Surroundings, descriptor: number) {
    this.system = system;
    this.descriptor = descriptor;
  }

  /** The next byte, unless the input has ended. */
  next(): number | undefined {
    if (this.pending.length === 0 && !this.ended) {
      const buffer = new Uint8Array(BUFFER_SIZE);
      const count = this.system.read(this.descriptor, buffer);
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
