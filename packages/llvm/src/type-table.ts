/** Reads types, and lays them out in memory. */
import { Interner, type Name } from "@rucc/base";
import { alignUp, isPowerOfTwo } from "@rucc/base/internal";
import { Type } from "@rucc/ir";
import { integerType, vectorOf } from "@rucc/ir/internal";
import { Keyword } from "./keyword.ts";
import { Char, Limit, type Scanner } from "./scanner.ts";
import { Kind, type Leaf, LIMB_BITS, LlvmType } from "./type.ts";

const MAX_SIZE = 2 ** 47;
/** The most scalars that a value is held as. */
const MAX_LEAVES = 1024;
const MAX_INTEGER_BITS = 1 << 23;
/** The widest integer value. The code for a product grows with the square of this. */
const MAX_VALUE_BITS = 4096;

export class TypeTable {
  readonly all: LlvmType[] = [];
  /** The integers of up to 128 bits, by width. */
  private readonly narrow = new Array<LlvmType | undefined>(129).fill(undefined);
  /** Literal structs and wider integers, by a key that describes them. */
  private readonly literals = new Map<string, LlvmType>();
  private readonly names = new Interner();
  private readonly named: LlvmType[] = [];
  /** Where each named struct that has no definition yet was first used. */
  private readonly undefinedNames = new Map<LlvmType, number>();
  private readonly scanner: Scanner;
  /** The alignment of integers wider than 64 bits: the one fact in which the data layouts that we take differ. */
  private wideAlign = 16;

  readonly void = this.create(Kind.Void, "void");
  readonly label = this.create(Kind.Label, "label");
  readonly metadata = this.create(Kind.Metadata, "metadata");
  readonly ptr = this.create(Kind.Pointer, "ptr", 64, Type.Ptr);
  readonly float = this.create(Kind.Float, "float", 32, Type.F32);
  readonly double = this.create(Kind.Float, "double", 64, Type.F64);
  readonly i1 = this.integer(1);
  readonly i8 = this.integer(8);
  readonly i32 = this.integer(32);
  readonly i64 = this.integer(64);
  readonly fp80 = this.create(Kind.Float, "x86_fp80", 80, Type.F80);
  readonly fp128 = this.create(Kind.Float, "fp128", 128, Type.F128);
  private readonly half = this.create(Kind.Float, "half", 16);
  private readonly bfloat = this.create(Kind.Float, "bfloat", 16);

  constructor(scanner: Scanner) {
    this.scanner = scanner;
  }

  private create(kind: Kind, name?: string, bits = 0, scalar = Type.Void): LlvmType {
    const type = new LlvmType(this.all.length, kind, name, bits, scalar);
    this.all.push(type);
    return type;
  }

  integer(bits: number): LlvmType {
    if (bits <= 128) return (this.narrow[bits] ??= this.create(Kind.Integer, `i${bits}`, bits, integerType(bits)));
    const type = this.literals.get(`i${bits}`) ?? this.create(Kind.Integer, `i${bits}`, bits);
    this.literals.set(`i${bits}`, type);
    return type;
  }

  /** The integer type of this width, if it is a narrow one that has been met. */
  knownInteger(bits: number): LlvmType | undefined {
    return bits > 0 && bits <= 128 ? this.narrow[bits] : undefined;
  }

  sequence(kind: Kind.Array | Kind.Vector, count: number, element: LlvmType): LlvmType {
    const key = kind === Kind.Array ? count : -count;
    let type = element.sequences?.get(key);
    if (type === undefined) {
      type = this.create(kind, undefined, kind === Kind.Vector ? count * element.bits : 0);
      type.element = element;
      type.count = count;
      if (kind === Kind.Vector) type.heldAs = heldLane(element, count);
      (element.sequences ??= new Map()).set(key, type);
    }
    return type;
  }

  struct(fields: readonly LlvmType[], packed = false): LlvmType {
    const key = `${packed ? "<" : "{"}${fields.map((field) => field.id).join()}`;
    let type = this.literals.get(key);
    if (type === undefined) {
      this.literals.set(key, (type = this.create(Kind.Struct)));
      type.fields = fields;
      type.packed = packed;
    }
    return type;
  }

