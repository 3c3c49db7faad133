/**
 * Relocation for ELF, whose slots are in the global offset table.
 *
 * Code in an executable that reaches an import directly needs it nearby. A variable is then copied into the executable,
 * and a function's stub becomes its address. Both are exported, so that the libraries agree.
 */
import { alignUp, type ByteBuffer } from "@rucc/base/internal";
import { type Extent, type Layout, type OutputSection, Region } from "../../link/layout.ts";
import type { Import } from "../../link/library.ts";
import type { LinkSettings } from "../../link/linker.ts";
import { type Pointer, Relocator } from "../../link/relocator.ts";
import { LinkSymbol, type Mention, type SymbolTable } from "../../link/symbols.ts";
import { Section } from "../../object-file.ts";
import { patch64 } from "../../patcher.ts";
import { PATCHERS } from "../../patchers.ts";
import { type Entry, referenceOf, RelocationKind } from "../../relocation-kind.ts";
import { SymbolType, WORD } from "../format.ts";
import { ELF_MACHINES, type ElfMachine } from "../machines.ts";
import type { ElfLibrary } from "./elf-library.ts";
import type { LoaderAction, Port } from "./port.ts";

export interface LoaderRelocation extends Pointer {
  readonly action: LoaderAction;
}

/** The loader owns the first words of the table. */
const RESERVED_SLOTS = 3;
const IMPORT_TYPES = {
  function: SymbolType.Function,
  data: SymbolType.Data,
  thread: SymbolType.ThreadLocal,
  unknown: SymbolType.None,
};
const TYPES = { label: SymbolType.None, data: SymbolType.Data, function: SymbolType.Function };

export function typeOf({ source, imported, place }: LinkSymbol): SymbolType {
  if (imported !== undefined) return IMPORT_TYPES[imported.kind];
  return (place?.output.isThreadLocal ?? source.facts?.threadLocal)
    ? SymbolType.ThreadLocal
    : TYPES[source.facts?.kind ?? "label"];
}

export class ElfRelocator extends Relocator {
  readonly got: OutputSection;
  /** The imported functions whose stub is their address. */
  readonly addressedByStub = new Set<LinkSymbol>();
  /** Whether a library's thread-locals must be at a fixed distance from the thread pointer. */
  hasStaticThreadLocals = false;

  private readonly port: Port;
  private readonly machine: ElfMachine;
  private readonly isShared: boolean;
  /** By what they hold, each symbol's offset in the table. */
  private readonly slots = new Map<Entry | "call", Map<LinkSymbol, number>>();
  private readonly copies: LoaderRelocation[] = [];
  private gotSize = RESERVED_SLOTS * WORD;
  private threadBlock: Extent | undefined = undefined;

  constructor(layout: Layout, symbols: SymbolTable, port: Port, { arch, shared }: LinkSettings) {
    super(layout, symbols, PATCHERS[arch]);
    this.port = port;
    this.machine = ELF_MACHINES[arch];
    this.isShared = shared !== undefined;
    this.got = layout.addTable(".got", Region.Relro, WORD, (out) => {
      this.writeSlots(out);
    });
  }

  /** To be called once there are addresses. */
  locateThreadLocals(): void {
    this.threadBlock = this.layout.extent(Region.ThreadData, Region.ThreadZeros);
  }

  /** What a symbol table says of a symbol: its address, or a thread-local's offset in its block. */
  symbolValue(symbol: LinkSymbol): number {
    if (this.addressedByStub.has(symbol)) return this.stubAddress(symbol);
    return symbol.address - (symbol.place?.output.isThreadLocal === true ? (this.threadBlock?.start ?? 0) : 0);
  }

  /** All that the loader must do. It is known once the pieces have been scanned. */
  forLoader(): LoaderRelocation[] {
    const all = this.pointers.map(({ place, symbol, addend }): LoaderRelocation => {
      return { action: symbol.isDynamic ? "absolute" : "relative", place, symbol, addend };
    });
    for (const [entry, slots] of this.slots) {
      for (const [symbol, offset] of slots) {
        this.actionsFor(symbol, entry).forEach((action, word) => {
          all.push({ action, place: { output: this.got, offset: offset + word * WORD }, symbol, addend: 0 });
        });
      }
    }
    return [...all, ...this.copies];
  }

  protected addSlot(symbol: LinkSymbol, entry: Entry | "call"): void {
    const slots = this.slots.get(entry) ?? new Map<LinkSymbol, number>();
    if (slots.has(symbol)) return;
    this.slots.set(entry, slots.set(symbol, this.gotSize));
    this.gotSize += entry === "threadDynamic" || entry === "threadModule" ? 2 * WORD : WORD;
    this.hasStaticThreadLocals ||= this.isShared && entry === "threadOffset";
  }

  protected slotAddress(symbol: LinkSymbol, entry: Entry | "call"): number {
    return this.got.address + (this.slots.get(entry)?.get(symbol) ?? 0);
  }

