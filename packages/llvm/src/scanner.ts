/**
 * Reads the tokens of LLVM IR straight from its bytes. There are no token objects: the parser looks at the next byte,
 * and asks for what it expects there.
 *
 * Between calls the scanner rests on the first byte of a token. A read past the end of the text gives undefined, which
 * is in no class of bytes and so ends any token.
 */
import type { CompileError, Interner, Name, Source } from "@rucc/base";
import { ByteBuffer, decodeUtf8, isPowerOfTwo } from "@rucc/base/internal";
import { Keyword, KEYWORD_TRIE, spelling, Trie, WORD_COLUMN } from "./keyword.ts";

export enum Char {
  End = -1,
  Tab = 0x09,
  Newline = 0x0a,
  Return = 0x0d,
  Space = 0x20,
  Bang = 0x21,
  Quote = 0x22,
  Hash = 0x23,
  Dollar = 0x24,
  Percent = 0x25,
  OpenParen = 0x28,
  CloseParen = 0x29,
  Star = 0x2a,
  Plus = 0x2b,
  Comma = 0x2c,
  Minus = 0x2d,
  Dot = 0x2e,
  Zero = 0x30,
  Nine = 0x39,
  Colon = 0x3a,
  Semicolon = 0x3b,
  Less = 0x3c,
  Equals = 0x3d,
  Greater = 0x3e,
  At = 0x40,
  OpenBracket = 0x5b,
  Backslash = 0x5c,
  CloseBracket = 0x5d,
  Caret = 0x5e,
  LowerA = 0x61,
  LowerI = 0x69,
  LowerP = 0x70,
  LowerR = 0x72,
  LowerT = 0x74,
  OpenBrace = 0x7b,
  CloseBrace = 0x7d,
}

export enum Limit {
  /** The least number that is not read as a small integer. */
  SmallInteger = 1_000_000_000,
  /** How deep types and constants may nest. */
  Nesting = 256,
}

export function isDigit(byte: Char): boolean {
  return byte >= Char.Zero && byte <= Char.Nine;
}

export class Scanner {
  readonly source: Source;
  readonly bytes: Uint8Array & Record<number, Char>;
  position = 0;
  /** The byte at `position`. */
  next = Char.End;
  /** Names what is being read, for refusals. */
  describeSubject: () => string = () => "this module";

  /** The last word that `keyword` looked at, since a parser often looks before it takes. */
  private wordStart = -1;
  private wordEnd = 0;
  private word = Keyword.None;
  private depth = 0;
  private readonly unquoted = new ByteBuffer();

  constructor(source: Source) {
    this.source = source;
    this.bytes = source.bytes;
  }

  /** Starts afresh at a position, whatever error ended the last read. */
  restart(position: number): void {
    this.depth = 0;
    this.moveTo(position);
  }

  /** Goes to the first token at or after a position. */
  moveTo(position: number): void {
    let byte = this.bytes[position];
    if (byte === Char.Space) byte = this.bytes[++position];
    if (byte > Char.Space && byte !== Char.Semicolon) {
      this.position = position;
      this.next = byte;
    } else this.skipBlanks(position);
  }

  private skipBlanks(position: number): void {
    const { bytes } = this;
    const { length } = bytes;
    for (; position < length; position++) {
      const byte = bytes[position];
      if (byte === Char.Space || byte === Char.Newline) continue;
      if (byte === Char.Semicolon) {
        while (position < length && bytes[position] !== Char.Newline) position++;
      } else if (byte !== Char.Return && byte !== Char.Tab) {
        this.position = position;
        this.next = byte;
        return;
      }
    }
    this.position = length;
    this.next = Char.End;
  }

  at(byte: Char): boolean {
    return this.next === byte;
  }

  accept(byte: Char): boolean {
    if (this.next !== byte) return false;
    this.moveTo(this.position + 1);
    return true;
  }

  expect(byte: Char): void {
    if (this.next !== byte) throw this.expectedByte(byte);
    this.moveTo(this.position + 1);
  }

  /** Whether the bytes at a position spell `text`, whose characters are bytes. */
  startsWith(text: string, position = this.position): boolean {
    const bytes: Uint8Array = this.bytes;
    for (let index = 0; index < text.length; index++)
      if (bytes[position + index] !== text.charCodeAt(index)) return false;
    return true;
  }

