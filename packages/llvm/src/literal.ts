/** The parts of constants that operands and initialisers share. */
import { Type } from "@rucc/ir";
import { Keyword } from "./keyword.ts";
import { Char, isSmall, Limit, type Scanner } from "./scanner.ts";
import { memberCount, memberType, type TypeTable } from "./type-table.ts";
import { Kind, type LlvmType } from "./type.ts";

const floatBits = new DataView(new ArrayBuffer(8));

/** Consumes an integer of small magnitude that fits its type, as `Scanner.readSmallInteger` does. */
export function readSmallLiteral(scanner: Scanner, type: LlvmType): number {
  const start = scanner.position;
  const value = scanner.readSmallInteger();
  if (!isSmall(value) || type.holds(value)) return value;
  scanner.moveTo(start);
  return Limit.SmallInteger;
}

/** Consumes any literal of an integer type, and returns its bits. */
export function readIntegerBits(scanner: Scanner, type: LlvmType): bigint {
  const small = readSmallLiteral(scanner, type);
  if (isSmall(small)) return BigInt.asUintN(type.bits, BigInt(small));
  if (type.bits === 1 && scanner.acceptKeyword(Keyword.True)) return 1n;
  if (type.bits === 1 && scanner.acceptKeyword(Keyword.False)) return 0n;
  const text = scanner.text();
  if (!/^(-?\d+|[su]0x[\da-fA-F]+)$/.test(text)) throw scanner.expected(`a value of type ${type.text()}`);
  const value = integerOf(text, type);
  const bits = BigInt.asUintN(type.bits, value ?? 0n);
  if (bits !== value && BigInt.asIntN(type.bits, bits) !== value) {
    throw scanner.error(`this number does not fit in ${type.text()}`);
  }
  scanner.moveTo(scanner.position + text.length);
  return bits;
}

function integerOf(text: string, type: LlvmType): bigint | undefined {
  // No integer has more digits than bits, and converting a huge one is slow.
  if (!text.includes("x")) return text.length <= type.bits + 1 ? BigInt(text) : undefined;
  const value = BigInt(text.slice(1));
  // The sign of an `s0x` number is the highest bit that is set.
  return text.startsWith("s") ? BigInt.asIntN(value.toString(2).length, value) : value;
}

/** Consumes a literal of a float type, and returns its bits. */
export function readFloatBits(scanner: Scanner, type: LlvmType): bigint {
  const text = scanner.text();
  const bits = type.scalar === Type.F32 || type.scalar === Type.F64 ? doubleBits(text) : rawBits(text, type);
  if (bits === undefined) throw scanner.expected(`a value of type ${type.text()}`);
  const exact = type.scalar === Type.F32 ? narrowToFloat(bits) : bits;
  if (exact === undefined) throw scanner.error("this number is not exact as a float");
  scanner.moveTo(scanner.position + text.length);
  return exact;
}

/** A float is written as the double of the same value: in decimal, or as its bits. */
function doubleBits(text: string): bigint | undefined {
  if (/^0x[\da-fA-F]{1,16}$/.test(text)) return BigInt(text);
  if (!/^[-+]?\d+\.\d*([eE][-+]?\d+)?$/.test(text)) return undefined;
  floatBits.setFloat64(0, Number(text));
  return floatBits.getBigUint64(0);
}

function narrowToFloat(bits: bigint): bigint | undefined {
  floatBits.setBigUint64(0, bits);
  const value = floatBits.getFloat64(0);
  if (Number.isNaN(value)) {
    // By hand, since a conversion would make a signalling NaN quiet.
    if (BigInt.asUintN(29, bits) !== 0n) return undefined;
    return ((bits >> 63n) << 31n) | 0x7f80_0000n | BigInt.asUintN(23, bits >> 29n);
  }
  floatBits.setFloat32(0, value);
  return Math.fround(value) === value ? BigInt(floatBits.getUint32(0)) : undefined;
}

/** The other float types are written as a letter and their bits. An fp128 has its low half first. */
function rawBits(text: string, type: LlvmType): bigint | undefined {
  const letter = type.bits === 80 ? "K" : type.bits === 128 ? "L" : type.name === "half" ? "H" : "R";
  const digits = text.slice(3);
  if (!text.startsWith(`0x${letter}`) || digits.length * 4 !== type.bits || /[^\da-f]/i.test(digits)) return undefined;
  return BigInt(`0x${type.bits === 128 ? digits.slice(16) + digits.slice(0, 16) : digits}`);
}

/** Consumes `c"..."` if it comes next and `type` is an array of bytes. */
export function acceptByteString(scanner: Scanner, type: LlvmType): Uint8Array | undefined {
  const start = scanner.position;
  if (type.kind !== Kind.Array || type.element.name !== "i8" || !scanner.acceptKeyword(Keyword.C)) return undefined;
  const bytes = scanner.readString();
  if (bytes.length !== type.count) {
    throw scanner.error(`this string has ${bytes.length} bytes, but its type is ${type.text()}`, start);
  }
  return bytes;
}

/** Consumes `splat (T value)` if it comes next and `type` is a vector. `readLane` consumes the value. */
export function acceptSplat<Lane>(
  scanner: Scanner,
  types: TypeTable,
  type: LlvmType,
  readLane: () => Lane,
): Lane | undefined {
  if (type.kind !== Kind.Vector || !scanner.acceptKeyword(Keyword.Splat)) return undefined;
  scanner.expect(Char.OpenParen);
  types.expect(type.element);
  const lane = readLane();
  scanner.expect(Char.CloseParen);
  return lane;
}

/** Consumes the brackets, commas and types of an aggregate or vector constant. `readMember` consumes each value. */
export function readMembers(
  scanner: Scanner,
  types: TypeTable,
  type: LlvmType,
  readMember: (member: LlvmType, index: number) => void,
): void {
  const angled = type.kind === Kind.Vector || type.packed;
  const opener = type.kind === Kind.Array ? Char.OpenBracket : Char.OpenBrace;
  if (!scanner.accept(angled ? Char.Less : opener)) throw scanner.expected(`a value of type ${type.text()}`);
  if (type.packed) scanner.expect(opener);
  scanner.enter();
  for (let index = 0; index < memberCount(type); index++) {
    if (index > 0) scanner.expect(Char.Comma);
    types.expect(memberType(type, index));
    readMember(memberType(type, index), index);
  }
  scanner.leave();
  if (type.kind !== Kind.Vector) scanner.expect(type.kind === Kind.Array ? Char.CloseBracket : Char.CloseBrace);
  if (angled) scanner.expect(Char.Greater);
}

/** The error for a constant that is none of those we read. */
export function unknownConstant(scanner: Scanner, type: LlvmType): Error {
  const keyword = scanner.keyword();
  if (keyword === Keyword.AddrSpaceCast) return scanner.refuseAddressSpace();
  if (keyword === Keyword.UnsupportedConstant) return scanner.refuse(`the constant '${scanner.text()}'`);
  return scanner.expected(`a value of type ${type.text()}`);
}
