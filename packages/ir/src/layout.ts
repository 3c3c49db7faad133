/** The limits on a layout. One from the API is any graph of objects, so nothing may walk it before it is measured. */
import type { Layout } from "@rucc/base";

export const MAX_LAYOUT_DEPTH = 64;
/** The fields of a nested layout count each time that it appears. An array is one field. */
export const MAX_LAYOUT_FIELDS = 65_536;

/** The limit that a layout passes, if any. A cycle passes the one on depth. */
export function limitPassed(layout: Layout): "depth" | "fields" | undefined {
  let total = 0;
  const measure = ({ fields }: Layout, depth: number): ReturnType<typeof limitPassed> => {
    if (depth > MAX_LAYOUT_DEPTH) return "depth";
    if ((total += fields.length) > MAX_LAYOUT_FIELDS) return "fields";
    for (const { type } of fields) {
      const passed = isLayout(type) ? measure(type, depth + 1) : undefined;
      if (passed !== undefined) return passed;
    }
    return undefined;
  };
  return measure(layout, 1);
}

export function isLayout(type: unknown): type is Layout {
  return typeof type === "object" && type !== null && "fields" in type && Array.isArray(type.fields);
}

export function sameLayout(left: Layout | undefined, right: Layout | undefined): boolean {
  if (left === right) return true;
  return isLayout(left) && limitPassed(left) === undefined && sameMember(left, right);
}

function sameMember(left: unknown, right: unknown): boolean {
  if (!isLayout(left) || !isLayout(right)) return left === right;
  if (left.size !== right.size || left.align !== right.align || left.fields.length !== right.fields.length)
    return false;
  if (left.isUnion !== right.isUnion) return false;
  return left.fields.every(({ type, count, offset }, index) => {
    const other = right.fields[index];
    return count === other.count && offset === other.offset && sameMember(type, other.type);
  });
}
