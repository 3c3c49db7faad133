/** Reads a relocatable ELF object. */
import type { Interner, Name } from "@rucc/base";
import { decodeUtf8 } from "@rucc/base/internal";
import type { InputFile } from "../input-file.ts";
import type { ObjectFile, ObjectSymbol, Section, SectionKind, SymbolFacts } from "../object-file.ts";
import { ObjectReader } from "../object-reader.ts";
import { RelocationKind } from "../relocation-kind.ts";
import { Binding, RELOCATION_SIZE, SECTION_HEADER_SIZE, SectionFlag, SectionType, SHN_COMMON } from "./format.ts";
import { SHN_LORESERVE, SHN_XINDEX, SYMBOL_SIZE, SymbolType } from "./format.ts";
import { ELF_MACHINES, type ElfMachine } from "./machines.ts";

interface Header {
  readonly name: number;
  readonly type: SectionType;
  readonly flags: number;
  readonly start: number;
  readonly size: number;
  readonly link: number;
  readonly info: number;
  readonly align: number;
}

const GRP_COMDAT = 1;
const VISIBILITIES = ["default", "hidden", "hidden", "protected"] as const;
const KINDS_BY_TYPE: Partial<Record<SectionType, SectionKind>> = {
  [SectionType.InitArray]: "constructors",
  [SectionType.FiniArray]: "destructors",
  [SectionType.Note]: "note",
};

export class ElfReader extends ObjectReader {
  private readonly machine: ElfMachine;
  private readonly kinds: ReadonlyMap<number, RelocationKind>;
  private readonly headers: Header[];
  /** By index. Undefined for those that are not linked. */
  private sections: (Section | undefined)[] = [];
  private readonly symbols: (ObjectSymbol | undefined)[] = [];

  constructor(file: InputFile, names: Interner, arch: ObjectFile["arch"]) {
    super(file, names, arch);
    this.machine = ELF_MACHINES[arch];
    this.kinds = kindsOf(this.machine);
    // The first section's header holds the numbers that are too large for the file's.
    const table = file.u64(40);
    this.headers = file.records(table, file.u16(60) || file.u32(table + 32), SECTION_HEADER_SIZE).map((at) => ({
      ...{ name: file.u32(at), type: file.u32(at + 4), flags: file.u32(at + 8), start: file.u64(at + 24) },
      ...{ size: file.u64(at + 32), link: file.u32(at + 40), info: file.u32(at + 44), align: file.u64(at + 48) },
    }));
  }

  read(): ObjectFile {
    const { file, headers } = this;
    const names = file.entry(headers, file.u16(62) === SHN_XINDEX ? file.entry(headers, 0).link : file.u16(62));
    this.sections = headers.map((header) =>
      this.readSection(header, decodeUtf8(file.string(names.start + header.name))),
    );
    const symbols = headers.find(({ type }) => type === SectionType.Symtab);
    if (symbols !== undefined) this.readSymbols(symbols);
    for (const header of headers) {
      if (header.type === SectionType.Group && symbols !== undefined) this.readGroup(header, symbols);
      else if (header.type === SectionType.Rela) this.readRelocations(header);
      else if (header.type === SectionType.Rel) throw file.unsupported("relocations without addends");
    }
    return this.object;
  }

  private readSection(header: Header, name: string): Section | undefined {
    const kind = this.kindOf(header, name);
    if (kind === undefined) return undefined;
    if ((header.flags & SectionFlag.Compressed) !== 0)
      throw this.file.unsupported("compressed sections", "leave out -gz");
    const section = this.addSection(name, kind, header.align || 1, header.start, header.size);
    section.retained = (header.flags & SectionFlag.Retain) !== 0;
    return section;
  }

  private kindOf({ type, flags }: Header, name: string): SectionKind | undefined {
    const has = (flag: SectionFlag): boolean => (flags & flag) !== 0;
    if (name === ".note.GNU-stack" && has(SectionFlag.Execute))
      throw this.file.unsupported("code that runs on the stack");
    if (!has(SectionFlag.Alloc))
      return name.startsWith(".debug") && type === SectionType.Progbits ? "debug" : undefined;
    // It would claim for the whole program what only this object does.
    if (name === ".note.gnu.property") return undefined;
    if (name === ".eh_frame") return "unwind";
    if (type === SectionType.Nobits) return has(SectionFlag.ThreadLocal) ? "thread-zero" : "zero";
    if (has(SectionFlag.ThreadLocal)) return "thread-data";
    if (has(SectionFlag.Execute) && has(SectionFlag.Write)) throw this.file.unsupported(`writable code, in ${name}`);
    return KINDS_BY_TYPE[type] ?? (has(SectionFlag.Execute) ? "code" : has(SectionFlag.Write) ? "data" : "constant");
  }

  private readSymbols({ start, size, link }: Header): void {
    const { file, headers } = this;
    const strings = file.entry(headers, link).start;
    const wideIndexes = headers.find(({ type }) => type === SectionType.SymtabIndexes)?.start ?? -Infinity;
    const table = file.table(start, size);
    this.symbols.push(undefined);
    for (let at = SYMBOL_SIZE; at + SYMBOL_SIZE <= size; at += SYMBOL_SIZE) {
      const short = table.getUint16(at + 6, true);
      const index = at / SYMBOL_SIZE;
      const home = short === SHN_XINDEX ? file.u32(wideIndexes + 4 * index) : short < SHN_LORESERVE ? short : undefined;
      this.symbols.push(this.readSymbol(table, at, strings, home));
    }
  }

