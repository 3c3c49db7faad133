/** DWARF's tree of entries, and its encoding. Entries of one shape share an abbreviation, which lists their fields. */
import { encodeUtf8, highHalf, lowHalf } from "@rucc/base/internal";
import { ADDRESS_SIZE, DebugSection, DWARF_VERSION } from "./debug-section.ts";

const TAGS = {
  ...{ array: 0x01, enumeration: 0x04, parameter: 0x05, block: 0x0b, member: 0x0d, pointer: 0x0f, unit: 0x11 },
  ...{ struct: 0x13, code: 0x15, alias: 0x16, union: 0x17, inlined: 0x1d, subrange: 0x21, base: 0x24 },
  ...{ enumerator: 0x28, subprogram: 0x2e, variable: 0x34 },
};

const ATTRIBUTES = {
  ...{ location: 0x02, name: 0x03, size: 0x0b, bits: 0x0d, lines: 0x10, start: 0x11, end: 0x12, language: 0x13 },
  ...{ value: 0x1c, inline: 0x20, producer: 0x25, origin: 0x31, count: 0x37, offset: 0x38, file: 0x3a, line: 0x3b },
  ...{ isDeclaration: 0x3c, encoding: 0x3e, isExternal: 0x3f, type: 0x49, ranges: 0x55, callColumn: 0x57 },
  ...{ callFile: 0x58, callLine: 0x59, bitOffset: 0x6b },
};

enum Form {
  Address = 0x01,
  Data8 = 0x07,
  String = 0x08,
  Unsigned = 0x0f,
  Reference = 0x13,
  SectionOffset = 0x17,
  Expression = 0x18,
  Present = 0x19,
}

/** DW_OP_addr */
const PUSH_ADDRESS = 0x03;

/** A number is unsigned, a bigint is 64 bits, and bytes are a name. `false` and `undefined` leave the attribute out. */
export type Value<Address> =
  | string
  | Uint8Array
  | number
  | bigint
  | boolean
  | undefined
  | Entry<Address>
  | { readonly address: Address | undefined }
  | { readonly section: string; readonly within: number }
  | { readonly expression: Uint8Array; readonly from?: Address };

export class Entry<Address> {
  readonly tag: keyof typeof TAGS;
  readonly attributes: Partial<Record<keyof typeof ATTRIBUTES, Value<Address>>>;
  readonly children: Entry<Address>[] = [];

  constructor(tag: Entry<Address>["tag"], attributes: Entry<Address>["attributes"] = {}) {
    this.tag = tag;
    this.attributes = attributes;
  }
}

/** Returns `.debug_abbrev` and `.debug_info`. */
export function encodeUnit<Address>(unit: Entry<Address>): DebugSection<Address>[] {
  const encoder = new Encoder<Address>();
  const { abbreviations, info, offsets, references } = encoder;
  info.withLength(() => {
    info.out.u16(DWARF_VERSION);
    info.placeIn(abbreviations.name);
    info.out.u8(ADDRESS_SIZE);
    encoder.add(unit);
  });
  abbreviations.out.u8(0);
  for (const [field, entry] of references) info.out.patch32(field, offsets.get(entry) as number);
  return [abbreviations, info];
}

class Encoder<Address> {
  readonly abbreviations = new DebugSection<Address>(".debug_abbrev");
  readonly info = new DebugSection<Address>(".debug_info");
  readonly offsets = new Map<Entry<Address>, number>();
  readonly references: [field: number, Entry<Address>][] = [];
  private readonly codes = new Map<string, number>();

  add(entry: Entry<Address>): void {
    const { info, codes } = this;
    const fields = Object.entries<Value<Address> | undefined>(entry.attributes).filter(
      ([, value]) => value !== undefined && value !== false,
    );
    const shape = [TAGS[entry.tag], Number(entry.children.length > 0)];
    for (const [name, value] of fields) shape.push(ATTRIBUTES[name as keyof typeof ATTRIBUTES], formOf(value));
    const key = shape.join();
    if (!codes.has(key)) {
      codes.set(key, codes.size + 1);
      for (const number of [codes.size, ...shape, 0, 0]) this.abbreviations.out.uleb128(number);
    }
    this.offsets.set(entry, info.out.length);
    info.out.uleb128(codes.get(key) as number);
    for (const [, value] of fields) this.write(value);
    for (const child of entry.children) this.add(child);
    if (entry.children.length > 0) info.out.u8(0);
  }

  private write(value: Value<Address>): void {
    const { info } = this;
    const { out } = info;
    if (typeof value === "string") info.string(nameBytes(value));
    else if (typeof value === "number") out.uleb128(value);
    else if (typeof value === "bigint") for (const half of [lowHalf(value), highHalf(value)]) out.u32(half);
    else if (typeof value !== "object") return;
    else if (value instanceof Uint8Array) info.string(value);
    else if (value instanceof Entry) {
      this.references.push([out.length, value]);
      out.u32(0);
    } else if ("address" in value) info.address(value.address);
    else if ("section" in value) info.placeIn(value.section, value.within);
    else {
      out.uleb128(value.expression.length + (value.from === undefined ? 0 : 1 + ADDRESS_SIZE));
      if (value.from !== undefined) {
        out.u8(PUSH_ADDRESS);
        info.address(value.from);
      }
      out.append(value.expression);
    }
  }
}

function formOf(value: Value<unknown>): Form {
  if (typeof value === "string" || value instanceof Uint8Array) return Form.String;
  if (typeof value === "number") return Form.Unsigned;
  if (typeof value === "bigint") return Form.Data8;
  if (typeof value !== "object") return Form.Present;
  if (value instanceof Entry) return Form.Reference;
  return "address" in value ? Form.Address : "section" in value ? Form.SectionOffset : Form.Expression;
}

/** A zero byte would end it. */
export function nameBytes(name: string): Uint8Array {
  return encodeUtf8(name.replaceAll("\0", "\uFFFD"));
}
