/** The tokens that `.rir`, `.mir` and `.tree` share; spec/02-ir-text.md describes them. */
import { ByteBuffer } from "./byte-buffer.ts";
import type { CompileError, Source } from "./diagnostic.ts";
import type { Interner, Name } from "./interner.ts";
import { decodeUtf8 } from "./utf8.ts";

export enum Token {
  End,
  /** A keyword, an opcode or a block name. */
  Word,
  /** Anything that starts with a digit, or with `-` and a word character: `12`, `-0x1f`, `1.5e-3`, `-inf`. */
  Number,
  String,
  /** `%name` */
  Local,
  /** `@name` or `@"name"` */
  Global,
  /** `$name` */
  Dollar,
  /** One of `( ) [ ] { } , : = + - * ! < >`, or `->` or `...` */
  Punctuation,
}

const code = (character: string): number => character.charCodeAt(0);
const [NEWLINE, QUOTE, BACKSLASH, SEMICOLON, MINUS, PLUS, DOT, GREATER] = Array.from('\n"\\;-+.>', code);
const [OPEN_BRACE, CLOSE_BRACE] = Array.from("{}", code);

function byteClass(pattern: RegExp): Uint8Array {
  return Uint8Array.from({ length: 256 }, (_, byte) => Number(pattern.test(String.fromCharCode(byte))));
}

const IS_WORD = byteClass(/[\w.\x80-\xff]/);
const IS_SPACE = byteClass(/[ \t\r\n]/);
const IS_DIGIT = byteClass(/\d/);
const IS_PUNCTUATION = byteClass(/[()[\]{},:=+\-*!<>]/);
const SIGILS = new Map([
  [code("%"), Token.Local],
  [code("@"), Token.Global],
  [code("$"), Token.Dollar],
]);

export class Lexer {
  readonly source: Source;
  token = Token.End;
  /** The token's text, without a sigil. It is empty for anything quoted. */
  text = "";
  /** Where the token starts. */
  position = 0;
  /** Whether the token is the first of its line. */
  startsLine = true;

  private end = 0;
  private readonly unquoted = new ByteBuffer();

  constructor(source: Source) {
    source.requireText();
    this.source = source;
    this.advance();
  }

  advance(): void {
    const bytes = this.source.bytes;
    const start = this.skipBlanks();
    this.position = start;
    this.text = "";
    if (start >= bytes.length) {
      this.token = Token.End;
      this.startsLine = true;
      return;
    }
    const first = bytes[start];
    const sigil = SIGILS.get(first);
    if (first === QUOTE) this.scanQuoted(Token.String, start);
    else if (sigil === Token.Global && bytes[start + 1] === QUOTE) this.scanQuoted(sigil, start + 1);
    else if (sigil !== undefined) this.scanName(sigil, start + 1);
    else if (IS_DIGIT[first] || (first === MINUS && IS_WORD[bytes[start + 1]])) this.scanNumber(start);
    else if (first === MINUS && bytes[start + 1] === GREATER) this.take(Token.Punctuation, start, start + 2);
    else if (first === DOT && bytes[start + 1] === DOT && bytes[start + 2] === DOT) {
      this.take(Token.Punctuation, start, start + 3);
    } else if (IS_WORD[first]) this.scanName(Token.Word, start);
    else if (IS_PUNCTUATION[first]) this.take(Token.Punctuation, start, start + 1);
    else throw this.error(`unexpected character '${String.fromCharCode(first)}'`);
  }

  /** Goes back, or on, to the token that starts at `position`. */
  seek(position: number): void {
    this.end = position;
    this.advance();
  }

  /** Consumes a `{` and everything through its matching `}`, without making tokens of it. */
  skipBraces(): void {
    if (!this.at("{")) throw this.expected("'{'");
    const bytes = this.source.bytes;
    let depth = 0;
    for (let offset = this.position; offset < bytes.length; offset++) {
      const byte = bytes[offset];
      if (byte === SEMICOLON) {
        while (offset < bytes.length && bytes[offset] !== NEWLINE) offset++;
      } else if (byte === QUOTE) {
        this.scanQuoted(Token.String, offset);
        offset = this.end - 1;
      } else if (byte === OPEN_BRACE) depth++;
      else if (byte === CLOSE_BRACE && --depth === 0) {
        this.seek(offset + 1);
        return;
      }
    }
    throw this.error("this '{' is never closed");
  }

  /** Whether the token is of this kind. A call, so that the type checker does not assume it outlasts `advance`. */
  is(token: Token): boolean {
    return this.token === token;
  }

  /** Whether the token is this word or punctuation. */
  at(text: string): boolean {
    return this.text === text && (this.token === Token.Word || this.token === Token.Punctuation);
  }

  /** Consumes this word or punctuation if it is next. */
  accept(text: string): boolean {
    if (!this.at(text)) return false;
    this.advance();
    return true;
  }

  expect(text: string): void {
    if (!this.accept(text)) throw this.expected(`'${text}'`);
  }

  /** Consumes a token of this kind and returns its text. `what` describes it for the error. */
  read(token: Token, what: string): string {
    if (this.token !== token) throw this.expected(what);
    const text = this.text;
    this.advance();
    return text;
  }

  /** Consumes a decimal or hexadecimal integer of any size. */
  readBigInt(): bigint {
    if (this.token !== Token.Number || !/^-?(\d+|0x[\da-f]+)$/i.test(this.text)) throw this.expected("an integer");
    const text = this.read(Token.Number, "an integer");
    return text.startsWith("-") ? -BigInt(text.slice(1)) : BigInt(text);
  }

