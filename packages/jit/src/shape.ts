/** The type of a function that JavaScript calls or implements, from the builder's type or from the IR's signature. */
import { describe } from "@rucc/base/internal";
import type { FunctionType, ParamType, ResultType, Type } from "@rucc/builder";
import { declaredType } from "@rucc/builder/internal";
import * as ir from "@rucc/ir";
import { typeName } from "@rucc/ir/internal";
import { type Scalar, SCALARS, SIGNLESS_SCALARS } from "./scalars.ts";

export interface Shape {
  readonly params: readonly Scalar[];
  readonly result: Scalar | undefined;
  readonly type: FunctionType<readonly Type[], Type | "void">;
  /** The type as text. Shapes with one key share their native code. */
  readonly key: string;
}

const STRUCT = "a struct by value (use a pointer)";

/** `owner` names the function in an error. */
export function shapeOfType(type: FunctionType<readonly ParamType[], ResultType>, owner: string): Shape {
  const scalarOf = (name: ResultType): Scalar =>
    SCALARS.get(name) ?? refuse(owner, typeof name === "object" ? STRUCT : `the type ${describe(name)}`);
  if (type.variadic === true) refuse(owner, "variadic arguments");
  if (Array.isArray(type.result)) refuse(owner, "several results");
  const result = type.result === "void" ? undefined : scalarOf(type.result);
  return shape(type.params.map(scalarOf), result, type.convention);
}

export function shapeOfSymbol(symbol: ir.GlobalSymbol | undefined, owner: string): Shape {
  const signature = symbol?.signature;
  if (signature === undefined) throw new TypeError(`${owner} is not declared as a function with a signature`);
  const scalarOf = (param: ir.Param): Scalar => {
    if (param.kind !== "scalar") refuse(owner, STRUCT);
    const name = param.type === ir.Type.I1 ? "bool" : typeName(param.type);
    const scalars = param.extension === "none" ? SIGNLESS_SCALARS : SCALARS;
    const scalar = scalars.get(param.extension === "zext" ? name.replace(/^i/, "u") : name);
    return scalar ?? refuse(owner, `the type ${describe(name)}`);
  };
  const { params, results, namedCount, convention } = signature;
  if (namedCount !== undefined) refuse(owner, "variadic arguments");
  if (results.length > 1) refuse(owner, "several results");
  // A builder knows which are unsigned. They are read so, and still take either sign's range.
  const declared = symbol && declaredType(symbol);
  const signed = (param: ir.Param, type: unknown): Scalar => {
    const [own, known] = [scalarOf(param), SCALARS.get(type)];
    return known === undefined || known.type === own.type ? own : { ...known, write: own.write };
  };
  const result = results.map((each) => signed(each, declared?.result)).at(0);
  return shape(
    params.map((param, index) => signed(param, declared?.params[index])),
    result,
    convention,
  );
}

/** Whether two shapes differ at most in their signs, which the IR does not always record. */
export function agree(left: Shape, right: Shape): boolean {
  return left.key.replaceAll("u", "i") === right.key.replaceAll("u", "i");
}

function shape(params: Scalar[], result: Scalar | undefined, convention: ir.ConventionName | undefined): Shape {
  const type = { params: params.map(({ type }) => type), result: result?.type ?? "void", convention } as const;
  const key = `${convention === undefined ? "" : `${convention} `}(${type.params.join(", ")}) -> ${type.result}`;
  return { params, result, type, key };
}

function refuse(owner: string, what: string): never {
  throw new TypeError(`${owner} has ${what}, which cannot cross between JavaScript and native code`);
}