  acceptEllipsis(): boolean {
    if (!this.startsWith("...")) return false;
    this.moveTo(this.position + 3);
    return true;
  }

  /** The keyword that comes next. It is not consumed. */
  keyword(): Keyword {
    return this.wordStart === this.position ? this.word : this.scanWord();
  }

  private scanWord(): Keyword {
    const { bytes } = this;
    let end = (this.wordStart = this.position);
    let state: number = Trie.Root;
    for (let column = WORD_COLUMN[bytes[end]]; column > 0; column = WORD_COLUMN[bytes[++end]]) {
      state = KEYWORD_TRIE[state + column];
    }
    this.wordEnd = end;
    return (this.word = bytes[end] === Char.Colon ? Keyword.BlockLabel : KEYWORD_TRIE[state]);
  }

  /** Consumes the word that `keyword` looked at. */
  takeWord(): void {
    this.moveTo(this.wordEnd);
  }

  /** Consumes that word, and any arguments in parentheses that touch it. */
  takeWordAndArguments(): void {
    const hasArguments = this.bytes[this.wordEnd] === Char.OpenParen;
    this.takeWord();
    if (hasArguments) this.skipGroup();
  }

  acceptKeyword(keyword: Keyword): boolean {
    if (this.keyword() !== keyword) return false;
    this.takeWord();
    return true;
  }

  expectKeyword(keyword: Keyword): void {
    if (!this.acceptKeyword(keyword)) throw this.expected(`'${spelling(keyword)}'`);
  }

  skipFlags(): void {
    while (this.keyword() === Keyword.Flag) this.takeWord();
  }

  /** The word or the number that comes next. It is not consumed. */
  text(): string {
    const { bytes } = this;
    let end = this.position;
    while (WORD_COLUMN[bytes[end]] > 0 || bytes[end] === Char.Plus) end++;
    return decodeUtf8(bytes.subarray(this.position, end));
  }

  /** Consumes a decimal integer of small magnitude. Given anything else, it stays and returns `Limit.SmallInteger`. */
  readSmallInteger(): number {
    const { bytes } = this;
    const negative = this.next === Char.Minus;
    const start = negative ? this.position + 1 : this.position;
    let end = start;
    let value = 0;
    let byte = bytes[end];
    for (; isDigit(byte) && end - start < 9; byte = bytes[++end]) value = value * 10 + byte - Char.Zero;
    if (end === start || WORD_COLUMN[byte] > 0) return Limit.SmallInteger;
    this.moveTo(end);
    return negative ? 0 - value : value;
  }

  /** Consumes a count or an index. */
  readUnsigned(): number {
    if (!isDigit(this.next)) throw this.expected("a number");
    const small = this.readSmallInteger();
    if (isSmall(small)) return small;
    const text = this.text();
    if (!/^\d{1,15}$/.test(text)) throw this.expected("a number of at most 15 digits");
    this.moveTo(this.position + text.length);
    return Number(text);
  }

  readAlignment(): number {
    const start = this.position;
    const alignment = this.readUnsigned();
    if (!isPowerOfTwo(alignment) || alignment > 1 << 30) {
      throw this.error("an alignment is a power of two, up to 2^30", start);
    }
    return alignment;
  }

  /** Consumes the bare or quoted name that starts at `start`, which is just past any sigil. */
  readName(names: Interner, start: number): Name {
    const { bytes } = this;
    if (bytes[start] === Char.Quote) {
      this.moveTo(start);
      const name = this.readString();
      if (name.length === 0 || name.includes(0)) throw this.error("a name cannot be empty or hold a zero byte", start);
      return names.internBytes(name, 0, name.length);
    }
    let end = start;
    while (WORD_COLUMN[bytes[end]] > 0) end++;
    if (end === start) throw this.error("expected a name", start);
    this.moveTo(end);
    return names.internBytes(bytes, start, end);
  }

