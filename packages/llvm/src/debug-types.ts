/** LLVM's types for a debugger, as C would have them: a reference is a pointer, and a base class an unnamed member. */
import type { BaseType, DebugMember, DebugType } from "@rucc/base";
import type { MetadataNode, MetadataReader } from "./metadata.ts";
import { Limit } from "./scanner.ts";

const ENCODINGS: Readonly<Record<string, BaseType["kind"] | undefined>> = {
  DW_ATE_boolean: "bool",
  DW_ATE_complex_float: "complex",
  DW_ATE_float: "float",
  DW_ATE_signed: "signed",
  DW_ATE_signed_char: "char",
  DW_ATE_unsigned_char: "unsigned_char",
  DW_ATE_UTF: "unicode",
};

const OPAQUE: DebugType = { kind: "struct", members: [] };

export class DebugTypes {
  private readonly reader: MetadataReader;
  /** By where each is written. */
  private readonly types = new Map<number, DebugType | undefined>();
  /** Members wait, since they lead round cycles and along long chains. */
  private readonly unfilled: [MetadataNode, DebugMember[]][] = [];

  constructor(reader: MetadataReader) {
    this.reader = reader;
  }

  /** Undefined is void. */
  at(position: number | undefined): DebugType | undefined {
    const type = this.find(position, 0);
    for (let next = this.unfilled.pop(); next !== undefined; next = this.unfilled.pop())
      for (const element of next[0].list("elements")) if (element !== undefined) next[1].push(...this.members(element));
    return type;
  }

  private find(position: number | undefined, depth: number): DebugType | undefined {
    if (position === undefined || this.types.has(position)) return this.types.get(position as number);
    if (depth === (Limit.Nesting as number)) return OPAQUE;
    const type = this.convert(this.reader.read(position), depth + 1);
    this.types.set(position, type);
    return type;
  }

  private convert(node: MetadataNode, depth: number): DebugType | undefined {
    const base = (): DebugType | undefined => this.find(node.reference("baseType"), depth);
    const [tag, name] = [node.word("tag").replace("DW_TAG_", ""), node.text("name") || undefined];
    const size = Math.ceil((node.count("size") ?? 0) / 8);
    const number = (kind: BaseType["kind"] = "unsigned"): BaseType => ({ kind, name: name ?? kind, size: size || 1 });
    if (node.kind === "DISubroutineType") return { kind: "code" };
    if (tag === "unspecified_type" || /^(pointer|(rvalue_)?reference)_type$/.test(tag))
      return { kind: "pointer", target: base() };
    if (node.kind === "DIBasicType" && size > 0) return number(ENCODINGS[node.word("encoding")]);
    if (tag === "typedef" && name !== undefined) return { kind: "alias", name, target: base() };
    if (node.kind === "DIDerivedType" && tag !== "ptr_to_member_type") return base();
    if (tag === "array_type") return this.array(node, base() ?? OPAQUE);
    if (tag === "enumeration_type") {
      let stored = base();
      while (stored?.kind === "alias") stored = stored.target;
      const values = this.nodes(node).map((each) => ({
        name: each.text("name"),
        value: integerOf(each.word("value")),
      }));
      return {
        kind: "enum",
        name,
        base: stored && "size" in stored && !("members" in stored) ? stored : number("signed"),
        values,
      };
    }
    const members: DebugMember[] = [];
    this.unfilled.push([node, members]);
    const kind = tag === "union_type" || tag === "variant_part" ? "union" : "struct";
    return { kind, name, size: node.word("flags").includes("DIFlagFwdDecl") ? undefined : size, members };
  }

  /** Without the inner lengths there are no rows to count by. */
  private array(node: MetadataNode, element: DebugType): DebugType {
    const counts = this.nodes(node).map((subrange) => subrange.count("count"));
    if (counts.slice(1).includes(undefined)) return { kind: "array", element };
    return counts.reduceRight((inner: DebugType, count) => ({ kind: "array", element: inner, count }), element);
  }

  private members(position: number): DebugMember[] {
    const node = this.reader.read(position);
    const [tag, flags] = [node.word("tag"), node.word("flags")];
    // A Rust enum shows all its variants, and what tells them apart.
    if (tag === "DW_TAG_variant_part") {
      const discriminator = node.reference("discriminator");
      const isMember = discriminator !== undefined && this.reader.read(discriminator).word("tag") === "DW_TAG_member";
      const tags = isMember ? this.members(discriminator).map((member) => ({ ...member, name: "tag" })) : [];
      return [...tags, { type: this.find(position, 0) ?? OPAQUE, offset: 0 }];
    }
    if ((tag !== "DW_TAG_member" && tag !== "DW_TAG_inheritance") || /DIFlag(StaticMember|Virtual)/.test(flags))
      return [];
    const [type, offset] = [this.find(node.reference("baseType"), 0) ?? OPAQUE, node.count("offset") ?? 0];
    const member = { name: node.text("name") || undefined, type, offset: Math.floor(offset / 8) };
    return [
      flags.includes("DIFlagBitField") ? { ...member, bits: node.count("size") || 1, bitOffset: offset % 8 } : member,
    ];
  }

  private nodes(owner: MetadataNode): MetadataNode[] {
    return owner.list("elements").flatMap((position) => (position === undefined ? [] : this.reader.read(position)));
  }
}

function integerOf(text: string): bigint {
  return /^-?\d+$/.test(text) ? BigInt(text) : 0n;
}
