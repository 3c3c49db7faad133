/** Writes a relocatable ELF64 object. Names and numbers are those of the System V ABI. */
import { CompileError } from "@rucc/base";
import { alignUp, ByteBuffer, encodeUtf8 } from "@rucc/base/internal";
import { ELF_MACHINES, type ElfMachine } from "./elf-machines.ts";
import { needsTableEntry, type ObjectFile, type ObjectSymbol, type Relocation } from "./object-file.ts";
import type { Section, SectionKind } from "./object-file.ts";
import { resolveRelocations } from "./resolve.ts";

enum SectionType {
  Null = 0,
  Progbits = 1,
  Symtab = 2,
  Strtab = 3,
  Rela = 4,
  Nobits = 8,
  InitArray = 14,
  FiniArray = 15,
}

const [WRITE, ALLOC, EXECUTE, INFO_LINK, TLS] = [0x1, 0x2, 0x4, 0x40, 0x400];

const SECTIONS: Record<SectionKind, readonly [SectionType, number]> = {
  code: [SectionType.Progbits, ALLOC | EXECUTE],
  constant: [SectionType.Progbits, ALLOC],
  data: [SectionType.Progbits, ALLOC | WRITE],
  zero: [SectionType.Nobits, ALLOC | WRITE],
  "thread-data": [SectionType.Progbits, ALLOC | WRITE | TLS],
  "thread-zero": [SectionType.Nobits, ALLOC | WRITE | TLS],
  constructors: [SectionType.InitArray, ALLOC | WRITE],
  destructors: [SectionType.FiniArray, ALLOC | WRITE],
  unwind: [SectionType.Progbits, ALLOC],
  directives: [SectionType.Progbits, 0],
  debug: [SectionType.Progbits, 0],
};

const BINDINGS = { internal: 0, private: 0, external: 1, common: 1, weak: 2 };
const SYMBOL_TYPES = { label: 0, data: 1, function: 2, section: 3, threadLocal: 6 };
const VISIBILITIES = { default: 0, hidden: 2, protected: 3 };
const SHN_LORESERVE = 0xff00;
const SHN_COMMON = 0xfff2;
const ET_REL = 1;
const HEADER_SIZE = 64;
/** Of both a symbol and a relocation. */
const ENTRY_SIZE = 24;

interface SectionHeader {
  readonly name: string;
  readonly type: SectionType;
  readonly flags?: number;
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

class ElfWriter {
  private readonly object: ObjectFile;
  private readonly machine: ElfMachine;
  private readonly sections: Section[];
  private readonly sectionIndexes: Map<Section | undefined, number>;
  private readonly symbolIndexes = new Map<ObjectSymbol, number>();
  private readonly symbols = new ByteBuffer();
  /** One string table serves both symbols and sections. */
  private readonly strings = new ByteBuffer();

  constructor(object: ObjectFile) {
    this.object = object;
    this.machine = ELF_MACHINES[object.arch];
    this.sections = [...object.sections.values()];
    this.sectionIndexes = new Map(this.sections.map((section, index) => [section, index + 1]));
    this.strings.u8(0);
  }

  write(): Uint8Array {
    const { sections } = this;
    const relocations = sections.map((section) =>
      resolveRelocations(this.object, section, (symbol) => symbol.isLocal()),
    );
    const firstGlobal = this.writeSymbols(relocations);
    const symtab = sections.length + 1;
    const table = { align: 8, entrySize: ENTRY_SIZE };
    const headers: SectionHeader[] = [
      { name: "", type: SectionType.Null, align: 0 },
      ...sections.map(({ name, kind, contents, size, align }) => {
        const [type, flags] = SECTIONS[kind];
        return {
          name,
          type: kind === "unwind" ? this.machine.unwindType : type,
          flags,
          contents: contents.view(),
          size,
          align,
        };
      }),
      {
        name: ".symtab",
        type: SectionType.Symtab,
        contents: this.symbols.view(),
        link: symtab + 1,
        info: firstGlobal,
        ...table,
      },
      { name: ".strtab", type: SectionType.Strtab },
      // Without this the linker would make the stack executable.
      { name: ".note.GNU-stack", type: SectionType.Progbits },
    ];
    sections.forEach(({ name }, index) => {
      if (relocations[index].length === 0) return;
      const contents = this.encodeRelocations(relocations[index]);
      headers.push({
        name: `.rela${name}`,
        type: SectionType.Rela,
        flags: INFO_LINK,
        contents,
        link: symtab,
        info: index + 1,
        ...table,
      });
    });
    if (headers.length >= SHN_LORESERVE)
      throw new CompileError(`an object can have at most ${SHN_LORESERVE - 1} sections`);
    const names = headers.map(({ name }) => this.addString(encodeUtf8(name)));
    headers[symtab + 1] = { ...headers[symtab + 1], contents: this.strings.view() };
    return writeFile(headers, names, symtab + 1, this.machine.number);
  }

