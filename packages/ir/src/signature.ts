import type { Layout } from "@rucc/base";
import { sameLayout } from "./layout.ts";
import { Type } from "./type.ts";

/** How an integer narrower than 32 bits is widened where the calling convention asks for that. */
export type Extension = "none" | "sext" | "zext";

export interface ScalarParam {
  readonly kind: "scalar";
  readonly type: Type;
  readonly extension: Extension;
}

/** A pointer whose bytes are copied to the argument area; the callee gets the address of the copy. */
export interface MemoryParam {
  readonly kind: "memory";
  readonly type: Type.Ptr;
  readonly size: number;
  readonly align: number;
}

/** A pointer to a struct or a union that is passed by value, as C would. The callee gets the address of its own copy. */
export interface StructParam {
  readonly kind: "struct";
  readonly type: Type.Ptr;
  readonly layout: Layout;
}

/**
 * The pointer to where a function writes its result. Without a layout it is C's hidden pointer. With one, the struct is
 * returned as C would return it, which may be in registers.
 */
export interface SretParam {
  readonly kind: "sret";
  readonly type: Type.Ptr;
  readonly layout?: Layout | undefined;
}

export type Param = ScalarParam | MemoryParam | StructParam | SretParam;

export type ConventionName = "sysv" | "win64" | "tail";

export const CONVENTIONS: readonly ConventionName[] = ["sysv", "win64", "tail"];

export interface Signature {
  /** At a call to a variadic function, these go on past the named parameters to cover every argument. */
  readonly params: readonly Param[];
  readonly results: readonly ScalarParam[];
  /** For a variadic function, how many parameters are named. Otherwise undefined. */
  readonly namedCount: number | undefined;
  /** By default, the target's own. */
  readonly convention?: ConventionName | undefined;
}

export function scalar(type: Type, extension: Extension = "none"): ScalarParam {
  return { kind: "scalar", type, extension };
}

export function memory(size: number, align: number): MemoryParam {
  return { kind: "memory", type: Type.Ptr, size, align };
}

export function byValue(layout: Layout): StructParam {
  return { kind: "struct", type: Type.Ptr, layout };
}

export function structResult(layout: Layout): SretParam {
  return { kind: "sret", type: Type.Ptr, layout };
}

export const SRET: SretParam = { kind: "sret", type: Type.Ptr };

/** Makes a signature. A bare type stands for a scalar with no extension. */
export function signature(
  params: readonly (Type | Param)[],
  results: readonly (Type | ScalarParam)[] = [],
  namedCount?: number,
  convention?: ConventionName,
): Signature {
  return {
    params: params.map((param) => (typeof param === "number" ? scalar(param) : param)),
    results: results.map((result) => (typeof result === "number" ? scalar(result) : result)),
    namedCount,
    convention,
  };
}

/** The signature of a call to a function so declared: a variadic one takes what follows its named parameters as is. */
export function signatureOfCall(declared: Signature, argTypes: readonly Type[]): Signature {
  if (declared.namedCount === undefined) return declared;
  const unnamed = argTypes.slice(declared.namedCount).map((type) => scalar(type));
  return { ...declared, params: [...declared.params, ...unnamed] };
}

/** The size and alignment of the copy that the callee gets, for a parameter that has one. */
export function copiedExtent(param: Param): Pick<Layout, "size" | "align"> | undefined {
  return param.kind === "memory" ? param : param.kind === "struct" ? param.layout : undefined;
}

export function sameParam(left: Param, right: Param): boolean {
  if (left.kind === "scalar")
    return right.kind === "scalar" && left.type === right.type && left.extension === right.extension;
  if (left.kind === "memory") return right.kind === "memory" && left.size === right.size && left.align === right.align;
  return left.kind === right.kind && sameLayout(left.layout, right.layout);
}

/** Whether two signatures are the same on every target: a named convention differs from the default. */
export function sameSignature(left: Signature, right: Signature): boolean {
  if (left === right) return true;
  if (left.namedCount !== right.namedCount || left.convention !== right.convention) return false;
  return sameParams(left.params, right.params) && sameParams(left.results, right.results);
}

function sameParams(left: readonly Param[], right: readonly Param[]): boolean {
  return left.length === right.length && left.every((param, index) => sameParam(param, right[index]));
}
