/** Writes a Mach-O object for arm64. It has one segment, in which the sections have addresses from zero. */
import { CompileError } from "@rucc/base";
import { alignUp, ByteBuffer, encodeUtf8 } from "@rucc/base/internal";
import { MAX_STORED_SIZE, type ObjectFile, type ObjectSymbol, type Relocation, type Section } from "../object-file.ts";
import { fitsSigned, patch64 } from "../patcher.ts";
import { fieldSizeOf, referenceOf, RelocationKind } from "../relocation-kind.ts";
import { Atoms, hasOwnEntry } from "./atoms.ts";
import {
  Command,
  Commands,
  Description,
  FileType,
  INSTRUCTION_RELOCATIONS,
  MAX_SECTIONS,
  RelocationType,
} from "./format.ts";
import {
  RELOCATION_SIZE,
  sectionFlags,
  spell,
  SUBSECTIONS,
  SymbolFlag,
  SymbolWriter,
  WORD,
  writeName,
  writeSectionHeader,
} from "./format.ts";

/** The first for Apple's own processors, so that a link for any version takes the object. */
const OLDEST_MACOS = 11;
const MAX_ALIGN = 2 ** 15;
const ALL_ACCESS = 7;

export function writeMacho(object: ObjectFile): Uint8Array {
  if (object.arch !== "aarch64") throw new CompileError(`rucc writes no Mach-O objects for ${object.arch}`);
  return new MachoWriter(object).write();
}

class MachoWriter {
  private readonly object: ObjectFile;
  private readonly atoms: Atoms;
  /** Those of zeros come last, as they have no place in the file. */
  private readonly sections: Section[];
  private readonly addresses = new Map<Section | undefined, number>();
  private readonly symbols = new SymbolWriter();
  private readonly indexes = new Map<ObjectSymbol, number>();

  constructor(object: ObjectFile) {
    this.object = object;
    this.atoms = new Atoms(object);
    this.sections = [...object.sections.values()].sort((a, b) => Number(a.isZero) - Number(b.isZero));
    if (this.sections.length > MAX_SECTIONS)
      throw new CompileError(`a Mach-O object has at most ${MAX_SECTIONS} sections`);
  }

  write(): Uint8Array {
    const { sections, addresses, symbols } = this;
    let end = 0;
    for (const section of sections) {
      checkSection(section);
      addresses.set(section, alignUp(end, section.align));
      end = alignUp(end, section.align) + section.size;
    }
    const counts = this.writeSymbols();
    const body = new ByteBuffer();
    const tables = new ByteBuffer();
    const relocations = sections.map((section) => {
      const [start, first] = [addresses.get(section) as number, tables.length];
      if (start + section.size >= MAX_STORED_SIZE && !section.isZero)
        throw new CompileError("a Mach-O object must be under 2 GiB");
      if (!section.isZero) body.repeat(0, start - body.length);
      body.append(section.contents.view());
      for (const relocation of section.relocations) this.writeRelocation(tables, body, section, relocation);
      return [first, (tables.length - first) / RELOCATION_SIZE];
    });
    const storedSize = body.length;
    body.align(WORD);
    symbols.strings.align(WORD);

    const header = (start: number): Uint8Array => {
      const commands = new Commands();
      const symbolTable = start + body.length + tables.length;
      commands.add(Command.Segment, (out) => {
        writeName(out, "");
        for (const field of [0, end, start, storedSize]) out.u64(field);
        for (const field of [ALL_ACCESS, ALL_ACCESS, sections.length, 0]) out.u32(field);
        sections.forEach((section, index) => {
          const { name, kind, size, align, isZero } = section;
          const [address, [first, count]] = [addresses.get(section) as number, relocations[index]];
          const fields = [isZero ? 0 : start + address, Math.log2(align), count && start + body.length + first, count];
          writeSectionHeader(out, name, address, size, [...fields, sectionFlags(name, kind)]);
        });
      });
      commands.addBuildVersion(OLDEST_MACOS);
      commands.addSymbols(symbolTable, symbolTable + symbols.table.length, symbols.strings.length, counts);
      return commands.finish(FileType.Object, SUBSECTIONS);
    };
    const file = new ByteBuffer(body.length);
    file.append(header(header(0).length));
    for (const part of [body, tables, symbols.table, symbols.strings]) file.append(part.view());
    return file.view();
  }

  /** Returns how many are local, defined and undefined, which is their order. */
  private writeSymbols(): number[] {
    const named = [...this.object.symbols.values()].filter(hasOwnEntry);
    const globals = named.filter((symbol) => !symbol.isLocal());
    const groups = [
      [...this.atoms.labels, ...named.filter((symbol) => symbol.isLocal())],
      globals.filter(({ section }) => section !== undefined),
      globals.filter(({ section }) => section === undefined),
    ];
    for (const symbol of groups.flat()) this.writeSymbol(symbol);
    return groups.map(({ length }) => length);
  }

