/** An object in memory, in no particular format: sections, symbols and relocations. */
import { CompileError, type DebugVariable, type Interner, type Location, type Name, type Place } from "@rucc/base";
import { alignUp, ByteBuffer, formatGlobal } from "@rucc/base/internal";
import type { RelocationKind } from "./relocation-kind.ts";

export type SectionKind =
  | "code"
  | "constant"
  | "data"
  | "zero"
  | "thread-data"
  | "thread-zero"
  | "constructors"
  | "destructors"
  | "unwind"
  | "note"
  | "directives"
  /** Kept in the file for debuggers, and not loaded. */
  | "debug";

/** What the linker is told about a symbol. `private` means local and left out of the symbol table. */
export interface SymbolFacts {
  readonly name: Name;
  readonly kind: "function" | "data" | "label";
  readonly linkage: "external" | "weak" | "common" | "internal" | "private";
  readonly visibility: "default" | "hidden" | "protected";
  readonly threadLocal: boolean;
  readonly dll?: "import" | "export" | undefined;
  /** Whether all its weak definitions are the same. */
  readonly comdat?: boolean | undefined;
  /** With `comdat`, the name of the definitions that are kept or dropped together. By default its own. */
  readonly group?: Name | undefined;
  /** Whether the linker must keep it even if nothing refers to it. */
  readonly retained?: boolean | undefined;
  /** Where the source declares it, for errors. */
  locate?(): Location | undefined;
  /** What a debugger is told of data. */
  declared?(): { readonly place: Place; readonly variable: DebugVariable } | undefined;
}

export class ObjectSymbol {
  /** A symbol with no name stands for the start of its section. */
  readonly name: Name | undefined;
  /** Without facts, a named symbol is an ordinary import. */
  facts: SymbolFacts | undefined = undefined;
  section: Section | undefined = undefined;
  /** Its offset in the section, or the alignment of a common symbol. */
  offset = 0;
  size = 0;

  constructor(name: Name | undefined) {
    this.name = name;
  }

  define(section: Section, offset: number, size = 0): void {
    this.section = section;
    this.offset = offset;
    this.size = size;
  }

  /** Whether it is defined here and nothing outside can take its place. */
  isLocal(): boolean {
    const linkage = this.facts?.linkage;
    return this.name === undefined || linkage === "internal" || linkage === "private";
  }
}

export interface Relocation {
  readonly offset: number;
  readonly kind: RelocationKind;
  readonly symbol: ObjectSymbol;
  readonly addend: number;
  /** For a relative kind, a symbol to subtract in place of P. */
  readonly base: ObjectSymbol | undefined;
}

/** Code reaches data by 32-bit distances, so more than this could not be linked. */
export const MAX_STORED_SIZE = 2 ** 31;

export function sectionTooLarge(name: string, location?: Location): CompileError {
  return new CompileError(`section ${name} would be over 2 GiB`, location);
}

export class Section {
  readonly name: string;
  readonly kind: SectionKind;
  readonly start = new ObjectSymbol(undefined);
  readonly contents = new ByteBuffer();
  readonly relocations: Relocation[] = [];
  align = 1;
  /** For COFF. The linker keeps one of the sections that this symbol leads, or keeps this one only with another. */
  comdat: ObjectSymbol | Section | undefined = undefined;
  /** For ELF. Of the groups of sections with this name, the linker keeps the first object's. */
  group: Name | undefined = undefined;
  /** The linker keeps it even if nothing refers to it. */
  retained = false;
  /** The size of a section that is all zeros, which has no contents. */
  private zeros = 0;

  constructor(name: string, kind: SectionKind) {
    this.name = name;
    this.kind = kind;
    this.start.define(this, 0);
  }

  get isZero(): boolean {
    return this.kind === "zero" || this.kind === "thread-zero";
  }

  get size(): number {
    return this.isZero ? this.zeros : this.contents.length;
  }

  /** Pads to a multiple of `align`, and returns the new size. */
  alignTo(align: number, padding = 0): number {
    this.align = Math.max(this.align, align);
    if (this.isZero) this.zeros = alignUp(this.zeros, align);
    else this.store(padding, alignUp(this.size, align) - this.size);
    return this.size;
  }

  appendZeros(count: number): void {
    if (this.isZero) this.zeros += count;
    else this.store(0, count);
  }

  private store(byte: number, count: number): void {
    if (this.size + count >= MAX_STORED_SIZE) throw sectionTooLarge(this.name);
    this.contents.repeat(byte, count);
  }

  relocate(offset: number, kind: RelocationKind, symbol: ObjectSymbol, addend: number, base?: ObjectSymbol): void {
    this.relocations.push({ offset, kind, symbol, addend, base });
  }
}

export class ObjectFile {
  readonly names: Interner;
  readonly arch: "x86_64" | "aarch64" | "riscv64";
  /** Both in order of first mention, which makes the output independent of how names are numbered. */
  readonly sections = new Map<string, Section>();
  readonly symbols = new Map<Name, ObjectSymbol>();
  /** @internal For one that was read: its file's name, and its local symbols, whose names need not differ. */
  file: string | undefined = undefined;
  /** @internal */
  readonly locals: ObjectSymbol[] = [];

  constructor(names: Interner, arch: ObjectFile["arch"] = "x86_64") {
    this.names = names;
    this.arch = arch;
  }

  /** Sections of one name are apart if their groups are. */
  section(name: string, kind: SectionKind, group?: Name): Section {
    const key = group === undefined ? name : `${name}\0group ${group}`;
    let section = this.sections.get(key);
    if (section === undefined) {
      this.sections.set(key, (section = new Section(name, kind)));
      section.group = group;
    }
    if (section.kind !== kind) throw new CompileError(`section ${name} cannot hold both ${section.kind} and ${kind}`);
    return section;
  }

  /** A section that shares its contents with no other, even one of the same name. */
  comdatSection(name: string, kind: SectionKind, comdat: ObjectSymbol | Section | undefined): Section {
    const section = new Section(name, kind);
    section.comdat = comdat;
    this.sections.set(`${name}\0${this.sections.size}`, section);
    return section;
  }

  symbol(name: Name): ObjectSymbol {
    let symbol = this.symbols.get(name);
    if (symbol === undefined) this.symbols.set(name, (symbol = new ObjectSymbol(name)));
    return symbol;
  }

  /** The symbol as messages spell it. */
  describe({ name }: ObjectSymbol): string {
    return name === undefined ? "a section" : formatGlobal(this.names, name);
  }
}