  /** Writes the locals and then the globals, and returns the index of the first global. */
  private writeSymbols(relocations: readonly Relocation[][]): number {
    const needed = new Set<ObjectSymbol>();
    for (const list of relocations) for (const { kind, symbol } of list) if (needsTableEntry(kind)) needed.add(symbol);

    this.symbols.repeat(0, ENTRY_SIZE);
    for (const section of this.sections) this.writeSymbol(section.start);
    const all = [...this.object.symbols.values()];
    for (const symbol of all) {
      if (symbol.isLocal() && (symbol.facts?.linkage !== "private" || needed.has(symbol))) this.writeSymbol(symbol);
    }
    const firstGlobal = this.symbolIndexes.size + 1;
    for (const symbol of all) if (!symbol.isLocal()) this.writeSymbol(symbol);
    return firstGlobal;
  }

  private writeSymbol(symbol: ObjectSymbol): void {
    const { symbols } = this;
    const { name, facts, section } = symbol;
    const isCommon = facts?.linkage === "common" && section === undefined;
    let type = SYMBOL_TYPES[name === undefined ? "section" : "label"];
    if (facts?.threadLocal === true) type = SYMBOL_TYPES.threadLocal;
    else if (facts !== undefined && (section !== undefined || isCommon)) type = SYMBOL_TYPES[facts.kind];
    const binding = BINDINGS[name === undefined ? "internal" : (facts?.linkage ?? "external")];

    this.symbolIndexes.set(symbol, this.symbolIndexes.size + 1);
    symbols.u32(name === undefined ? 0 : this.addString(this.object.names.bytes(name)));
    symbols.u8((binding << 4) | type);
    symbols.u8(VISIBILITIES[facts?.visibility ?? "default"]);
    symbols.u16(isCommon ? SHN_COMMON : (this.sectionIndexes.get(section) ?? 0));
    symbols.u64(symbol.offset);
    symbols.u64(symbol.size);
  }

  private encodeRelocations(relocations: readonly Relocation[]): Uint8Array {
    const buffer = new ByteBuffer(relocations.length * ENTRY_SIZE);
    for (const { offset, kind, symbol, addend } of relocations) {
      const own = this.symbolIndexes.get(symbol);
      // The symbols of the sections come first, in the sections' order.
      const index = own ?? this.sectionIndexes.get(symbol.section);
      if (index === undefined) throw new Error("a private symbol is used and not defined");
      const type = this.machine.relocations[kind];
      if (type === undefined) throw new TypeError(`ELF has no relocation of kind ${kind}`);
      buffer.u64(offset);
      buffer.u32(type);
      buffer.u32(index);
      buffer.u64(own === undefined ? addend + symbol.offset : addend);
    }
    return buffer.view();
  }

  private addString(bytes: Uint8Array): number {
    if (bytes.length === 0) return 0;
    const offset = this.strings.length;
    this.strings.append(bytes);
    this.strings.u8(0);
    return offset;
  }
}

function writeFile(
  headers: readonly SectionHeader[],
  names: readonly number[],
  stringsIndex: number,
  machine: number,
): Uint8Array {
  const padded = (header: SectionHeader): number => alignUp(header.contents?.length ?? 0, 16);
  const tableOffset = headers.reduce((offset, header) => offset + padded(header), HEADER_SIZE);
  const file = new ByteBuffer(tableOffset + headers.length * HEADER_SIZE);

  // The magic number, 64-bit, little-endian, version 1.
  file.append(Uint8Array.of(0x7f, 0x45, 0x4c, 0x46, 2, 1, 1));
  file.align(16);
  file.u16(ET_REL);
  file.u16(machine);
  file.u32(1);
  // No entry point and no program headers.
  for (const field of [0, 0, tableOffset]) file.u64(field);
  file.u32(0);
  for (const field of [HEADER_SIZE, 0, 0, HEADER_SIZE, headers.length, stringsIndex]) file.u16(field);

  const offsets = headers.map(({ contents, type }) => {
    const offset = type === SectionType.Null ? 0 : file.length;
    if (contents !== undefined) file.append(contents);
    file.align(16);
    return offset;
  });
  headers.forEach((header, index) => {
    file.u32(names[index]);
    file.u32(header.type);
    for (const field of [header.flags ?? 0, 0, offsets[index], header.size ?? header.contents?.length ?? 0])
      file.u64(field);
    file.u32(header.link ?? 0);
    file.u32(header.info ?? 0);
    file.u64(header.align ?? 1);
    file.u64(header.entrySize ?? 0);
  });
  return file.view();
}
