/** Finds the intrinsic that a name stands for, checks the types that it is used with, and emits it. */
import { decodeUtf8 } from "@rucc/base/internal";
import type { Value } from "@rucc/ir";
import type { Vector } from "@rucc/ir/internal";
import type { Body, Context } from "../context.ts";
import type { Global } from "../globals.ts";
import { type Operand, partsOf, type Tuple } from "../locals.ts";
import { isHeld, isMask } from "../lower/vectors.ts";
import type { Prototype } from "../prototype.ts";
import { Kind, type LlvmType } from "../type.ts";
import { withoutIntrinsic } from "../ways-out.ts";
import { FLOAT_INTRINSICS } from "./float.ts";
import { INTEGER_INTRINSICS } from "./integer.ts";
import type { AnyIntrinsic, Intrinsic, TargetTable } from "./intrinsic.ts";
import { chooseRoutine, LIBRARY_INTRINSICS, libraryOf } from "./library.ts";
import { neonIntrinsics } from "./neon.ts";
import { hasShape, hasVectorShape, mainVector, resultVector } from "./shape.ts";
import { sseIntrinsics } from "./sse.ts";
import { SYSTEM_INTRINSICS } from "./system.ts";
import { hasTargetShape } from "./target-shape.ts";
import { VECTOR_INTRINSICS } from "./vector.ts";

const TABLES = [SYSTEM_INTRINSICS, INTEGER_INTRINSICS, FLOAT_INTRINSICS, LIBRARY_INTRINSICS, VECTOR_INTRINSICS];

/** By the start of their names. Each is made when it is first needed. */
const TARGET_TABLES: Readonly<Record<string, () => TargetTable>> = { x86: sseIntrinsics, aarch64: neonIntrinsics };
const targetTables: Partial<Record<string, TargetTable>> = {};
/** The types that an intrinsic is overloaded on. A typed pointer's runs on into its pointee's name, dots and all. */
const TYPE_SUFFIX = /\.(n?x?v\d+)?(p\d.*|(i|b?f)\d+(\..*)?)$/s;

function find(context: Context, global: Global, prototype: Prototype): AnyIntrinsic | undefined {
  let name = context.module.names
    .text(global.name)
    .slice("llvm.".length)
    .replace(TYPE_SUFFIX, "")
    .replace(/^experimental\.(?=vector|stepvector)/, "");
  if (name.startsWith("lifetime.") && prototype.types.length === 1) name += ".whole";
  const [prefix] = name.split(".");
  const tables = Object.hasOwn(TARGET_TABLES, prefix) ? [(targetTables[prefix] ??= TARGET_TABLES[prefix]())] : TABLES;
  return tables.find((table) => Object.hasOwn(table, name))?.[name];
}

function suits({ types }: Context, intrinsic: AnyIntrinsic, prototype: Prototype): boolean {
  if ("letters" in intrinsic) return hasTargetShape(types, intrinsic.letters, prototype);
  if ("shape" in intrinsic) return hasShape(types, intrinsic.shape, prototype);
  return intrinsic.shapes.some((shape) => hasVectorShape(types, shape, prototype));
}

/** Declares the function that an intrinsic calls, so that the module's symbols are known before any body is read. */
export function declareLibraryFunction(context: Context, global: Global, prototype: Prototype): void {
  const intrinsic = find(context, global, prototype);
  if (intrinsic?.routine === undefined || !suits(context, intrinsic, prototype)) return;
  const routine = chooseRoutine(context, intrinsic.routine, prototype.types[0].lane());
  if (routine !== undefined) context.module.libraryFunction(routine.name);
}

/** A body may use an intrinsic that the text does not declare. By then it is too late for a local symbol to make way. */
export function freeLibraryNames(context: Context): void {
  const { module, scanner, types } = context;
  let text: string | undefined;
  const library = libraryOf(context, context.target.rules);
  for (const [name, { routine: choice }] of TABLES.flatMap((table) => Object.entries<AnyIntrinsic>(table))) {
    if (choice === undefined) continue;
    for (const { scalar } of [types.float, types.double, types.fp80, types.fp128]) {
      const routine = choice(scalar, library);
      if (routine === undefined || module.lookup(routine.name)?.isLocal() !== true) continue;
      if ((text ??= decodeUtf8(scanner.bytes)).includes(`@llvm.${name}.`)) module.libraryFunction(routine.name);
    }
  }
}

/** The intrinsic of each name whose `prototype` is known to suit it. */
const checked = new WeakMap<Global, AnyIntrinsic>();

function check(body: Body, global: Global, prototype: Prototype): AnyIntrinsic {
  const { context } = body;
  const intrinsic = find(context, global, prototype);
  const name = context.globals.describe(global);
  if (intrinsic === undefined) throw body.refuse(`the intrinsic ${name}`, withoutIntrinsic(name));
  if (prototype.result.kind !== Kind.Void) body.types.leavesOf(prototype.result, body.builder.position);
  for (const type of [prototype.result, ...prototype.types])
    body.types.refuseWide(type, `in ${name}`, body.builder.position);
  if (!suits(context, intrinsic, prototype)) throw body.refuse(`${name} with these types`);
  global.prototype = prototype;
  checked.set(global, intrinsic);
  return intrinsic;
}

export function callIntrinsic(body: Body, global: Global, prototype: Prototype, args: readonly Operand[]): void {
  const { result, types } = prototype;
  const intrinsic =
    (global.prototype === prototype ? checked.get(global) : undefined) ?? check(body, global, prototype);
  const { builder } = body;
  const type = types.length > 0 ? types[0] : result;
  let operand: Operand | undefined;
  const held = (): Vector[] =>
    types.flatMap((each, index) => (isHeld(each) ? body.vectors.fromLanes(each, args[index] as Tuple) : []));
  const whole =
    "shape" in intrinsic && isHeld(result) && !isMask(result) && type === result
      ? intrinsic.whole?.(body, held())
      : undefined;
  if (whole !== undefined) body.defineVector(result, whole);
  else if ("letters" in intrinsic) {
    const scalars = args.filter((arg) => typeof arg === "number");
    const made = intrinsic.emit({ body, builder, v: body.vectors, vectors: held(), scalars, result });
    if (typeof made !== "object") operand = made;
    else if ("parts" in made) body.defineVector(result, made);
    else operand = made.flatMap((vector) => body.vectors.unpack(vector));
  } else if ("shapes" in intrinsic) {
    operand = intrinsic.lowerVectors({
      body,
      builder,
      vector: mainVector(intrinsic.shapes[0], prototype),
      result,
      args,
    });
  } else if (resultVector(result) !== undefined) operand = lowerLanes(body, intrinsic, type, result, args);
  else operand = intrinsic.lower({ body, builder, type, result, args: args as readonly Value[] });
  if (operand !== undefined) body.define(result, operand);
}

/** The result is a vector, or a struct of vectors for an intrinsic that gives a struct. */
function lowerLanes(
  body: Body,
  intrinsic: Intrinsic,
  type: LlvmType,
  result: LlvmType,
  args: readonly Operand[],
): Tuple {
  const use = {
    body,
    builder: body.builder,
    type: type.lane(),
    result:
      result.kind === Kind.Vector ? result.element : body.types.struct(result.fields.map((field) => field.lane())),
  };
  const lanes = Array.from({ length: (resultVector(result) as LlvmType).count }, (_, lane) => {
    const scalars = args.map((arg) => (typeof arg === "number" ? arg : arg[lane]));
    return partsOf(intrinsic.lower({ ...use, args: scalars }) as Operand);
  });
  return lanes[0].flatMap((_, field) => lanes.map((parts) => parts[field]));
}
