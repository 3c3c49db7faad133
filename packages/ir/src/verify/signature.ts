/** Checks of signatures. Each gives what is wrong, and the caller says where. */
import { isPowerOfTwo } from "@rucc/base/internal";
import { isValueType } from "../form.ts";
import type { Signature } from "../signature.ts";
import { isInteger, typeName } from "../type.ts";

/** What is wrong with the size or alignment of something, of which the largest allowed has `maxSize` bytes. */
export function extentFault(size: number, align: number, maxSize = 2 ** 31 - 1): string | undefined {
  if (!Number.isInteger(size) || size < 0 || size > maxSize) return `has size ${size}, which must be 0 to ${maxSize}`;
  if (!isPowerOfTwo(align) || align > 2 ** 30) return `has alignment ${align}, which must be a power of two up to 2^30`;
  return undefined;
}

/** What is wrong with the signature of a call, or of a function. */
export function signatureFault(
  { params, results, namedCount }: Signature,
  of: "call" | "function",
): string | undefined {
  if (namedCount !== undefined) {
    if (!Number.isInteger(namedCount) || namedCount < 0 || namedCount > params.length) {
      return `the signature names ${namedCount} of its ${params.length} parameters`;
    }
    if (of === "function" && namedCount < params.length) return "only a call lists parameters after '...'";
  }
  for (const [index, param] of [...params, ...results].entries()) {
    if (param.kind === "sret") {
      if (index > 0 || namedCount === 0) return "sret must be the first parameter";
      if (results.length > 0) return "a function with an sret parameter has no results";
    } else if (param.kind === "memory") {
      const fault = extentFault(param.size, param.align);
      if (fault !== undefined) return `parameter ${index + 1} ${fault}`;
    } else if (param.kind === "struct") continue;
    else if (!isValueType(param.type)) return "a parameter or result cannot be void; leave it out";
    else if (param.extension !== "none" && !isInteger(param.type)) {
      return `${param.extension} is for integers, not ${typeName(param.type)}`;
    }
  }
  return undefined;
}
