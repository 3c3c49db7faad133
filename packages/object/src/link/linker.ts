/**
 * The part of linking that is the same for every format. A subclass adds what one format and its loader ask.
 *
 * 1. Read the inputs. Objects are taken whole.
 * 2. For each name that is still undefined, ask the archives and libraries in order, then the helpers, then the system.
 *    So no archive needs to be given twice.
 * 3. Keep the pieces that can be reached from the entry and the exports.
 * 4. Gather those into sections, and let the format relocate and write them.
 */
import { CompileError, type Interner, type Name } from "@rucc/base";
import { Archive } from "../archive.ts";
import { ARCH_NAMES, type Format, FORMAT_NAMES, identify, isArchive } from "../identify.ts";
import { InputFile, type LibraryFile } from "../input-file.ts";
import { ObjectFile, Section } from "../object-file.ts";
import { type Home, Layout, type Placement } from "./layout.ts";
import { type Library, ListedLibrary, type LibraryOutline, listOfOutline } from "./library.ts";
import { livePieces } from "./liveness.ts";
import type { Piece } from "./pieces.ts";
import { type LinkSymbol, SymbolTable } from "./symbols.ts";

export type LinkInput = ObjectFile | LibraryFile | LibraryOutline;

export interface LinkSettings {
  readonly arch: ObjectFile["arch"];
  /** Write a shared library, which is known by this name. */
  readonly shared: string | undefined;
  readonly exportAll: boolean;
  /** If given, every other definition is hidden, so that no other file can take its place. */
  readonly exportOnly?: readonly string[] | undefined;
  /** Makes an object that defines those of some names that it can, as a compiler's own libraries would. */
  readonly helpers?: ((names: readonly string[]) => ObjectFile | undefined) | undefined;
}

export abstract class Linker {
  protected readonly settings: LinkSettings;
  protected readonly symbols = new SymbolTable();
  protected readonly names: Interner = this.symbols.names;
  protected readonly layout = new Layout();
  /** Those that were given, and then the system's. */
  protected readonly libraries: Library[] = [];
  /** The symbols that the program keeps whether or not it uses them. */
  protected readonly roots = new Set<LinkSymbol>();
  /** For what the linker itself adds. */
  protected readonly own: ObjectFile;
  protected abstract readonly format: Format;
  /** The usual section of zeros. */
  protected abstract readonly zeros: string;
  private readonly providers: (Archive | Library)[] = [];

  constructor(settings: LinkSettings) {
    this.settings = settings;
    this.own = new ObjectFile(this.names, settings.arch);
  }

  /** For a file of the right format and architecture. It came from `archive`, if there is one. */
  protected abstract read(file: InputFile, archive?: Archive): ObjectFile | Library;
  /** Adds what every program starts from. */
  protected abstract begin(): void;
  protected abstract systemLibraries(): Library[];
  /** Where a name is that the linker defines. Its address may be asked only once the sections have theirs. */
  protected abstract findMark(name: string, symbol: LinkSymbol): (() => Placement) | undefined;
  /** Once it is known what defines each name: adds the exports to the roots. */
  protected abstract bind(): void;
  protected abstract isRoot(section: Section): boolean;
  /** Undefined for a piece that is not copied to the output. */
  protected abstract homeOf(piece: Piece): Home | undefined;
  protected abstract write(pieces: readonly Piece[]): Uint8Array;

  run(inputs: readonly LinkInput[]): Uint8Array {
    const { symbols, layout } = this;
    this.begin();
    for (const input of inputs) this.addInput(input);
    this.resolve();
    symbols.allocateCommons(this.own, this.zeros, (symbol) => this.commonAlign(symbol));
    this.hideUnexported();
    const marks = this.bindTheRest();
    this.bind();

    const all = [...symbols.objects, this.own].flatMap((object) =>
      [...object.sections.values()].flatMap((section) => this.piecesOf(section, object)),
    );
    const pieces = livePieces(all, symbols, this.roots, (section) => this.isRoot(section));
    const missing = [...symbols.globals.values()].filter(
      (symbol) => symbol.use !== undefined && this.isMissing(symbol),
    );
    if (missing.length > 0) throw symbols.undefinedError(missing);

    layout.gather(pieces.flatMap((piece) => this.withHome(piece)));
    symbols.place(layout);
    for (const [symbol, locate] of marks) symbol.place = locate();
    return this.write(pieces);
  }

  protected piecesOf(section: Section, object: ObjectFile): Piece[] {
    return [{ section, object, owner: section.comdat instanceof Section ? section.comdat : undefined }];
  }

  protected addObject(object: ObjectFile): void {
    this.symbols.add(object);
  }

  protected outline(outline: LibraryOutline): Library {
    return new ListedLibrary(outline.name, this.names, () => listOfOutline(outline));
  }

  /** A file as this format's reader wants it. */
  protected open(file: LibraryFile): InputFile {
    return new InputFile(file);
  }

  /** A name as the index of an archive has it. */
  protected spelling(name: Name): Name {
    return name;
  }

  /** The names that an archive should supply if it can, though no object uses them. */
  protected alsoWanted(): Name[] {
    return [];
  }

