/** Writes a relocatable ELF64 object. Names and numbers are those of the System V ABI. */
import type { Name } from "@rucc/base";
import { alignUp, ByteBuffer, encodeUtf8 } from "@rucc/base/internal";
import { type ObjectFile, ObjectSymbol, type Section, type SectionKind } from "../object-file.ts";
import { needsTableEntry } from "../relocation-kind.ts";
import { resolveRelocations } from "../resolve.ts";
import { Binding, ET_REL, FILE_HEADER_SIZE, IDENTITY, RELOCATION_SIZE, SECTION_HEADER_SIZE } from "./format.ts";
import { SectionFlag, SectionType, SHN_COMMON, SHN_LORESERVE, SHN_XINDEX, StringTable, SYMBOL_SIZE } from "./format.ts";
import { type RelocationRow, SymbolType, WORD } from "./format.ts";
import { ELF_MACHINES, type ElfMachine } from "./machines.ts";

const { Alloc, Write, Execute, ThreadLocal } = SectionFlag;

const SECTIONS: Record<SectionKind, readonly [SectionType, number]> = {
  code: [SectionType.Progbits, Alloc | Execute],
  constant: [SectionType.Progbits, Alloc],
  data: [SectionType.Progbits, Alloc | Write],
  zero: [SectionType.Nobits, Alloc | Write],
  "thread-data": [SectionType.Progbits, Alloc | Write | ThreadLocal],
  "thread-zero": [SectionType.Nobits, Alloc | Write | ThreadLocal],
  constructors: [SectionType.InitArray, Alloc | Write],
  destructors: [SectionType.FiniArray, Alloc | Write],
  unwind: [SectionType.Progbits, Alloc],
  note: [SectionType.Note, Alloc],
  directives: [SectionType.Progbits, 0],
  debug: [SectionType.Progbits, 0],
};

const { Local, Global, Weak } = Binding;
const BINDINGS = { internal: Local, private: Local, external: Global, common: Global, weak: Weak };
const SYMBOL_TYPES = { label: SymbolType.None, data: SymbolType.Data, function: SymbolType.Function };
const VISIBILITIES = { default: 0, hidden: 2, protected: 3 };
const GRP_COMDAT = 1;
/** Only under it do linkers give `SectionFlag.Retain` a meaning. */
const OSABI_GNU = 3;

interface SectionHeader {
  readonly name: string;
  readonly type: SectionType;
  readonly flags?: number;
  readonly address?: number;
  readonly contents?: Uint8Array;
  readonly size?: number;
  readonly link?: number;
  readonly info?: number;
  readonly align?: number;
  readonly entrySize?: number;
}

export function writeElf(object: ObjectFile): Uint8Array {
  return new ElfWriter(object).write();
}

/** For a debugger, an object that is in memory: each section has its address, and those of data have no contents. */
export function writeLoadedElf(object: ObjectFile, addressOf: (section: Section) => number): Uint8Array {
  return new ElfWriter(object, addressOf).write();
}

const READ_BY_DEBUGGER: readonly SectionKind[] = ["code", "unwind", "debug"];

class ElfWriter {
  private readonly addressOf: ((section: Section) => number) | undefined;
  private readonly object: ObjectFile;
  private readonly machine: ElfMachine;
  private readonly sections: Section[];
  /** By name, the symbol that stands for each group, and the indexes of its members. Groups come before all else. */
  private readonly groups = new Map<Name, { signature: ObjectSymbol; members: ByteBuffer }>();
  private readonly sectionIndexes: Map<Section | undefined, number>;
  private readonly symbolIndexes = new Map<ObjectSymbol, number>();
  /** Those that have an entry in the global offset table, and so must be listed even if they are private. */
  private readonly withEntries = new Set<ObjectSymbol>();
  private readonly symbols = new ByteBuffer();
  /** By symbol, the index of its section, for when its own field is too small. */
  private readonly wideIndexes = new ByteBuffer();
  /** One string table serves both symbols and sections. */
  private readonly strings = new StringTable();

  constructor(object: ObjectFile, addressOf?: (section: Section) => number) {
    this.addressOf = addressOf;
    this.object = object;
    this.machine = ELF_MACHINES[object.arch];
    this.sections = [...object.sections.values()];
    for (const { group } of this.sections) if (group !== undefined && !this.groups.has(group)) this.addGroup(group);
    this.sectionIndexes = new Map(this.sections.map((section, index) => [section, this.groups.size + index + 1]));
  }

