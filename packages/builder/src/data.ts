/** Turns the contents that a front end gives for data into bytes and relocations. */
import { alignUp, describe } from "@rucc/base/internal";
import type * as ir from "@rucc/ir";
import type { Context } from "./body.ts";
import { floatFault, infoOf, integerFault, INTEGERS, Kind, sizeOf, type Type, type VectorType } from "./types.ts";
import { Global, type Literal } from "./values.ts";

/** A type and a constant of it, or an address and a number of bytes to add to it, such as a tag. */
export type Item =
  | { [T in ItemType]: readonly [type: T, value: Literal<T>] }[ItemType]
  | readonly [type: "ptr" | "ref", address: Global, offset: number];
type ItemType = Exclude<Type, "f80" | VectorType>;

/** A number of zero bytes; the elements of a typed array; or items, laid out as the fields of a struct. */
export type Contents = number | ArrayBufferView | readonly Item[];

type Image = Pick<ir.DataDefinition, "size" | "align" | "bytes" | "relocations">;

/** Enough for any type. */
const MAX_ALIGN = 16;

export function imageOf(contents: Contents, context: Context): Image {
  if (typeof contents === "number") {
    if (!Number.isSafeInteger(contents) || contents < 0) throw new RangeError(`data cannot have ${contents} bytes`);
    return { size: contents, align: MAX_ALIGN, bytes: new Uint8Array(), relocations: [] };
  }
  if (ArrayBuffer.isView(contents)) {
    const bytes = new Uint8Array(contents.buffer, contents.byteOffset, contents.byteLength).slice();
    const align = "BYTES_PER_ELEMENT" in contents ? (contents.BYTES_PER_ELEMENT as number) : MAX_ALIGN;
    return { size: bytes.length, align, bytes, relocations: [] };
  }
  const given: unknown = contents;
  if (!Array.isArray(given) || !given.every((item) => Array.isArray(item)))
    throw new TypeError("data must be a size, a typed array, or an array of [type, value]; string() makes text");
  const wrong = contents.findIndex((item: readonly unknown[] | undefined) => item?.length !== 2 && !hasOffset(item));
  if (wrong !== -1)
    throw new TypeError(`item ${wrong + 1} of the data must be [type, value], or [type, global, offset]`);
  return imageOfItems(contents, context);
}

function hasOffset(item: readonly unknown[] | undefined): boolean {
  return item?.length === 3 && item[1] instanceof Global && Number.isSafeInteger(item[2]);
}

function imageOfItems(items: readonly Item[], context: Context): Image {
  let end = 0;
  let align = 1;
  const offsets = items.map(([type]) => {
    align = Math.max(align, sizeOf(type));
    end = alignUp(end, sizeOf(type)) + sizeOf(type);
    return end - sizeOf(type);
  });
  const bytes = new Uint8Array(alignUp(end, align));
  const relocations: ir.DataRelocation[] = [];
  items.forEach(([type, literal, addend = 0], index) => {
    const offset = offsets[index];
    const target = type === "ptr" && typeof literal === "string" ? context.string(literal) : literal;
    if ((type === "ptr" || type === "ref") && target instanceof Global && target.module === context.module) {
      if (target.symbol.threadLocal)
        throw new TypeError(`item ${index + 1} of the data: a thread-local has no one address to be written`);
      context.hasPointerToSetjmp ||= target.returnsTwice;
      relocations.push({ offset, size: 8, symbol: target.symbol, addend });
      return;
    }
    const fault = write(new DataView(bytes.buffer, offset, sizeOf(type)), type, literal);
    if (fault !== undefined) throw new TypeError(`item ${index + 1} of the data: ${fault}`);
  });
  return { size: bytes.length, align, bytes, relocations };
}

/** Returns why it could not, if it could not. */
function write(view: DataView, type: Type, literal: unknown): string | undefined {
  const { kind } = infoOf(type);
  if (kind === Kind.Reference && !(literal instanceof Global))
    return write(view, Number(literal) < 0 ? "i64" : "u64", literal ?? 0);
  if ((kind & INTEGERS) !== 0 && (typeof literal === "number" || typeof literal === "bigint")) {
    const fault = integerFault(type, literal);
    for (let at = 0; fault === undefined && at < view.byteLength; at++)
      view.setUint8(at, Number(BigInt.asUintN(8, BigInt(literal) >> BigInt(at * 8))));
    return fault;
  }
  const overflow = typeof literal === "number" ? floatFault(type, literal) : undefined;
  if (overflow !== undefined) return overflow;
  if (type === "f32" && typeof literal === "number") view.setFloat32(0, literal, true);
  else if (type === "f64" && typeof literal === "number") view.setFloat64(0, literal, true);
  else if (kind === Kind.Bool && typeof literal === "boolean") view.setUint8(0, Number(literal));
  else if (kind !== Kind.Pointer || literal !== null)
    return `${describe(literal)} cannot be written as ${type} in this program`;
  return undefined;
}
