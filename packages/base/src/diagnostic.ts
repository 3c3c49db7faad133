/** Faults in the input, and where they are. */
import type { DebugVariable, Place } from "./debug.ts";
import { MAX_SOURCE_SIZE } from "./limits.ts";
import { decodeUtf8, encodeUtf8 } from "./utf8.ts";

export const NO_POSITION = -1;

const NEWLINE = 0x0a;
const CARRIAGE_RETURN = 0x0d;
/** How much of a long line is quoted on each side of the caret. */
const QUOTED_CONTEXT = 80;

export interface Location extends Pick<Place, "file" | "line"> {
  readonly column: number;
  /** The line, or the part of it near the column, and under it a caret. It is empty where rucc has not seen the text. */
  readonly excerpt: string;
}

/** Says what the positions of instructions and symbols stand for. */
export interface Locator {
  /** What an error points at. */
  locate(position: number): Location;
  /** What a debugger shows, which for LLVM IR is the source that the text was made from. */
  origin(position: number): Place | undefined;
  /** The variable that a declaration or a symbol of data stands for. */
  variable?(position: number): DebugVariable | undefined;
  /** Whether origins are in a front end's source, and not in the IR's own text. Only those are printed with the IR. */
  readonly hasOwnSource?: boolean;
}

/** A named text. A position in it is a byte offset. */
export class Source implements Locator {
  readonly name: string;
  readonly bytes: Uint8Array;
  /** Where each line starts, once a debugger's place has been asked for. */
  private lineStarts: number[] | undefined = undefined;

  constructor(name: string, contents: Uint8Array | string) {
    this.name = name;
    const bytes = typeof contents === "string" ? encodeUtf8(contents) : contents;
    requireSourceSize(name, bytes.length);
    const byteOrderMark = bytes[0] === 0xef && bytes[1] === 0xbb && bytes[2] === 0xbf ? 3 : 0;
    // Always a plain Uint8Array, so that lexers see one shape whoever made the bytes.
    this.bytes = new Uint8Array(bytes.buffer, bytes.byteOffset + byteOrderMark, bytes.length - byteOrderMark);
  }

  locate(position: number): Location {
    const { bytes } = this;
    let line = 1;
    let start = 0;
    for (let end = bytes.indexOf(NEWLINE); end !== -1 && end < position; end = bytes.indexOf(NEWLINE, start)) {
      line++;
      start = end + 1;
    }
    const before = decodeUtf8(bytes.subarray(start, position));
    const after = decodeUtf8(bytes.subarray(position, position + QUOTED_CONTEXT)).split(/\r?\n|\r$/)[0];
    const lead = printable(before.length > QUOTED_CONTEXT ? `...${before.slice(-QUOTED_CONTEXT)}` : before);
    const excerpt = `${lead}${printable(after)}\n${lead.replace(/[^\t]/gu, " ")}^`;
    return { file: this.name, line, column: before.length + 1, excerpt };
  }

  /** The column counts bytes, as debuggers expect. */
  origin(position: number): Place {
    const starts = (this.lineStarts ??= findLineStarts(this.bytes));
    let low = 0;
    for (let high = starts.length; high - low > 1;) {
      const middle = (low + high) >>> 1;
      if (starts[middle] <= position) low = middle;
      else high = middle;
    }
    return { file: this.name, line: low + 1, column: position - starts[low] + 1 };
  }

  error(position: number, message: string): CompileError {
    return new CompileError(message, this.locate(position));
  }

  /** Refuses what is plainly not UTF-8 text, with a better message than a lexer could give. */
  requireText(): void {
    const { bytes } = this;
    if ((bytes[0] === 0xff && bytes[1] === 0xfe) || (bytes[0] === 0xfe && bytes[1] === 0xff)) {
      throw this.error(0, "the file is UTF-16; save it as UTF-8");
    }
    const zero = bytes.subarray(0, 1024).indexOf(0);
    if (zero !== -1) throw this.error(zero, "this is a binary file, and text was expected");
    // Read as one line, such a file could vanish into its first comment.
    const firstLineEnd = bytes.indexOf(NEWLINE);
    const stray = bytes.subarray(0, (firstLineEnd === -1 ? bytes.length : firstLineEnd) - 1).indexOf(CARRIAGE_RETURN);
    if (firstLineEnd !== 0 && stray !== -1) {
      throw this.error(stray, "lines end in a carriage return alone; save the file with LF or CRLF");
    }
  }
}

export function requireSourceSize(name: string, size: number): void {
  if (size > MAX_SOURCE_SIZE) throw new CompileError(`${name} is over 1 GiB, which is the most that rucc reads`);
}

function findLineStarts(bytes: Uint8Array): number[] {
  const starts = [0];
  for (let end = bytes.indexOf(NEWLINE); end !== -1; end = bytes.indexOf(NEWLINE, end + 1)) starts.push(end + 1);
  return starts;
}

/** Keeps the input from sending control codes to a terminal. */
function printable(text: string): string {
  return text.replace(/[^\t\P{Cc}]/gu, "?");
}

/** A fault in what the user gave us, as opposed to a bug in rucc. */
export class CompileError extends Error {
  override name = "CompileError";
  readonly location: Location | undefined;

  constructor(message: string, location?: Location) {
    super(message);
    this.location = location;
  }

  /** The message as a compiler prints it: the place, the cause, the line and a caret. */
  format(): string {
    const message = `error: ${printable(this.message)}`;
    if (this.location === undefined) return message;
    const { file, line, column, excerpt } = this.location;
    return `${file}:${line}:${column}: ${message}${excerpt === "" ? "" : "\n"}${excerpt}`;
  }
}