  readInteger(min: number, max: number): number {
    const position = this.position;
    const value = this.readBigInt();
    if (value < min || value > max) throw this.error(`expected an integer from ${min} to ${max}`, position);
    return Number(value);
  }

  /** Consumes `+N` or `-N` if one follows on this line. */
  readOffset(min: number, max: number): number {
    if (this.startsLine) return 0;
    if (this.accept("+") || (this.token === Token.Number && this.text.startsWith("-"))) {
      return this.readInteger(min, max);
    }
    return this.accept("-") ? 0 - this.readInteger(-max, -min) : 0;
  }

  readString(): Uint8Array {
    if (this.token !== Token.String) throw this.expected("a string");
    const bytes = this.unquoted.view().slice();
    this.advance();
    return bytes;
  }

  readGlobal(names: Interner): Name {
    if (this.token !== Token.Global) throw this.expected("a symbol such as @main");
    const quoted = this.unquoted.view();
    if (this.text === "" && (quoted.length === 0 || quoted.includes(0))) {
      throw this.error("a symbol's name cannot be empty or hold a zero byte");
    }
    const name =
      this.text === ""
        ? names.internBytes(quoted, 0, quoted.length)
        : names.internBytes(this.source.bytes, this.position + 1, this.end);
    this.advance();
    return name;
  }

  error(message: string, position = this.position): CompileError {
    return this.source.error(position, message);
  }

  expected(what: string): CompileError {
    if (this.token === Token.End) return this.error(`expected ${what}, but the file ends here`);
    const found = decodeUtf8(this.source.bytes.subarray(this.position, Math.min(this.end, this.position + 40)));
    return this.error(`expected ${what}, found '${found}'`);
  }

  private skipBlanks(): number {
    const bytes = this.source.bytes;
    let offset = this.end;
    this.startsLine = offset === 0;
    for (let inComment = false; offset < bytes.length; offset++) {
      const byte = bytes[offset];
      if (byte === NEWLINE) {
        this.startsLine = true;
        inComment = false;
      } else if (byte === SEMICOLON) inComment = true;
      else if (!inComment && !IS_SPACE[byte]) break;
    }
    return offset;
  }

  private scanName(token: Token, start: number): void {
    const bytes = this.source.bytes;
    let end = start;
    while (end < bytes.length && IS_WORD[bytes[end]]) end++;
    if (end === start) throw this.error(`expected a name after '${String.fromCharCode(bytes[start - 1])}'`);
    this.take(token, start, end);
  }

  private scanNumber(start: number): void {
    this.scanName(Token.Number, bytesAfterSign(this.source.bytes, start));
    const sign = this.source.bytes[this.end];
    if ((sign === PLUS || sign === MINUS) && /^[\d.]+e$/i.test(this.text)) this.scanName(Token.Number, this.end + 1);
    this.take(Token.Number, start, this.end);
  }

  private scanQuoted(token: Token, quote: number): void {
    const bytes = this.source.bytes;
    this.unquoted.clear();
    let offset = quote + 1;
    for (; bytes[offset] !== QUOTE; offset++) {
      if (offset >= bytes.length || bytes[offset] === NEWLINE) throw this.error("this string is not closed", quote);
      if (bytes[offset] !== BACKSLASH) {
        this.unquoted.u8(bytes[offset]);
        continue;
      }
      const digits = String.fromCharCode(bytes[offset + 1], bytes[offset + 2]);
      if (!/^[\da-f]{2}$/i.test(digits)) throw this.error("an escape is two hexadecimal digits, as in \\0A", offset);
      this.unquoted.u8(parseInt(digits, 16));
      offset += 2;
    }
    this.token = token;
    this.end = offset + 1;
  }

  private take(token: Token, start: number, end: number): void {
    const bytes = this.source.bytes;
    let text = "";
    let union = 0;
    // Tokens are short and nearly always ASCII, where this beats a call into the decoder.
    for (let index = start; index < end; index++) {
      text += String.fromCharCode(bytes[index]);
      union |= bytes[index];
    }
    this.token = token;
    this.text = union < 0x80 ? text : decodeUtf8(bytes.subarray(start, end));
    if (union >= 0x80) this.checkCharacters();
    this.end = end;
  }

  private checkCharacters(): void {
    if (this.text.includes("\ufffd")) throw this.error("this is not UTF-8; save the file as UTF-8");
    if (/\s/.test(this.text)) throw this.error("this is a no-break or other special space; use a plain one");
  }
}

function bytesAfterSign(bytes: Uint8Array, start: number): number {
  return bytes[start] === MINUS ? start + 1 : start;
}

/** Bytes as a string token. */
export function quote(bytes: Uint8Array): string {
  let text = '"';
  for (const byte of bytes) {
    const plain = byte >= 0x20 && byte < 0x7f && byte !== QUOTE && byte !== BACKSLASH;
    text += plain ? String.fromCharCode(byte) : `\\${byte.toString(16).toUpperCase().padStart(2, "0")}`;
  }
  return `${text}"`;
}

/** A name as a symbol token. */
export function formatGlobal(names: Interner, name: Name): string {
  const text = names.text(name);
  return /^[\w.]+$/.test(text) && text.length === names.bytes(name).length
    ? `@${text}`
    : `@${quote(names.bytes(name))}`;
}

/** An offset as `readOffset` reads it. */
export function formatOffset(offset: number): string {
  return offset === 0 ? "" : offset > 0 ? `+${offset}` : `${offset}`;
}
