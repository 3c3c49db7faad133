/** Reads nodes such as `!DILocation(line: 3, scope: !9)` on demand. A node is known by where it is written. */
import type { Source } from "@rucc/base";
import { decodeUtf8 } from "@rucc/base/internal";
import { Keyword } from "./keyword.ts";
import { Char, isDigit, Scanner } from "./scanner.ts";

/** Assemblers take no larger line or column. */
const MAX_INTEGER = 2 ** 31 - 1;
/** Enough for a list of flags. */
const MAX_WORD = 256;

const CONTINUATIONS = [Keyword.To, Keyword.Cleanup, Keyword.Catch, Keyword.Filter];

export class MetadataReader {
  /** Whether the module describes any function or variable. */
  hasDebugInfo = false;
  /** Its own, since the importer's may be in the middle of a body. */
  readonly scanner: Scanner;
  /** By number, where each node is. */
  private readonly definitions = new Map<number, number>();

  constructor(source: Source) {
    const scanner = (this.scanner = new Scanner(source));
    const { bytes } = source;
    scanner.moveTo(0);
    while (!scanner.at(Char.End)) {
      const end = bytes.indexOf(Char.Newline, scanner.position);
      if (scanner.accept(Char.Bang) && isDigit(scanner.next)) this.noteDefinition();
      scanner.moveTo(end === -1 ? bytes.length : end);
    }
  }

  private noteDefinition(): void {
    const { scanner } = this;
    const number = scanner.readUnsigned();
    if (!scanner.accept(Char.Equals)) return;
    if (scanner.startsWith("distinct")) scanner.advance();
    this.definitions.set(number, scanner.position);
    this.hasDebugInfo ||= scanner.startsWith("!DISubprogram") || scanner.startsWith("!DIGlobalVariable");
  }

  /** The node that `!dbg` attaches to the instruction or the function header at a position. */
  findLocation(position: number): number | undefined {
    const { scanner } = this;
    const { bytes } = scanner;
    scanner.moveTo(position);
    let lineEnd = bytes.indexOf(Char.Newline, position);
    while (!scanner.startsWith("!dbg") || !isSeparator(bytes[scanner.position + "!dbg".length])) {
      if (scanner.at(Char.End) || scanner.at(Char.CloseBrace)) return undefined;
      const wasComma = scanner.at(Char.Comma);
      scanner.skipGroup();
      if (lineEnd === -1 || scanner.position < lineEnd) continue;
      // It may go on over several lines, as a switch, an invoke and a landingpad do.
      const goesOn = scanner.at(Char.Comma) || scanner.at(Char.Bang) || scanner.at(Char.OpenBracket);
      if (!wasComma && !goesOn && !CONTINUATIONS.includes(scanner.keyword())) return undefined;
      lineEnd = bytes.indexOf(Char.Newline, scanner.position);
    }
    return this.follow(scanner.position + "!dbg".length);
  }

  /** Where the node is that a position names or holds, or undefined for `null`. */
  follow(position: number): number | undefined {
    const { scanner } = this;
    scanner.moveTo(position);
    if (scanner.startsWith("null")) return undefined;
    const start = scanner.position;
    if (!scanner.accept(Char.Bang)) throw scanner.expected("metadata");
    if (!isDigit(scanner.next)) return start;
    const number = scanner.readUnsigned();
    const definition = this.definitions.get(number);
    if (definition === undefined) throw scanner.error(`!${number} is not defined`, start);
    return definition;
  }

  /** Where each item of a list starts. The list is the next thing in parentheses or braces. */
  items(position: number): number[] {
    const { scanner } = this;
    const starts: number[] = [];
    scanner.moveTo(position);
    while (!scanner.accept(Char.OpenParen) && !scanner.accept(Char.OpenBrace)) scanner.skipGroup();
    const atEnd = (): boolean => scanner.at(Char.CloseParen) || scanner.at(Char.CloseBrace);
    while (!atEnd()) {
      if (scanner.startsWith("metadata")) scanner.advance();
      starts.push(scanner.position);
      while (!scanner.accept(Char.Comma) && !atEnd()) scanner.skipGroup();
    }
    return starts;
  }

  read(position: number): MetadataNode {
    const { scanner } = this;
    scanner.moveTo(position);
    if (!scanner.startsWith("!DI")) throw scanner.expected("debug metadata, such as !DILocation");
    scanner.advance();
    const kind = scanner.text();
    const fields = new Map<string, number>();
    scanner.advance();
    scanner.expect(Char.OpenParen);
    while (!scanner.at(Char.CloseParen)) {
      const name = scanner.text();
      scanner.advance();
      scanner.expect(Char.Colon);
      fields.set(name, scanner.position);
      while (!scanner.accept(Char.Comma) && !scanner.at(Char.CloseParen)) scanner.skipGroup();
    }
    return new MetadataNode(this, kind, fields);
  }
}

/** A field that is left out is zero, empty or null. */
export class MetadataNode {
  readonly kind: string;
  private readonly reader: MetadataReader;
  /** By name, where each value is. */
  private readonly fields: ReadonlyMap<string, number>;

  constructor(reader: MetadataReader, kind: string, fields: ReadonlyMap<string, number>) {
    this.reader = reader;
    this.kind = kind;
    this.fields = fields;
  }

  integer(name: string): number {
    const value = this.scannerAt(name)?.readUnsigned() ?? 0;
    if (value <= MAX_INTEGER) return value;
    throw this.reader.scanner.error(`a ${name} can be at most ${MAX_INTEGER}`, this.fields.get(name));
  }

  text(name: string): string {
    return this.scannerAt(name)?.readText() ?? "";
  }

  /** The value as it is written, such as `DW_TAG_member` or `-1`. */
  word(name: string): string {
    const position = this.fields.get(name);
    if (position === undefined) return "";
    return (
      /^[^,)]*/.exec(decodeUtf8(this.reader.scanner.bytes.subarray(position, position + MAX_WORD)))?.[0].trim() ?? ""
    );
  }

  /** Undefined unless it is a number that is not negative. */
  count(name: string): number | undefined {
    return /^\d{1,15}$/.test(this.word(name)) ? Number(this.word(name)) : undefined;
  }

  list(name: string): (number | undefined)[] {
    const list = this.reference(name);
    return list === undefined ? [] : this.reader.items(list).map((item) => this.reader.follow(item));
  }

  reference(name: string): number | undefined {
    const position = this.fields.get(name);
    return position === undefined ? undefined : this.reader.follow(position);
  }

  private scannerAt(name: string): Scanner | undefined {
    const position = this.fields.get(name);
    if (position === undefined) return undefined;
    this.reader.scanner.moveTo(position);
    return this.reader.scanner;
  }
}

function isSeparator(byte: Char): boolean {
  return byte <= Char.Space || byte === Char.Bang;
}