  /** `home` is the index of its section, or undefined if it has none and yet is defined. */
  private readSymbol(table: DataView, at: number, strings: number, home: number | undefined): ObjectSymbol | undefined {
    const { file } = this;
    const type: SymbolType = table.getUint8(at + 4) & 0xf;
    const binding: Binding = table.getUint8(at + 4) >> 4;
    const isCommon = table.getUint16(at + 6, true) === SHN_COMMON;
    const section = this.sections[home ?? 0];
    if (type === SymbolType.Section) return section?.start;
    if (binding === Binding.Local && section === undefined) return undefined;
    const spelling = strings + table.getUint32(at, true);
    const name = this.nameAt(spelling);
    if (type === SymbolType.IndirectFunction)
      throw this.refusal("a function that is chosen as the program starts", name);
    if (home === undefined && !isCommon) throw this.refusal("a symbol at a fixed address", name);
    if (binding !== Binding.Local) {
      const text = this.object.names.text(name);
      if (text === "__gnu_lto_slim") throw file.unsupported("only GCC's intermediate code", "compile it without -flto");
      if (/@@?[A-Z][\w.]*\d$/.test(text)) throw this.refusal("a symbol with a version", name);
    }
    const global = isCommon ? "common" : binding === Binding.Global ? "external" : "weak";
    const facts: SymbolFacts = {
      name,
      kind: type === SymbolType.Function ? "function" : type === SymbolType.None ? "label" : "data",
      linkage: binding !== Binding.Local ? global : file.bytes[spelling] === 0x2e ? "private" : "internal",
      visibility: VISIBILITIES[table.getUint8(at + 5) & 3],
      threadLocal: type === SymbolType.ThreadLocal,
    };
    return this.addSymbol(facts, section, readU64(table, at + 8), readU64(table, at + 16));
  }

  private refusal(what: string, name: Name): Error {
    return this.file.unsupported(`${what}, ${this.object.names.text(name)}`);
  }

  /** A group is known by a symbol's name, or by its section's if it has none. */
  private readGroup({ start, size, info }: Header, symbols: Header): void {
    const { file } = this;
    const [flags, ...members] = file.records(start, Math.floor(size / 4), 4).map((at) => file.u32(at));
    if (flags !== GRP_COMDAT) return;
    const name = file.u32(symbols.start + info * SYMBOL_SIZE);
    const group =
      name === 0
        ? this.object.names.intern(file.entry(this.symbols, info).section?.name ?? "")
        : this.nameAt(file.entry(this.headers, symbols.link).start + name);
    for (const section of members.map((index) => this.sections[index]))
      if (section !== undefined) section.group = group;
  }

  private readRelocations({ start, size, info }: Header): void {
    const section = this.sections[info];
    if (section === undefined) return;
    const table = this.file.table(start, size);
    for (let at = 0; at + RELOCATION_SIZE <= size; at += RELOCATION_SIZE) {
      const type = table.getUint32(at + 8, true);
      const symbol = this.symbols[table.getUint32(at + 12, true)];
      if (type !== 0) this.readRelocation(section, readU64(table, at), type, symbol, readI64(table, at + 16));
    }
  }

  protected readRelocation(
    section: Section,
    offset: number,
    type: number,
    symbol: ObjectSymbol | undefined,
    addend: number,
  ): void {
    const kind = this.kindOfType(section, type);
    if (symbol === undefined) throw this.file.damaged();
    const { object } = this;
    const base =
      kind === RelocationKind.GotOffset15 ? object.symbol(object.names.intern("_GLOBAL_OFFSET_TABLE_")) : undefined;
    this.relocate(section, offset, kind, symbol, addend, base);
  }

  protected kindOfType(section: Section, type: number): RelocationKind {
    if (this.machine.fixedAddress.includes(type) && section.kind !== "debug")
      throw this.file.unsupported("code for a fixed address", "compile it with -fPIE, or link with -no-pie");
    const kind = this.kinds.get(type);
    if (kind === undefined) throw this.file.unsupported(`a relocation of type ${type}`);
    return kind;
  }
}

// Most have 32 bits. Those stay small integers, which V8 need not allocate.
function readU64(table: DataView, at: number): number {
  const low = table.getUint32(at, true);
  const high = table.getUint32(at + 4, true);
  return high === 0 ? low : low + high * 2 ** 32;
}

function readI64(table: DataView, at: number): number {
  const low = table.getInt32(at, true);
  const high = table.getInt32(at + 4, true);
  return high === low >> 31 ? low : (low >>> 0) + high * 2 ** 32;
}

const known = new Map<ElfMachine, Map<number, RelocationKind>>();

function kindsOf(machine: ElfMachine): Map<number, RelocationKind> {
  const kinds =
    known.get(machine) ??
    new Map([
      ...Object.entries(machine.relocations).map(([kind, type]) => [type, Number(kind)] as const),
      ...Object.entries(machine.synonyms).map(([type, kind]) => [Number(type), kind] as const),
    ]);
  known.set(machine, kinds);
  return kinds;
}
