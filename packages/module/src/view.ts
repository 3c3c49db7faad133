/** A module with some of its parts replaced. The user's own is not changed, and may yet be compiled for something else. */
import type { Name } from "@rucc/base";
import { Func, type FunctionDefinition, GlobalSymbol, Module, type Signature, verifyFunc } from "@rucc/ir";
import { machineBodyOf } from "./machine-module.ts";

type Parts = Partial<Pick<Module, "functions" | "data" | "aliases" | "initializers">>;

/** It shares the original's symbols, since reading a body of LLVM text can still add to those. */
class View extends Module {
  private readonly original: Module;

  constructor(original: Module, parts: Parts) {
    super(original.names);
    const { symbols, functions, data, aliases, initializers } = original;
    Object.assign(this, { symbols, functions, data, aliases, initializers }, parts);
    this.original = original;
  }

  override lookup(name: Name | string): GlobalSymbol | undefined {
    return this.original.lookup(name);
  }
}

export function viewOf(module: Module, parts: Parts): Module {
  return new View(module, parts);
}

/** The module's functions. Each is verified as it is loaded, and then a copy of it is rewritten if it `needs` that. */
export function rewriting(
  module: Module,
  needs: (func: Func) => boolean,
  rewrite: (func: Func) => void,
): FunctionDefinition[] {
  return module.functions.map((definition) => {
    const load = (spare?: Func): Func => {
      const loaded = definition.load(spare);
      if (definition.verified !== true) verifyFunc(loaded, module.names);
      if (!needs(loaded)) return loaded;
      const func = loaded === spare ? spare : (spare ?? new Func(loaded.symbol)).copyFrom(loaded);
      rewrite(func);
      return func;
    };
    return machineBodyOf(definition) === undefined ? { ...definition, verified: true, load } : definition;
  });
}

/** A function of the runtime. The module does not list it. */
export function runtimeFunction({ names }: Module, name: string, signature: Signature): GlobalSymbol {
  return Object.assign(new GlobalSymbol(names.intern(name), "function"), { signature });
}

/** For data that a view adds, under a name that the module has no use for. */
export function addedData(module: Module, stem: string): GlobalSymbol {
  const symbol = new GlobalSymbol(module.names.intern(unusedName(module, stem)), "data");
  return Object.assign(symbol, { linkage: "private", defined: true });
}

export function unusedName(module: Module, stem: string): string {
  let name = stem;
  while (module.lookup(name) !== undefined) name += "_";
  return name;
}