  /** The type with the shape of `shape`, a vector or not, whose lanes are `lane`. */
  withLane(shape: LlvmType, lane: LlvmType): LlvmType {
    return shape.kind === Kind.Vector ? this.sequence(Kind.Vector, shape.count, lane) : lane;
  }

  read(): LlvmType {
    const { scanner } = this;
    let type: LlvmType | undefined;
    if (scanner.keyword() === Keyword.Ptr) type = this.ptr;
    else if (scanner.next === Char.LowerI && scanner.number <= 128) type = this.narrow[scanner.number];
    if (type === undefined) type = this.readOther();
    else scanner.advance();
    const { next } = scanner;
    const goesOn = next === Char.Star || next === Char.OpenParen || scanner.keyword() === Keyword.AddrSpace;
    return goesOn ? this.readPointerSuffixes(type) : type;
  }

  /** A typed pointer, such as `i8**` or `void (i32)*`, is `ptr`. Parameters that no star follows are left unread. */
  private readPointerSuffixes(pointee: LlvmType): LlvmType {
    const { scanner } = this;
    for (let type = pointee; ; type = this.ptr) {
      const { position } = scanner;
      if (scanner.at(Char.OpenParen)) scanner.skipGroup();
      if (scanner.keyword() === Keyword.AddrSpace) throw scanner.refuseAddressSpace();
      if (scanner.accept(Char.Star)) continue;
      scanner.moveTo(position);
      return type;
    }
  }

  /** Consumes the given type. */
  expect(expected: LlvmType): void {
    const start = this.scanner.position;
    const type = this.read();
    if (type !== expected) throw this.mismatch(expected.text(), type, start);
  }

  /** The error for a type that is not what the place calls for. */
  mismatch(expected: string, found: LlvmType, position: number): Error {
    return this.scanner.error(`expected ${expected}, found ${found.text()}`, position);
  }

  private readOther(): LlvmType {
    const { scanner } = this;
    if (scanner.at(Char.Percent)) return this.readNamed();
    if (scanner.accept(Char.OpenBracket)) return this.readSequence(Kind.Array, Char.CloseBracket);
    if (scanner.at(Char.OpenBrace)) return this.struct(this.readFields(false));
    if (scanner.accept(Char.Less)) {
      if (scanner.at(Char.OpenBrace)) return this.struct(this.readFields(true), true);
      if (scanner.keyword() === Keyword.UnsupportedType)
        throw scanner.refuse("a scalable vector", scanner.position, "give it a fixed length");
      return this.readSequence(Kind.Vector, Char.Greater);
    }
    const type = this.typeOfWord();
    scanner.advance();
    return type;
  }

  private typeOfWord(): LlvmType {
    const { scanner } = this;
    if (scanner.at(Char.LowerI) && scanner.number > 0 && scanner.number <= MAX_INTEGER_BITS)
      return this.integer(scanner.number);
    switch (scanner.keyword()) {
      case Keyword.Void:
        return this.void;
      case Keyword.Float:
        return this.float;
      case Keyword.Double:
        return this.double;
      case Keyword.Fp80:
        return this.fp80;
      case Keyword.Fp128:
        return this.fp128;
      case Keyword.Half:
        return scanner.text() === "half" ? this.half : this.bfloat;
      case Keyword.Metadata:
        return this.metadata;
      case Keyword.UnsupportedType:
      case Keyword.Target:
        throw scanner.refuse(`the type ${scanner.text()}`);
      case Keyword.AddrSpace:
        throw scanner.refuseAddressSpace();
      default:
        // A convention comes just before a function's result type, and there are too many to list.
        if (/cc$|^cc\d+$|_pcs$/.test(scanner.text()))
          throw scanner.refuse(`the calling convention ${scanner.text()}`, scanner.position, "use the C convention");
        throw scanner.expected("a type");
    }
  }

  private readNamed(): LlvmType {
    const start = this.scanner.position;
    return this.withName(this.scanner.readName(this.names, start + 1), start);
  }

  /** The type that the text `%name` between these positions stands for. */
  namedAt(start: number, end: number): LlvmType {
    return this.withName(this.names.internBytes(this.scanner.bytes, start + 1, end), start);
  }

  private withName(name: Name, start: number): LlvmType {
    if (name < this.named.length) return this.named[name];
    const type = this.create(Kind.Opaque, `%${this.names.text(name)}`);
    this.named.push(type);
    this.undefinedNames.set(type, start);
    return type;
  }

