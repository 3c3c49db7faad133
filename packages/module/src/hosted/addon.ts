/** Modules to a Node-API addon: their checked code, a gate for each shape, the runtime, and a script that joins them. */
import { CompileError, Source } from "@rucc/base";
import { ByteBuffer, encodeUtf8 } from "@rucc/base/internal";
import { type GlobalSymbol, Module, parseModule } from "@rucc/ir";
import type { ObjectFile } from "@rucc/object";
import { compileTogether, linkProgram, type LinkRequest, requireOwnLinker, type Unit } from "../executable.ts";
import { ModuleCompiler } from "../module-compiler.ts";
import type { CompileOptions } from "../options.ts";
import { chooseTarget, type Target } from "../target.ts";
import { Checks } from "./checks.ts";
import { type Export, exportsOf } from "./exports.ts";
import { buildGate, GATE } from "./frame.ts";
import { callerText, GLUE } from "./glue.ts";
import { ADDRESSES, REGISTER, runtimeText, SCRIPT, STACK_END } from "./runtime.ts";
import { keyOf, type Shape } from "./shape.ts";
import { Sites } from "./sites.ts";

const WORD = 8;

/** What the JIT's own addon has besides. It is not checked, and exports `native`, `glue` and no protected function. */
export interface Extension {
  /** As for `runtimeText`. */
  readonly natives: readonly string[];
  /** What the system's loader can find in it. */
  readonly symbols: readonly string[];
}

/** Objects to link, with whatever else they need, and what to ask of the linker. */
export interface AddonParts {
  readonly objects: ObjectFile[];
  readonly request: Pick<LinkRequest, "shared" | "exportOnly">;
}

export function compileAddon(
  module: Module,
  options: CompileOptions,
  link = linkProgram,
  extension?: Extension,
): Uint8Array {
  const target = requireOwnLinker(chooseTarget(module, options.target));
  const { objects, request } = compileAddonParts([{ module, options }], target, extension);
  return link([...objects, ...(options.libraries ?? [])], { ...options, ...request, target, modules: [module] });
}

/** The first objects are those of the units, in their order. */
export function compileAddonParts(units: readonly Unit[], target: Target, extension?: Extension): AddonParts {
  const modules = units.map(({ module }) => module);
  const exports = exportsOf(modules).filter(({ symbol }) => extension === undefined || symbol.visibility === "default");
  const sites = new Sites();
  const checked = units.map(({ module, options }) => {
    const checks = new Checks(module, { sites, stackEnd: STACK_END, hasTimeout: false });
    return { module, options: { ...options, checks: extension === undefined ? checks : undefined } };
  });
  const objects = compileTogether(checked, target);
  const compile = (module: Module): ObjectFile =>
    new ModuleCompiler(module, target, { level: 2, siblings: modules }).object();
  const runtime = compile(
    parseModule(new Source("<runtime>", runtimeText(target.info.system.os, extension?.natives ?? []))),
  );
  refuseTakenNames(exports, runtime);
  objects.push(runtime, compile(tablesOf(exports, sites, extension !== undefined)));
  return { objects, request: { shared: "addon.node", exportOnly: [REGISTER, ...(extension?.symbols ?? [])] } };
}

/** The runtime would call the program's function for the library's. */
function refuseTakenNames(exports: readonly Export[], { names, symbols }: ObjectFile): void {
  for (const { name, symbol } of exports) {
    if (symbols.get(names.intern(name))?.isLocal() === false)
      throw new CompileError(`an addon needs the name ${name} for itself; give this symbol another`, symbol.locate());
  }
}

function tablesOf(exports: readonly Export[], sites: Sites, isExtended: boolean): Module {
  const module = new Module();
  const hidden = (symbol: GlobalSymbol): GlobalSymbol => Object.assign(symbol, { visibility: "hidden" });
  const addTable = (name: string, bytes: Uint8Array, addresses: readonly GlobalSymbol[]): void => {
    const contents = new ByteBuffer();
    contents.u64(bytes.length + addresses.length * WORD);
    contents.append(bytes);
    module.addData({
      ...{ symbol: hidden(module.declare(name, "data")), constant: true, align: WORD },
      ...{ size: contents.length + addresses.length * WORD, bytes: contents.view() },
      relocations: addresses.map((symbol, index) => ({ offset: WORD * (1 + index), size: 8, symbol, addend: 0 })),
    });
  };

  const shapes = new Map(exports.map(({ shape }) => [keyOf(shape), shape]));
  const gates = [...shapes.values()].map((shape, index) => {
    const gate = Object.assign(module.declareFunction(`__rucc_gate.${index}`, GATE), { linkage: "internal" });
    buildGate(module.defineFunction(gate), shape.signature);
    return gate;
  });
  const numbers = new Map([...shapes.keys()].map((key, index) => [key, index]));
  const rows = exports.map(({ module: owner, symbol, name, shape }) => [
    name,
    owner.describe(symbol),
    numbers.get(keyOf(shape)),
  ]);
  addTable(ADDRESSES, new Uint8Array(), [...gates, ...exports.map(({ name }) => module.declare(name, "function"))]);
  addTable(SCRIPT, encodeUtf8(scriptOf([...shapes.values()], rows, sites, isExtended)), []);
  return module;
}

/** A row is an export's name, that as messages spell it, and the number of its shape. */
function scriptOf(shapes: readonly Shape[], rows: readonly unknown[], sites: Sites, isExtended: boolean): string {
  const siteList = Array.from({ length: sites.end }, (_, number) => sites.find(number));
  return `(function (native) {
"use strict";
const glue = (${GLUE})(native);
const addresses = Array.from(new BigUint64Array(native.addresses), Number);
const shapes = ${JSON.stringify(shapes.map((shape) => ({ ...shape, signature: undefined })))};
const callers = [${shapes.map((shape) => `(glue, target) => {${callerText(shape)}}`).join(",\n")}];
const sites = ${JSON.stringify(siteList)};
const owner = {
  isWatching: false,
  site: (number) => sites[number],
  error: (site, message, thrown) =>
    Object.assign(new Error(message), { name: "ExecutionError", reason: site.reason, function: site.function, location: site.location, thrown }),
};
${JSON.stringify(rows)}.forEach(([key, name, number], index) => {
  const target = { name, shape: shapes[number], owner, gate: addresses[number], address: addresses[shapes.length + index] };
  const value = Object.defineProperty(callers[number](glue, target), "name", { value: key });
  Object.defineProperty(this, key, { value, enumerable: true, writable: true, configurable: true });
});
${isExtended ? "Object.assign(this, { native, glue });" : ""}
})`;
}
