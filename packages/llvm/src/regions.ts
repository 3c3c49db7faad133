/**
 * Turns `!tbaa` into regions and fields. What is not understood gives no fact, which is always safe.
 *
 * A tag is `!{base, access, offset}`, and a type `!{name, member, offset, ...}`, where a scalar's one member is its parent.
 * Below the root is `char`, which aliases everything. The region is the access's ancestor just below that, and the field is
 * the innermost struct that holds the scalar, with the offset there.
 */
import { decodeUtf8 } from "@rucc/base/internal";
import { Fact, inRegion } from "@rucc/ir";
import { MAX_FIELD, MAX_REGION, PLACE } from "@rucc/ir/internal";
import { Char, isDigit, type Scanner } from "./scanner.ts";

interface TypeNode {
  /** Equal types have the same, wherever they are written. */
  readonly id: number;
  readonly members: readonly { readonly type: TypeNode; readonly offset: number }[];
}

const TAG = /^!\{!(\d+), !(\d+), i64 (\d+)(, i64 [01])?\}/;
const TYPE = /^!\{(!"[^"]*")((?:, !\d+, i64 \d+)*)\}/;
const MAX_DEPTH = 32;

export class Regions {
  private readonly scanner: Scanner;
  /** By number, where each node that is a list of nodes starts. */
  private readonly definitions = new Map<number, number>();
  private readonly tags = new Map<number, Fact>();
  private readonly types = new Map<number, TypeNode | undefined>();
  /** Each numbers its keys from 1. */
  private readonly ids = new Map<string, number>();
  private readonly regions = new Map<string, number>();
  private readonly fields = new Map<string, number>();
  /** Types under different roots say nothing of each other, so only the first root counts. */
  private root: number | undefined = undefined;

  constructor(scanner: Scanner) {
    this.scanner = scanner;
  }

  /** At a line that defines metadata. It consumes nothing. */
  noteDefinition(): void {
    const { scanner } = this;
    const { bytes } = scanner;
    let number = 0;
    let at = scanner.position + 1;
    for (; isDigit(bytes[at]); at++) number = number * 10 + bytes[at] - Char.Zero;
    if (scanner.startsWith(" = !{!", at)) this.definitions.set(number, at + " = ".length);
  }

  /** Consumes the metadata after a load or a store. */
  readAttachments(): Fact {
    const { scanner } = this;
    let facts = Fact.None;
    while (scanner.next === Char.Comma) {
      const { position } = scanner;
      scanner.advance();
      if (!scanner.at(Char.Bang)) {
        scanner.moveTo(position);
        break;
      }
      if (scanner.startsWith("!tbaa !")) facts = (facts & ~PLACE) | this.tagAt(scanner.position + "!tbaa !".length);
      else if (scanner.startsWith("!invariant.load ")) facts |= Fact.Immutable;
      scanner.skipAttachment();
    }
    return facts;
  }

  private tagAt(position: number): Fact {
    const { bytes } = this.scanner;
    if (!isDigit(bytes[position])) return Fact.None;
    let number = 0;
    for (let at = position; isDigit(bytes[at]); at++) number = number * 10 + bytes[at] - Char.Zero;
    return this.factsOfTag(number);
  }

  factsOfTag(number: number): Fact {
    let facts = this.tags.get(number);
    if (facts === undefined) this.tags.set(number, (facts = this.readTag(number)));
    return facts;
  }

  private readTag(number: number): Fact {
    const [, base, access, offset] = TAG.exec(this.textOf(number))?.map(Number) ?? [];
    const [outer, scalar] = [this.typeOf(base, 0), this.typeOf(access, 0)];
    if (outer === undefined || scalar === undefined) return Fact.None;
    const ancestors = [scalar];
    while (ancestors[0].members.length === 1) ancestors.unshift(ancestors[0].members[0].type);
    if (ancestors.length < 3 || ancestors[0].members.length > 0 || ancestors[0].id !== (this.root ??= ancestors[0].id))
      return Fact.None;
    const region = numbered(this.regions, `${ancestors[2].id}`);
    const key = fieldKey(outer, scalar, offset);
    const field = key === undefined ? 0 : numbered(this.fields, key);
    return region > MAX_REGION ? Fact.None : inRegion(region, field > MAX_FIELD ? 0 : field);
  }

  private typeOf(number: number, depth: number): TypeNode | undefined {
    if (this.types.has(number) || depth > MAX_DEPTH) return this.types.get(number);
    this.types.set(number, undefined);
    const match = TYPE.exec(this.textOf(number));
    if (match === null) return undefined;
    const members = [];
    for (const [, member, offset] of match[2].matchAll(/!(\d+), i64 (\d+)/g)) {
      const type = this.typeOf(Number(member), depth + 1);
      if (type === undefined) return undefined;
      members.push({ type, offset: Number(offset) });
    }
    const id = numbered(this.ids, [match[1], ...members.map(({ type, offset }) => `${type.id} ${offset}`)].join());
    return this.types.set(number, { id, members }).get(number);
  }

  private textOf(number: number): string {
    const { bytes } = this.scanner;
    const start = this.definitions.get(number);
    if (start === undefined) return "";
    const end = bytes.indexOf(Char.Newline, start);
    return decodeUtf8(bytes.subarray(start, end === -1 ? bytes.length : end));
  }
}

function numbered(numbers: Map<string, number>, key: string): number {
  if (!numbers.has(key)) numbers.set(key, numbers.size + 1);
  return numbers.get(key) as number;
}

function fieldKey(outer: TypeNode, scalar: TypeNode, offset: number): string | undefined {
  for (let type = outer, at = offset; type.id !== scalar.id;) {
    const member = type.members.findLast((each) => each.offset <= at);
    if (member === undefined) return undefined;
    if (member.type.id === scalar.id) return `${type.id} ${at}`;
    type = member.type;
    at -= member.offset;
  }
  return undefined;
}
