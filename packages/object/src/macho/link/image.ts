/** Writes a Mach-O executable or dylib: its load commands, its segments, and the loader's tables in `__LINKEDIT`. */
import { CompileError, type Name } from "@rucc/base";
import { alignUp, ByteBuffer, encodeUtf8 } from "@rucc/base/internal";
import { extentOf, type Layout, type OutputSection, Region } from "../../link/layout.ts";
import { compareBytes, type LinkSymbol, type SymbolTable } from "../../link/symbols.ts";
import { Command, Commands, Description, DESCRIPTORS, FileType, INSTRUCTIONS, MAX_SECTIONS } from "../format.ts";
import { sectionFlags, spell, SymbolFlag, SymbolWriter, WORD, writeName, writeSectionHeader } from "../format.ts";
import { exportTrie } from "./exports.ts";
import { type MachoRelocator, PAGE_SIZE, type Span } from "./relocator.ts";
import { Signature } from "./signature.ts";

const OLDEST_MACOS = 13;
/** Room for tools that add load commands. */
const HEADER_PADDING = 0x400;
const MAX_LIBRARIES = 240;
const [READ, WRITE, EXECUTE] = [1, 2, 4];
/** The loader makes the segment read-only once it has filled it. */
const READ_ONLY_AFTERWARDS = 0x10;
/** No undefined symbols, made for dyld, with each import from a named library. */
const USUAL_FLAGS = 0x1 | 0x4 | 0x80;
const [NO_REEXPORTS, POSITION_INDEPENDENT, HAS_THREAD_LOCALS] = [0x10_0000, 0x20_0000, 0x80_0000];
const SEGMENT_ORDER = ["__TEXT", "__DATA_CONST", "__DATA"];
/** Within a segment. Thread-locals are side by side, and zeros are last. */
const REGION_ORDER = [
  Region.Code,
  Region.Constants,
  Region.Relro,
  Region.Data,
  Region.ThreadData,
  Region.ThreadZeros,
  Region.Zeros,
];

export interface Landmarks {
  /** A dylib has an install name, and an executable an entry. */
  readonly installName: string | undefined;
  readonly entry: LinkSymbol | undefined;
  readonly exports: readonly LinkSymbol[];
}

interface Segment extends Span {
  readonly name: string;
  readonly size: number;
  readonly sections: readonly OutputSection[];
}

/** Where the tables of `__LINKEDIT` are in the file. */
interface Tables {
  readonly fixups: readonly [number, number];
  readonly exports: readonly [number, number];
  readonly symbols: number;
  readonly strings: readonly [number, number];
  readonly counts: readonly number[];
  readonly signature: readonly [number, number];
  readonly uuid: Uint8Array;
}

const NOWHERE = [0, 0] as const;
const NO_TABLES: Tables = {
  fixups: NOWHERE,
  exports: NOWHERE,
  symbols: 0,
  strings: NOWHERE,
  counts: [0, 0, 0],
  signature: NOWHERE,
  uuid: new Uint8Array(16),
};

function segmentOf({ name }: OutputSection): string {
  return name.split(",")[0];
}

export class ImageWriter {
  private readonly layout: Layout;
  private readonly symbols: SymbolTable;
  private readonly relocator: MachoRelocator;
  private readonly landmarks: Landmarks;

  constructor(layout: Layout, symbols: SymbolTable, relocator: MachoRelocator, landmarks: Landmarks) {
    this.layout = layout;
    this.symbols = symbols;
    this.relocator = relocator;
    this.landmarks = landmarks;
  }