  write(): Uint8Array {
    const { sections, groups } = this;
    const relocations = sections.map((section) => (this.hasContents(section) ? this.rowsOf(section) : []));
    const firstGlobal = this.writeSymbols(relocations);
    const symtab = groups.size + sections.length + 1;
    const words = { link: symtab, align: 4, entrySize: 4 };
    const headers: SectionHeader[] = [
      { name: "", type: SectionType.Null, align: 0 },
      ...Array.from(groups.values(), ({ signature }) => {
        return { name: ".group", type: SectionType.Group, info: this.symbolIndexes.get(signature) as number, ...words };
      }),
    ];
    const add = (header: SectionHeader, group?: Name): void => {
      if (group !== undefined) groups.get(group)?.members.u32(headers.length);
      headers.push(group === undefined ? header : { ...header, flags: (header.flags ?? 0) | SectionFlag.Group });
    };
    for (const section of sections) add(this.headerOf(section), section.group);
    const symbols = this.symbols.view();
    add({
      name: ".symtab",
      type: SectionType.Symtab,
      contents: symbols,
      link: symtab + 1,
      info: firstGlobal,
      align: WORD,
      entrySize: SYMBOL_SIZE,
    });
    add({ name: ".strtab", type: SectionType.Strtab });
    // Without this the linker would make the stack executable.
    add({ name: ".note.GNU-stack", type: SectionType.Progbits });
    if (symtab > SHN_LORESERVE)
      add({ name: ".symtab_shndx", type: SectionType.SymtabIndexes, contents: this.wideIndexes.view(), ...words });
    sections.forEach((section, index) => {
      if (relocations[index].length === 0) return;
      const contents = this.encodeRelocations(relocations[index]);
      const links = { link: symtab, info: groups.size + index + 1, align: WORD, entrySize: RELOCATION_SIZE };
      add(
        { name: `.rela${section.name}`, type: SectionType.Rela, flags: SectionFlag.InfoLink, contents, ...links },
        section.group,
      );
    });
    [...groups.values()].forEach(({ members }, index) => {
      headers[index + 1] = { ...headers[index + 1], contents: members.view() };
    });
    const names = headers.map(({ name }) => this.addString(encodeUtf8(name)));
    headers[symtab + 1] = { ...headers[symtab + 1], contents: this.strings.contents.view() };
    return writeFile(headers, names, symtab + 1, this.machine);
  }

  /** A group is known by the name of a symbol, which need be nothing more than that. */
  private addGroup(name: Name): void {
    let signature = this.object.symbols.get(name);
    if (signature === undefined || signature.facts?.linkage === "private") {
      signature = new ObjectSymbol(name);
      signature.facts = { name, kind: "label", linkage: "internal", visibility: "default", threadLocal: false };
    }
    const members = new ByteBuffer(16);
    members.u32(GRP_COMDAT);
    this.groups.set(name, { signature, members });
  }

  private hasContents({ kind }: Section): boolean {
    return this.addressOf === undefined || READ_BY_DEBUGGER.includes(kind);
  }

  private headerOf(section: Section): SectionHeader {
    const { name, kind, contents, size, align, retained } = section;
    const [type, flags] = SECTIONS[kind];
    const address = this.addressOf?.(section) ?? 0;
    if (!this.hasContents(section)) return { name, type: SectionType.Nobits, flags, address, size, align };
    return {
      name,
      address,
      type: kind === "unwind" ? this.machine.unwindType : type,
      flags: flags | (retained ? SectionFlag.Retain : 0),
      contents: contents.view(),
      size,
      align,
    };
  }

  private rowsOf(section: Section): RelocationRow[] {
    const { object, machine } = this;
    const rows = resolveRelocations(object, section, (symbol) => symbol.isLocal()).map(
      ({ offset, kind, symbol, addend }) => {
        const type = machine.relocations[kind];
        if (type === undefined) throw new TypeError(`ELF has no relocation of kind ${kind}`);
        if (needsTableEntry(kind)) this.withEntries.add(symbol);
        return { offset, type, symbol, addend };
      },
    );
    return machine.spell?.(object, section, rows) ?? rows;
  }

  /** Writes the locals and then the globals, and returns the index of the first global. */
  private writeSymbols(relocations: readonly RelocationRow[][]): number {
    this.symbols.repeat(0, SYMBOL_SIZE);
    this.wideIndexes.u32(0);
    for (const section of this.sections) this.writeSymbol(section.start);
    [...this.groups].forEach(([name, { signature }], index) => {
      if (signature !== this.object.symbols.get(name)) this.writeSymbol(signature, index + 1);
    });
    const all = [...this.object.symbols.values()];
    for (const symbol of all) {
      if (symbol.isLocal() && (symbol.facts?.linkage !== "private" || this.withEntries.has(symbol)))
        this.writeSymbol(symbol);
    }
    // The labels that spelling has added.
    for (const rows of this.machine.spell === undefined ? [] : relocations)
      for (const { symbol } of rows)
        if (symbol.facts?.linkage === "internal" && !this.symbolIndexes.has(symbol)) this.writeSymbol(symbol);
    const firstGlobal = this.symbolIndexes.size + 1;
    for (const symbol of all) if (!symbol.isLocal()) this.writeSymbol(symbol);
    return firstGlobal;
  }