  /** Makes an object that defines some of these names. */
  protected supply(names: readonly string[]): ObjectFile | undefined {
    return this.settings.helpers?.(names);
  }

  /** What a common symbol's object asks for, other than in the symbol itself. */
  protected commonAlign(_symbol: LinkSymbol): number {
    return 1;
  }

  /** Makes it an error that nothing defines a name, and keeps what does. */
  protected require(text: string): LinkSymbol {
    const user = new ObjectFile(this.names, this.settings.arch);
    const source = user.symbol(this.names.intern(text));
    this.symbols.add(user);
    const symbol = this.symbols.meaning(source, user);
    this.roots.add(symbol);
    return symbol;
  }

  /** The definitions that a library may offer. */
  protected visible(): LinkSymbol[] {
    return [...this.symbols.globals.values()].filter(({ strength, isHidden }) => strength > 0 && !isHidden);
  }

  /** Takes the member of an archive that defines a name, or binds it to a library, whichever was given first. */
  private search(name: Name, symbol?: LinkSymbol): void {
    for (const provider of this.providers) {
      const member = provider instanceof Archive ? provider.take(this.spelling(name)) : undefined;
      const found = member === undefined ? provider : this.load(member, provider as Archive);
      if (found instanceof Archive) continue;
      if (found instanceof ObjectFile) this.addObject(found);
      // An import library has a member for each name, which stands for all the spellings of that.
      else if (member !== undefined) this.providers.splice(this.providers.indexOf(provider), 0, found);
      const imported = found instanceof ObjectFile || symbol?.mayBeImported === false ? undefined : found.lookup(name);
      if (imported !== undefined && symbol !== undefined) symbol.imported = imported;
      if (member !== undefined || imported !== undefined) return;
    }
  }

  private addInput(input: LinkInput): void {
    const file = "bytes" in input ? this.open(input) : undefined;
    if (file !== undefined && isArchive(file)) {
      this.providers.push(new Archive(file, this.names));
      return;
    }
    const read = file === undefined ? (input as ObjectFile | LibraryOutline) : this.load(file);
    if (read instanceof ObjectFile) {
      if (read.arch !== this.settings.arch) throw new CompileError("the objects are for different architectures");
      this.addObject(read);
      return;
    }
    const library = "functions" in read ? this.outline(read) : read;
    this.libraries.push(library);
    this.providers.push(library);
  }

  private load(file: InputFile, archive?: Archive): ObjectFile | Library {
    const identity = identify(file);
    if (identity === undefined) throw new CompileError(`${file.name} is not an object, an archive or a shared library`);
    const { format, arch } = identity;
    if (format === this.format && arch === this.settings.arch) return this.read(file, archive);
    const [theirs, ours] = [
      arch === undefined ? "another architecture" : ARCH_NAMES[arch],
      ARCH_NAMES[this.settings.arch],
    ];
    throw new CompileError(
      `${file.name} is ${FORMAT_NAMES[format]} for ${theirs}, and the target takes ${FORMAT_NAMES[this.format]} for ${ours}`,
    );
  }

  /** Each round looks at what the last one added. */
  private resolve(): void {
    const { symbols, names } = this;
    const isOpen = (symbol: LinkSymbol): boolean => !symbol.isDefined && symbol.imported === undefined;
    for (const name of this.alsoWanted()) if (!symbols.globals.has(name)) this.search(name);
    for (;;) {
      for (const symbol of symbols.wanted) if (isOpen(symbol)) this.search(symbol.name as Name, symbol);
      const supplied = this.supply([...symbols.wanted].filter(isOpen).map(({ name }) => names.text(name as Name)));
      if (supplied === undefined) break;
      this.addObject(supplied);
    }
    this.libraries.push(...this.systemLibraries());
  }

  private hideUnexported(): void {
    const { exportOnly } = this.settings;
    if (exportOnly === undefined) return;
    for (const [name, symbol] of this.symbols.globals)
      symbol.isHidden ||= symbol.isDefined && !exportOnly.includes(this.names.text(name));
  }

  /** Binds what no object defines to a mark or a library. Returns where each mark is. */
  private bindTheRest(): Map<LinkSymbol, () => Placement> {
    const marks = new Map<LinkSymbol, () => Placement>();
    for (const [name, symbol] of this.symbols.globals) {
      if (symbol.isDefined) continue;
      const mark = this.findMark(this.names.text(name), symbol);
      if (mark !== undefined) marks.set(symbol, mark);
      symbol.isMark = mark !== undefined;
      if (symbol.isMark || !symbol.mayBeImported) symbol.imported = undefined;
      else for (const library of this.libraries) symbol.imported ??= library.lookup(name);
      symbol.isDynamic = symbol.imported !== undefined;
    }
    return marks;
  }

  private isMissing({ isDefined, isDynamic, isWeak, source }: LinkSymbol): boolean {
    return !isDefined && !isDynamic && (!isWeak || this.symbols.isDiscarded(source.section));
  }

  private withHome(piece: Piece): (readonly [Section, Home])[] {
    const home = this.homeOf(piece);
    return home === undefined ? [] : [[piece.section, home]];
  }
}