  private readSequence(kind: Kind.Array | Kind.Vector, closer: Char): LlvmType {
    const { scanner } = this;
    const start = scanner.position;
    const count = scanner.readUnsigned();
    scanner.expectKeyword(Keyword.X);
    scanner.enter();
    const element = this.read();
    scanner.leave();
    scanner.expect(closer);
    if (kind === Kind.Vector && (count === 0 || element.bits === 0 || element.kind === Kind.Vector)) {
      throw scanner.error("a vector has one or more integers, floats or pointers", start);
    }
    return this.sequence(kind, count, element);
  }

  private readFields(packed: boolean): LlvmType[] {
    const { scanner } = this;
    const fields: LlvmType[] = [];
    scanner.expect(Char.OpenBrace);
    scanner.enter();
    if (!scanner.at(Char.CloseBrace)) {
      do fields.push(this.read());
      while (scanner.accept(Char.Comma));
    }
    scanner.leave();
    scanner.expect(Char.CloseBrace);
    if (packed) scanner.expect(Char.Greater);
    return fields;
  }

  /** Reads `%name = type { ... }`, or another name for a type that is not a struct. */
  readDefinition(): void {
    const { scanner } = this;
    const start = scanner.position;
    const known = this.named.length;
    const type = this.readNamed();
    const isNew = this.named.length > known;
    if (!this.undefinedNames.delete(type)) throw scanner.error(`${type.text()} is defined twice`, start);
    scanner.expect(Char.Equals);
    scanner.expectKeyword(Keyword.Type);
    if (scanner.acceptKeyword(Keyword.Opaque)) return;
    const body = scanner.position;
    type.packed = scanner.accept(Char.Less);
    if (!scanner.at(Char.OpenBrace)) {
      if (!isNew) throw scanner.error(`${type.text()} is not a struct, so it must be defined before it is used`, start);
      scanner.moveTo(body);
      this.named[known] = this.read();
      return;
    }
    type.fields = this.readFields(type.packed);
    type.kind = Kind.Struct;
  }

  checkAllDefined(): void {
    for (const [type, position] of this.undefinedNames)
      throw this.scanner.error(`${type.text()} is not defined`, position);
  }

  /** Reads the string of `target datalayout`, which must give scalars their natural alignment. */
  readDataLayout(): void {
    const { scanner } = this;
    const start = scanner.position;
    const layout = scanner.readText();
    if (layout === "") return;
    const parts = layout.split("-");
    const natural = (part: string): boolean => {
      const [head, first, second] = part.split(":");
      if (/^p0?$/.test(head)) return first === "64" && second === "64";
      if (/^[ifv]\d+$/.test(head)) return Number(first) === naturalAlignment(Number(head.slice(1))) * 8;
      return /^(e|m|p\d+|ni?\d*|S\d+|F[in]\d+|[APG]0|s0?)$/.test(head) || (/^a0?$/.test(head) && first === "0");
    };
    const has = (prefix: string): boolean => parts.some((part) => part.startsWith(prefix));
    if (!parts.every(natural) || !has("i64:")) {
      throw scanner.refuse(
        "a data layout that is not little-endian, 64-bit and naturally aligned",
        start,
        "compile for a 64-bit target",
      );
    }
    if (!has("i128:")) this.wideAlign = 8;
  }

  /** The size of a type that was written at `position`. Its alignment and offsets are known afterwards. */
  sizeOf(type: LlvmType, position: number): number {
    if (type.size < 0) this.layOut(type, position);
    return type.size;
  }

