/**
 * A scope, on Linux: a shared library with no code, which needs some libraries and defines some symbols by their addresses.
 *
 * Opened with `RTLD_DEEPBIND`, it and its libraries come before this process in every search that they make. That alone
 * would bind them to dead variables, since an executable takes over those of a library that it uses, such as `environ` and
 * `std::cout`. The scope comes first of all, and so can send them to the live ones.
 */
import fs from "node:fs";
import { ByteBuffer, decodeUtf8, encodeUtf8 } from "@rucc/base/internal";
import { elf, ELF_MACHINES } from "@rucc/object/internal";
import { host } from "./host.ts";

const { Binding, SectionType, SegmentType, SymbolType, Tag } = elf;
const { FILE_HEADER_SIZE, SEGMENT_HEADER_SIZE, SECTION_HEADER_SIZE, SYMBOL_SIZE } = elf;
const READ_WRITE = 6;
const SEGMENT_COUNT = 3;

/** By the names of their libraries, joined. */
const scopes = new Map<string, bigint>();
let copied: readonly string[] | undefined;

/** Gives a handle that searches the libraries in order, and then those that they need. They get the process's `shared` names. */
export function openScope(
  files: readonly string[],
  shared: readonly string[],
  find: (name: string) => bigint | undefined,
  open: (path: string) => bigint,
): bigint {
  const key = files.join("\0");
  const known = scopes.get(key);
  if (known !== undefined) return known;
  const { triple, bridge } = host();
  const names = [...(copied ??= copiedVariables(process.execPath)), ...shared];
  const symbols = new Map(names.map((name) => [name, find(name) ?? 0n]));
  const file = scopeFile(ELF_MACHINES[triple.arch].number, files, symbols);
  // The loader knows a library by its path, so the descriptor of one that has loaded is never closed and used again.
  const descriptor = bridge.createMemoryFile(file, file.length);
  if (descriptor === -1) throw new Error("cannot load a library: the system gave no file in memory");
  try {
    const handle = open(`/proc/self/fd/${descriptor}`);
    scopes.set(key, handle);
    return handle;
  } catch (error) {
    bridge.closeFile(descriptor);
    throw error;
  }
}

function scopeFile(machine: number, needed: readonly string[], symbols: ReadonlyMap<string, bigint>): Uint8Array {
  const table = new elf.StringTable();
  const strings = table.contents;
  const addString = (text: string): number => table.add(encodeUtf8(text));
  const file = new ByteBuffer();
  file.repeat(0, FILE_HEADER_SIZE + SEGMENT_COUNT * SEGMENT_HEADER_SIZE);

  const symbolTable = file.length;
  file.repeat(0, SYMBOL_SIZE);
  for (const [name, address] of symbols) {
    file.u32(addString(name));
    file.u16(Binding.Global << 4);
    file.u16(elf.SHN_ABS);
    for (const field of [Number(address), 0]) file.u64(field);
  }
  // One bucket, whose chain runs from the last symbol to the first.
  const hashTable = file.length;
  for (const word of [1, symbols.size + 1, symbols.size, 0]) file.u32(word);
  for (let index = 0; index < symbols.size; index++) file.u32(index);
  const entries = needed.flatMap((name) => [Tag.Needed, addString(name)]);
  entries.push(Tag.Hash, hashTable, Tag.Symbols, symbolTable, Tag.SymbolSize, SYMBOL_SIZE);
  entries.push(Tag.Strings, file.length, Tag.StringsSize, strings.length, 0, 0);
  file.append(strings.view());
  file.align(8);
  const dynamic = file.length;
  for (const word of entries) file.u64(word);

  const head = new ByteBuffer();
  head.append(Uint8Array.from(elf.IDENTITY));
  head.align(16);
  head.u16(elf.ET_DYN);
  head.u16(machine);
  head.u32(1);
  for (const field of [0, FILE_HEADER_SIZE, 0]) head.u64(field);
  head.u32(0);
  for (const field of [FILE_HEADER_SIZE, SEGMENT_HEADER_SIZE, SEGMENT_COUNT, 0, 0, 0]) head.u16(field);
  for (const [type, start, size, align] of [
    [SegmentType.Load, 0, file.length, 0x10000],
    [SegmentType.Dynamic, dynamic, file.length - dynamic, 8],
    [SegmentType.Stack, 0, 0, 16],
  ]) {
    head.u32(type);
    head.u32(READ_WRITE);
    for (const field of [start, start, start, size, size, align]) head.u64(field);
  }
  file.bytes.set(head.view());
  return file.view();
}

/** The variables that an executable has taken over: those that it defines at a version of another file's. */
function copiedVariables(executable: string): string[] {
  const descriptor = fs.openSync(executable, "r");
  const read = (position: number | bigint, size: number | bigint): Buffer => {
    const bytes = Buffer.alloc(Number(size));
    fs.readSync(descriptor, bytes, 0, bytes.length, Number(position));
    return bytes;
  };
  try {
    const header = read(0, FILE_HEADER_SIZE);
    const sections = Array.from({ length: header.readUInt16LE(60) }, (_, index) =>
      read(Number(header.readBigUInt64LE(40)) + index * SECTION_HEADER_SIZE, SECTION_HEADER_SIZE),
    );
    const find = (type: number): Buffer | undefined => sections.find((section) => section.readUInt32LE(4) === type);
    const contents = (section: Buffer): Buffer => read(section.readBigUInt64LE(24), section.readBigUInt64LE(32));
    const [symbolSection, versionSection] = [find(SectionType.Dynsym), find(SectionType.Versions)];
    if (symbolSection === undefined || versionSection === undefined)
      throw new Error(`${executable} has no table of symbol versions, so a library cannot be bound safely`);
    const [symbols, versions] = [contents(symbolSection), contents(versionSection)];
    const strings = contents(sections[symbolSection.readUInt32LE(40)]);
    const lastOwnVersion = find(SectionType.VersionDefinitions)?.readUInt32LE(44) ?? 1;

    const names: string[] = [];
    for (let index = 0, entry = 0; entry < symbols.length; index++, entry += SYMBOL_SIZE) {
      const isVariable =
        (symbols[entry + 4] & 0xf) === (SymbolType.Data as number) && symbols.readUInt16LE(entry + 6) !== 0;
      if (!isVariable || versions.readUInt16LE(index * 2) <= lastOwnVersion) continue;
      const start = symbols.readUInt32LE(entry);
      names.push(decodeUtf8(strings.subarray(start, strings.indexOf(0, start))));
    }
    return names;
  } finally {
    fs.closeSync(descriptor);
  }
}