  protected check(mention: Mention, symbol: LinkSymbol, kind: RelocationKind): void {
    if (!(kind in this.machine.relocations)) throw new TypeError(`an executable has no relocation of kind ${kind}`);
    const isThreadLocal = typeOf(symbol) === SymbolType.ThreadLocal;
    if (isThreadLocal !== referenceOf(kind).startsWith("thread")) {
      const fault = isThreadLocal ? "is thread-local, but is not used as" : "is not thread-local, but is used as";
      throw this.symbols.error(mention, `${fault} such`);
    }
    const isInBlock = kind === RelocationKind.ThreadBlock32 || kind === RelocationKind.ThreadBlock64;
    if (referenceOf(kind) === "threadLocal" && (symbol.place === undefined || (this.isShared && !isInBlock)))
      throw this.symbols.error(mention, "is used as if it were a thread-local of the executable; compile with -fPIC");
  }

  protected override bringNear(mention: Mention, symbol: LinkSymbol): void {
    const { symbols } = this;
    const { imported } = symbol;
    if (symbol.place !== undefined && (!this.isShared || typeOf(symbol) === SymbolType.Function)) return;
    if (this.isShared && symbol.isDynamic)
      throw symbols.error(mention, "may be in another file, but is reached by a distance; compile with -fPIC");
    if (imported === undefined) throw symbols.error(mention, "is weak and absent, so there is no distance to it");
    const isCopyable = imported.kind === "data" && (imported.size ?? 0) > 0;
    if (imported.isProtected === true || (!isCopyable && imported.kind !== "function")) {
      const cause = `${imported.library.name} defines it ${imported.isProtected === true ? "as protected" : "with no size"}`;
      throw symbols.error(symbol, `is used as if it were in the executable, but ${cause}; remove dso_local`);
    }
    if (isCopyable) {
      this.copy(symbol, imported);
    } else {
      this.addStub(symbol);
      this.addressedByStub.add(symbol);
    }
  }

  protected override pointerValue(symbol: LinkSymbol): number {
    return this.symbolValue(symbol);
  }

  protected override offsetOf(symbol: LinkSymbol, kind: RelocationKind): number {
    if (referenceOf(kind) !== "threadLocal") return super.offsetOf(symbol, kind);
    const isInBlock = kind === RelocationKind.ThreadBlock32 || kind === RelocationKind.ThreadBlock64;
    return isInBlock ? this.inBlock(symbol) : this.fromThreadPointer(symbol);
  }

  private inBlock(symbol: LinkSymbol): number {
    return this.symbolValue(symbol) - (this.port.threadBlockBias ?? 0);
  }

  private fromThreadPointer(symbol: LinkSymbol): number {
    const { start = 0, end = 0, align = 1 } = this.threadBlock ?? {};
    return this.port.threadBlockOffset(end - start, align) + this.symbolValue(symbol);
  }

  /** The library may use the variable by another name, as libc does `environ`, so every name moves with it. */
  private copy(symbol: LinkSymbol, { library, address = 0, size = 0 }: Import): void {
    const { symbols } = this;
    const piece = new Section(".bss", "zero");
    // A library does not record a variable's alignment, but its address has at least that.
    piece.alignTo(Math.min((address & -address) >>> 0 || Infinity, this.port.pageSize));
    piece.appendZeros(alignUp(size, WORD));
    const place = this.layout.add(piece, { name: piece.name, region: Region.Zeros });
    for (const imported of (library as ElfLibrary).namesAt(address)) {
      const { name } = imported;
      const known = symbols.globals.get(name);
      if (known !== undefined && known.imported?.library !== library) continue;
      const alias = known ?? new LinkSymbol(symbol.source, symbol.object, name);
      symbols.globals.set(name, Object.assign(alias, { imported, place, size: imported.size, isDynamic: true }));
    }
    this.copies.push({ action: "copy", place, symbol, addend: 0 });
  }

  /** One for each word of a slot that is not known until the program is loaded. */
  private actionsFor({ isDynamic, place }: LinkSymbol, entry: Entry | "call"): LoaderAction[] {
    if (!isDynamic && place === undefined) return [];
    switch (entry) {
      case "address":
      case "call":
        return [isDynamic ? entry : "relative"];
      case "threadOffset":
        return isDynamic || this.isShared ? [entry] : [];
      case "threadModule":
        return [entry];
      case "threadDynamic":
        return this.port.hasDescriptors
          ? ["threadDescriptor"]
          : isDynamic
            ? ["threadModule", "threadBlockOffset"]
            : ["threadModule"];
    }
  }

  /** Only the offsets of the file's own thread-locals are known before it is loaded. */
  private writeSlots(out: ByteBuffer): void {
    out.repeat(0, this.gotSize);
    for (const [symbol, offset] of this.slots.get("threadOffset") ?? [])
      if (symbol.place !== undefined && !this.isShared) patch64(out, offset, this.fromThreadPointer(symbol));
    for (const [symbol, offset] of this.port.hasDescriptors ? [] : (this.slots.get("threadDynamic") ?? []))
      patch64(out, offset + WORD, this.inBlock(symbol));
  }
}