  /** A linker leaves a name that starts with `l` out of its output. */
  private writeSymbol(symbol: ObjectSymbol): void {
    const { name, facts, section, offset, size } = symbol;
    const index = this.indexes.size;
    this.indexes.set(symbol, index);
    const spelling =
      name === undefined || facts?.linkage === "private"
        ? encodeUtf8(`l${index}`)
        : spell(this.object.names.bytes(name));
    const hidden = facts?.visibility === "hidden" ? SymbolFlag.Hidden : 0;
    const isWeak = facts?.linkage === "weak";
    if (section === undefined) {
      if (symbol.isLocal()) throw new Error("a private symbol is used and not defined");
      // A common symbol is an undefined one with a size.
      if (facts?.linkage === "common")
        this.symbols.add(spelling, SymbolFlag.External | hidden, 0, Math.log2(offset) << 8, size);
      else this.symbols.add(spelling, SymbolFlag.External, 0, isWeak ? Description.WeakReference : 0, 0);
      return;
    }
    const type = SymbolFlag.InSection | (symbol.isLocal() ? 0 : SymbolFlag.External | hidden);
    const description =
      (isWeak ? Description.WeakDefinition : 0) |
      (facts?.retained === true ? Description.Retained : 0) |
      (this.atoms.inner.has(symbol) ? Description.Inner : 0);
    this.symbols.add(spelling, type, this.sections.indexOf(section) + 1, description, this.addressOf(symbol));
  }

  private addressOf({ section, offset }: ObjectSymbol): number {
    return (this.addresses.get(section) ?? 0) + offset;
  }

  /** Data keeps its addend in its field, and an instruction in an entry before its own. */
  private writeRelocation(table: ByteBuffer, body: ByteBuffer, section: Section, relocation: Relocation): void {
    const { offset, kind, symbol, addend, base } = relocation;
    const size = fieldSizeOf(kind);
    const entry = (type: number, target: ObjectSymbol | number, isRelative = false): void => {
      const named = typeof target === "number" ? target & 0xff_ffff : (this.indexes.get(target) as number) | (1 << 27);
      table.u32(offset);
      table.u32(named | (Number(isRelative) << 24) | (Math.log2(size) << 25) | (type << 28));
    };
    const store = (value: number): void => {
      const field = this.addressOf(section.start) + offset;
      if (size === WORD) patch64(body, field, value);
      else body.patch32(field, value);
    };

    if (section.kind === "debug") {
      // These are read where they are, and never joined.
      const isAddress = kind === RelocationKind.Absolute64;
      store((isAddress ? this.addressOf(symbol) : symbol.offset) + addend);
      if (isAddress) entry(RelocationType.Unsigned, this.sections.indexOf(symbol.section as Section) + 1);
      return;
    }
    const [target, rest] = this.atoms.express(symbol, addend);
    const row = INSTRUCTION_RELOCATIONS.find(([each]) => each === kind);
    if (kind === RelocationKind.Absolute64) {
      store(rest);
    } else if (kind === RelocationKind.Got) {
      entry(RelocationType.PointerToGot, target, true);
      return;
    } else if (kind === RelocationKind.Relative32 || kind === RelocationKind.Relative64) {
      const [from, past] = base === undefined ? this.atoms.express(section.start, offset) : this.atoms.express(base, 0);
      if (from.section === undefined) throw this.refuse(from, "is not defined here, so Mach-O has no distance from it");
      store(rest - past);
      entry(RelocationType.Subtractor, from);
    } else if (
      row === undefined ||
      !fitsSigned(rest, 24) ||
      (rest !== 0 && !["direct", "call"].includes(referenceOf(kind)))
    ) {
      throw this.refuse(symbol, "is used in a way that Mach-O has no relocation for");
    } else if (rest !== 0) {
      entry(RelocationType.Addend, rest);
    }
    entry(row?.[1] ?? RelocationType.Unsigned, target, row?.[2]);
  }

  private refuse(symbol: ObjectSymbol, fault: string): CompileError {
    return new CompileError(`${this.object.describe(symbol)} ${fault}`, symbol.facts?.locate?.());
  }
}

function checkSection({ name, align }: Section): void {
  if (!/^[ -+--~]{1,16},[ -+--~]{1,16}$/.test(name))
    throw new CompileError(`a Mach-O section is named with its segment, as in __TEXT,__text, and not ${name}`);
  if (align > MAX_ALIGN)
    throw new CompileError(`section ${name} needs alignment ${align}, and Mach-O has at most ${MAX_ALIGN}`);
}
