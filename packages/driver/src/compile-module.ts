/** `compileModule` for Node, where an executable's libraries can be found by name. */
import { checkOptions, type OptionRule, type OptionRules } from "@rucc/base/internal";
import type { Module } from "@rucc/ir";
import { requireModule } from "@rucc/ir/internal";
import * as portable from "@rucc/module";
import type { BinaryFormat, LibraryFile, LibraryOutline, TextFormat } from "@rucc/module";
import {
  chooseTarget,
  COMPILE_OPTIONS,
  compileAddon,
  compileExecutable,
  isLibrary,
  requireOwnLinker,
} from "@rucc/module/internal";
import { resolveCpu } from "./host-cpu.ts";
import { LOCAL_IO } from "./io.ts";
import { LibrarySearch } from "./libraries.ts";
import { linkHere } from "./own-link.ts";

export interface CompileOptions extends Omit<portable.CompileOptions, "libraries"> {
  /** For an executable or an addon, what to link it with besides the C library: each named as `-l` names it, or given as it is. */
  readonly libraries?: readonly (string | LibraryFile | LibraryOutline)[] | undefined;
  /** Where to look for libraries first, as `-L` says. */
  readonly libraryFolders?: readonly string[] | undefined;
}

function listOf(wanted: string, accepts: (item: unknown) => boolean): OptionRule {
  return { wanted, accepts: (list) => Array.isArray(list) && list.every(accepts) };
}

const RULES: OptionRules<CompileOptions> = {
  ...COMPILE_OPTIONS,
  libraries: listOf(
    "an array of names and of { name, bytes } or { name, functions }",
    (item) => typeof item === "string" || isLibrary(item),
  ),
  libraryFolders: listOf("an array of strings", (item) => typeof item === "string"),
};

/** @throws CompileError for a fault in the module, a construct that there is no code for, or a missing library. */
export function compileModule(module: Module, options?: CompileOptions & { readonly emit?: BinaryFormat }): Uint8Array;
export function compileModule(module: Module, options: CompileOptions & { readonly emit: TextFormat }): string;
export function compileModule(module: Module, options: CompileOptions): Uint8Array | string;
export function compileModule(module: Module, options: CompileOptions = {}): Uint8Array | string {
  checkOptions("compileModule", options, RULES);
  requireModule("compileModule", module);
  const { libraries = [], libraryFolders = [], ...given } = options;
  const others = { ...given, cpu: resolveCpu(module, given.target, given.cpu) };
  if (options.emit !== "executable" && options.emit !== "addon") return portable.compileModule(module, others);
  const search = new LibrarySearch(
    requireOwnLinker(chooseTarget(module, options.target)).info,
    libraryFolders,
    LOCAL_IO,
  );
  for (const library of libraries) {
    if (typeof library === "string") search.addNamed(library);
    else search.found.push(library);
  }
  const compile = options.emit === "addon" ? compileAddon : compileExecutable;
  return compile(module, others, (objects, request) => linkHere([...objects, ...search.found], request, search));
}
