/** Decides what each name means: a definition in an object, a mark in the layout, or an import from a library. */
import { CompileError, Interner, type Name } from "@rucc/base";
import { type ByteBuffer, formatGlobal } from "@rucc/base/internal";
import { type ObjectFile, type ObjectSymbol, Section, type SymbolFacts } from "../object-file.ts";
import { type Binding, SymbolType } from "./format.ts";
import { addressOf, type Layout, type Placement, Region } from "./layout.ts";
import type { LibrarySymbol, SharedLibrary } from "./shared-library.ts";

/** A definition replaces any of lower strength. */
const STRENGTHS = { weak: 1, common: 2, external: 3, internal: 3, private: 3 };
const TYPES = { label: SymbolType.None, data: SymbolType.Data, function: SymbolType.Function };

/** A symbol of the whole program. One with neither a place nor an import is weak and absent, and so is null. */
export class LinkSymbol {
  /** The definition that won, or else the first strong use, or else the first use. */
  source: ObjectSymbol;
  object: ObjectFile;
  /** Among the names of the link. A local symbol has none. */
  readonly name: Name | undefined;
  /** Of the definition, or 0 without one. */
  strength = 0;
  /** Whether any object keeps it out of the libraries' sight. */
  isHidden = false;
  size: number;
  place: Placement | undefined = undefined;
  imported: LibrarySymbol | undefined = undefined;

  constructor(source: ObjectSymbol, object: ObjectFile, name?: Name) {
    this.source = source;
    this.object = object;
    this.name = name;
    this.size = source.size;
  }

  get address(): number {
    return this.place === undefined ? 0 : addressOf(this.place);
  }

  get isWeak(): boolean {
    return this.source.facts?.linkage === "weak";
  }

  get type(): SymbolType {
    const { facts } = this.source;
    if (this.imported !== undefined) return this.imported.type;
    if (this.place?.output.isThreadLocal ?? facts?.threadLocal) return SymbolType.ThreadLocal;
    return TYPES[facts?.kind ?? "label"];
  }

  /** Writes an entry of a symbol table. */
  encode(out: ByteBuffer, name: number, binding: Binding, value: number): void {
    const section = this.place?.output;
    out.u32(name);
    out.u16((binding << 4) | this.type);
    out.u16(section?.index ?? 0);
    out.u64(value);
    out.u64(section === undefined ? 0 : this.size);
  }
}

export class SymbolTable {
  readonly names = new Interner();
  readonly globals = new Map<Name, LinkSymbol>();
  readonly locals: LinkSymbol[] = [];
  private readonly meanings = new Map<ObjectSymbol, LinkSymbol>();
  private readonly commonAligns = new Map<LinkSymbol, number>();
  private readonly layout: Layout;

  constructor(objects: readonly ObjectFile[], layout: Layout) {
    this.layout = layout;
    for (const object of objects) {
      for (const { start } of object.sections.values()) this.addLocal(start, object);
      for (const [name, source] of object.symbols) {
        if (source.isLocal()) this.locals.push(this.addLocal(source, object));
        else this.addGlobal(object.names.bytes(name), source, object);
      }
    }
    for (const [symbol, align] of this.commonAligns)
      if (symbol.strength === STRENGTHS.common) symbol.place = this.allocate(symbol.size, align);
  }

  meaning(source: ObjectSymbol): LinkSymbol {
    const symbol = this.meanings.get(source);
    if (symbol === undefined) throw new TypeError("a relocation refers to a symbol that is in none of the objects");
    return symbol;
  }

  /** Room for a variable among the zeros. */
  allocate(size: number, align: number): Placement {
    const piece = new Section(".bss", "zero");
    piece.alignTo(align);
    piece.appendZeros(size);
    this.layout.add(piece);
    return this.layout.placement(piece);
  }

  /** Binds every name that no object defines, and returns the libraries that the program needs. */
  bind(libraries: readonly SharedLibrary[]): SharedLibrary[] {
    const find = (name: Name): LibrarySymbol | undefined => {
      return libraries.find((library) => library.lookup(name) !== undefined)?.lookup(name);
    };
    const needed = new Set<SharedLibrary>();
    const missing: LinkSymbol[] = [];
    for (const [name, symbol] of this.globals) {
      symbol.place ??= this.markOf(this.names.text(name), symbol.source.facts);
      if (symbol.place === undefined && !symbol.isHidden) symbol.imported = find(name);
      if (symbol.imported !== undefined) needed.add(symbol.imported.library);
      else if (symbol.place === undefined && !symbol.isWeak) missing.push(symbol);
    }
    if (missing.length > 0) throw this.undefinedError(missing);

    // A library may count on the program to bring in another. The loop also visits what it adds.
    for (const library of needed) {
      for (const name of library.wanted) {
        const provider = this.globals.get(name)?.place === undefined ? find(name)?.library : undefined;
        if (provider !== undefined && !library.dependsOn(provider)) needed.add(provider);
      }
    }
    return libraries.filter((library) => needed.has(library));
  }

