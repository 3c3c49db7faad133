/** Modules and other inputs to an executable or a shared library, with the runtime helpers that they need. */
import { CompileError } from "@rucc/base";
import type { Module } from "@rucc/ir";
import type { ObjectFile } from "@rucc/object";
import { LinkError, type LinkInput, linkInputs, relaxThreadLocals } from "@rucc/object/internal";
import { ModuleCompiler, type ModuleOptions } from "./module-compiler.ts";
import type { CompileOptions } from "./options.ts";
import { Helpers } from "./runtime/module.ts";
import { LONG_DOUBLE_REFUSAL, NO_LONG_DOUBLE } from "./runtime/windows-stdio.ts";
import { chooseTarget, type Target } from "./target.ts";

/** A module, and how to compile it. */
export interface Unit {
  readonly module: Module;
  readonly options: ModuleOptions;
}

export interface LinkRequest extends Pick<CompileOptions, "level" | "verify" | "statistics"> {
  readonly target: Target;
  /** The name of the shared library that is wanted, if it is no executable. */
  readonly shared?: string | undefined;
  readonly exportAll?: boolean | undefined;
  readonly exportOnly?: readonly string[] | undefined;
  /** Those that any of the objects were compiled from. */
  readonly modules?: readonly Module[];
}

const LONG_DOUBLE_FORMAT = /^[\t-\r -~]*%[-+ #'*.\d]*L[aefg][\t-\r -~]*\0*$/i;
const MAX_FORMAT = 1024;

export function requireOwnLinker(target: Target): Target {
  const { triple, libraryFolders } = target.info;
  if (libraryFolders === undefined)
    throw new CompileError(`rucc does not link for ${triple.text}; give an object to that system's linker`);
  return target;
}

/** Compiles modules that will be linked together, so that none takes a name that another exports for the C library's. */
export function compileTogether(units: readonly Unit[], target: Target): ObjectFile[] {
  const modules = units.map(({ module }) => module);
  for (const module of modules) {
    chooseTarget(module, target.info.triple.text);
    checkThreadLocals(module, target);
  }
  return units.map(({ module, options }) =>
    new ModuleCompiler(module, target, { ...options, siblings: modules }).object(),
  );
}

export function compileExecutable(module: Module, options: CompileOptions, link = linkProgram): Uint8Array {
  const target = requireOwnLinker(chooseTarget(module, options.target));
  const objects = compileTogether([{ module, options: { ...options, tlsModel: "initial-exec" } }], target);
  return link([...objects, ...(options.libraries ?? [])], { ...options, target, modules: [module] });
}

/** The objects in memory are changed to suit an executable. */
export function linkProgram(inputs: readonly LinkInput[], request: LinkRequest): Uint8Array {
  const { target, shared, exportAll = false, exportOnly, level, verify, statistics, modules = [] } = request;
  const { info } = target;
  const runtime = new Helpers(info, shared === undefined ? "program" : "library");
  const helpers = (names: readonly string[]): ObjectFile | undefined => {
    const module = runtime.module(names);
    if (module?.lookup(LONG_DOUBLE_REFUSAL) !== undefined) modules.forEach(refuseLongDoubleFormats);
    return module && new ModuleCompiler(module, target, { level, verify }).object();
  };
  const link = (): Uint8Array => {
    // Machine IR was written before its model was known.
    for (const input of inputs) if (shared === undefined && "sections" in input) relaxThreadLocals(input);
    return linkInputs(info.objectFormat, inputs, {
      arch: info.triple.arch,
      shared,
      exportAll,
      exportOnly,
      helpers,
    });
  };
  return statistics === undefined ? link() : statistics.time("link", link);
}

function checkThreadLocals(module: Module, { info }: Target): void {
  const { maxThreadAlign = Infinity } = info.system;
  const data = module.data.find(({ symbol, align }) => symbol.threadLocal && align > maxThreadAlign);
  if (data === undefined) return;
  throw new CompileError(
    `${module.describe(data.symbol)} is a thread-local aligned to ${data.align}, and a program for ${info.triple.text} gets at most ${maxThreadAlign}`,
    data.symbol.locate(),
  );
}

/** The helpers refuse such a format as the program runs. One that can be seen now is better refused now. */
function refuseLongDoubleFormats(module: Module): void {
  for (const { symbol, constant, bytes } of module.data) {
    if (constant && bytes.length <= MAX_FORMAT && LONG_DOUBLE_FORMAT.test(String.fromCharCode(...bytes)))
      throw new LinkError(`${module.describe(symbol)} is a format with L, and ${NO_LONG_DOUBLE}`, [], symbol.locate());
  }
}
