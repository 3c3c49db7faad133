/** The intrinsics that are calls to libm or libgcc. */
import { type GlobalSymbol, signature, Type, type Value } from "@rucc/ir";
import type { Context } from "../context.ts";
import type { LlvmType } from "../type.ts";
import type { Intrinsic, IntrinsicTable, Use } from "./intrinsic.ts";

/** The function of this name, declared if the module does not have it. */
export function libraryFunction({ module, scanner }: Context, name: string, position: number): GlobalSymbol {
  const symbol = module.lookup(name) ?? module.declare(name, "function");
  if (symbol.kind === "function") return symbol;
  throw scanner.error(`this intrinsic calls ${name}, which the module declares as data`, position);
}

function call({ body, builder }: Use, name: string, result: Type, args: readonly Value[]): Value {
  const { func } = builder;
  const callee = builder.address(libraryFunction(body.context, name, builder.position));
  const params = args.map((arg) => func.type(arg));
  return func.result(builder.callAddress(signature(params, [result]), callee, args));
}

/** Chooses among the spellings for float, double, x86_fp80 and fp128. */
function byType(type: LlvmType, spellings: readonly string[]): string {
  return spellings[type.scalar - Type.F32];
}

function inLibm(stem: string): (type: LlvmType) => string {
  return (type) => stem + byType(type, ["f", "", "l", "f128"]);
}

function direct(shape: string, libraryName: (type: LlvmType) => string): Intrinsic {
  return { shape, libraryName, lower: (use) => call(use, libraryName(use.type), use.result.scalar, use.args) };
}

function family(shape: string, stems: string): IntrinsicTable {
  return Object.fromEntries(stems.split(" ").map((stem) => [stem, direct(shape, inLibm(stem))]));
}

function splitExponent(use: Use): Value[] {
  const exponent = use.builder.slot(4, 4);
  const fraction = call(use, inLibm("frexp")(use.type), use.type.scalar, [use.args[0], exponent]);
  return [fraction, use.builder.load(Type.I32, exponent)];
}

export const LIBRARY_INTRINSICS: IntrinsicTable = {
  ...family("f:f", "sin cos tan asin acos atan sinh cosh tanh exp exp2 exp10 log log2 log10 round"),
  ...family("f:ff", "pow atan2"),
  ...family("f:fw", "ldexp"),
  ...family("l:f", "lround llround lrint llrint"),
  minnum: direct("f:ff", inLibm("fmin")),
  maxnum: direct("f:ff", inLibm("fmax")),
  powi: direct("f:fw", (type) => `__powi${byType(type, ["s", "d", "x", "t"])}f2`),
  frexp: { shape: "e:f", libraryName: inLibm("frexp"), lower: splitExponent },
};
