/** Links for Linux with glibc: a position-independent executable, or a shared library. */
import { CompileError, type Name } from "@rucc/base";
import { encodeUtf8 } from "@rucc/base/internal";
import type { InputFile } from "../../input-file.ts";
import { type Home, type OutputSection, type Placement, Region } from "../../link/layout.ts";
import { type LibraryOutline, listOfOutline, parseList } from "../../link/library.ts";
import { Linker } from "../../link/linker.ts";
import { type Piece, splitFrames } from "../../link/pieces.ts";
import { LinkSymbol } from "../../link/symbols.ts";
import { type ObjectFile, ObjectSymbol, type Section } from "../../object-file.ts";
import { ET_DYN, ET_REL, SectionType, StringTable, SYMBOL_SIZE, WORD } from "../format.ts";
import { ELF_MACHINES } from "../machines.ts";
import { ElfReader } from "../reader.ts";
import { AARCH64 } from "./aarch64.ts";
import { DynamicTables, writeSymbol } from "./dynamic.ts";
import { type ElfLibrary, ListedElfLibrary } from "./elf-library.ts";
import { writeImage } from "./image.ts";
import { LoadedLibraries } from "./loaded-libraries.ts";
import { Marks } from "./marks.ts";
import type { Port } from "./port.ts";
import { ElfRelocator } from "./relocator.ts";
import { RISCV64 } from "./riscv64.ts";
import { type Details, homeOf, isAlwaysKept } from "./sections.ts";
import { SharedLibrary } from "./shared-library.ts";
import { relaxThreadLocals } from "./thread-models.ts";
import { addUnwindIndex } from "./unwind-index.ts";
import { X86_64 } from "./x86_64.ts";

export const PORTS: Readonly<Record<ObjectFile["arch"], Port>> = { x86_64: X86_64, aarch64: AARCH64, riscv64: RISCV64 };

export class ElfLinker extends Linker {
  declare protected readonly libraries: ElfLibrary[];
  protected readonly format = "elf";
  protected readonly zeros = ".bss";
  private readonly port = PORTS[this.settings.arch];
  private readonly isShared = this.settings.shared !== undefined;
  private readonly namedSections = new Set<string>();
  private readonly marks = new Marks(this.layout, this.settings.arch, this.namedSections);
  /** The marks that only a library asks for, and where each is. */
  private readonly offered = new Map<LinkSymbol, () => Placement>();
  private readonly exports = new Set<LinkSymbol>();
  private loaded!: LoadedLibraries;
  private entry: LinkSymbol | undefined = undefined;
  private hasConstructors = false;

  protected begin(): void {
    if (this.isShared) return;
    this.addObject(this.port.startObject());
    this.entry = this.require("_start");
  }

  protected read(file: InputFile): ObjectFile | ElfLibrary {
    if (file.u16(16) === ET_DYN) return new SharedLibrary(file, this.names);
    if (file.u16(16) !== ET_REL)
      throw new CompileError(`${file.name} is an executable, not an object or a shared library`);
    const object = new (this.port.Reader ?? ElfReader)(file, this.names, this.settings.arch).read();
    if (!this.isShared) relaxThreadLocals(object);
    return object;
  }

  protected override addObject(object: ObjectFile): void {
    super.addObject(object);
    for (const { name, kind } of object.sections.values()) {
      if (/^\w+$/.test(name)) this.namedSections.add(name);
      this.hasConstructors ||= kind === "constructors";
    }
  }

  protected override outline(outline: LibraryOutline): ElfLibrary {
    return new ListedElfLibrary(outline.name, this.names, () => listOfOutline(outline));
  }

  /** Before version 2.34, glibc needs a helper to run constructors. */
  protected override supply(names: readonly string[]): ObjectFile | undefined {
    const isUnrun = this.hasConstructors && this.symbols.find("__libc_csu_init")?.isDefined === false;
    return super.supply(isUnrun ? [...names, "__libc_csu_init"] : names);
  }

  protected override alsoWanted(): Name[] {
    return this.libraries.flatMap(({ wanted }) => wanted.map(({ name }) => name));
  }

  /** A caller who gives a C library gives the rest of the system too. */
  protected systemLibraries(): ElfLibrary[] {
    const isGiven = (soname: string): boolean => this.libraries.some((library) => library.isNamed(soname));
    return Object.entries(isGiven("libc.so.6") ? {} : this.port.libraries())
      .filter(([soname]) => !isGiven(soname))
      .map(([soname, list]) => new ListedElfLibrary(soname, this.names, () => parseList(list)));
  }

