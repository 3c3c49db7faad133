import { type Layout, type LayoutOptions, structLayout } from "@rucc/base";
import { describe, isRecord, type WrittenField, writtenFields } from "@rucc/base/internal";
import { isLayout, type ParamType, scalarOf } from "./types.ts";

/** A type, or an array as `[type, count]`. */
export type FieldType = ParamType | readonly [type: ParamType, count: number];

/** A layout whose fields have names. */
export interface Struct<Name extends string = string> extends Layout {
  readonly offsets: Readonly<Record<Name, number>>;
}

const withReferences = new WeakSet<Layout>();

/** Lays fields out as C does, in the order of the object's keys. */
export function struct<Name extends string>(
  fields: Readonly<Record<Name, FieldType>>,
  options?: LayoutOptions,
): Struct<Name> {
  if (!isRecord(fields)) throw new TypeError(`struct(): the fields must be an object, not ${describe(fields)}`);
  const names = Object.keys(fields);
  // JavaScript puts such keys first, wherever they were written.
  const numbered = names.filter((name) => /^(0|[1-9]\d*)$/.test(name));
  if (numbered.length > 0 && numbered.length < names.length)
    throw new TypeError(`struct(): a field named ${numbered[0]} would lose its place among those with other names`);
  const written: WrittenField<ParamType>[] = [];
  const members = Object.entries<FieldType>(fields).map(([name, field]) => {
    const [type, count, ...surplus] = (Array.isArray(field) ? field : [field, 1]) as [ParamType, number, ...unknown[]];
    if (surplus.length > 0) throw new TypeError(`struct(): the field ${name} must be a type or [type, count]`);
    if (!Number.isSafeInteger(count) || count < 0) throw new RangeError(`an array cannot have ${count} elements`);
    written.push({ name, type, count: Array.isArray(field) ? count : undefined });
    return { type: isLayout(type) ? type : scalarOf(type), count };
  });
  const layout = structLayout(members, options);
  const offsets = Object.fromEntries(names.map((name, index) => [name, layout.fields[index].offset]));
  const made = { ...layout, offsets: offsets as Record<Name, number> };
  writtenFields.set(made, written);
  if (written.some(({ type }) => type === "ref" || (isLayout(type) && withReferences.has(type))))
    withReferences.add(made);
  return made;
}

/** For a struct that is to be in a frame, where no collector would look. */
export function withoutReferences(layout: Layout): Layout {
  if (withReferences.has(layout))
    throw new TypeError(
      'a struct with a ref cannot be in a frame or be passed by value; use separate values, or slot("ref", count)',
    );
  return layout;
}
