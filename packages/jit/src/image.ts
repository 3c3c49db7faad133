/**
 * Loads an object into this process.
 *
 * One mapping holds three segments: code, constants and writable data. What is outside it may be any distance away, so
 * the code ends with a stub for each such symbol: a jump, and then the address that it jumps to. That address doubles as
 * the symbol's entry in the global offset table.
 */
import { CompileError, type Name } from "@rucc/base";
import { alignUp, ByteBuffer, formatGlobal } from "@rucc/base/internal";
import { type ObjectFile, type ObjectSymbol, type Relocation, RelocationKind, type Section } from "@rucc/object";
import { IMPORT_PREFIX, macho, type Patcher, PATCHERS, referenceOf } from "@rucc/object/internal";
import type { ObjectFormat } from "@rucc/target";
import { announce } from "./frames.ts";
import { host } from "./host.ts";
import { Mapping } from "./mapping.ts";
import { Protection } from "./protection.ts";

/** The address of a symbol that the object does not define, if anything else does. */
export type Resolver = (name: string) => bigint | undefined;

/** Its address tells the C library whose a handler of `atexit` is. Any in the image will do, and is within its reach. */
export const HANDLE = "__dso_handle";

const ADDRESS_SIZE = 8;

export class Image {
  readonly mapping: Mapping;
  readonly object: ObjectFile;
  private readonly sections: readonly Section[];
  /** The offsets of sections and of common symbols. */
  private readonly offsets = new Map<Section | ObjectSymbol, number>();
  private readonly stubs = new Map<ObjectSymbol, number>();
  private readonly imports = new Map<ObjectSymbol, bigint>();
  private readonly patcher: Patcher;
  private readonly format: ObjectFormat;
  /** Where in a stub its address is. */
  private readonly slotOffset: number;
  private readonly codeEnd: number;
  private readonly constantsEnd: number;
  private withdraw: (() => void) | undefined = undefined;
  private size = 0;
  private align = 1;

  /** Finds it a place. It can run once it has been linked. */
  constructor(object: ObjectFile, format = host().triple.system.format) {
    this.object = object;
    this.format = format;
    this.patcher = PATCHERS[object.arch];
    this.slotOffset = alignUp(this.patcher.stubSize, ADDRESS_SIZE);
    this.sections = [...object.sections.values()].filter(isLoaded);
    refuseThreadLocals(object);
    this.codeEnd = this.placeSegment(Protection.Executable);
    this.constantsEnd = this.placeSegment(Protection.ReadOnly);
    this.mapping = new Mapping(this.placeSegment(Protection.Writable), this.align);
  }

  /** For an object whose imports are all there. */
  static load(object: ObjectFile, resolve: Resolver): Image {
    const image = new Image(object);
    image.link(resolve);
    return image;
  }

  /** The names that it uses and does not define. */
  wanted(): string[] {
    return [...this.object.symbols.values()]
      .filter((symbol) => !isDefined(symbol))
      .map((symbol) => this.nameOf(symbol));
  }

  link(resolve: Resolver): void {
    const { object, format, mapping, codeEnd, constantsEnd } = this;
    this.bindImports(resolve);
    this.writeStubs();
    for (const section of this.sections) this.write(section);
    mapping.protect(0, codeEnd, Protection.Executable);
    mapping.protect(codeEnd, constantsEnd - codeEnd, Protection.ReadOnly);
    const addressOf = (section: Section): bigint => (isLoaded(section) ? this.address(section.start) : 0n);
    this.withdraw = announce({ object, format, base: mapping.base, codeSize: codeEnd, addressOf });
  }

  release(): void {
    this.withdraw?.();
    this.mapping.release();
  }

  /** What the object defines by this name. */
  find(name: string): ObjectSymbol | undefined {
    const { names, symbols } = this.object;
    const symbol = symbols.get(
      this.format === "mach-o" ? macho.plainName(names, names.intern(name)) : names.intern(name),
    );
    return symbol !== undefined && isDefined(symbol) ? symbol : undefined;
  }

  addressOf(name: string): bigint {
    return this.address(this.find(name) as ObjectSymbol);
  }

  address(symbol: ObjectSymbol): bigint {
    const { section, offset } = symbol;
    if (section === undefined) return this.imports.get(symbol) ?? this.at(this.offsets.get(symbol) as number);
    return this.at((this.offsets.get(section) as number) + offset);
  }

  isWritable({ section }: ObjectSymbol): boolean {
    return section === undefined || protectionOf(section) === Protection.Writable;
  }

  /** On Windows, a name with a prefix stands for the word that holds the address of the rest. */
  private isTableEntry({ name }: ObjectSymbol): boolean {
    return this.format === "coff" && name !== undefined && this.object.names.text(name).startsWith(IMPORT_PREFIX);
  }

  private nameOf(symbol: ObjectSymbol): string {
    return this.object.names.text(symbol.name as Name).slice(this.isTableEntry(symbol) ? IMPORT_PREFIX.length : 0);
  }

  private usesTable({ kind, symbol }: Relocation): boolean {
    return referenceOf(kind) === "address" || (!isDefined(symbol) && this.isTableEntry(symbol));
  }

  private at(offset: number): bigint {
    return this.mapping.base + BigInt(offset);
  }

  /** Returns where the segment ends. */
  private placeSegment(protection: Protection): number {
    for (const section of this.sections) {
      // An unwind table ends with a word of zeros.
      const size = section.size + (section.kind === "unwind" ? ADDRESS_SIZE : 0);
      if (protectionOf(section) === protection) this.offsets.set(section, this.reserve(size, section.align));
    }
    if (protection === Protection.Executable) this.placeStubs();
    if (protection === Protection.Writable) {
      for (const symbol of this.object.symbols.values())
        if (isCommon(symbol)) this.offsets.set(symbol, this.reserve(symbol.size, symbol.offset));
    }
    return this.reserve(0, host().pageSize);
  }