  private writeSymbol(symbol: ObjectSymbol, index = this.sectionIndexes.get(symbol.section) ?? 0): void {
    const { symbols } = this;
    const { name, facts, section } = symbol;
    const isCommon = facts?.linkage === "common" && section === undefined;
    let type = name === undefined ? SymbolType.Section : SymbolType.None;
    if (facts?.threadLocal === true) type = SymbolType.ThreadLocal;
    else if (facts !== undefined && (section !== undefined || isCommon)) type = SYMBOL_TYPES[facts.kind];
    const binding = BINDINGS[name === undefined ? "internal" : (facts?.linkage ?? "external")];

    this.symbolIndexes.set(symbol, this.symbolIndexes.size + 1);
    symbols.u32(name === undefined ? 0 : this.addString(this.object.names.bytes(name)));
    symbols.u8((binding << 4) | type);
    symbols.u8(VISIBILITIES[facts?.visibility ?? "default"]);
    symbols.u16(isCommon ? SHN_COMMON : index < SHN_LORESERVE ? index : SHN_XINDEX);
    this.wideIndexes.u32(index < SHN_LORESERVE ? 0 : index);
    symbols.u64(symbol.offset);
    symbols.u64(symbol.size);
  }

  private encodeRelocations(relocations: readonly RelocationRow[]): Uint8Array {
    const buffer = new ByteBuffer(relocations.length * RELOCATION_SIZE);
    for (const { offset, type, symbol, addend } of relocations) {
      const own = this.symbolIndexes.get(symbol);
      const index = own ?? (symbol.section && this.symbolIndexes.get(symbol.section.start));
      if (index === undefined) throw new Error("a private symbol is used and not defined");
      buffer.u64(offset);
      buffer.u32(type);
      buffer.u32(index);
      buffer.u64(own === undefined ? addend + symbol.offset : addend);
    }
    return buffer.view();
  }

  private addString(bytes: Uint8Array): number {
    return bytes.length === 0 ? 0 : this.strings.add(bytes);
  }
}

function writeFile(
  headers: SectionHeader[],
  names: readonly number[],
  stringsIndex: number,
  machine: ElfMachine,
): Uint8Array {
  // The first section's header holds the numbers that are too large for the file's.
  const count = headers.length < SHN_LORESERVE ? headers.length : 0;
  const shortIndex = stringsIndex < SHN_LORESERVE ? stringsIndex : SHN_XINDEX;
  headers[0] = { ...headers[0], size: headers.length - count, link: shortIndex === SHN_XINDEX ? stringsIndex : 0 };
  const padded = (header: SectionHeader): number => alignUp(header.contents?.length ?? 0, 16);
  const tableOffset = headers.reduce((offset, header) => offset + padded(header), FILE_HEADER_SIZE);
  const file = new ByteBuffer(tableOffset + headers.length * SECTION_HEADER_SIZE);

  file.append(Uint8Array.of(...IDENTITY, headers.some(({ flags = 0 }) => flags & SectionFlag.Retain) ? OSABI_GNU : 0));
  file.align(16);
  file.u16(ET_REL);
  file.u16(machine.number);
  file.u32(1);
  // No entry point and no program headers.
  for (const field of [0, 0, tableOffset]) file.u64(field);
  file.u32(machine.flags ?? 0);
  for (const field of [FILE_HEADER_SIZE, 0, 0, SECTION_HEADER_SIZE, count, shortIndex]) file.u16(field);

  const offsets = headers.map(({ contents, type }) => {
    const offset = type === SectionType.Null ? 0 : file.length;
    if (contents !== undefined) file.append(contents);
    file.align(16);
    return offset;
  });
  headers.forEach((header, index) => {
    file.u32(names[index]);
    file.u32(header.type);
    for (const field of [
      header.flags ?? 0,
      header.address ?? 0,
      offsets[index],
      header.size ?? header.contents?.length ?? 0,
    ])
      file.u64(field);
    file.u32(header.link ?? 0);
    file.u32(header.info ?? 0);
    file.u64(header.align ?? 1);
    file.u64(header.entrySize ?? 0);
  });
  return file.view();
}
