/**
 * A place in a line that is spaced exactly as LLVM prints it. With the spacing known, there is no token to look ahead to
 * and no blank to skip, and a phrase such as `, align ` is two comparisons.
 *
 * Each method takes what it names and moves on, or says that it is not there. After that the place means nothing.
 */
import { type Func, NO_VALUE, Type, type Value } from "@rucc/ir";
import { Keyword, KEYWORD_TRIE, Trie, WORD_COLUMN } from "../keyword.ts";
import { type LocalKey, type Locals, UNNAMED } from "../locals.ts";
import { Char, isDigit, isSmall, Limit, type Scanner } from "../scanner.ts";
import { Kind, type LlvmType } from "../type.ts";
import type { TypeTable } from "../type-table.ts";

export const MISSING = -1;
/** The most bytes that are looked at past one that matches nothing. */
export const LOOKAHEAD = 16;
const MAX_DIGITS = 9;

/** Up to eight bytes of text, as its first four and its last four. A shorter one is compared through a mask. */
export class Phrase {
  readonly length: number;
  readonly mask: number;
  readonly head: number;
  readonly tailOffset: number;
  readonly tail: number;

  constructor(text: string) {
    const quadAt = (start: number): number =>
      [0, 1, 2, 3].reduce((quad, index) => quad | (text.charCodeAt(start + index) << (8 * index)), 0);
    this.length = text.length;
    this.mask = text.length < 4 ? (1 << (8 * text.length)) - 1 : -1;
    this.head = quadAt(0);
    this.tailOffset = Math.max(text.length - 4, 0);
    this.tail = quadAt(this.tailOffset);
  }
}

const [PTR, NULL] = ["ptr", "null"].map((text) => new Phrase(text));

export class Line {
  at = 0;
  readonly bytes: Scanner["bytes"];
  private readonly view: DataView;
  private readonly types: TypeTable;
  private readonly locals: Locals;

  constructor({ bytes }: Scanner, types: TypeTable, locals: Locals) {
    this.bytes = bytes;
    this.view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
    this.types = types;
    this.locals = locals;
  }

  /** It stays if the phrase is not there. */
  accept(phrase: Phrase): boolean {
    const { view, at } = this;
    if ((view.getInt32(at, true) & phrase.mask) !== phrase.head) return false;
    if (phrase.tailOffset > 0 && view.getInt32(at + phrase.tailOffset, true) !== phrase.tail) return false;
    this.at = at + phrase.length;
    return true;
  }

  acceptSpace(): boolean {
    return this.bytes[this.at++] === Char.Space;
  }

  /** A word, and the space after it. */
  keyword(): Keyword {
    const { bytes } = this;
    const trie = KEYWORD_TRIE;
    const columns = WORD_COLUMN;
    let { at } = this;
    let state: number = Trie.Columns;
    for (let column = columns[bytes[at]]; column > 0; column = columns[bytes[++at]]) state = trie[state + column];
    this.at = at + 1;
    return bytes[at] === Char.Space ? trie[state] : Keyword.None;
  }

  /** Digits that are a whole token, or MISSING. */
  number(): number {
    const { bytes, at: start } = this;
    let at = start;
    let value = 0;
    let byte = bytes[at];
    for (; isDigit(byte); byte = bytes[++at]) value = (value * 10 + byte - Char.Zero) | 0;
    this.at = at;
    return at === start || at - start > MAX_DIGITS || WORD_COLUMN[byte] > 0 || byte === Char.Colon ? MISSING : value;
  }

  /** A number with any sign, or `Limit.SmallInteger`. */
  signedNumber(): number {
    const isNegative = this.bytes[this.at] === Char.Minus;
    if (isNegative) this.at++;
    const value = this.number();
    return value === MISSING ? Limit.SmallInteger : isNegative ? 0 - value : value;
  }

  /** `%12` or `%name`, or UNNAMED. */
  key(): LocalKey {
    const { bytes, locals } = this;
    if (bytes[this.at++] !== Char.Percent) return UNNAMED;
    const start = this.at;
    if (!isDigit(bytes[start])) return this.skipName() ? locals.keyOfName(start, this.at) : UNNAMED;
    const number = this.number();
    return number === MISSING ? UNNAMED : locals.keyOfNumber(number);
  }

  /** `ptr`, or an integer type that the IR has. */
  scalarType(): LlvmType | undefined {
    if (this.bytes[this.at] !== Char.LowerI) return this.accept(PTR) ? this.types.ptr : undefined;
    this.at++;
    const type = this.types.knownInteger(this.number());
    return type?.legal === true && type.bits <= 64 ? type : undefined;
  }

  /** That, or a named struct. */
  type(): LlvmType | undefined {
    if (this.bytes[this.at] !== Char.Percent) return this.scalarType();
    const start = this.at++;
    return this.skipName() ? this.types.namedAt(start, this.at) : undefined;
  }

  /** A local, a small integer or `null`, of a type that `scalarType` gives; or NO_VALUE. */
  value(func: Func, type: LlvmType): Value {
    const start = this.at;
    if (this.bytes[start] === Char.Percent) {
      const key = this.key();
      return key === UNNAMED ? NO_VALUE : (this.locals.use(func, key, type, start) as Value);
    }
    if (type.kind === Kind.Pointer)
      return this.accept(NULL) && !(WORD_COLUMN[this.bytes[this.at]] > 0) ? func.constant(Type.Ptr, 0, 0) : NO_VALUE;
    const value = this.signedNumber();
    return isSmall(value) && type.holds(value) ? func.constant(type.scalar, value, value >> 31) : NO_VALUE;
  }

  private skipName(): boolean {
    const { bytes, at: start } = this;
    const columns = WORD_COLUMN;
    let at = start;
    while (columns[bytes[at]] > 0) at++;
    this.at = at;
    return at > start;
  }
}
