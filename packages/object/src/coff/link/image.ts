/** Writes a PE file: its headers, its sections, and the names of its symbols for a debugger. */
import { CompileError } from "@rucc/base";
import { alignUp, ByteBuffer, encodeUtf8 } from "@rucc/base/internal";
import { type Layout, type OutputSection, Region } from "../../link/layout.ts";
import type { SymbolTable } from "../../link/symbols.ts";
import { MAX_STORED_SIZE } from "../../object-file.ts";
import { CODE, DISCARDABLE, EXECUTE, FUNCTION_TYPE, HEADER_SIZE, INITIALIZED, MACHINES, NAME_SIZE } from "../format.ts";
import { READ, SECTION_HEADER_SIZE, StorageClass, UNINITIALIZED, WRITE } from "../format.ts";
import { PE_POINTER } from "./libraries.ts";
import type { PeRelocator } from "./relocator.ts";
import { sortFunctionTable } from "./tables.ts";

/** The places of the loader's tables in the header. */
export enum Directory {
  Exports = 0,
  Imports = 1,
  Functions = 3,
  BaseRelocations = 5,
  ThreadLocals = 9,
  ImportAddresses = 12,
}

export interface Landmarks {
  readonly isDll: boolean;
  readonly entry: () => number;
  readonly directories: Partial<Record<Directory, OutputSection | undefined>>;
}

const DIRECTORY_COUNT = 16;
const PE_HEADER = 0x40;
const OPTIONAL_HEADER_SIZE = 112 + 8 * DIRECTORY_COUNT;
const [MEMORY_ALIGN, FILE_ALIGN] = [0x1000, 0x200];
/** An image is put at a multiple of this, so nothing in it can be aligned to more. */
const MAX_ALIGN = 0x1_0000;
const MAX_SECTIONS = 0x7fff;
const [EXECUTABLE, LARGE_ADDRESSES, DLL] = [0x2, 0x20, 0x2000];
/** It may be put anywhere among 64-bit addresses, and its data is not executable. */
const HARDENING = 0x20 | 0x40 | 0x100;
const TERMINAL_SERVER_AWARE = 0x8000;
const CONSOLE = 3;
/** What Linux and macOS give. */
const STACK_SIZE = 8 * 2 ** 20;
const HEAP_SIZE = 2 ** 20;

const READ_ONLY = INITIALIZED | READ;
const CHARACTERISTICS: Readonly<Record<Region, number>> = {
  [Region.Code]: CODE | READ | EXECUTE,
  [Region.Constants]: READ_ONLY,
  [Region.Relro]: READ_ONLY,
  [Region.Data]: READ_ONLY | WRITE,
  [Region.ThreadData]: READ_ONLY | WRITE,
  [Region.ThreadZeros]: UNINITIALIZED | READ | WRITE,
  [Region.Zeros]: UNINITIALIZED | READ | WRITE,
  [Region.Tables]: READ_ONLY | DISCARDABLE,
  [Region.Unloaded]: READ_ONLY | DISCARDABLE,
};
/** Base relocations, the only `Tables`, have a size once all that they are for has its address. */
const ORDER = [
  Region.Code,
  Region.Constants,
  Region.Relro,
  Region.Data,
  Region.ThreadData,
  Region.Zeros,
  Region.Tables,
  Region.Unloaded,
];

export function writeImage(
  layout: Layout,
  symbols: SymbolTable,
  relocator: PeRelocator,
  landmarks: Landmarks,
): Uint8Array {
  layout.arrange(({ region }) => ORDER.indexOf(region));
  const headersEnd = alignUp(
    PE_HEADER + 4 + HEADER_SIZE + OPTIONAL_HEADER_SIZE + layout.sections.length * SECTION_HEADER_SIZE,
    FILE_ALIGN,
  );
  const { sections, imageSize } = assignAddresses(layout, headersEnd);

  const file = new ByteBuffer(
    headersEnd + sections.reduce((sum, { size, isStored }) => sum + (isStored ? size + FILE_ALIGN : 0), 0),
  );
  const names = new Names();
  const headers = new ByteBuffer();
  file.repeat(0, headersEnd);
  for (const section of sections) {
    const start = file.length;
    if (section.isStored) relocator.write(file, section);
    if (section === landmarks.directories[Directory.Functions]) sortFunctionTable(file, start, section.size);
    file.align(FILE_ALIGN);
    names.writeForSection(headers, section.name);
    // There may be no gap of a whole page, so a section that needs more alignment stretches the one before it.
    const room = (sections.at(section.index)?.address ?? imageSize) - section.address;
    const size = room > alignUp(section.size, MEMORY_ALIGN) ? room : section.size;
    for (const field of [size, section.address, file.length - start, section.isStored ? start : 0, 0, 0, 0])
      headers.u32(field);
    headers.u32(CHARACTERISTICS[section.region]);
  }
  const symbolTable = file.length;
  const symbolCount = writeSymbols(file, symbols, names);
  names.writeTable(file);

  const head = new ByteBuffer();
  head.append(encodeUtf8("MZ"));
  head.repeat(0, PE_POINTER - head.length);
  head.u32(PE_HEADER);
  head.append(encodeUtf8("PE\0\0"));
  for (const field of [MACHINES.x86_64?.number ?? 0, sections.length]) head.u16(field);
  // The time stamp is zero, so that the output depends only on the input.
  for (const field of [0, symbolTable, symbolCount]) head.u32(field);
  for (const field of [OPTIONAL_HEADER_SIZE, EXECUTABLE | LARGE_ADDRESSES | (landmarks.isDll ? DLL : 0)])
    head.u16(field);
  writeOptionalHeader(head, layout, landmarks, relocator.imageBase, imageSize, headersEnd);
  head.append(headers.view());
  file.bytes.set(head.view());
  return file.view();
}

