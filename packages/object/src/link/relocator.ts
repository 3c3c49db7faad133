/**
 * Gives every relocation its value, or leaves it to the loader. A first pass finds what the references need:
 *
 * - A slot is an entry in a table of the linker's, which holds an address or what it takes to find a thread-local.
 * - A stub jumps through a slot to a function that the loader finds. Slots are filled before the program starts.
 * - A pointer is a word of data that holds an address, which depends on where the loader puts things.
 *
 * A subclass says where a format keeps its slots, and what its loader can do.
 */
import { ByteBuffer } from "@rucc/base/internal";
import type { ObjectFile, Relocation, Section } from "../object-file.ts";
import { patch64, type Patcher } from "../patcher.ts";
import { type Entry, isEntry, referenceOf, RelocationKind } from "../relocation-kind.ts";
import { addressOf, type Layout, type OutputSection, type Placement, Region } from "./layout.ts";
import type { Piece } from "./pieces.ts";
import type { LinkSymbol, Mention, SymbolTable } from "./symbols.ts";

export interface Pointer {
  readonly place: Placement;
  readonly symbol: LinkSymbol;
  readonly addend: number;
}

/** Room for the linker's own tables, in judging whether everything is within reach. */
const TABLE_ALLOWANCE = 2 ** 28;
/** In these a pair of zeros would end a list, so code that was dropped is said to be at 1. */
const RANGE_LISTS = /^\.debug_(ranges|loc)$/;

export abstract class Relocator {
  readonly pointers: Pointer[] = [];
  protected readonly layout: Layout;
  protected readonly symbols: SymbolTable;
  protected readonly patcher: Patcher;
  /** Each function's place among the stubs. */
  protected readonly stubs = new Map<LinkSymbol, number>();
  /** What the file's addresses count from. */
  readonly imageBase: number = 0;
  private readonly objects = new Map<Section, ObjectFile>();
  private stubTable: OutputSection | undefined = undefined;
  private isAllNear = false;

  constructor(layout: Layout, symbols: SymbolTable, patcher: Patcher) {
    this.layout = layout;
    this.symbols = symbols;
    this.patcher = patcher;
  }

  /** A stub's own slot is a `call`. */
  protected abstract addSlot(symbol: LinkSymbol, entry: Entry | "call"): void;
  protected abstract slotAddress(symbol: LinkSymbol, entry: Entry | "call"): number;
  /** Refuses a use that does not suit its symbol, or that the format has no way to link. */
  protected abstract check(mention: Mention, symbol: LinkSymbol, kind: RelocationKind): void;

  /** The first pass. The stubs go in a section of this name. */
  scan(pieces: readonly Piece[], stubsName: string): void {
    const { layout, patcher, symbols } = this;
    const span = layout.sections.reduce((sum, { size, align }) => sum + size + align, TABLE_ALLOWANCE);
    this.isAllNear = span < patcher.reach;
    for (const { section, object } of pieces) {
      const start = layout.placement(section);
      this.objects.set(section, object);
      if (start === undefined || start.output.region === Region.Unloaded) continue;
      section.relocations.forEach((relocation) => {
        const symbol = symbols.meaning(relocation.symbol, object);
        if (symbol.scanned !== relocation.kind || relocation.base !== undefined)
          this.scanOne(section, object, start, relocation, symbol);
      });
    }
    if (this.stubs.size === 0) return;
    this.stubTable = layout.addTable(stubsName, Region.Code, 16, (out) => {
      for (const symbol of this.stubs.keys())
        patcher.writeStub(out, this.stubAddress(symbol), this.slotAddress(symbol, "call"));
    });
  }

  stubAddress(symbol: LinkSymbol): number {
    return (this.stubTable?.address ?? 0) + (this.stubs.get(symbol) ?? 0) * this.patcher.stubSize;
  }

  /** Appends a section to the file, with its fields filled in. */
  write(file: ByteBuffer, section: OutputSection): void {
    const start = file.length;
    for (const piece of section.pieces) {
      const place = this.layout.placement(piece) as Placement;
      file.repeat(section.region === Region.Code ? this.patcher.trap : 0, start + place.offset - file.length);
      if (piece.isZero) file.repeat(0, piece.size);
      else file.append(piece.contents.view());
      this.applyAll(file, start + place.offset, piece, place);
    }
    if (section.encode === undefined) return;
    const table = new ByteBuffer(section.size);
    section.encode(table);
    section.size = table.length;
    file.append(table.view());
  }

  protected addStub(symbol: LinkSymbol): void {
    if (this.stubs.has(symbol)) return;
    this.stubs.set(symbol, this.stubs.size);
    this.addSlot(symbol, "call");
  }

  /** Code reaches an import by a distance. A function's stub can stand for it. */
  protected bringNear(mention: Mention, symbol: LinkSymbol): void {
    const { imported } = symbol;
    if (imported === undefined) throw this.symbols.error(mention, "is weak and absent, so there is no distance to it");
    if (imported.kind !== "function") {
      const fault = `is used as if it were in this file, but ${imported.library.name} defines it; remove dso_local`;
      throw this.symbols.unsupported(mention, fault);
    }
    this.addStub(symbol);
  }

