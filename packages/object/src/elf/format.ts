/** The numbers of the ELF format, from the System V ABI and the LSB. */
import { ByteBuffer } from "@rucc/base/internal";
import type { ObjectSymbol } from "../object-file.ts";

/** The magic number, 64-bit, little-endian, version 1. */
export const IDENTITY = [0x7f, 0x45, 0x4c, 0x46, 2, 1, 1];
export const ET_REL = 1;
export const ET_DYN = 3;
export const DF_1_PIE = 0x800_0000;
export const WORD = 8;
export const FILE_HEADER_SIZE = 64;
export const SECTION_HEADER_SIZE = 64;
export const SEGMENT_HEADER_SIZE = 56;
export const SYMBOL_SIZE = 24;
export const RELOCATION_SIZE = 24;
export const DYNAMIC_ENTRY_SIZE = 16;
export const SHN_LORESERVE = 0xff00;
export const SHN_ABS = 0xfff1;
export const SHN_COMMON = 0xfff2;
export const SHN_XINDEX = 0xffff;
/** The version of a symbol that has none. */
export const UNVERSIONED = 1;

export enum SectionType {
  Null = 0,
  Progbits = 1,
  Symtab = 2,
  Strtab = 3,
  Rela = 4,
  Hash = 5,
  Dynamic = 6,
  Note = 7,
  Nobits = 8,
  Rel = 9,
  Dynsym = 11,
  InitArray = 14,
  FiniArray = 15,
  PreinitArray = 16,
  Group = 17,
  SymtabIndexes = 18,
  GnuHash = 0x6fff_fff6,
  VersionDefinitions = 0x6fff_fffd,
  VersionNeeds = 0x6fff_fffe,
  Versions = 0x6fff_ffff,
}

export enum SectionFlag {
  Write = 0x1,
  Alloc = 0x2,
  Execute = 0x4,
  InfoLink = 0x40,
  Group = 0x200,
  ThreadLocal = 0x400,
  Compressed = 0x800,
  Retain = 0x20_0000,
}

export enum SegmentType {
  Load = 1,
  Dynamic = 2,
  Interpreter = 3,
  Note = 4,
  Headers = 6,
  ThreadLocal = 7,
  UnwindIndex = 0x6474_e550,
  Stack = 0x6474_e551,
  Relro = 0x6474_e552,
}

export enum SymbolType {
  None = 0,
  Data = 1,
  Function = 2,
  Section = 3,
  File = 4,
  ThreadLocal = 6,
  IndirectFunction = 10,
}

export enum Binding {
  Local = 0,
  Global = 1,
  Weak = 2,
}

export enum Tag {
  End = 0,
  Needed = 1,
  CallRelocationsSize = 2,
  Got = 3,
  Hash = 4,
  Strings = 5,
  Symbols = 6,
  Relocations = 7,
  RelocationsSize = 8,
  RelocationSize = 9,
  StringsSize = 10,
  SymbolSize = 11,
  Soname = 14,
  OldSearchPath = 15,
  CallRelocationsKind = 20,
  Debug = 21,
  CallRelocations = 23,
  InitArray = 25,
  FiniArray = 26,
  InitArraySize = 27,
  FiniArraySize = 28,
  SearchPath = 29,
  Flags = 30,
  PreinitArray = 32,
  PreinitArraySize = 33,
  Versions = 0x6fff_fff0,
  MoreFlags = 0x6fff_fffb,
  VersionNeeds = 0x6fff_fffe,
  VersionNeedCount = 0x6fff_ffff,
}

export class StringTable {
  readonly contents = new ByteBuffer();

  constructor() {
    this.contents.u8(0);
  }

  add(bytes: Uint8Array): number {
    const offset = this.contents.length;
    this.contents.append(bytes);
    this.contents.u8(0);
    return offset;
  }
}

/** A relocation as a file has it. */
export interface RelocationRow {
  readonly offset: number;
  readonly type: number;
  readonly symbol: ObjectSymbol;
  readonly addend: number;
}