  private placeStubs(): void {
    const size = this.slotOffset + ADDRESS_SIZE;
    for (const { relocations } of this.sections) {
      for (const relocation of relocations) {
        if (!this.stubs.has(relocation.symbol) && (this.usesTable(relocation) || usesJump(relocation)))
          this.stubs.set(relocation.symbol, this.reserve(size, ADDRESS_SIZE));
      }
    }
  }

  private reserve(size: number, align: number): number {
    const offset = alignUp(this.size, align);
    this.size = offset + size;
    this.align = Math.max(this.align, align);
    return offset;
  }

  private bindImports(resolve: Resolver): void {
    const { object, imports } = this;
    const missing: string[] = [];
    for (const { relocations } of this.sections) {
      for (const { symbol } of relocations) {
        if (symbol.name === undefined || isDefined(symbol) || imports.has(symbol)) continue;
        const name = this.nameOf(symbol);
        const address = resolve(name);
        if (address === undefined && symbol.facts?.linkage !== "weak")
          missing.push(formatGlobal(object.names, object.names.intern(name)));
        imports.set(symbol, address ?? 0n);
      }
    }
    if (missing.length === 0) return;
    const subject = missing.length === 1 ? `symbol ${missing[0]}` : `symbols ${missing.join(", ")}`;
    throw new CompileError(`undefined ${subject}: not in the imports, the libraries or this process`);
  }

  private writeStubs(): void {
    const stub = new ByteBuffer();
    for (const [symbol, offset] of this.stubs) {
      const place = Number(this.at(offset));
      stub.length = 0;
      this.patcher.writeStub(stub, place, place + this.slotOffset);
      stub.repeat(0, this.slotOffset + ADDRESS_SIZE - stub.length);
      new DataView(stub.bytes.buffer).setBigUint64(this.slotOffset, this.address(symbol), true);
      host().bridge.copy(this.at(offset), stub.bytes, stub.length);
    }
  }

  private write(section: Section): void {
    if (section.isZero || section.size === 0) return;
    const start = this.address(section.start);
    const contents = new DataView(section.contents.bytes.buffer);
    for (const relocation of section.relocations) {
      const { offset, kind, symbol, addend, base } = relocation;
      const field = kind === RelocationKind.ImageOffset ? this.mapping.base : start + BigInt(offset);
      const place = base === undefined ? field : this.address(base);
      const target = this.targetOf(relocation) + BigInt(addend);
      // An import may be any 64 bits, which is more than a patcher's numbers hold.
      if (kind === RelocationKind.Absolute64) contents.setBigUint64(offset, target, true);
      else if (kind === RelocationKind.Relative64) contents.setBigInt64(offset, target - place, true);
      else if (!this.patcher.patch(section.contents, offset, kind, Number(target), Number(place)))
        throw new CompileError(`${this.object.describe(symbol)} is too far from ${section.name} for a 32-bit distance`);
    }
    host().bridge.copy(start, contents, section.size);
  }

  private targetOf(relocation: Relocation): bigint {
    const { kind, symbol } = relocation;
    const stub = this.stubs.get(symbol) as number;
    if (this.usesTable(relocation)) return this.at(stub + this.slotOffset);
    if (usesJump(relocation)) return this.at(stub);
    // It may happen to be in reach, but then the same module would load in one process and not in the next.
    if (
      referenceOf(kind) === "direct" &&
      kind !== RelocationKind.Relative64 &&
      !isDefined(symbol) &&
      this.nameOf(symbol) !== HANDLE
    ) {
      const name = this.object.describe(symbol);
      throw new CompileError(
        `${name} is outside the module, so it cannot be hidden, dso_local or in a 32-bit distance`,
      );
    }
    return this.address(symbol);
  }
}

function isCommon({ facts }: ObjectSymbol): boolean {
  return facts?.linkage === "common";
}

function isDefined(symbol: ObjectSymbol): boolean {
  return symbol.section !== undefined || isCommon(symbol);
}

function isLoaded({ kind, name }: Section): boolean {
  return kind !== "debug" && kind !== "directives" && name !== macho.COMPACT_UNWIND;
}

function usesJump({ kind, symbol }: Relocation): boolean {
  if (isDefined(symbol)) return false;
  const isNear = referenceOf(kind) === "direct" && kind !== RelocationKind.Relative64;
  return (
    referenceOf(kind) === "call" || kind === RelocationKind.ImageOffset || (isNear && symbol.facts?.kind === "function")
  );
}

/** Those that a linker makes read-only once their addresses are filled in. */
const RELOCATED_CONSTANTS = /^(\.data\.rel\.ro(\.|$)|__DATA(_CONST)?,__const$)/;

function protectionOf({ kind, name }: Section): Protection {
  if (kind === "code") return Protection.Executable;
  const isConstant = kind === "constant" || kind === "note" || kind === "unwind" || RELOCATED_CONSTANTS.test(name);
  return isConstant ? Protection.ReadOnly : Protection.Writable;
}

/** thread-locals.ts has replaced those that the module's IR defines. */
function refuseThreadLocals(object: ObjectFile): void {
  for (const symbol of object.symbols.values()) {
    if (symbol.facts?.threadLocal !== true) continue;
    const why = "is a thread-local of another module or of machine IR, which the JIT cannot reach; an executable can";
    throw new CompileError(`${object.describe(symbol)} ${why}`, symbol.facts.locate?.());
  }
}
