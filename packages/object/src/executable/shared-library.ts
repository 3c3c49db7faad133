/** Reads what a shared library offers and wants from its dynamic symbol table. */
import { CompileError, type Interner, type Name } from "@rucc/base";
import { encodeUtf8 } from "@rucc/base/internal";
import type { Architecture } from "./architecture.ts";
import { Binding, DYNAMIC_ENTRY_SIZE, ET_DYN, FILE_HEADER_SIZE, IDENTITY, SECTION_HEADER_SIZE } from "./format.ts";
import { SectionType, SYMBOL_SIZE, SymbolType, Tag, UNVERSIONED } from "./format.ts";

/** The contents of a `.so` file. The loader looks for it by its soname, or by `name` if it has none. */
export interface LibraryFile {
  readonly name: string;
  readonly bytes: Uint8Array;
}

/** A definition in a library, at its default version. */
export interface LibrarySymbol {
  readonly library: SharedLibrary;
  readonly name: Name;
  readonly type: SymbolType;
  readonly address: number;
  readonly size: number;
  readonly isProtected: boolean;
  readonly version: Uint8Array | undefined;
}

interface Table {
  readonly start: number;
  readonly end: number;
  readonly link: number;
}

/** Marks a version that is kept only for old programs. */
const OLD_VERSION = 0x8000;
const STV_PROTECTED = 3;

export class SharedLibrary {
  readonly name: string;
  readonly soname: Uint8Array;
  /** The names that it needs others to define. */
  readonly wanted: Name[] = [];

  /** The sonames of the libraries that it brings in itself. */
  private readonly dependencies: Uint8Array[];
  private readonly bytes: Uint8Array;
  private readonly view: DataView;
  private readonly symbols: Table;
  private readonly strings: Table;
  private readonly versions: Table | undefined;
  private readonly versionNames = new Map<number, Uint8Array>();
  /** For each name that it mentions, the index of the default definition, or 0. */
  private readonly indexes = new Map<Name, number>();

  /** Names go into `names` as bytes, so that none is decoded. */
  constructor({ name, bytes }: LibraryFile, names: Interner, architecture: Architecture) {
    this.name = name;
    this.bytes = bytes;
    this.view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
    const isElf = bytes.length >= FILE_HEADER_SIZE && IDENTITY.every((byte, index) => bytes[index] === byte);
    if (!isElf || this.u16(16) !== ET_DYN || this.u16(18) !== architecture.machine)
      throw new CompileError(`${name} is not a shared library for ${architecture.name} Linux`);
    const symbols = this.find(SectionType.Dynsym);
    if (symbols === undefined) throw new CompileError(`${name} has no section of dynamic symbols`);
    this.symbols = symbols;
    this.strings = this.table(symbols.link);
    this.versions = this.find(SectionType.Versions);
    this.soname = this.readNames(Tag.Soname).at(0) ?? encodeUtf8(name);
    this.dependencies = this.readNames(Tag.Needed);
    this.readVersionNames();
    this.readSymbols(names);
  }

  /** Whether it defines or uses the name, so that a definition in the program matters to it. */
  mentions(name: Name): boolean {
    return this.indexes.has(name);
  }

  dependsOn({ soname }: SharedLibrary): boolean {
    return this.dependencies.some((each) => each.join() === soname.join());
  }

  lookup(name: Name): LibrarySymbol | undefined {
    const index = this.indexes.get(name) ?? 0;
    if (index === 0) return undefined;
    const entry = this.symbols.start + index * SYMBOL_SIZE;
    const type: SymbolType = this.bytes[entry + 4] & 0xf;
    const version = this.version(index);
    return {
      library: this,
      name,
      type: type === SymbolType.IndirectFunction ? SymbolType.Function : type,
      address: this.u64(entry + 8),
      size: this.u64(entry + 16),
      isProtected: (this.bytes[entry + 5] & 3) === STV_PROTECTED,
      version: version === UNVERSIONED ? undefined : this.versionNames.get(version),
    };
  }

  /** Every name of each of its variables, by address. */
  variables(): Map<number, LibrarySymbol[]> {
    const variables = new Map<number, LibrarySymbol[]>();
    for (const name of this.indexes.keys()) {
      const symbol = this.lookup(name);
      if (symbol?.type !== SymbolType.Data) continue;
      const aliases = variables.get(symbol.address);
      if (aliases === undefined) variables.set(symbol.address, [symbol]);
      else aliases.push(symbol);
    }
    return variables;
  }

  private readSymbols(names: Interner): void {
    const { bytes, symbols, indexes } = this;
    for (let index = 1; symbols.start + index * SYMBOL_SIZE < symbols.end; index++) {
      const entry = symbols.start + index * SYMBOL_SIZE;
      const binding: Binding = bytes[entry + 4] >> 4;
      if (binding === Binding.Local) continue;
      const start = this.strings.start + this.u32(entry);
      const name = names.internBytes(bytes, start, this.endOfString(start));
      const isDefined = this.u16(entry + 6) !== 0;
      if (isDefined && (this.version(index) & OLD_VERSION) === 0) indexes.set(name, index);
      else if (!indexes.has(name)) indexes.set(name, 0);
      if (!isDefined && binding !== Binding.Weak) this.wanted.push(name);
    }
  }

  private readNames(wanted: Tag): Uint8Array[] {
    const names: Uint8Array[] = [];
    const { start = 0, end = 0 } = this.find(SectionType.Dynamic) ?? {};
    for (let entry = start; entry < end; entry += DYNAMIC_ENTRY_SIZE) {
      const tag: Tag = this.u64(entry);
      if (tag === wanted) names.push(this.string(this.u64(entry + 8)));
    }
    return names;
  }

  /** The definitions are a linked list, and each points to a record that starts with its name. */
  private readVersionNames(): void {
    const { start = 0, end = 0 } = this.find(SectionType.VersionDefinitions) ?? {};
    for (let entry = start, step = -1; entry < end && step !== 0; entry += step) {
      this.versionNames.set(this.u16(entry + 4), this.string(this.u32(entry + this.u32(entry + 12))));
      step = this.u32(entry + 16);
    }
  }

  private version(index: number): number {
    return this.versions === undefined ? UNVERSIONED : this.u16(this.versions.start + index * 2);
  }

  private find(wanted: SectionType): Table | undefined {
    for (let index = 0; index < this.u16(60); index++) {
      const type: SectionType = this.u32(this.sectionHeader(index) + 4);
      if (type === wanted) return this.table(index);
    }
    return undefined;
  }

  private table(index: number): Table {
    const header = this.sectionHeader(index);
    const start = this.u64(header + 24);
    return { start, end: this.within(start + this.u64(header + 32), 0), link: this.u32(header + 40) };
  }

  private sectionHeader(index: number): number {
    return this.u64(40) + index * SECTION_HEADER_SIZE;
  }

  private string(offset: number): Uint8Array {
    const start = this.strings.start + offset;
    return this.bytes.subarray(start, this.endOfString(start));
  }

  private endOfString(start: number): number {
    return this.within(this.bytes.indexOf(0, start), 1);
  }

  private u16(offset: number): number {
    return this.view.getUint16(this.within(offset, 2), true);
  }

  private u32(offset: number): number {
    return this.view.getUint32(this.within(offset, 4), true);
  }

  private u64(offset: number): number {
    return this.u32(offset) + this.u32(offset + 4) * 2 ** 32;
  }

  private within(offset: number, size: number): number {
    if (offset < 0 || offset + size > this.bytes.length) throw new CompileError(`${this.name} is cut short or damaged`);
    return offset;
  }
}
