/**
 * Reads the tokens of LLVM IR straight from its bytes, one ahead of the parser.
 *
 * There are no token objects. A token is its first byte, and where it is a keyword or holds a small number, that too.
 * Names and strings are read only when the parser asks. A read past the end of the text gives undefined, which is in
 * no class of bytes and so ends any token.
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
  LowerD = 0x64,
  LowerI = 0x69,
  OpenBrace = 0x7b,
  CloseBrace = 0x7d,
}

/** Four bytes read as one little-endian integer. */
enum Quad {
  /** `ptr`, `i32` and `i64`, each with a space. */
  Ptr = 0x20_72_74_70,
  I32 = 0x20_32_33_69,
  I64 = 0x20_34_36_69,
  /** `, al` and `ign `. */
  CommaAl = 0x6c_61_20_2c,
  Ign = 0x20_6e_67_69,
  Spaces = 0x20_20_20_20,
  /** A newline and two spaces. */
  Indent = 0x20_20_0a,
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
  /** Where the token starts, and its first byte. */
  position = 0;
  next = Char.End;
  /** The number in a token such as `12`, `-12`, `%12`, `#12` or `i12`, or else `Limit.SmallInteger`. */
  number: number = Limit.SmallInteger;
  /** Names what is being read, for refusals. */
  describeSubject: () => string = () => "this module";

  private word = Keyword.None;
  /** Where a word or a number ends. Any other token ends after one byte. */
  private end = 0;
  private readonly view: DataView;
  private depth = 0;
  private readonly unquoted = new ByteBuffer();

  constructor(source: Source) {
    this.source = source;
    this.bytes = source.bytes;
    this.view = new DataView(source.bytes.buffer, source.bytes.byteOffset, source.bytes.length);
  }

  /** Starts afresh at a position, whatever error ended the last read. */
  restart(position: number): void {
    this.depth = 0;
    this.moveTo(position);
  }

  /**
   * Scans the first token at or after a position. It is one function on purpose: too large for V8 to inline, it is
   * optimised once and early, and keeps every caller small.
   */
  moveTo(from: number): void {
    const { bytes } = this;
    const { length } = bytes;
    const columns = WORD_COLUMN;
    // V8 checks a typed array afresh in each turn of a loop, so the commonest cases get by without one.
    let position = from | 0;
    let first = position + 4 < length ? bytes[position] : Char.End;
    if (first === Char.Space) first = bytes[++position];
    if (first <= Char.Space || first === Char.Semicolon) {
      position = this.skipBlanks(position) | 0;
      first = position < length ? bytes[position] : Char.End;
    }
    this.position = position;
    this.next = first;
    let end = position + 1;
    let word = Keyword.None;
    let number: number = Limit.SmallInteger;

    const quad: Quad = first >= Char.LowerI && position + 4 <= length ? this.view.getInt32(position, true) : 0;
    if (quad === Quad.Ptr || quad === Quad.I32 || quad === Quad.I64) {
      end = position + 3;
      if (quad === Quad.Ptr) word = Keyword.Ptr;
      else number = quad === Quad.I32 ? 32 : 64;
    } else if (first !== Char.Comma && first !== Char.Equals && first !== Char.End) {
      const prefixed = first === Char.Percent || first === Char.LowerI || first === Char.Minus || first === Char.Hash;
      const digits = prefixed ? end : position;
      let value = 0;
      let byte = prefixed ? bytes[digits] : first;
      for (end = digits; byte >= Char.Zero && byte <= Char.Nine; byte = bytes[++end]) {
        value = (value * 10 + byte - Char.Zero) | 0;
      }
      if (end > digits && end - digits <= 9 && !(columns[byte] > 0) && (byte !== Char.Colon || !prefixed)) {
        number = first === Char.Minus ? 0 - value : value;
      } else {
        const trie = KEYWORD_TRIE;
        let state: number = Trie.Columns;
        byte = first;
        end = position;
        for (let column = columns[byte]; column > 0; column = columns[(byte = bytes[++end])])
          state = trie[state + column];
        if (end === position) end++;
        else word = byte === Char.Colon ? Keyword.BlockLabel : trie[state];
      }
    }
    this.end = end;
    this.word = word;
    this.number = number;
  }