/** A section may not be empty, so those that are are left out. */
function assignAddresses(layout: Layout, start: number): { sections: OutputSection[]; imageSize: number } {
  const sections: OutputSection[] = [];
  let address = alignUp(start, MEMORY_ALIGN);
  for (const section of layout.sections) {
    if (section.align > MAX_ALIGN)
      throw new CompileError(
        `section ${section.name} needs alignment ${section.align}, and Windows gives at most ${MAX_ALIGN}`,
      );
    const end = section.placeAt(address);
    section.index = sections.length + 1;
    if (section.size === 0) continue;
    if (section.address > address && sections.length === 0)
      throw new CompileError(`code for Windows can be aligned to at most ${MEMORY_ALIGN}`);
    sections.push(section);
    address = alignUp(end, MEMORY_ALIGN);
  }
  if (address >= MAX_STORED_SIZE) throw new CompileError("a Windows program must be under 2 GiB, with its zeros");
  if (sections.length > MAX_SECTIONS)
    throw new CompileError(`a Windows program can have at most ${MAX_SECTIONS} sections`);
  return { sections, imageSize: address };
}

function writeOptionalHeader(
  head: ByteBuffer,
  layout: Layout,
  { isDll, entry, directories }: Landmarks,
  imageBase: number,
  imageSize: number,
  headersEnd: number,
): void {
  const { start = 0, end = 0 } = layout.extent(Region.Code) ?? {};
  // PE32+, and the linker's version.
  for (const field of [0x20b, 14]) head.u16(field);
  for (const field of [end - start, 0, 0, entry(), start]) head.u32(field);
  head.u64(imageBase);
  // The versions that it needs of the system, has itself, and needs of the console: that of Vista.
  for (const field of [MEMORY_ALIGN, FILE_ALIGN, 6, 0, 6, 0, imageSize, headersEnd, 0]) head.u32(field);
  for (const field of [CONSOLE, HARDENING | (isDll ? 0 : TERMINAL_SERVER_AWARE)]) head.u16(field);
  for (const field of [STACK_SIZE, MEMORY_ALIGN, HEAP_SIZE, MEMORY_ALIGN]) head.u64(field);
  for (const field of [0, DIRECTORY_COUNT]) head.u32(field);
  for (let index = 0; index < DIRECTORY_COUNT; index++) {
    const { address = 0, size = 0 } = directories[index as Directory] ?? {};
    for (const field of [size && address, size]) head.u32(field);
  }
}

function writeSymbols(file: ByteBuffer, symbols: SymbolTable, names: Names): number {
  let count = 0;
  for (const symbol of symbols.placed()) {
    const { place, name, isMark } = symbol;
    if (place === undefined || isMark || place.output.size === 0) continue;
    file.u32(0);
    file.u32(names.add(symbols.spelling(symbol)));
    file.u32(place.offset);
    for (const field of [place.output.index, place.output.region === Region.Code ? FUNCTION_TYPE : 0]) file.u16(field);
    for (const field of [name === undefined ? StorageClass.Static : StorageClass.External, 0]) file.u8(field);
    count++;
  }
  return count;
}

/** The string table, which starts with its own size. */
class Names {
  private readonly strings = new ByteBuffer();

  add(name: Uint8Array): number {
    const offset = 4 + this.strings.length;
    this.strings.append(name);
    this.strings.u8(0);
    return offset;
  }

  /** A long name is a slash and its decimal offset in the table. */
  writeForSection(out: ByteBuffer, text: string): void {
    const name = encodeUtf8(text);
    const field = name.length <= NAME_SIZE ? name : encodeUtf8(`/${this.add(name)}`);
    out.append(field);
    out.repeat(0, NAME_SIZE - field.length);
  }

  writeTable(out: ByteBuffer): void {
    out.u32(4 + this.strings.length);
    out.append(this.strings.view());
  }
}
