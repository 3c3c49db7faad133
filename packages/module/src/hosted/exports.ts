/** What an addon offers to JavaScript, and the TypeScript that declares it. */
import { CompileError } from "@rucc/base";
import { writtenSignatures } from "@rucc/base/internal";
import type { GlobalSymbol, Module } from "@rucc/ir";
import { type Crossing, isStruct, type Shape, shapeOf } from "./shape.ts";

export interface Export {
  readonly module: Module;
  readonly symbol: GlobalSymbol;
  readonly name: string;
  readonly shape: Shape;
}

/** Every function that is neither local nor hidden. */
export function exportsOf(modules: readonly Module[]): Export[] {
  const exports = new Map<string, Export>();
  for (const module of modules) {
    for (const symbol of module.symbols) {
      const { kind, defined, visibility, signature, linkage } = symbol;
      if (kind !== "function" || !defined || symbol.isLocal() || visibility === "hidden") continue;
      const refuse = (what: string): never => {
        const why = `${module.describe(symbol)} has ${what}, which cannot cross between JavaScript and native code`;
        throw new CompileError(`${why}; make it local or hidden`, symbol.locate());
      };
      const name = module.names.text(symbol.name);
      const shape = shapeOf(
        signature ?? refuse("no signature"),
        signature && writtenSignatures.get(signature),
        true,
        refuse,
      );
      if (linkage !== "weak" || !exports.has(name)) exports.set(name, { module, symbol, name, shape });
    }
  }
  return [...exports.values()];
}

const WIDE = /^[iu](64|128)$/;

function typeOf(crossing: Crossing, role: "argument" | "field" | "result"): string {
  if (isStruct(crossing)) {
    const inner = role === "result" ? role : "field";
    const fields = crossing.fields.map(({ name, of, count }) => {
      const one = typeOf(of, inner);
      const type = count === undefined ? one : role === "result" ? `${one}[]` : `ArrayLike<${one}>`;
      return name === undefined ? type : `${JSON.stringify(name)}: ${type}`;
    });
    return crossing.fields.at(0)?.name === undefined ? `[${fields.join(", ")}]` : `{ ${fields.join("; ")} }`;
  }
  const { type } = crossing;
  if (type === "ptr") return { argument: "Pointer | string", field: "Pointer", result: "bigint" }[role];
  if (WIDE.test(type)) return role === "result" ? "bigint" : "bigint | number";
  return type === "bool" ? "boolean" : "number";
}

export function declarationsOf(modules: readonly Module[]): string {
  const lines = exportsOf(modules).map(({ name, shape: { params, results, isList, text } }) => {
    const args = params.map((param, index) => `arg${index + 1}: ${typeOf(param, "argument")}`);
    const types = results.map((result) => typeOf(result, "result"));
    const result = isList ? `[${types.join(", ")}]` : (types.at(0) ?? "void");
    return `  /** ${text} */\n  ${JSON.stringify(name)}: (${args.join(", ")}) => ${result};\n`;
  });
  return `type Pointer = ArrayBufferView | ArrayBufferLike | bigint | null;

declare const addon: {
${lines.join("")}};

export = addon;
`;
}
