/** Checks of signatures and layouts. Each gives what is wrong, and the caller says where. */
import type { Field, Layout } from "@rucc/base";
import { isPowerOfTwo, SCALAR_SIZES, sizeOfMember } from "@rucc/base/internal";
import { isValueType } from "../form.ts";
import { isLayout, limitPassed, MAX_LAYOUT_DEPTH, MAX_LAYOUT_FIELDS } from "../layout.ts";
import { CONVENTIONS, type Param, type ScalarParam, type Signature } from "../signature.ts";
import { isInteger, Type, typeName } from "../type.ts";

const MAX_SIZE = 2 ** 31 - 1;
const EXTENSIONS = ["none", "sext", "zext"];
const POINTER_KINDS = ["memory", "struct", "sret"];

/** The layouts that have passed, since every call of a function repeats those of its signature. */
const soundLayouts = new WeakSet<Layout>();

/** What is wrong with the size or alignment of something, of which the largest allowed has `maxSize` bytes. */
export function extentFault(size: number, align: number, maxSize = MAX_SIZE, minSize = 0): string | undefined {
  if (!isPowerOfTwo(align) || align > 2 ** 30) return `has alignment ${align}, which must be a power of two up to 2^30`;
  if (Number.isInteger(size) && size >= minSize && size <= maxSize) return undefined;
  return `has size ${size}, which must be ${minSize} to ${maxSize}`;
}

/** What is wrong with the signature of a call, or of a function. */
export function signatureFault(signature: Signature, of: "call" | "function"): string | undefined {
  const { params, results, namedCount, convention } = signature;
  if (convention !== undefined && !CONVENTIONS.includes(convention)) {
    return `'${convention}' is not a calling convention; use ${CONVENTIONS.join(", ")}`;
  }
  if (namedCount !== undefined) {
    if (convention === "tail") return "the tail convention has no variadic functions";
    if (!Number.isInteger(namedCount) || namedCount < 0 || namedCount > params.length) {
      return `the signature names ${namedCount} of its ${params.length} parameters`;
    }
    if (of === "function" && namedCount < params.length) {
      return `parameter ${namedCount + 1} follows '...', which only those of a call can`;
    }
  }
  for (let index = 0; index < params.length; index++) {
    const fault =
      paramFault(params[index]) ?? (params[index].kind === "sret" ? sretFault(signature, index) : undefined);
    if (fault !== undefined) return `parameter ${index + 1} ${fault}`;
  }
  for (let index = 0; index < results.length; index++) {
    const result = results[index] as Param;
    const fault = result.kind === "scalar" ? scalarFault(result) : "is not a scalar; return a struct through sret";
    if (fault !== undefined) return `result ${index + 1} ${fault}`;
  }
  return undefined;
}

function paramFault(param: Param): string | undefined {
  if (param.kind === "scalar") return scalarFault(param);
  if (!POINTER_KINDS.includes(param.kind)) return `is of the unknown kind '${param.kind}'`;
  if ((param.type as Type) !== Type.Ptr) return `is ${param.kind}, so its type must be ptr`;
  if (param.kind === "memory") return extentFault(param.size, param.align);
  return param.kind === "sret" && param.layout === undefined ? undefined : layoutFault(param.layout);
}

function scalarFault({ type, extension }: ScalarParam): string | undefined {
  if (type === Type.Void) return "cannot be void; leave it out";
  if (!Number.isInteger(type) || !isValueType(type)) return `has the unknown type ${type}`;
  if (extension === "none") return undefined;
  if (!EXTENSIONS.includes(extension)) return `has the unknown extension '${extension}'`;
  return isInteger(type) ? undefined : `is ${typeName(type)}, but ${extension} is for integers`;
}

function sretFault({ results, namedCount }: Signature, index: number): string | undefined {
  if (index > 0 || namedCount === 0) return "is sret, which must be the first parameter, and a named one";
  return results.length > 0 ? "is sret, so the function can have no results" : undefined;
}

/** The rest of a sentence that starts with what has the layout. */
export function layoutFault(layout: Layout | undefined): string | undefined {
  if (!isLayout(layout)) return "has no layout; make one with structLayout or unionLayout";
  if (soundLayouts.has(layout)) return undefined;
  const passed = limitPassed(layout);
  if (passed === "depth") return `has a layout that contains itself, or nests more than ${MAX_LAYOUT_DEPTH} deep`;
  if (passed === "fields") return `has more than ${MAX_LAYOUT_FIELDS} fields, with those of its members; use arrays`;
  const fault = memberFault(layout, []);
  if (fault === undefined) soundLayouts.add(layout);
  return fault;
}

/** `path` numbers the fields that lead to this layout, from the outside in. */
function memberFault({ size, align, fields }: Layout, path: number[]): string | undefined {
  const here = (fault: string): string => (path.length === 0 ? fault : `has a field, ${path.join(".")}, that ${fault}`);
  // A member comes first: if it is faulty, so are the sizes and offsets that were worked out from it.
  for (const [index, { type }] of fields.entries()) {
    path.push(index + 1);
    if (isLayout(type)) {
      const fault = memberFault(type, path);
      if (fault !== undefined) return fault;
    } else if (!Object.hasOwn(SCALAR_SIZES, type)) return here(`has the unknown type '${type}'`);
    path.pop();
  }
  const fault = extentFault(size, align, MAX_SIZE, 1);
  if (fault !== undefined) return here(fault);
  if (size % align !== 0) return here(`has size ${size}, which is not a multiple of its alignment, ${align}`);
  for (const [index, field] of fields.entries()) {
    const fault = placeFault(field, size);
    if (fault === undefined) continue;
    path.push(index + 1);
    return here(fault);
  }
  return undefined;
}

function placeFault({ type, count, offset }: Field, size: number): string | undefined {
  if (!Number.isInteger(count) || count < 1) return `has count ${count}, which must be a whole number from 1`;
  if (!Number.isInteger(offset) || offset < 0) return `has offset ${offset}, which must be a whole number from 0`;
  const end = offset + count * sizeOfMember(type);
  return end > size ? `ends at byte ${end}, outside a struct of size ${size}` : undefined;
}
