/** Decides which definition each name means. */
import { CompileError, Interner, type Name } from "@rucc/base";
import { formatGlobal } from "@rucc/base/internal";
import { LinkError } from "../link-error.ts";
import { type ObjectFile, ObjectSymbol, Section } from "../object-file.ts";
import type { RelocationKind } from "../relocation-kind.ts";
import type { Layout, Placement } from "./layout.ts";
import type { Import } from "./library.ts";

/** A definition replaces any of lower strength. */
const STRENGTHS = { weak: 1, common: 2, external: 3, internal: 3, private: 3 };
const MAX_SHOWN = 5;

/** A symbol as one object has it. */
export interface Mention {
  readonly source: ObjectSymbol;
  readonly object: ObjectFile;
}

/** A symbol of the whole program. One with neither a place nor an import is absent, and so is null. */
export class LinkSymbol implements Mention {
  /** The definition that won, or else the first strong use, or else the first use. */
  source: ObjectSymbol;
  object: ObjectFile;
  /** Among the names of the link. A local symbol has none. */
  readonly name: Name | undefined;
  /** Of the definition, or 0 without one. */
  strength = 0;
  /** Whether any object keeps it out of the libraries' sight. */
  isHidden = false;
  /** Whether the linker itself says where it is. */
  isMark = false;
  /** Whether the loader says where it is, though it may also have a place here. */
  isDynamic = false;
  /** The first mention in a section that is kept. */
  use: Mention | undefined = undefined;
  /** The last kind of reference that the relocator has provided for. */
  scanned: RelocationKind | undefined = undefined;
  size: number;
  place: Placement | undefined = undefined;
  imported: Import | undefined = undefined;

  constructor(source: ObjectSymbol, object: ObjectFile, name?: Name) {
    this.source = source;
    this.object = object;
    this.name = name;
    this.size = source.size;
  }

  get address(): number {
    const { place } = this;
    return place === undefined ? 0 : place.output.address + place.offset;
  }

  get isDefined(): boolean {
    return this.strength > 0 || this.isMark;
  }

  get isWeak(): boolean {
    return this.source.facts?.linkage === "weak";
  }

  get mayBeImported(): boolean {
    return !this.isHidden && this.source.facts?.visibility !== "protected";
  }
}

export class SymbolTable {
  readonly names = new Interner();
  readonly globals = new Map<Name, LinkSymbol>();
  readonly objects: ObjectFile[] = [];
  /** Each symbol that has had a use which is not weak, in order. It may have been defined since. */
  readonly wanted = new Set<LinkSymbol>();
  private readonly meanings = new Map<ObjectSymbol, LinkSymbol>();
  private readonly commonAligns = new Map<LinkSymbol, number>();
  /** By the name of a group, the object whose copy of it is kept. */
  private readonly groups = new Map<Name, ObjectFile>();
  private readonly discarded = new Set<Section>();

  add(object: ObjectFile): void {
    this.objects.push(object);
    for (const section of object.sections.values()) {
      const group = this.groupOf(section, object);
      if (group === undefined) continue;
      if (!this.groups.has(group)) this.groups.set(group, object);
      else if (this.groups.get(group) !== object) this.discarded.add(section);
    }
    for (const [name, source] of object.symbols)
      if (!source.isLocal()) this.addGlobal(this.nameOf(name, object), source, object);
  }

  meaning(source: ObjectSymbol, object: ObjectFile): LinkSymbol {
    return this.meanings.get(source) ?? this.addLocal(source, object);
  }

  find(name: string): LinkSymbol | undefined {
    return this.globals.get(this.names.intern(name));
  }

  /** Whether another object's copy is kept in its stead. */
  isDiscarded(section: Section | undefined): boolean {
    const leader = section?.comdat instanceof Section ? section.comdat : section;
    return leader !== undefined && this.discarded.has(leader);
  }

  /** Gives each common symbol that nothing else defines a section of its own in `home`. */
  allocateCommons(home: ObjectFile, name: string, alignOf: (symbol: LinkSymbol) => number): void {
    for (const [symbol, align] of this.commonAligns) {
      if (symbol.strength !== STRENGTHS.common) continue;
      const section = home.comdatSection(name, "zero", undefined);
      section.align = Math.max(align, alignOf(symbol));
      section.appendZeros(symbol.size);
      symbol.source = Object.assign(new ObjectSymbol(symbol.source.name), { facts: symbol.source.facts, section });
    }
  }

  /** Gives a place to each symbol whose section has one. */
  place(layout: Layout): void {
    for (const object of this.objects)
      for (const source of [...object.symbols.values(), ...object.locals])
        if (source.section) this.meaning(source, object);
    for (const symbol of this.meanings.values()) {
      const { section, offset } = symbol.source;
      const start = section && layout.placement(section);
      if (start !== undefined) symbol.place = { output: start.output, offset: start.offset + offset };
    }
  }

