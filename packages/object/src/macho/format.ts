/** The numbers of Mach-O for arm64, from Apple's `loader.h`, `nlist.h` and `reloc.h`; and how it spells names. */
import type { Interner, Name } from "@rucc/base";
import { ByteBuffer, encodeUtf8 } from "@rucc/base/internal";
import type { SectionKind } from "../object-file.ts";
import { RelocationKind } from "../relocation-kind.ts";

export const MAGIC = 0xfeed_facf;
export const CPU_ARM64 = 0x0100_000c;
export const WORD = 8;
export const HEADER_SIZE = 32;
export const SEGMENT_SIZE = 72;
export const SECTION_SIZE = 80;
export const SYMBOL_SIZE = 16;
export const RELOCATION_SIZE = 8;
export const NAME_SIZE = 16;
/** A symbol has one byte for the number of its section. */
export const MAX_SECTIONS = 255;

export const FRAMES = "__TEXT,__eh_frame";
export const COMPACT_UNWIND = "__LD,__compact_unwind";
/** The compact encoding that sends an unwinder to the function's entry in `__eh_frame`. */
export const USE_FRAMES = 0x0300_0000;
export const DESCRIPTORS = "__DATA,__thread_vars";

export enum FileType {
  Object = 1,
  Executable = 2,
  Library = 6,
}

/** In a header: that a linker may divide sections at their symbols. */
export const SUBSECTIONS = 0x2000;

export enum Command {
  Symbols = 0x2,
  DynamicSymbols = 0xb,
  LoadLibrary = 0xc,
  LibraryName = 0xd,
  Loader = 0xe,
  Segment = 0x19,
  Uuid = 0x1b,
  Signature = 0x1d,
  LinkerOption = 0x2d,
  BuildVersion = 0x32,
  SearchPath = 0x8000_001c,
  Main = 0x8000_0028,
  Exports = 0x8000_0033,
  Fixups = 0x8000_0034,
}

/** The low byte of a section's flags. */
export enum SectionType {
  Regular = 0x0,
  Zeros = 0x1,
  Strings = 0x2,
  Literals4 = 0x3,
  Literals8 = 0x4,
  Constructors = 0x9,
  Coalesced = 0xb,
  Literals16 = 0xe,
  ThreadData = 0x11,
  ThreadZeros = 0x12,
  Descriptors = 0x13,
}

export const [INSTRUCTIONS, NO_DEAD_STRIP, DEBUG] = [0x8000_0400, 0x1000_0000, 0x0200_0000];
/** Coalesced, with no entries in a table of contents, its local symbols stripped, and live with what it describes. */
const FRAMES_FLAGS = 0x6800_000b;

const FLAGS: Partial<Record<SectionKind, number>> = {
  code: INSTRUCTIONS,
  zero: SectionType.Zeros,
  "thread-data": SectionType.ThreadData,
  "thread-zero": SectionType.ThreadZeros,
  constructors: SectionType.Constructors,
  unwind: FRAMES_FLAGS,
  debug: DEBUG,
};

export function sectionFlags(name: string, kind: SectionKind): number {
  if (name === COMPACT_UNWIND) return FLAGS.debug as number;
  return name === DESCRIPTORS ? SectionType.Descriptors : (FLAGS[kind] ?? SectionType.Regular);
}

/** The bits of a symbol's type. */
export enum SymbolFlag {
  External = 0x01,
  Absolute = 0x02,
  InSection = 0x0e,
  Hidden = 0x10,
  Debug = 0xe0,
}

/** Those of its description. */
export enum Description {
  Retained = 0x20,
  WeakReference = 0x40,
  WeakDefinition = 0x80,
  Resolver = 0x100,
  /** It is within what the symbol before it starts. */
  Inner = 0x200,
}

export enum RelocationType {
  Unsigned = 0,
  Subtractor = 1,
  PointerToGot = 7,
  Addend = 10,
}

