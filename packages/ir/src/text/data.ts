/** The contents of data as text: strings, numbers, addresses and runs of zeros between braces. */
import { ByteBuffer, formatGlobal, formatOffset, type Lexer, quote, Token } from "@rucc/base/internal";
import { type DataDefinition, type DataRelocation, MAX_DATA_SIZE, type Module } from "../module.ts";
import type { GlobalSymbol } from "../symbol.ts";
import { integerType, sizeOf, Type, typeName } from "../type.ts";
import { acceptType, atLiteral, formatLiteral, parseLiteral } from "./literal.ts";

/** Zeros cost memory only where other bytes follow them. */
const MAX_STORED_SIZE = 2 ** 30;
const MAX_ADDEND = Number.MAX_SAFE_INTEGER;

const SHORTEST_ZERO_RUN = 16;
const BYTES_PER_STRING = 64;
const LINE_WIDTH = 80;

/** Consumes the name of a symbol that the module declares. */
export function readSymbol(lexer: Lexer, module: Module): GlobalSymbol {
  const { position } = lexer;
  const name = lexer.readGlobal(module.names);
  const symbol = module.lookup(name);
  if (symbol !== undefined) return symbol;
  const text = formatGlobal(module.names, name);
  throw lexer.error(
    `${text} is not declared; import it with 'declare func ${text}' or 'declare data ${text}'`,
    position,
  );
}

/** Reads from `{` through `}`. The alignment is that of the widest type among the items. */
export function readContents(lexer: Lexer, module: Module): Omit<DataDefinition, "symbol" | "constant"> {
  const buffer = new ByteBuffer(16);
  const relocations: DataRelocation[] = [];
  let size = 0;
  let align = 1;
  let type = Type.Void;

  const append = (bytes: Uint8Array, position: number): void => {
    if (size + bytes.length > MAX_STORED_SIZE) {
      throw lexer.error("only zeros and addresses can follow the first GiB of data", position);
    }
    buffer.repeat(0, size - buffer.length);
    buffer.append(bytes);
    size = buffer.length;
  };

  lexer.expect("{");
  while (!lexer.at("}")) {
    const { position } = lexer;
    if (lexer.is(Token.String)) append(lexer.readString(), position);
    else if (lexer.accept("zero")) size += lexer.readInteger(0, MAX_DATA_SIZE - size);
    else {
      // A type carries over to the items after it.
      type = acceptType(lexer) || type;
      if (type === Type.Void) throw lexer.expected('an item such as i32 1, ptr @name, "text" or zero 8');
      align = Math.max(align, sizeOf(type));
      if (lexer.is(Token.Global)) {
        relocations.push(readRelocation(lexer, module, type, size));
        size += sizeOf(type);
      } else append(readNumber(lexer, type), position);
    }
    if (!lexer.accept(",") && !lexer.at("}")) throw lexer.expected("',' or '}'");
  }
  lexer.advance();
  return { size, align, bytes: buffer.view(), relocations };
}

function readNumber(lexer: Lexer, type: Type): Uint8Array {
  if (!atLiteral(lexer)) throw lexer.expected("a number or a symbol");
  const bits = parseLiteral(type, lexer.text, lexer.source, lexer.position);
  lexer.advance();
  return Uint8Array.from({ length: sizeOf(type) }, (_, index) => Number((bits >> BigInt(8 * index)) & 0xffn));
}

function readRelocation(lexer: Lexer, module: Module, type: Type, offset: number): DataRelocation {
  const { position } = lexer;
  const symbol = readSymbol(lexer, module);
  const afterSymbol = lexer.position;
  let base: GlobalSymbol | undefined;
  if (lexer.accept("-")) {
    if (lexer.is(Token.Global)) base = readSymbol(lexer, module);
    else lexer.seek(afterSymbol);
  }
  if (type !== Type.Ptr && type !== Type.I64 && (type !== Type.I32 || base === undefined)) {
    throw lexer.error("an address is a ptr or i64; a difference of two may also be an i32", position);
  }
  return { offset, size: type === Type.I32 ? 4 : 8, symbol, addend: lexer.readOffset(-MAX_ADDEND, MAX_ADDEND), base };
}

/** The text from `{` through `}`. It does not show where `bytes` ends and the implied zeros start. */
export function formatContents(data: DataDefinition, module: Module): string {
  const items: string[] = [];
  let offset = 0;
  for (const relocation of data.relocations) {
    formatBytes(data, offset, relocation.offset, items);
    items.push(formatRelocation(relocation, module));
    offset = relocation.offset + relocation.size;
  }
  formatBytes(data, offset, data.size, items);

  const lines: string[] = [];
  for (const item of items) {
    const last = lines.length - 1;
    if (last >= 0 && lines[last].length + item.length < LINE_WIDTH) lines[last] += `, ${item}`;
    else lines.push(item);
  }
  if (lines.length === 0) return "{}";
  return lines.length === 1 ? `{ ${lines[0]} }` : `{\n${lines.map((line) => `    ${line},\n`).join("")}}`;
}

function formatRelocation({ size, symbol, addend, base }: DataRelocation, module: Module): string {
  if (base === undefined) return `ptr ${module.describe(symbol)}${formatOffset(addend)}`;
  return `i${8 * size} ${module.describe(symbol)} - ${module.describe(base)}${formatOffset(addend)}`;
}

function formatBytes({ bytes, size, align }: DataDefinition, start: number, end: number, items: string[]): void {
  const endOfZeros = (from: number): number => {
    let offset = from;
    while (offset < end && bytes[offset] === 0) offset++;
    return offset >= bytes.length ? end : offset;
  };

  if (size === align && size <= 8 && end - start === size && endOfZeros(start) < end) {
    const type = integerType(8 * size);
    const bits = bytes.reduceRight((high, byte) => (high << 8n) | BigInt(byte), 0n);
    items.push(`${typeName(type)} ${formatLiteral(type, bits)}`);
    return;
  }
  for (let offset = start; offset < end;) {
    let stop = endOfZeros(offset);
    if (stop === end || stop - offset >= SHORTEST_ZERO_RUN) items.push(`zero ${stop - offset}`);
    else {
      const limit = Math.min(end, offset + BYTES_PER_STRING);
      while (stop < limit && endOfZeros(stop) - stop < SHORTEST_ZERO_RUN) stop++;
      const chunk = new Uint8Array(stop - offset);
      chunk.set(bytes.subarray(offset, stop));
      items.push(quote(chunk));
    }
    offset = stop;
  }
}
