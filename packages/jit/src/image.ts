/**
 * Loads an object into this process.
 *
 * One mapping holds three segments: code, constants and writable data. What is outside it may be any distance away, so
 * the code ends with a stub for each such symbol: a jump, and then the address that it jumps to. That address doubles as
 * the symbol's entry in the global offset table.
 */
import { CompileError } from "@rucc/base";
import { alignUp, ByteBuffer } from "@rucc/base/internal";
import { type ObjectFile, type ObjectSymbol, type Relocation, RelocationKind, type Section } from "@rucc/object";
import { type Patcher, PATCHERS, referenceOf } from "@rucc/object/internal";
import { host } from "./host.ts";
import { Mapping, Protection } from "./mapping.ts";

/** The address of a symbol that the object does not define, if anything else does. */
export type Resolver = (name: string) => bigint | undefined;

const ADDRESS_SIZE = 8;

export class Image {
  readonly mapping: Mapping;
  readonly object: ObjectFile;
  /** The offsets of sections and of common symbols. */
  private readonly offsets = new Map<Section | ObjectSymbol, number>();
  private readonly stubs = new Map<ObjectSymbol, number>();
  private readonly imports = new Map<ObjectSymbol, bigint>();
  private readonly patcher: Patcher;
  /** Where in a stub its address is. */
  private readonly slotOffset: number;
  /** The unwind table, if there is any code. */
  private readonly frames: bigint | undefined;
  private size = 0;
  private align = 1;

  constructor(object: ObjectFile, resolve: Resolver) {
    this.object = object;
    this.patcher = PATCHERS[object.arch];
    this.slotOffset = alignUp(this.patcher.stubSize, ADDRESS_SIZE);
    refuseThreadLocals(object);
    const sections = [...object.sections.values()].filter(({ kind }) => kind !== "debug");
    const codeEnd = this.placeSegment(sections, Protection.Executable);
    const constantsEnd = this.placeSegment(sections, Protection.ReadOnly);
    this.mapping = new Mapping(this.placeSegment(sections, Protection.Writable), this.align);
    try {
      this.bindImports(sections, resolve);
      this.writeStubs();
      for (const section of sections) this.write(section);
      this.mapping.protect(0, codeEnd, Protection.Executable);
      this.mapping.protect(codeEnd, constantsEnd - codeEnd, Protection.ReadOnly);
    } catch (error) {
      this.mapping.release();
      throw error;
    }
    const frames = sections.find(({ kind }) => kind === "unwind");
    this.frames = frames && this.address(frames.start);
    if (this.frames !== undefined) host().registerFrames(this.frames);
  }

  release(): void {
    if (this.frames !== undefined) host().deregisterFrames(this.frames);
    this.mapping.release();
  }

  /** What the object defines by this name. */
  find(name: string): ObjectSymbol | undefined {
    const symbol = this.object.symbols.get(this.object.names.intern(name));
    return symbol !== undefined && isDefined(symbol) ? symbol : undefined;
  }

  address(symbol: ObjectSymbol): bigint {
    const { section, offset } = symbol;
    if (section === undefined) return this.imports.get(symbol) ?? this.at(this.offsets.get(symbol) as number);
    return this.at((this.offsets.get(section) as number) + offset);
  }

  isWritable({ section }: ObjectSymbol): boolean {
    return section === undefined || protectionOf(section) === Protection.Writable;
  }

  /** The functions of `.init_array` or `.fini_array`, lowest priority first. */
  initializers(kind: "constructors" | "destructors"): bigint[] {
    return [...this.object.sections.values()]
      .filter((section) => section.kind === kind)
      .sort((left, right) => priorityOf(left) - priorityOf(right))
      .flatMap(({ relocations }) => relocations.map(({ symbol, addend }) => this.address(symbol) + BigInt(addend)));
  }

  private at(offset: number): bigint {
    return this.mapping.base + BigInt(offset);
  }