  protected findMark(name: string, symbol: LinkSymbol): (() => Placement) | undefined {
    const mark = this.marks.find(name, symbol.source.facts?.kind === "function");
    symbol.isHidden ||= mark !== undefined && (this.isShared || this.marks.isUnshared(name));
    return mark;
  }

  /** An executable's definition is exported if a library mentions it, since the library must then use the program's. */
  protected bind(): void {
    const { symbols, isShared } = this;
    const loaded = new LoadedLibraries(this.libraries, symbols, this.port.interpreter);
    if (!isShared) for (const text of this.marks.sharedNames()) this.offerMark(text, loaded);
    const exportsAll = isShared || this.settings.exportAll || loaded.isAnyUnread;
    for (const [name, symbol] of symbols.globals) {
      if (symbol.isDefined && !symbol.isHidden && (exportsAll || loaded.mention(name))) {
        this.exports.add(symbol);
        this.roots.add(symbol);
      }
      if (!symbol.isDefined && symbol.isWeak && symbol.mayBeImported) symbol.imported ??= loaded.findLoaded(name);
      // What a library does not define, the program may, and it may replace what the library does.
      symbol.isDynamic = symbol.imported !== undefined || (isShared && symbol.mayBeImported);
    }
    this.loaded = loaded;
  }

  protected override piecesOf(section: Section, object: ObjectFile): Piece[] {
    return section.kind === "unwind" ? splitFrames(section, object) : super.piecesOf(section, object);
  }

  protected isRoot(section: Section): boolean {
    return isAlwaysKept(section);
  }

  protected homeOf({ section }: Piece): Home {
    return homeOf(section);
  }

  protected write(pieces: readonly Piece[]): Uint8Array {
    const { layout, symbols, port, isShared } = this;
    if (!isShared) this.loaded.checkWants();
    for (const [symbol, locate] of this.offered) symbol.place = locate();
    const relocator = new ElfRelocator(layout, symbols, port, this.settings);
    relocator.scan(pieces, ".plt.got");
    const details = new Map<OutputSection, Details>();
    const interpreter = isShared
      ? undefined
      : layout.addTable(".interp", Region.Tables, 1, (out) => {
          out.append(encodeUtf8(`${port.interpreter}\0`));
        });
    const dynamic = new DynamicTables(symbols, this.loaded.needed, this.exports, relocator, port).addTo(
      layout,
      details,
      isShared,
    );
    const unwindIndex = addUnwindIndex(layout);
    this.addSymbolTable(relocator, details);
    const machine = ELF_MACHINES[this.settings.arch];
    return writeImage(
      layout,
      relocator,
      { machine, details, entry: this.entry, interpreter, dynamic, unwindIndex },
      port,
    );
  }

  private offerMark(text: string, loaded: LoadedLibraries): void {
    const name = this.names.intern(text);
    if (this.symbols.globals.has(name) || !loaded.mention(name)) return;
    // A library's own marks have no type. One with a type is a function or a variable that happens to have the name.
    const mark = (loaded.findLoaded(name)?.kind ?? "unknown") === "unknown" ? this.marks.find(text, false) : undefined;
    if (mark === undefined) return;
    const symbol = Object.assign(new LinkSymbol(new ObjectSymbol(undefined), this.own, name), { isMark: true });
    this.symbols.globals.set(name, symbol);
    this.offered.set(symbol, mark);
  }

  /** The names of all that the program defines, for debuggers and profilers. */
  private addSymbolTable(relocator: ElfRelocator, details: Map<OutputSection, Details>): void {
    const { layout, symbols } = this;
    const strings = new StringTable();
    const shown = symbols.placed();
    const table = layout.addTable(".symtab", Region.Unloaded, WORD, (out) => {
      out.repeat(0, SYMBOL_SIZE);
      for (const symbol of shown) writeSymbol(out, symbol, strings.add(symbols.spelling(symbol)), relocator);
    });
    const link = layout.addTable(".strtab", Region.Unloaded, 1, (out) => {
      out.append(strings.contents.view());
    });
    const info = shown.filter(({ name }) => name === undefined).length + 1;
    details
      .set(table, { type: SectionType.Symtab, entrySize: SYMBOL_SIZE, link, info })
      .set(link, { type: SectionType.Strtab });
  }
}
