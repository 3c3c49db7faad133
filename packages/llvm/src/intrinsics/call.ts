/** Finds the intrinsic that a name stands for, checks the types that it is used with, and emits it. */
import { Type, type Value } from "@rucc/ir";
import type { Body, Context } from "../context.ts";
import type { Global } from "../globals.ts";
import type { Operand } from "../locals.ts";
import type { Prototype } from "../prototype.ts";
import { Kind, type LlvmType } from "../type.ts";
import { FLOAT_INTRINSICS } from "./float.ts";
import { INTEGER_INTRINSICS } from "./integer.ts";
import type { Intrinsic } from "./intrinsic.ts";
import { LIBRARY_INTRINSICS, libraryFunction } from "./library.ts";
import { SYSTEM_INTRINSICS } from "./system.ts";

const TABLES = [SYSTEM_INTRINSICS, INTEGER_INTRINSICS, FLOAT_INTRINSICS, LIBRARY_INTRINSICS];

function find(context: Context, global: Global): Intrinsic | undefined {
  const words = context.module.names.text(global.name).split(".").slice(1);
  while (/^(n?x?v\d+)?(i|b?f|p)\d+$/.test(words.at(-1) ?? "")) words.pop();
  const name = words.join(".");
  return TABLES.find((table) => Object.hasOwn(table, name))?.[name];
}

function suits({ types }: Context, intrinsic: Intrinsic, prototype: Prototype): boolean {
  const letters = intrinsic.shape.replace(":", "");
  const actual = [prototype.result, ...prototype.types];
  const laneCount = prototype.result.kind === Kind.Vector ? prototype.result.count : 0;
  const first = (letter: string): LlvmType => actual[letters.indexOf(letter)];
  const fixed: Partial<Record<string, LlvmType>> = {
    b: types.i1,
    c: types.i8,
    w: types.i32,
    p: types.ptr,
    d: types.double,
    m: types.metadata,
    v: types.void,
  };
  const matches = (type: LlvmType, index: number): boolean => {
    const letter = letters[index];
    if (type.kind === Kind.Vector && type.count !== laneCount) return false;
    if (letter === "o") return type === types.struct([first("i"), types.i1]);
    if (letter === "e") return type === types.struct([first("f"), types.i32]);
    if (letter === "s") return type.scalar !== Type.Void;
    if (letter === "l") return type.lane() === types.i32 || type.lane() === types.i64;
    if (letter === "f") return type === first("f") && type.lane().kind === Kind.Float;
    if (letter === "i") return type === first("i") && type.lane().kind === Kind.Integer;
    return letter === "n" ? type.lane().kind === Kind.Integer : type.lane() === fixed[letter];
  };
  return actual.length === letters.length && actual.every(matches);
}

/** Declares the function that an intrinsic calls, so that the module's symbols are known before any body is read. */
export function declareLibraryFunction(context: Context, global: Global, prototype: Prototype, position: number): void {
  const intrinsic = find(context, global);
  if (intrinsic?.libraryName === undefined || !suits(context, intrinsic, prototype)) return;
  const type = prototype.types[0].lane();
  if (type.legal) libraryFunction(context, intrinsic.libraryName(type), position);
}

function check(body: Body, global: Global, prototype: Prototype): Intrinsic {
  const { context } = body;
  const intrinsic = find(context, global);
  const name = context.globals.describe(global);
  if (intrinsic === undefined) throw body.refuse(`the intrinsic ${name}`);
  if (prototype.result.kind !== Kind.Void) body.types.leavesOf(prototype.result, body.builder.position);
  if (!suits(context, intrinsic, prototype)) throw body.refuse(`${name} with these types`);
  global.prototype = prototype;
  return (global.intrinsic = intrinsic);
}

export function callIntrinsic(body: Body, global: Global, prototype: Prototype, args: readonly Operand[]): void {
  const { result, types } = prototype;
  const intrinsic = (global.prototype === prototype ? global.intrinsic : undefined) ?? check(body, global, prototype);
  const type = types.length > 0 ? types[0] : result;
  const operand =
    result.kind === Kind.Vector
      ? lowerLanes(body, intrinsic, type, result, args)
      : intrinsic.lower({ body, builder: body.builder, type, result, args: args as readonly Value[] });
  if (operand !== undefined) body.define(result, operand);
}

function lowerLanes(
  body: Body,
  intrinsic: Intrinsic,
  type: LlvmType,
  result: LlvmType,
  args: readonly Operand[],
): Operand {
  return Array.from({ length: result.count }, (_, lane) => {
    const scalars = args.map((arg) => (typeof arg === "number" ? arg : arg[lane]));
    return intrinsic.lower({
      body,
      builder: body.builder,
      type: type.lane(),
      result: result.element,
      args: scalars,
    }) as Value;
  });
}