  private layOut(type: LlvmType, position: number): void {
    const { scanner } = this;
    scanner.enter();
    let size: number;
    if (type.kind === Kind.Struct) size = this.layOutFields(type, position);
    else if (type.kind === Kind.Array) {
      size = type.count * this.sizeOf(type.element, position);
      type.align = type.element.align;
      type.leafCount = type.count * type.element.leafCount;
      type.depth = type.element.depth + 1;
    } else if (type.bits > 0) {
      size = Math.ceil(type.bits / 8);
      type.align = type.kind === Kind.Integer && type.bits > 64 ? this.wideAlign : naturalAlignment(type.bits);
      if (type.kind === Kind.Vector) type.leafCount = type.count;
      if (type.wide) type.leafCount = Math.ceil(type.bits / LIMB_BITS);
    } else {
      const cause = this.undefinedNames.has(type) ? "is not defined before it is used here" : "has no size";
      throw scanner.error(`${type.text()} ${cause}`, position);
    }
    scanner.leave();
    if (size > MAX_SIZE) throw scanner.refuse("a type of over 2^47 bytes", position);
    if (type.depth > (Limit.Nesting as number))
      throw scanner.refuse(`nesting over ${Limit.Nesting} levels deep`, position);
    type.size = alignUp(size, type.align);
    type.inMemory = type.leafCount > MAX_LEAVES && (type.kind === Kind.Struct || type.kind === Kind.Array);
  }

  private layOutFields(type: LlvmType, position: number): number {
    const offsets: number[] = [];
    let end = 0;
    type.leafCount = 0;
    for (const field of type.fields) {
      const size = this.sizeOf(field, position);
      const align = type.packed ? 1 : field.align;
      offsets.push((end = alignUp(end, align)));
      end += size;
      type.align = Math.max(type.align, align);
      type.leafCount += field.leafCount;
      type.depth = Math.max(type.depth, field.depth + 1);
    }
    type.offsets = offsets;
    return end;
  }

  /** The scalars that hold a value of this type, in order. Refuses a type whose values we cannot hold. */
  leavesOf(type: LlvmType, position: number): readonly Leaf[] {
    return (type.leaves ??= this.flatten(type, position));
  }

  /** For the places that take an integer only if one IR value holds it. */
  refuseWide(type: LlvmType, place: string, position: number): void {
    if (!type.wide) return;
    const construct = `${type.text()}, an integer of over 128 bits, ${place}`;
    throw this.scanner.refuse(construct, position, "split it into narrower ones");
  }

  private flatten(type: LlvmType, position: number): Leaf[] {
    const { scanner } = this;
    if (type.scalar !== Type.Void) return [{ type, offset: 0 }];
    if (type.kind === Kind.Vector) this.refuseWide(type.element, "in a vector", position);
    if (type.wide && type.bits > MAX_VALUE_BITS)
      throw scanner.refuse(`${type.text()}, an integer of over ${MAX_VALUE_BITS} bits`, position);
    if (type.kind === Kind.Float) throw scanner.refuse(`the type ${type.text()}`, position, "use float");
    this.sizeOf(type, position);
    if (type.inMemory) return [{ type: this.ptr, offset: 0 }];
    if (type.leafCount > MAX_LEAVES) throw scanner.refuse(`a vector of over ${MAX_LEAVES} lanes`, position);
    if (type.wide)
      return Array.from({ length: type.leafCount }, (_, index) => ({
        type: this.i64,
        offset: (index * LIMB_BITS) / 8,
      }));
    const leaves: Leaf[] = [];
    for (let index = 0; leaves.length < type.leafCount; index++) {
      const start = memberOffset(type, index);
      for (const leaf of this.leavesOf(memberType(type, index), position)) {
        leaves.push({ type: leaf.type, offset: start + leaf.offset });
      }
    }
    return leaves;
  }
}

function naturalAlignment(bits: number): number {
  let bytes = 1;
  while (bytes * 8 < bits) bytes *= 2;
  return bytes;
}

/** How many fields or elements a type has. */
export function memberCount(type: LlvmType): number {
  return type.kind === Kind.Struct ? type.fields.length : type.count;
}

export function memberType(type: LlvmType, index: number): LlvmType {
  return type.kind === Kind.Struct ? type.fields[index] : type.element;
}

/** Where a member of a type that is laid out starts. Vectors have no padding between their lanes. */
export function memberOffset(type: LlvmType, index: number): number {
  if (type.kind === Kind.Struct) return type.offsets[index];
  return index * (type.kind === Kind.Vector ? type.element.bits / 8 : type.element.size);
}

/** A vector of i1 is a mask that fills a register. */
function heldLane({ legal, scalar }: LlvmType, count: number): Type {
  if (!legal || count < 2 || count > MAX_LEAVES || !isPowerOfTwo(count)) return Type.Void;
  if (scalar === Type.I1) return integerType(Math.max(128 / count, 8));
  return vectorOf(scalar) === Type.Void ? Type.Void : scalar;
}
