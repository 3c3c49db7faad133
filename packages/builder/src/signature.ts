import { checkOptions, describe, type OptionRules } from "@rucc/base/internal";
import * as ir from "@rucc/ir";
import { bitsOf } from "@rucc/ir/internal";
import { withoutReferences } from "./struct.ts";
import { infoOf, isLayout, Kind, type ParamType, resultList, type ResultType, type Type } from "./types.ts";
import { FunctionRef, type FunctionType } from "./values.ts";

export const CALLING_RULES = {
  variadic: "boolean",
  convention: ["sysv", "win64", "tail"],
  returnsTwice: "boolean",
  noReturn: "boolean",
  collects: "boolean",
} as const;

const TYPE_RULES: OptionRules<FunctionType> = {
  params: { wanted: "an array of types", accepts: Array.isArray },
  result: {
    wanted: 'a type, an array of them or "void"',
    accepts: (result) => typeof result === "string" || isLayout(result) || Array.isArray(result),
  },
  ...CALLING_RULES,
};

/** For a type that a front end wrote out. */
export function checkFunctionType(caller: string, type: unknown): void {
  if (type instanceof FunctionRef) return;
  checkOptions(caller, type ?? null, TYPE_RULES, "field");
  for (const field of ["params", "result"] as const)
    if ((type as Partial<FunctionType>)[field] === undefined) throw new TypeError(`${caller}: it needs "${field}"`);
}

/** A narrow integer is widened by its sign, as C compilers expect of each other. */
export function scalarParam(type: Type): ir.ScalarParam {
  const { kind, ir: width } = infoOf(type);
  return ir.scalar(width, bitsOf(width) >= 32 ? "none" : kind === Kind.Signed ? "sext" : "zext");
}

export function signatureOf(type: FunctionType<readonly ParamType[], ResultType>): ir.Signature {
  if (type instanceof FunctionRef) return type.signature;
  const { result, variadic, convention } = type;
  const given: unknown = type.params;
  if (!Array.isArray(given)) throw new TypeError(`the parameters must be an array of types, not ${describe(given)}`);
  const params: ir.Param[] = Array.from(type.params, (param) =>
    isLayout(param) ? ir.byValue(withoutReferences(param)) : scalarParam(param),
  );
  if (isLayout(result)) params.unshift(ir.structResult(withoutReferences(result)));
  const results = Array.from(resultList(result), scalarParam);
  return { params, results, namedCount: variadic === true ? params.length : undefined, convention };
}
