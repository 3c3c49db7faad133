/** The entries for types. Each is made empty when it is first named and filled later, since types form long cycles. */
import type { BaseType, DebugMember, DebugType } from "@rucc/base";
import { ADDRESS_SIZE } from "./debug-section.ts";
import { Entry } from "./entries.ts";

const ENCODINGS: Readonly<Record<BaseType["kind"], number>> = {
  bool: 0x02,
  complex: 0x03,
  float: 0x04,
  signed: 0x05,
  char: 0x06,
  unsigned: 0x07,
  unsigned_char: 0x08,
  unicode: 0x10,
};

export class TypeEntries<Address> {
  private readonly entries = new Map<DebugType, Entry<Address>>();

  of(type: DebugType | undefined): Entry<Address> | undefined {
    if (type === undefined) return undefined;
    const { kind } = type;
    const tag = kind === "enum" ? "enumeration" : kind in ENCODINGS ? "base" : (kind as Entry<Address>["tag"]);
    const entry = this.entries.get(type) ?? new Entry<Address>(tag);
    this.entries.set(type, entry);
    return entry;
  }

  finish(): Entry<Address>[] {
    // The loop also visits what it adds.
    for (const [type, entry] of this.entries) Object.assign(entry.attributes, this.describe(type, entry.children));
    return [...this.entries.values()];
  }

  private describe(type: DebugType, children: Entry<Address>[]): Entry<Address>["attributes"] {
    switch (type.kind) {
      case "pointer":
        return { size: ADDRESS_SIZE, type: this.of(type.target) };
      case "alias":
        return { name: type.name, type: this.of(type.target) };
      case "array":
        children.push(new Entry("subrange", { count: type.count }));
        return { type: this.of(type.element) };
      case "struct":
      case "union":
        for (const member of type.members) children.push(this.member(member));
        return { name: type.name, size: type.size, isDeclaration: type.size === undefined };
      case "enum":
        for (const { name, value } of type.values)
          children.push(new Entry("enumerator", { name, value: BigInt(value) }));
        return { name: type.name, size: type.base.size, type: this.of(type.base) };
      case "code":
        return {};
      default:
        return { name: type.name, size: type.size, encoding: ENCODINGS[type.kind] };
    }
  }

  private member({ name, type, offset, bits, bitOffset = 0 }: DebugMember): Entry<Address> {
    const place = bits === undefined ? { offset } : { bits, bitOffset: 8 * offset + bitOffset };
    return new Entry("member", { name, type: this.of(type), ...place });
  }
}
