import * as ir from "@rucc/ir";
import { describe, infoOf, isLayout, Kind, type ParamType, type ResultType, type Type } from "./types.ts";
import type { FunctionType } from "./values.ts";

/** A narrow integer is widened by its sign, as C compilers expect of each other. */
export function scalarParam(type: Type): ir.ScalarParam {
  const { kind, ir: width } = infoOf(type);
  return ir.scalar(width, width >= ir.Type.I32 ? "none" : kind === Kind.Signed ? "sext" : "zext");
}

export function signatureOf(type: FunctionType<readonly ParamType[], ResultType>): ir.Signature {
  const { result, variadic, convention } = type;
  const given: unknown = type.params;
  if (!Array.isArray(given)) throw new TypeError(`the parameters must be an array of types, not ${describe(given)}`);
  const params: ir.Param[] = type.params.map((param) => (isLayout(param) ? ir.byValue(param) : scalarParam(param)));
  if (isLayout(result)) params.unshift(ir.structResult(result));
  const results = result === "void" || isLayout(result) ? [] : [scalarParam(result)];
  return { params, results, namedCount: variadic === true ? params.length : undefined, convention };
}
