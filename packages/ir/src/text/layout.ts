/**
 * Layouts as text. An offset, a size or an alignment is written only where it is not what C would choose.
 * Whether the numbers make sense is for the verifier, which can name the parameter.
 */
import type { Field, Layout } from "@rucc/base";
import { alignOfMember, alignUp, type Lexer, sizeOfMember } from "@rucc/base/internal";
import { isLayout, limitPassed, MAX_LAYOUT_DEPTH } from "../layout.ts";
import { scalarName } from "../type.ts";
import { readType } from "./literal.ts";

/** Follows the members of a struct or a union, to give what the text leaves out. */
class Defaults {
  align = 1;
  private end = 0;
  private readonly isUnion: boolean;

  constructor(isUnion: boolean) {
    this.isUnion = isUnion;
  }

  offset(type: Field["type"]): number {
    return this.isUnion ? 0 : alignUp(this.end, alignOfMember(type));
  }

  add({ type, count, offset }: Field): void {
    this.end = Math.max(this.end, offset + count * sizeOfMember(type));
    this.align = Math.max(this.align, alignOfMember(type));
  }

  size(align: number): number {
    return alignUp(this.end, align);
  }
}

export function atLayout(lexer: Lexer): boolean {
  return lexer.at("struct") || lexer.at("union");
}

export function readLayout(lexer: Lexer, depth = 1): Layout {
  if (!atLayout(lexer)) throw lexer.expected("a layout such as struct(i32, f64)");
  if (depth > MAX_LAYOUT_DEPTH) throw lexer.error(`structs and unions nest at most ${MAX_LAYOUT_DEPTH} deep`);
  const isUnion = lexer.at("union");
  const defaults = new Defaults(isUnion);
  const fields: Field[] = [];
  let size: number | undefined;
  let align: number | undefined;
  lexer.advance();
  lexer.expect("(");
  for (let more = !lexer.at(")"); more; more = lexer.accept(",")) {
    if (size === undefined && lexer.accept("size")) size = readNumber(lexer);
    else if (align === undefined && lexer.accept("align")) align = readNumber(lexer);
    else if ((size ?? align) !== undefined) throw lexer.error("'size' and 'align' come last, and once each");
    else {
      const field = readField(lexer, defaults, depth);
      defaults.add(field);
      fields.push(field);
    }
  }
  if (!lexer.accept(")")) throw lexer.expected("',' or ')'");
  align ??= defaults.align;
  return { size: size ?? defaults.size(align), align, fields, ...(isUnion && fields.length === 1 && { isUnion }) };
}

function readField(lexer: Lexer, defaults: Defaults, depth: number): Field {
  const type = atLayout(lexer) ? readLayout(lexer, depth + 1) : scalarName(readType(lexer));
  let count = 1;
  if (lexer.accept("[")) {
    count = readNumber(lexer);
    lexer.expect("]");
  }
  return { type, count, offset: lexer.accept("at") ? readNumber(lexer) : defaults.offset(type) };
}

function readNumber(lexer: Lexer): number {
  return lexer.readInteger(Number.MIN_SAFE_INTEGER, Number.MAX_SAFE_INTEGER);
}

export function formatLayout(layout: Layout): string {
  return isLayout(layout) && limitPassed(layout) === undefined ? formatMember(layout) : "struct(?)";
}

function formatMember(member: Field["type"]): string {
  if (typeof member === "string") return member;
  const { size, align, fields } = member;
  const isUnion = member.isUnion ?? (fields.length > 1 && fields.every((field) => field.offset === 0));
  const defaults = new Defaults(isUnion);
  const items = fields.map((field) => {
    const { type, count, offset } = field;
    if (typeof type !== "string" && !isLayout(type)) return "?";
    const place = offset === defaults.offset(type) ? "" : ` at ${offset}`;
    defaults.add(field);
    return `${formatMember(type)}${count === 1 ? "" : `[${count}]`}${place}`;
  });
  if (size !== defaults.size(defaults.align) || align !== defaults.align) items.push(`size ${size}`, `align ${align}`);
  return `${isUnion ? "union" : "struct"}(${items.join(", ")})`;
}