  protected addPointer(pointer: Pointer, piece: Section): void {
    const { region } = pointer.place.output;
    if (region === Region.Constants || region === Region.Code || region === Region.Tables)
      throw this.symbols.unsupported(
        pointer.symbol,
        `has its address in section ${piece.name}, where the loader cannot write it`,
      );
    this.pointers.push(pointer);
  }

  /** What a pointer holds until the loader has been. */
  protected pointerValue(symbol: LinkSymbol, _piece: Section): number {
    return symbol.place === undefined ? 0 : this.imageBase + symbol.address;
  }

  /** For a kind that counts from somewhere other than its field. */
  protected offsetOf(symbol: LinkSymbol, kind: RelocationKind): number {
    return kind === RelocationKind.SectionOffset32 ? (symbol.place?.offset ?? 0) : this.nearAddress(symbol);
  }

  protected nearAddress(symbol: LinkSymbol): number {
    return symbol.place === undefined ? this.stubAddress(symbol) : symbol.address;
  }

  private scanOne(
    piece: Section,
    object: ObjectFile,
    start: Placement,
    relocation: Relocation,
    symbol: LinkSymbol,
  ): void {
    const { offset, kind, symbol: source, addend, base } = relocation;
    const reference = referenceOf(kind);
    const mention = { source, object };
    this.check(mention, symbol, kind);
    const from = base && this.symbols.meaning(base, object);
    if (base && from && from.place === undefined) this.bringNear({ source: base, object }, from);

    const isElsewhere = symbol.isDynamic || symbol.place === undefined;
    if (reference === "call") {
      if (isElsewhere) this.addStub(symbol);
      symbol.scanned = kind;
    } else if (reference === "direct" || reference === "offset") {
      if (isElsewhere) this.bringNear(mention, symbol);
      symbol.scanned = kind;
    } else if (isEntry(reference)) {
      if (!this.isRelaxed(piece, relocation, symbol)) this.addSlot(symbol, reference);
    } else if (reference === "absolute" && (symbol.isDynamic || symbol.place !== undefined)) {
      this.addPointer({ place: { output: start.output, offset: start.offset + offset }, symbol, addend }, piece);
    }
  }

  private isRelaxed({ contents }: Section, { offset, kind }: Relocation, symbol: LinkSymbol): boolean {
    const isOwn = this.isAllNear && symbol.strength > 0 && !symbol.isDynamic;
    return isOwn && this.patcher.relaxation?.suits(contents.bytes, offset, kind) === true;
  }

  /** Nearly all are 32-bit distances within the file, which are done here. */
  private applyAll(file: ByteBuffer, start: number, piece: Section, place: Placement): void {
    const { symbols } = this;
    const object = this.objects.get(piece) as ObjectFile;
    const address = addressOf(place);
    const isLoaded = place.output.region !== Region.Unloaded;
    piece.relocations.forEach((relocation) => {
      const { offset, kind, base } = relocation;
      const symbol = symbols.meaning(relocation.symbol, object);
      const isDistance = kind === RelocationKind.Relative32 || kind === RelocationKind.Call;
      if (isDistance && isLoaded && base === undefined && symbol.place !== undefined && !symbol.isDynamic) {
        const distance = symbol.address + relocation.addend - address - offset;
        file.patch32(start + offset, distance);
        if (distance === (distance | 0)) return;
      }
      this.apply(file, start, piece, place, relocation);
    });
  }

  private apply(file: ByteBuffer, start: number, piece: Section, place: Placement, relocation: Relocation): void {
    const { symbols, patcher } = this;
    const { offset, kind, symbol: source, addend, base } = relocation;
    const object = this.objects.get(piece) as ObjectFile;
    const symbol = symbols.meaning(source, object);
    const field = start + offset;
    const reference = referenceOf(kind);
    const isDebug = place.output.region === Region.Unloaded;
    if (reference === "absolute") {
      const isDropped = isDebug && symbol.place === undefined;
      patch64(
        file,
        field,
        isDropped ? Number(RANGE_LISTS.test(piece.name)) : this.pointerValue(symbol, piece) + addend,
      );
      return;
    }
    const isOffset = reference === "offset" || reference === "threadLocal";
    if (isDebug && !isOffset)
      throw symbols.unsupported({ source, object }, `is referred to as code would, from ${piece.name}`);
    let target: number;
    if (isOffset) {
      target = this.offsetOf(symbol, kind);
    } else if (!isEntry(reference)) {
      target = reference === "call" && symbol.isDynamic ? this.stubAddress(symbol) : this.nearAddress(symbol);
    } else if (this.isRelaxed(piece, relocation, symbol)) {
      patcher.relaxation?.apply(file, field);
      target = symbol.address;
    } else {
      target = this.slotAddress(symbol, reference);
    }
    const from = base === undefined ? addressOf(place) + offset : this.nearAddress(symbols.meaning(base, object));
    if (!patcher.patch(file, field, kind, target + addend, isOffset ? 0 : from))
      throw symbols.error(
        { source, object },
        "is too far from a use of it, or misaligned for it; keep static data under 2 GiB",
      );
  }
}