  /** Consumes a string. Its bytes last until the next one is read. */
  readString(): Uint8Array {
    const { bytes, unquoted } = this;
    const end = this.closingQuote();
    unquoted.clear();
    for (let index = this.position + 1; index < end; index++) {
      if (bytes[index] !== Char.Backslash) unquoted.u8(bytes[index]);
      else if (bytes[index + 1] === Char.Backslash) unquoted.u8(bytes[++index]);
      else {
        const byte = (hexDigit(bytes[index + 1]) << 4) | hexDigit(bytes[index + 2]);
        if (byte < 0) throw this.error("an escape is two hexadecimal digits, as in \\0A", index);
        unquoted.u8(byte);
        index += 2;
      }
    }
    this.moveTo(end + 1);
    return unquoted.view();
  }

  readText(): string {
    return decodeUtf8(this.readString());
  }

  private closingQuote(): number {
    const { bytes } = this;
    if (this.next !== Char.Quote) throw this.expected("a string");
    let end = this.position + 1;
    for (; bytes[end] !== Char.Quote; end++) {
      if (end >= bytes.length || bytes[end] === Char.Newline) throw this.error("this string is not closed");
    }
    return end;
  }

  /** Consumes a comma and says that more of the list follows, or consumes the metadata that trails the list. */
  continues(): boolean {
    while (this.accept(Char.Comma)) {
      if (this.next !== Char.Bang) return true;
      this.skipAttachment();
    }
    return false;
  }

  /** Skips a pair such as `!tbaa !3`. */
  skipAttachment(): void {
    this.skipMetadata();
    this.skipMetadata();
  }

  /** Skips `!name`, `!3`, `!"text"`, `!{...}` or `!Name(...)`. */
  skipMetadata(): void {
    const { bytes } = this;
    if (this.next !== Char.Bang) throw this.expected("metadata");
    let end = this.position + 1;
    while (WORD_COLUMN[bytes[end]] > 0) end++;
    const named = end > this.position + 1;
    const opener = bytes[end];
    if (!named && opener !== Char.OpenBrace && opener !== Char.Quote) throw this.expected("metadata");
    this.moveTo(end);
    if (!named || opener === Char.OpenParen) this.skipGroup();
  }

  /** Skips a string, or all up to a matching bracket, or failing those one byte. */
  skipGroup(): void {
    const start = this.position;
    let open = 0;
    do {
      const byte = this.next;
      if (byte === Char.End) throw this.error("this is not closed before the file ends", start);
      if (byte === Char.OpenParen || byte === Char.OpenBrace || byte === Char.OpenBracket) open++;
      else if (byte === Char.CloseParen || byte === Char.CloseBrace || byte === Char.CloseBracket) open--;
      this.moveTo((byte === Char.Quote ? this.closingQuote() : this.position) + 1);
    } while (open > 0);
  }

  skipLine(): void {
    const end = this.bytes.indexOf(Char.Newline, this.position);
    this.skipBlanks(end === -1 ? this.bytes.length : end);
  }

  /** Brackets each level of a recursive read, so that no input overflows the stack. */
  enter(): void {
    if (++this.depth > (Limit.Nesting as number)) throw this.refuse(`nesting over ${Limit.Nesting} levels deep`);
  }

  leave(): void {
    this.depth--;
  }

  error(message: string, position = this.position): CompileError {
    return this.source.error(position, message);
  }

  expected(what: string): CompileError {
    if (this.next === Char.End) return this.error(`expected ${what}, but the file ends here`);
    const ahead = decodeUtf8(this.bytes.subarray(this.position, this.position + 40));
    return this.error(`expected ${what}, found '${/^[%@!#]?[-\w$.+]+|^./su.exec(ahead)?.[0] ?? ""}'`);
  }

  private expectedByte(byte: Char): CompileError {
    return this.expected(`'${String.fromCharCode(byte)}'`);
  }

  /** An error for valid LLVM IR that rucc does not compile. */
  refuse(construct: string, position = this.position, wayOut?: string): CompileError {
    const message = `${this.describeSubject()} uses ${construct}, which rucc does not support`;
    return this.error(wayOut === undefined ? message : `${message}; ${wayOut}`, position);
  }
}

/** Whether `readSmallInteger` found one. */
export function isSmall(value: Limit): boolean {
  return value !== Limit.SmallInteger;
}

/** The value of a hexadecimal digit, or -1. */
function hexDigit(byte: Char): number {
  if (isDigit(byte)) return byte - Char.Zero;
  const letter = (byte | 0x20) - 0x61;
  return letter >= 0 && letter < 6 ? letter + 10 : -1;
}