  /** Returns where the segment ends. */
  private placeSegment(sections: Section[], protection: Protection): number {
    for (const section of sections) {
      // An unwind table ends with a word of zeros.
      const size = section.size + (section.kind === "unwind" ? ADDRESS_SIZE : 0);
      if (protectionOf(section) === protection) this.offsets.set(section, this.reserve(size, section.align));
    }
    if (protection === Protection.Executable) this.placeStubs(sections);
    if (protection === Protection.Writable) {
      for (const symbol of this.object.symbols.values())
        if (isCommon(symbol)) this.offsets.set(symbol, this.reserve(symbol.size, symbol.offset));
    }
    return this.reserve(0, host().pageSize);
  }

  private placeStubs(sections: Section[]): void {
    const size = this.slotOffset + ADDRESS_SIZE;
    for (const { relocations } of sections) {
      for (const relocation of relocations) {
        if (!this.stubs.has(relocation.symbol) && (usesTable(relocation) || usesJump(relocation)))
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

  private bindImports(sections: Section[], resolve: Resolver): void {
    const { object, imports } = this;
    const missing: string[] = [];
    for (const { relocations } of sections) {
      for (const { symbol } of relocations) {
        if (symbol.name === undefined || isDefined(symbol) || imports.has(symbol)) continue;
        const address = resolve(object.names.text(symbol.name));
        if (address === undefined && symbol.facts?.linkage !== "weak") missing.push(object.describe(symbol));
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
      host().memcpy(this.at(offset), stub.bytes, stub.length);
    }
  }

  private write(section: Section): void {
    if (section.isZero || section.size === 0) return;
    const start = this.address(section.start);
    const contents = new DataView(section.contents.bytes.buffer);
    for (const relocation of section.relocations) {
      const { offset, kind, symbol, addend, base } = relocation;
      const place = base === undefined ? start + BigInt(offset) : this.address(base);
      const target = this.targetOf(relocation) + BigInt(addend);
      // An import may be any 64 bits, which is more than a patcher's numbers hold.
      if (kind === RelocationKind.Absolute64) contents.setBigUint64(offset, target, true);
      else if (kind === RelocationKind.Relative64) contents.setBigInt64(offset, target - place, true);
      else if (!this.patcher.patch(section.contents, offset, kind, Number(target), Number(place)))
        throw new CompileError(`${this.object.describe(symbol)} is too far from ${section.name} for a 32-bit distance`);
    }
    host().memcpy(start, contents, section.size);
  }

  private targetOf(relocation: Relocation): bigint {
    const { kind, symbol } = relocation;
    const stub = this.stubs.get(symbol) as number;
    if (usesTable(relocation)) return this.at(stub + this.slotOffset);
    if (usesJump(relocation)) return this.at(stub);
    // It may happen to be in reach, but then the same module would load in one process and not in the next.
    if (kind === RelocationKind.Relative32 && !isDefined(symbol)) {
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

function usesTable({ kind }: Relocation): boolean {
  return referenceOf(kind) === "address";
}

function usesJump({ kind, symbol }: Relocation): boolean {
  if (isDefined(symbol)) return false;
  return referenceOf(kind) === "call" || (kind === RelocationKind.Relative32 && symbol.facts?.kind === "function");
}

function protectionOf({ kind, name }: Section): Protection {
  if (kind === "code") return Protection.Executable;
  const isConstant = kind === "constant" || kind === "note" || kind === "unwind" || /^\.data\.rel\.ro(\.|$)/.test(name);
  return isConstant ? Protection.ReadOnly : Protection.Writable;
}

/** A section without a number in its name comes after all that have one. */
function priorityOf({ name }: Section): number {
  return Number(/\.(\d+)$/.exec(name)?.[1] ?? Number.MAX_SAFE_INTEGER);
}

/** Compiled code finds one at a fixed distance from the thread pointer, and only the system's loader hands those out. */
function refuseThreadLocals(object: ObjectFile): void {
  for (const symbol of object.symbols.values()) {
    if (symbol.facts?.threadLocal === true)
      throw new CompileError(
        `${object.describe(symbol)} is thread-local, which the JIT cannot load; an executable can`,
      );
  }
}
