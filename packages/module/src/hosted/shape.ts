/** A function's type as JavaScript sees it. All but the signature is plain data, which an addon holds as JSON. */
import type { Layout } from "@rucc/base";
import { describe, sizeOfMember, writtenFields, type WrittenSignature, type WrittenType } from "@rucc/base/internal";
import { type Param, type Signature, Type } from "@rucc/ir";
import { typeName } from "@rucc/ir/internal";
import { MAX_SLOTS } from "./frame.ts";

const INTEGER = /^[iu](8|16|32|64|128)$/;
const OTHER = /^(f32|f64|bool|ptr)$/;

export interface Scalar {
  /** As the builder names it. */
  readonly type: string;
  /** Whether an integer takes the values of both signs' ranges, as the IR's do. */
  readonly isSignless?: true;
}

export interface Field {
  /** The fields of a struct have names, and it is an object, or none has, and it is an array. */
  readonly name: string | undefined;
  readonly of: Crossing;
  readonly offset: number;
  /** Undefined unless it is an array. */
  readonly count: number | undefined;
}

export interface Struct {
  readonly type: "struct";
  readonly size: number;
  readonly fields: readonly Field[];
}

export type Crossing = Scalar | Struct;

export interface Shape {
  readonly params: readonly Crossing[];
  /** A struct is the only one. */
  readonly results: readonly Crossing[];
  /** Whether the results are an array, as several must be. */
  readonly isList: boolean;
  /** For messages. */
  readonly text: string;
  readonly signature: Signature;
}

export function isStruct(crossing: Crossing | undefined): crossing is Struct {
  return crossing?.type === "struct";
}

/**
 * `written` says how integers are read. They take only the range of that sign if `isStrict`. `refuse` is given what the
 * function has that cannot cross.
 */
export function shapeOf(
  signature: Signature,
  written: WrittenSignature | undefined,
  isStrict: boolean,
  refuse: (what: string) => never,
): Shape {
  const scalar = (type: string, isSignless: boolean): Scalar => {
    if (INTEGER.test(type)) return isSignless ? { type, isSignless } : { type };
    return OTHER.test(type) ? { type } : refuse(`the type ${describe(type)}`);
  };
  const struct = (layout: Layout): Struct => {
    const named = writtenFields.get(layout);
    let end = 0;
    const fields = layout.fields.map(({ type, count, offset }, index): Field => {
      if (offset < end) refuse("a union by value");
      end = offset + count * sizeOfMember(type);
      const field = named?.[index] ?? { name: undefined, type, count: count === 1 ? undefined : count };
      const name = field.type === "i1" ? "bool" : field.type;
      const of = typeof name === "string" ? scalar(name, named === undefined) : struct(name);
      return { name: field.name, of, offset, count: field.count };
    });
    return { type: "struct", size: layout.size, fields };
  };
  const crossing = (param: Param, given: WrittenType | undefined): Crossing => {
    // Bytes with no layout stay behind their pointer.
    if (param.kind !== "scalar") return "layout" in param && param.layout ? struct(param.layout) : { type: "ptr" };
    const own = param.type === Type.I1 ? "bool" : typeName(param.type);
    const isSignless = param.extension === "none" && !(isStrict && given !== undefined);
    return scalar(
      typeof given === "string" ? given : param.extension === "zext" ? own.replace("i", "u") : own,
      isSignless,
    );
  };

  if (signature.namedCount !== undefined) refuse("variadic arguments");
  if (Math.max(signature.params.length, signature.results.length) > MAX_SLOTS)
    refuse(`over ${MAX_SLOTS} parameters or results`);
  const first = signature.params.at(0);
  const returned = first?.kind === "sret" ? first.layout : undefined;
  const params = signature.params
    .slice(returned === undefined ? 0 : 1)
    .map((param, index) => crossing(param, written?.params[index]));
  const givenResults = [written?.result ?? []].flat();
  const results =
    returned === undefined
      ? signature.results.map((result, index) => crossing(result, givenResults[index]))
      : [struct(returned)];
  const isList = results.length > 1 || Array.isArray(written?.result);
  const resultText = isList ? `[${results.map(textOf).join(", ")}]` : (results.map(textOf).at(0) ?? "void");
  const convention = signature.convention === undefined ? "" : `${signature.convention} `;
  return {
    params,
    results,
    isList,
    signature,
    text: `${convention}(${params.map(textOf).join(", ")}) -> ${resultText}`,
  };
}

function textOf(crossing: Crossing): string {
  if (!isStruct(crossing)) return crossing.type;
  const fields = crossing.fields.map(({ of, count }) => textOf(of) + (count === undefined ? "" : `[${count}]`));
  return `{${fields.join(", ")}}`;
}

/** Shapes with one key can share their code. */
export function keyOf(shape: Shape): string {
  return JSON.stringify(shape);
}