  write(): Uint8Array {
    const { relocator, landmarks } = this;
    const segments = this.assignAddresses();
    const [text] = segments;
    const last = segments[segments.length - 1];
    const file = new ByteBuffer(last.offset + last.storedSize);
    for (const { address, offset, storedSize, sections } of segments) {
      for (const section of sections.filter(({ isStored }) => isStored)) {
        file.repeat(0, offset + section.address - address - file.length);
        relocator.write(file, section);
      }
      file.repeat(0, offset + storedSize - file.length);
    }

    const editStart = file.length;
    const append = (bytes: Uint8Array): [number, number] => {
      const start = file.length;
      file.append(bytes);
      file.align(WORD);
      return [start, file.length - start];
    };
    const empty = { address: 0, offset: 0, storedSize: 0 };
    const fixups = append(
      relocator.writeChains(file, [...(relocator.imageBase > 0 ? [empty] : []), ...segments, empty]),
    );
    const exports = append(
      exportTrie(
        landmarks.exports.map((symbol) => ({
          spelling: this.spellingOf(symbol),
          address: symbol.address,
          isThreadLocal: symbol.place?.output.name === DESCRIPTORS,
        })),
      ),
    );
    const [names, counts] = this.symbolTable();
    const [[symbols], strings] = [append(names.table.view()), append(names.strings.view())];
    file.align(16);
    const signature = new Signature(landmarks.installName?.replace(/.*\//s, "") ?? "a.out", file.length);
    const editSize = file.length + signature.size - editStart;
    const edit = {
      name: "__LINKEDIT",
      address: last.address + last.size,
      size: alignUp(editSize, PAGE_SIZE),
      offset: editStart,
      storedSize: editSize,
      sections: [],
    };

    const tables = {
      ...NO_TABLES,
      fixups,
      exports,
      symbols,
      strings,
      counts,
      signature: [file.length, signature.size],
    } as const;
    const writeHeader = (uuid: Uint8Array): number => {
      const header = this.header([...segments, edit], { ...tables, uuid });
      file.bytes.set(header);
      return header.length;
    };
    writeHeader(tables.uuid);
    signature.write(file, text.storedSize, landmarks.entry !== undefined, (digest) => writeHeader(uuidOf(digest)));
    return file.view();
  }

  private assignAddresses(): Segment[] {
    const { layout, relocator } = this;
    if (layout.sections.length > MAX_SECTIONS)
      throw new CompileError(`a program for macOS has at most ${MAX_SECTIONS} sections`);
    if (relocator.needed.length > MAX_LIBRARIES)
      throw new CompileError(`a program for macOS has at most ${MAX_LIBRARIES} libraries`);
    const names = [...new Set([...SEGMENT_ORDER, ...layout.sections.map(segmentOf)])];
    layout.arrange(
      (section) =>
        names.indexOf(segmentOf(section)) * REGION_ORDER.length + Math.max(REGION_ORDER.indexOf(section.region), 0),
    );
    const groups = names
      .map((name) => ({
        name,
        address: 0,
        size: 0,
        offset: 0,
        storedSize: 0,
        sections: layout.sections.filter((each) => segmentOf(each) === name),
      }))
      .filter(({ sections }, index) => sections.length > 0 || index === 0);
    const headerSize = this.header([...groups, { ...groups[0], sections: [] }], NO_TABLES).length + HEADER_PADDING;
    const threadAlign = layout.extent(Region.ThreadData, Region.ThreadZeros)?.align ?? 1;

    let [address, offset] = [0, 0];
    return groups.map((group) => {
      let end = address === 0 ? headerSize : address;
      for (const section of group.sections) {
        if (section.align > PAGE_SIZE)
          throw new CompileError(
            `section ${section.name} needs alignment ${section.align}, and macOS gives at most ${PAGE_SIZE}`,
          );
        // The loader aligns a thread's copy as the first of its sections is.
        if (section.isThreadLocal) section.align = threadAlign;
        end = section.placeAt(end);
      }
      const stored =
        address === 0
          ? end
          : group.sections.some(({ isStored }) => isStored)
            ? (extentOf(group.sections)?.storedEnd ?? 0)
            : address;
      const [size, storedSize] = [end, stored].map((bound) => alignUp(bound - address, PAGE_SIZE));
      const segment = { ...group, address, size: Math.max(size, PAGE_SIZE), offset, storedSize };
      [address, offset] = [address + segment.size, offset + storedSize];
      return segment;
    });
  }

  private spellingOf({ name }: LinkSymbol): Uint8Array {
    return spell(this.symbols.names.bytes(name as Name));
  }

  /** Local symbols, then the exports and the imports, each of those in the order of their names. */
  private symbolTable(): [SymbolWriter, number[]] {
    const { relocator } = this;
    const writer = new SymbolWriter();
    const exported = new Set(this.landmarks.exports);
    const define = (symbol: LinkSymbol, spelling: Uint8Array, flag: number): void => {
      writer.add(
        spelling,
        SymbolFlag.InSection | flag,
        symbol.place?.output.index ?? 0,
        0,
        relocator.imageBase + symbol.address,
      );
    };
    const sorted = (symbols: Iterable<LinkSymbol>): (readonly [LinkSymbol, Uint8Array])[] =>
      Array.from(symbols, (symbol) => [symbol, this.spellingOf(symbol)] as const).sort(([, a], [, b]) =>
        compareBytes(a, b),
      );
    const locals = this.symbols.placed().filter((symbol) => !exported.has(symbol) && !symbol.isMark);
    for (const symbol of locals)
      define(symbol, spell(this.symbols.spelling(symbol)), symbol.name === undefined ? 0 : SymbolFlag.Hidden);
    for (const [symbol, spelling] of sorted(exported)) define(symbol, spelling, SymbolFlag.External);
    for (const [symbol, spelling] of sorted(relocator.imported))
      writer.add(
        spelling,
        SymbolFlag.External,
        0,
        (relocator.ordinalOf(symbol) << 8) | (symbol.isWeak ? Description.WeakReference : 0),
        0,
      );
    return [writer, [locals.length, exported.size, relocator.imported.size]];
  }

  private header(segments: readonly Segment[], tables: Tables): Uint8Array {
    const { installName, entry } = this.landmarks;
    const { imageBase, needed } = this.relocator;
    const commands = new Commands();
    /** The fields are the offset of the text, and for a library a time stamp and two versions. */
    const addPath = (kind: Command, path: string, fields: readonly number[] = []): void => {
      commands.add(kind, (out) => {
        for (const field of [12 + 4 * fields.length, ...fields]) out.u32(field);
        out.append(encodeUtf8(`${path}\0`));
      });
    };
    if (imageBase > 0)
      this.addSegment(commands, {
        name: "__PAGEZERO",
        address: -imageBase,
        size: imageBase,
        offset: 0,
        storedSize: 0,
        sections: [],
      });
    for (const segment of segments) this.addSegment(commands, segment);
    if (installName !== undefined) addPath(Command.LibraryName, installName, [1, 0, 0]);
    commands.addWords(Command.Fixups, ...tables.fixups);
    commands.addWords(Command.Exports, ...tables.exports);
    commands.addSymbols(tables.symbols, ...tables.strings, tables.counts);
    if (entry !== undefined) addPath(Command.Loader, "/usr/lib/dyld");
    commands.add(Command.Uuid, (out) => {
      out.append(tables.uuid);
    });
    commands.addBuildVersion(OLDEST_MACOS);
    if (entry !== undefined) commands.addWords(Command.Main, entry.address, 0, 0, 0);
    for (const { loadName } of needed) addPath(Command.LoadLibrary, loadName, [2, 0, 0]);
    if (needed.some(({ loadName }) => loadName.startsWith("@rpath/"))) addPath(Command.SearchPath, "@loader_path");
    commands.addWords(Command.Signature, ...tables.signature);
    const flags = USUAL_FLAGS | (this.layout.named(DESCRIPTORS) === undefined ? 0 : HAS_THREAD_LOCALS);
    return entry === undefined
      ? commands.finish(FileType.Library, flags | NO_REEXPORTS)
      : commands.finish(FileType.Executable, flags | POSITION_INDEPENDENT);
  }

  private addSegment(commands: Commands, { name, address, size, offset, storedSize, sections }: Segment): void {
    const { imageBase } = this.relocator;
    const access = { __PAGEZERO: 0, __TEXT: READ | EXECUTE, __LINKEDIT: READ, __DWARF: READ }[name] ?? READ | WRITE;
    commands.add(Command.Segment, (out) => {
      writeName(out, name);
      for (const field of [imageBase + address, size, storedSize && offset, storedSize]) out.u64(field);
      for (const field of [access, access, sections.length, name === "__DATA_CONST" ? READ_ONLY_AFTERWARDS : 0])
        out.u32(field);
      for (const section of sections) {
        const flags =
          section.region === Region.Code
            ? INSTRUCTIONS
            : sectionFlags(section.name, section.pieces.at(0)?.kind ?? "data");
        const start = section.isStored ? offset + section.address - address : 0;
        writeSectionHeader(out, section.name, imageBase + section.address, section.size, [
          start,
          Math.log2(section.align),
          0,
          0,
          flags,
        ]);
      }
    });
  }
}

/** Marked as one that is made from a hash. */
function uuidOf(digest: Uint8Array): Uint8Array {
  const uuid = digest.slice(0, 16);
  uuid[6] = (uuid[6] & 0x0f) | 0x30;
  uuid[8] = (uuid[8] & 0x3f) | 0x80;
  return uuid;
}
