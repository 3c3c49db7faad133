/** How a struct or a union lies in memory, which is all that a calling convention needs to know of it. */
import { alignUp } from "./bits.ts";
import { checkOptions, describe, isRecord, type OptionRules, POWER_OF_TWO, WHOLE_NUMBER } from "./options.ts";

/** The scalars, by their names in the IR. Each is aligned to its size. */
export type ScalarName = "i1" | "i8" | "i16" | "i32" | "i64" | "i128" | "f32" | "f64" | "f80" | "f128" | "ptr" | "v128";

/** A member, which is an array if its count is not 1. */
export interface Field {
  readonly type: ScalarName | Layout;
  readonly count: number;
  readonly offset: number;
}

/** Fields may overlap, as those of a union do, and may be misaligned, as in a packed struct. */
export interface Layout {
  readonly size: number;
  readonly align: number;
  readonly fields: readonly Field[];
  /** For a union of one member, which its fields do not show. Some conventions pass it otherwise than a struct. */
  readonly isUnion?: true;
}

export type Member = ScalarName | Layout | { readonly type: ScalarName | Layout; readonly count: number };

export interface LayoutOptions {
  /** Members are aligned to at most this, as under `#pragma pack`. 1 is a packed struct. */
  readonly pack?: number | undefined;
  /** The whole is aligned to at least this. */
  readonly align?: number | undefined;
}

export const SCALAR_SIZES: Readonly<Record<ScalarName, number>> = {
  ...{ i1: 1, i8: 1, i16: 2, i32: 4, i64: 8, i128: 16 },
  ...{ f32: 4, f64: 8, f80: 16, f128: 16, ptr: 8, v128: 16 },
};

export function sizeOfMember(type: ScalarName | Layout): number {
  return typeof type === "string" ? SCALAR_SIZES[type] : type.size;
}

export function alignOfMember(type: ScalarName | Layout): number {
  return typeof type === "string" ? SCALAR_SIZES[type] : type.align;
}

/** Whether it has the parts of a layout. The verifier checks that they fit together. */
export function isWellFormedLayout(thing: unknown): thing is Layout {
  if (typeof thing !== "object" || thing === null) return false;
  const { size, align, fields } = thing as Partial<Layout>;
  return Number.isSafeInteger(size) && Number.isSafeInteger(align) && Array.isArray(fields);
}

function isMemberType(type: unknown): type is ScalarName | Layout {
  return typeof type === "string" ? Object.hasOwn(SCALAR_SIZES, type) : isWellFormedLayout(type);
}

const MEMBER_TYPES = `a layout or one of ${Object.keys(SCALAR_SIZES).join(", ")}`;
const ARRAY_RULES = { type: { wanted: MEMBER_TYPES, accepts: isMemberType }, count: WHOLE_NUMBER };
const OPTION_RULES: OptionRules<LayoutOptions> = { pack: POWER_OF_TWO, align: POWER_OF_TWO };

/** Lays members out one after another, as C does. */
export function structLayout(members: readonly Member[], options: LayoutOptions = {}): Layout {
  return layOut(members, options, false);
}

export function unionLayout(members: readonly Member[], options: LayoutOptions = {}): Layout {
  return layOut(members, options, true);
}

function layOut(members: readonly Member[], options: LayoutOptions, overlap: boolean): Layout {
  const caller = overlap ? "a union's layout" : "a struct's layout";
  checkOptions(caller, options, OPTION_RULES);
  const given: unknown = members;
  if (!Array.isArray(given)) throw new TypeError(`${caller}: the members must be an array, not ${describe(given)}`);
  const { pack = Infinity, align = 1 } = options;
  let end = 0;
  let most = align;
  const fields = Array.from(members, (member, index) => {
    const { type, count } = asArray(member, `member ${index + 1} of ${caller}`);
    const own = Math.min(alignOfMember(type), pack);
    const offset = overlap ? 0 : alignUp(end, own);
    end = Math.max(end, offset + count * sizeOfMember(type));
    most = Math.max(most, own);
    // AAPCS64 goes by the members' alignment, which a layout aligned beyond `pack` would no longer tell.
    return { type: own < Math.min(alignOfMember(type), align) ? realigned(type, own) : type, count, offset };
  });
  return { size: alignUp(end, most), align: most, fields, ...(overlap && fields.length === 1 && { isUnion: true }) };
}

function asArray(member: unknown, name: string): Omit<Field, "offset"> {
  if (isMemberType(member)) return { type: member, count: 1 };
  if (!isRecord(member)) throw new TypeError(`${name} must be ${MEMBER_TYPES}, not ${describe(member)}`);
  checkOptions(name, member, ARRAY_RULES, "field");
  if (member.type === undefined || member.count === undefined) throw new TypeError(`${name} needs "type" and "count"`);
  return member as Omit<Field, "offset">;
}

function realigned(type: ScalarName | Layout, align: number): Layout {
  return { size: sizeOfMember(type), align, fields: [{ type, count: 1, offset: 0 }] };
}