  /** The named symbols that have places, for a debugger: first the local ones. */
  placed(): LinkSymbol[] {
    const all = [...this.meanings.values()].filter(
      ({ source, name }) => name === undefined && source.name !== undefined && source.facts?.linkage !== "private",
    );
    return [...all, ...this.globals.values()].filter(({ place }) => place !== undefined);
  }

  /** Of a symbol that has a name. */
  spelling({ name, source, object }: LinkSymbol): Uint8Array {
    return name === undefined ? object.names.bytes(source.name as Name) : this.names.bytes(name);
  }

  /** An error that starts with the symbol's name, at the place where its object declares it. */
  error({ source, object }: Mention, fault: string): CompileError {
    const within = object.file === undefined ? "" : `in ${object.file}, `;
    return new CompileError(`${within}${object.describe(source)} ${fault}`, source.facts?.locate?.());
  }

  /** The same for what another linker may support. */
  unsupported(mention: Mention, fault: string): LinkError {
    const { message, location } = this.error(mention, fault);
    return new LinkError(message, [], location);
  }

  undefinedError(symbols: readonly LinkSymbol[]): LinkError {
    const [first, ...rest] = symbols;
    const names = symbols.map(({ name }) => name as Name);
    const shown = names.slice(1, MAX_SHOWN + 1).map((name) => formatGlobal(this.names, name));
    if (rest.length > shown.length) shown.push(`${rest.length - shown.length} more`);
    const others = rest.length === 0 ? "" : `; nor ${rest.length === 1 ? "is" : "are"} ${shown.join(", ")}`;
    const visibility = first.isHidden ? "hidden" : "protected";
    const where = first.mayBeImported ? " or in its libraries" : `, where a ${visibility} symbol must be`;
    const fault = this.isDiscarded(first.source.section)
      ? "is not in the copy of its group that is kept"
      : `is not defined in the program${where}`;
    const { message, location } = this.error(first.use ?? first, fault + others);
    return new LinkError(
      message,
      names.map((name) => this.names.text(name)),
      location,
    );
  }

  private nameOf(name: Name, { names }: ObjectFile): Name {
    if (names === this.names) return name;
    const spelling = names.bytes(name);
    return this.names.internBytes(spelling, 0, spelling.length);
  }

  /** A COMDAT is known by the symbol that leads it, or by its section's name if that symbol has none. */
  private groupOf({ group, comdat, name }: Section, object: ObjectFile): Name | undefined {
    if (!(comdat instanceof ObjectSymbol)) return group === undefined ? undefined : this.nameOf(group, object);
    return comdat.name === undefined ? this.names.intern(name) : this.nameOf(comdat.name, object);
  }

  private addLocal(source: ObjectSymbol, object: ObjectFile): LinkSymbol {
    if (!source.isLocal()) throw new TypeError("a relocation refers to a symbol that is in none of the objects");
    const symbol = new LinkSymbol(source, object);
    if (source.section === undefined) throw this.error(symbol, "is local to its object, and is not defined there");
    symbol.strength = STRENGTHS.internal;
    this.meanings.set(source, symbol);
    return symbol;
  }

  private addGlobal(name: Name, source: ObjectSymbol, object: ObjectFile): void {
    let symbol = this.globals.get(name);
    if (symbol === undefined) this.globals.set(name, (symbol = new LinkSymbol(source, object, name)));
    this.meanings.set(source, symbol);
    symbol.isHidden ||= source.facts?.visibility === "hidden";

    const linkage = source.facts?.linkage ?? "external";
    const isDefinition = source.section === undefined ? linkage === "common" : !this.isDiscarded(source.section);
    const strength = isDefinition ? STRENGTHS[linkage] : 0;
    if (strength === STRENGTHS.external && symbol.strength === strength)
      throw this.twiceError(symbol, { source, object });
    if (strength > symbol.strength || (symbol.strength === 0 && symbol.isWeak && linkage !== "weak")) {
      symbol.source = source;
      symbol.object = object;
      symbol.strength = strength;
      symbol.size = source.size;
    }
    if (isDefinition) symbol.imported = undefined;
    else if (linkage !== "weak") this.wanted.add(symbol);
    if (linkage === "common" && source.section === undefined && symbol.strength === strength) {
      symbol.size = Math.max(symbol.size, source.size);
      this.commonAligns.set(symbol, Math.max(this.commonAligns.get(symbol) ?? 1, source.offset));
    }
  }

  private twiceError({ source, object }: Mention, second: Mention): CompileError {
    const location = source.facts?.locate?.();
    const inFile = object.file === undefined ? "" : `, first in ${object.file}`;
    return this.error(second, `is defined twice${location ? `, first at ${location.file}:${location.line}` : inFile}`);
  }
}

/** The order in which loaders want names. */
export function compareBytes(first: Uint8Array, second: Uint8Array): number {
  let index = 0;
  while (index < first.length && first[index] === second[index]) index++;
  return (first.at(index) ?? -1) - (second.at(index) ?? -1);
}
