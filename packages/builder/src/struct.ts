import { type Layout, type LayoutOptions, structLayout } from "@rucc/base";
import { isLayout, type ParamType, scalarOf } from "./types.ts";

/** A type, or an array as `[type, count]`. */
export type FieldType = ParamType | readonly [type: ParamType, count: number];

/** A layout whose fields have names. */
export interface Struct<Name extends string = string> extends Layout {
  readonly offsets: Readonly<Record<Name, number>>;
}

/** Lays fields out as C does, in the order of the object's keys. */
export function struct<Name extends string>(
  fields: Readonly<Record<Name, FieldType>>,
  options?: LayoutOptions,
): Struct<Name> {
  const members = Object.values<FieldType>(fields).map((field) => {
    const [type, count] = typeof field === "object" && !isLayout(field) ? field : [field, 1];
    if (!Number.isSafeInteger(count) || count < 0) throw new RangeError(`an array cannot have ${count} elements`);
    return { type: isLayout(type) ? type : scalarOf(type), count };
  });
  const layout = structLayout(members, options);
  const offsets = Object.fromEntries(Object.keys(fields).map((name, index) => [name, layout.fields[index].offset]));
  return { ...layout, offsets: offsets as Record<Name, number> };
}
