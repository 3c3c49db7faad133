/**
 * What a client and the resident compiler say to each other. A message is a length, and a value in V8's serial form.
 *
 * The client greets with one secret and the server answers with another, so that neither trusts a stranger who has come by
 * the name of a pipe. The client then gives an `Order`. For a command, the server sends each `Question`, gets an
 * `Outcome` or a `SharedFile`, and ends with the exit code.
 */
import type { Socket } from "node:net";
import type { Request } from "../io.ts";

export type Order = { readonly args: readonly string[] } | "stop";

export interface Question {
  readonly request: Request;
  /** Whether the last answer was a shared file that the server could not read. */
  readonly isRepeat: boolean;
}

export type Frame = Uint8Array<ArrayBuffer>;

const HEADER_SIZE = 4;

export class Channel {
  private readonly socket: Socket;
  private readonly frames: Frame[] = [];
  private header = Buffer.alloc(0);
  private partial: Frame | undefined;
  private filled = 0;
  private wake: (() => void) | undefined;

  constructor(socket: Socket) {
    this.socket = socket;
    socket.on("data", (chunk: Buffer) => {
      this.take(chunk);
    });
    // An error closes the socket, and whoever waits for a message learns of that.
    socket.on("error", () => undefined).on("close", () => this.wake?.());
  }

  send(frame: Uint8Array): void {
    const header = Buffer.alloc(HEADER_SIZE);
    header.writeUInt32LE(frame.length);
    this.socket.cork();
    this.socket.write(header);
    this.socket.write(frame);
    this.socket.uncork();
  }

  /** The next message, in a buffer of its own; or undefined if the other side has gone. */
  async receive(): Promise<Frame | undefined> {
    if (this.frames.length === 0 && !this.socket.closed) await new Promise<void>((resolve) => (this.wake = resolve));
    return this.frames.shift();
  }

  private take(chunk: Buffer): void {
    let rest = chunk;
    while (rest.length > 0) {
      if (this.partial === undefined) {
        const wanted = HEADER_SIZE - this.header.length;
        this.header = Buffer.concat([this.header, rest.subarray(0, wanted)]);
        rest = rest.subarray(wanted);
        if (this.header.length < HEADER_SIZE) return;
        this.partial = new Uint8Array(this.header.readUInt32LE());
        this.header = Buffer.alloc(0);
        this.filled = 0;
      }
      const copied = rest.copy(this.partial, this.filled);
      rest = rest.subarray(copied);
      this.filled += copied;
      if (this.filled < this.partial.length) return;
      this.frames.push(this.partial);
      this.partial = undefined;
      this.wake?.();
    }
  }
}