  /** Where the spaces and comments at a position end. */
  private skipBlanks(position: number): number {
    const { bytes, view } = this;
    const { length } = bytes;
    while (position < length) {
      const byte = bytes[position];
      if (byte === Char.Semicolon) position = this.endOfLine(position);
      else if (byte !== Char.Newline && byte !== Char.Space && byte !== Char.Return && byte !== Char.Tab) break;
      else {
        // Instructions are indented by two spaces, and labels are padded with dozens.
        const quad: Quad = position + 4 <= length ? view.getInt32(position, true) : 0;
        position += quad === Quad.Spaces ? 4 : quad << 8 === Quad.Indent << 8 ? 3 : 1;
      }
    }
    return position;
  }

  private endOfLine(position: number): number {
    const { bytes } = this;
    while (position < bytes.length && bytes[position] !== Char.Newline) position++;
    return position;
  }

  /** Consumes the token. */
  advance(): void {
    this.moveTo(this.end);
  }

  at(byte: Char): boolean {
    return this.next === byte;
  }

  accept(byte: Char): boolean {
    if (this.next !== byte) return false;
    this.advance();
    return true;
  }

  expect(byte: Char): void {
    if (this.next !== byte) throw this.expectedByte(byte);
    this.advance();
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

  keyword(): Keyword {
    return this.word;
  }

  /** Consumes a word, and any arguments in parentheses that touch it. */
  skipWordAndArguments(): void {
    const hasArguments = this.bytes[this.end] === Char.OpenParen;
    this.advance();
    if (hasArguments) this.skipGroup();
  }

  acceptKeyword(keyword: Keyword): boolean {
    if (this.keyword() !== keyword) return false;
    this.advance();
    return true;
  }

  expectKeyword(keyword: Keyword): void {
    if (!this.acceptKeyword(keyword)) throw this.expected(`'${spelling(keyword)}'`);
  }

  skipFlags(): void {
    while (this.keyword() === Keyword.Flag) this.advance();
  }

  /** Consumes the promise `inrange(a, b)`, or the bare word that LLVM 18 puts before an index. */
  skipInRange(): void {
    if (this.word === Keyword.InRange) this.skipWordAndArguments();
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
    const { number, next } = this;
    if (!isSmall(number) || (next !== Char.Minus && !isDigit(next))) return Limit.SmallInteger;
    this.advance();
    return number;
  }

  /** Consumes a count or an index. */
  readUnsigned(): number {
    const { number } = this;
    if (!isDigit(this.next) || !isSmall(number)) return this.readLargeUnsigned();
    this.advance();
    return number;
  }

  private readLargeUnsigned(): number {
    const text = this.text();
    if (!/^\d+$/.test(text)) throw this.expected("a number");
    if (text.length > 15) throw this.error("this number is too large");
    this.moveTo(this.position + text.length);
    return Number(text);
  }

  /** Consumes `, align N` in one step if it is spaced as LLVM spaces it and N is one digit. Returns N, or else 0. */
  acceptUsualAlignment(): number {
    const { bytes, view, position } = this;
    if (position + 10 > bytes.length) return 0;
    const first: Quad = view.getInt32(position, true);
    const second: Quad = view.getInt32(position + 4, true);
    const alignment = bytes[position + 8] - Char.Zero;
    const isPower = alignment === 8 || alignment === 4 || alignment === 1 || alignment === 2;
    if (first !== Quad.CommaAl || second !== Quad.Ign || !isPower || WORD_COLUMN[bytes[position + 9]] > 0) return 0;
    this.moveTo(position + 9);
    return alignment;
  }

  readAlignment(): number {
    const start = this.position;
    const alignment = this.readUnsigned();
    if (!isPowerOfTwo(alignment) || alignment > 1 << 30) {
      throw this.error("an alignment is a power of two, up to 2^30", start);
    }
    return alignment;
  }

  /** Consumes `, align N` and returns N, or 0 if it is not there. */
  readTrailingAlignment(): number {
    const usual = this.acceptUsualAlignment();
    if (usual !== 0) return usual;
    if (!this.continues()) return 0;
    this.expectKeyword(Keyword.Align);
    return this.readAlignment();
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
    const end = this.endOfName(start);
    if (end === start) throw this.error("expected a name", start);
    this.moveTo(end);
    return names.internBytes(bytes, start, end);
  }

  private endOfName(start: number): number {
    const { bytes } = this;
    const columns = WORD_COLUMN;
    let end = start;
    while (columns[bytes[end]] > 0) end++;
    return end;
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
    return this.next === Char.Comma && this.passComma();
  }

  private passComma(): boolean {
    while (this.accept(Char.Comma)) {
      if (this.next !== Char.Bang) return true;
      this.skipAttachment();
    }
    return false;
  }

  skipDebugRecord(): void {
    if (!this.startsWith("#dbg_")) throw this.expected("an instruction");
    this.expect(Char.Hash);
    this.skipWordAndArguments();
  }

  /** Consumes a directive that only orders the uses of a value in LLVM's memory, if one comes next. */
  acceptUseListOrder(): boolean {
    if (this.word !== Keyword.UseListOrder) return false;
    this.skipLine();
    return true;
  }

  /** Skips a pair such as `!tbaa !3`. */
  skipAttachment(): void {
    const { bytes } = this;
    const name = this.endOfName(this.position + 1);
    const numbered = bytes[name] === Char.Space && bytes[name + 1] === Char.Bang && isDigit(bytes[name + 2]);
    if (numbered) this.moveTo(this.endOfName(name + 3));
    else {
      this.skipMetadata();
      this.skipMetadata();
    }
  }

  /** Skips `!name`, `!3`, `!"text"`, `!{...}` or `!Name(...)`. */
  skipMetadata(): void {
    const { bytes } = this;
    if (this.next !== Char.Bang) throw this.expected("metadata");
    const end = this.endOfName(this.position + 1);
    const named = end > this.position + 1;
    const opener = bytes[end];
    if (!named && opener !== Char.OpenBrace && opener !== Char.Quote) throw this.expected("metadata");
    this.moveTo(end);
    if (!named || opener === Char.OpenParen) this.skipGroup();
  }

  /** Skips a string, or all up to a matching bracket, or failing those one token. */
  skipGroup(): void {
    const start = this.position;
    let open = 0;
    do {
      const byte = this.next;
      if (byte === Char.End) throw this.error("this is not closed before the file ends", start);
      if (byte === Char.OpenParen || byte === Char.OpenBrace || byte === Char.OpenBracket) open++;
      else if (byte === Char.CloseParen || byte === Char.CloseBrace || byte === Char.CloseBracket) open--;
      this.moveTo(byte === Char.Quote ? this.closingQuote() + 1 : this.end);
    } while (open > 0);
  }

  skipLine(from = this.position): void {
    this.moveTo(this.endOfLine(from));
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
    if (/^[^\S\p{ASCII}]/u.test(ahead)) return this.error("this is a no-break or other special space; use a plain one");
    return this.error(`expected ${what}, found '${/^[%@!#]?[-\w$.+]+|^./su.exec(ahead)?.[0] ?? ""}'`);
  }

  private expectedByte(byte: Char): CompileError {
    return this.expected(`'${String.fromCharCode(byte)}'`);
  }

  refuseAddressSpace(): CompileError {
    return this.refuse("an address space", this.position, "use an ordinary pointer");
  }

  /** An error for valid LLVM IR that rucc does not compile. */
  refuse(construct: string, position = this.position, wayOut?: string): CompileError {
    const message = `${this.describeSubject()} uses ${construct}, which rucc does not support`;
    return this.error(wayOut === undefined ? message : `${message}; ${wayOut}`, position);
  }
}

/** Whether a token held a small number. */
export function isSmall(value: Limit): boolean {
  return value !== Limit.SmallInteger;
}

/** The value of a hexadecimal digit, or -1. */
function hexDigit(byte: Char): number {
  if (isDigit(byte)) return byte - Char.Zero;
  const letter = (byte | 0x20) - 0x61;
  return letter >= 0 && letter < 6 ? letter + 10 : -1;
}