/** For an instruction: its type, and whether it counts from its own place. The first with a type is how that is read. */
export const INSTRUCTION_RELOCATIONS: readonly (readonly [RelocationKind, type: number, isRelative: boolean])[] = [
  [RelocationKind.Call26, 2, true],
  [RelocationKind.Jump26, 2, true],
  [RelocationKind.Page, 3, true],
  [RelocationKind.PageOffset, 4, false],
  [RelocationKind.PageOffset64, 4, false],
  [RelocationKind.GotPage, 5, true],
  [RelocationKind.GotPageOffset, 6, false],
  [RelocationKind.ThreadPage, 8, true],
  [RelocationKind.ThreadPageOffset, 9, false],
];

/** C's `f` is `_f` in a file. A name that starts with this is in the file just as the rest of it is. */
export const AS_SPELLED = "\x01";
const [MARK, UNDERSCORE] = encodeUtf8(`${AS_SPELLED}_`);

export function spell(name: Uint8Array): Uint8Array {
  if (name[0] === MARK) return name.subarray(1);
  const spelling = new Uint8Array(name.length + 1).fill(UNDERSCORE);
  spelling.set(name, 1);
  return spelling;
}

/** The name that is spelled so. */
export function unspell(names: Interner, spelling: Uint8Array): Name {
  if (spelling[0] === UNDERSCORE) return names.internBytes(spelling, 1, spelling.length);
  return names.internBytes(Uint8Array.from([MARK, ...spelling]), 0, spelling.length + 1);
}

/** The simplest name for the same symbol. */
export function plainName(names: Interner, name: Name): Name {
  const bytes = names.bytes(name);
  return bytes[0] === MARK ? unspell(names, bytes.slice(1)) : name;
}

/** The header of a file, and its load commands. */
export class Commands {
  private readonly out = new ByteBuffer();
  private count = 0;

  add(kind: Command, write: (out: ByteBuffer) => void): void {
    const { out } = this;
    const start = out.length;
    out.u64(kind);
    write(out);
    out.align(WORD);
    out.patch32(start + 4, out.length - start);
    this.count++;
  }

  addWords(kind: Command, ...words: readonly number[]): void {
    this.add(kind, (out) => {
      for (const word of words) out.u32(word);
    });
  }

  /** Platform 1 is macOS. The loader tightens its checks by the version of the SDK, which is given as the same. */
  addBuildVersion(major: number): void {
    this.addWords(Command.BuildVersion, 1, major << 16, major << 16, 0);
  }

  /** Where the table of symbols and its strings are, and how many symbols are local, defined and undefined. */
  addSymbols(table: number, strings: number, stringsSize: number, [local, defined, imported]: readonly number[]): void {
    this.addWords(Command.Symbols, table, local + defined + imported, strings, stringsSize);
    const rest = new Array<number>(12).fill(0);
    this.addWords(Command.DynamicSymbols, 0, local, local, defined, local + defined, imported, ...rest);
  }

  finish(type: FileType, flags: number): Uint8Array {
    const head = new ByteBuffer(HEADER_SIZE + this.out.length);
    for (const word of [MAGIC, CPU_ARM64, 0, type, this.count, this.out.length, flags, 0]) head.u32(word);
    head.append(this.out.view());
    return head.view();
  }
}

export function writeName(out: ByteBuffer, text: string): void {
  const name = encodeUtf8(text);
  out.append(name);
  out.repeat(0, NAME_SIZE - name.length);
}

/** `fields` are its offset in the file, its alignment, where its relocations are and how many, and its flags. */
export function writeSectionHeader(
  out: ByteBuffer,
  name: string,
  address: number,
  size: number,
  fields: readonly number[],
): void {
  for (const part of name.split(",").reverse()) writeName(out, part);
  for (const field of [address, size]) out.u64(field);
  for (const field of [...fields, 0, 0, 0]) out.u32(field);
}

/** The table of symbols, and their names. */
export class SymbolWriter {
  readonly table = new ByteBuffer();
  readonly strings = new ByteBuffer();

  constructor() {
    // Offset 0 stands for no name, and Apple's tools keep offset 1 for the empty one.
    this.strings.append(encodeUtf8(" \0"));
  }

  add(spelling: Uint8Array, type: number, section: number, description: number, value: number): void {
    const { table, strings } = this;
    table.u32(strings.length);
    table.u8(type);
    table.u8(section);
    table.u16(description);
    table.u64(value);
    strings.append(spelling);
    strings.u8(0);
  }
}