  /** An error that starts with the symbol's name, at the place where its object declares it. */
  error({ source, object }: Pick<LinkSymbol, "source" | "object">, fault: string): CompileError {
    return new CompileError(`${object.describe(source)} ${fault}`, source.facts?.locate?.());
  }

  private addLocal(source: ObjectSymbol, object: ObjectFile): LinkSymbol {
    const symbol = new LinkSymbol(source, object);
    symbol.place = this.placeOf(source);
    if (symbol.place === undefined) throw this.error(symbol, "is local to its object, and is not defined there");
    this.meanings.set(source, symbol);
    return symbol;
  }

  private addGlobal(spelling: Uint8Array, source: ObjectSymbol, object: ObjectFile): void {
    const name = this.names.internBytes(spelling, 0, spelling.length);
    let symbol = this.globals.get(name);
    if (symbol === undefined) this.globals.set(name, (symbol = new LinkSymbol(source, object, name)));
    this.meanings.set(source, symbol);
    symbol.isHidden ||= source.facts?.visibility === "hidden";

    const linkage = source.facts?.linkage ?? "external";
    const strength = source.section === undefined && linkage !== "common" ? 0 : STRENGTHS[linkage];
    if (strength === STRENGTHS.external && symbol.strength === strength) throw this.twiceError(symbol, source, object);
    if (strength > symbol.strength || (symbol.strength === 0 && symbol.isWeak && linkage !== "weak"))
      Object.assign(symbol, { source, object, strength, size: source.size, place: this.placeOf(source) });
    if (linkage === "common" && source.section === undefined && symbol.strength === strength) {
      symbol.size = Math.max(symbol.size, source.size);
      this.commonAligns.set(symbol, Math.max(this.commonAligns.get(symbol) ?? 1, source.offset));
    }
  }

  private placeOf({ section, offset }: ObjectSymbol): Placement | undefined {
    if (section === undefined) return undefined;
    const start = this.layout.placement(section);
    return { output: start.output, offset: start.offset + offset };
  }

  /** The names by which a program finds the bounds of its own parts. */
  private markOf(name: string, facts: SymbolFacts | undefined): Placement | undefined {
    const { layout } = this;
    const bound = /^__(start|stop)_(\w+)$/.exec(name);
    const array = /^__((?:preinit|init|fini)_array)_(start|end)$/.exec(name);
    if (bound !== null) {
      const output = layout.named(bound[2]);
      return output && { output, offset: bound[1] === "start" ? 0 : output.size };
    }
    if (array !== null) {
      const output = layout.named(`.${array[1]}`);
      return output === undefined ? this.allocate(0, 1) : { output, offset: array[2] === "start" ? 0 : output.size };
    }
    const mark = facts?.kind === "function" ? undefined : IMAGE_MARKS.get(name);
    const output = layout.named(".text");
    if (mark === undefined || output === undefined) return undefined;
    return {
      output,
      get offset() {
        return mark(layout) - output.address;
      },
    };
  }

  private twiceError(first: LinkSymbol, source: ObjectSymbol, object: ObjectFile): CompileError {
    const { location } = this.error(first, "");
    const where = location === undefined ? "" : `, first at ${location.file}:${location.line}`;
    return this.error({ source, object }, `is defined twice${where}`);
  }

  private undefinedError([first, ...rest]: readonly LinkSymbol[]): CompileError {
    const shown = rest.slice(0, 5).flatMap(({ name }) => (name === undefined ? [] : formatGlobal(this.names, name)));
    if (rest.length > shown.length) shown.push(`${rest.length - shown.length} more`);
    const others = rest.length === 0 ? "" : `; nor ${rest.length === 1 ? "is" : "are"} ${shown.join(", ")}`;
    const where = first.isHidden ? ", where a hidden symbol must be" : " or in its libraries";
    return this.error(first, `is not defined in the program${where}${others}`);
  }
}

const IMAGE_MARKS = new Map<string, (layout: Layout) => number>([
  ["__executable_start", () => 0],
  ["__ehdr_start", () => 0],
  ...["", "_"].flatMap((prefix): [string, (layout: Layout) => number][] => [
    [`${prefix}etext`, (layout) => layout.extent(Region.Code, Region.Code)?.end ?? 0],
    [`${prefix}edata`, (layout) => layout.extent(Region.Relro, Region.Data)?.end ?? 0],
    [`${prefix}end`, (layout) => layout.extent(Region.Relro, Region.Zeros)?.end ?? 0],
  ]),
]);
