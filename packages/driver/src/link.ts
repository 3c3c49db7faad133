/** Makes an executable: by itself where it can, and otherwise through a C compiler. */
import { CompileError } from "@rucc/base";
import type { Module } from "@rucc/ir";
import { compileModule, type LibraryFile } from "@rucc/module";
import { compileExecutable, executableTarget, type Unit } from "@rucc/module/internal";
import { refuseOverwriting, writeExecutable } from "./files.ts";
import { LibrarySearch } from "./libraries.ts";
import type { Options } from "./options.ts";
import { executableName, isWindows, link, linkerFor } from "./toolchain.ts";

/** An input that needs no compiling is a file's name. */
export function linkProgram(inputs: readonly (Unit | string)[], options: Options): void {
  const units = inputs.filter((input) => typeof input !== "string");
  const modules = units.map(({ module }) => module);
  const files = inputs.filter((input) => typeof input === "string");
  // An input may name its own target.
  const targets = options.target === undefined ? modules.map(({ triple }) => triple) : [options.target];
  const linker = linkerFor(targets);
  const output = executableName(options.output, linker);
  refuseOverwriting(options.inputs, output);

  const plan = targets.some(isWindows) ? "a Windows target" : planLink(modules, files, options);
  if (typeof plan !== "string") {
    writeExecutable(output, compileExecutable(units, plan, options.linkFlags.includes("-rdynamic")));
    return;
  }
  if (options.linker === "rucc") throw new CompileError(`rucc's own linker cannot take ${plan}; leave out --linker`);
  const objects = inputs.map((input) =>
    typeof input === "string" ? input : compileModule(input.module, { ...input.options, emit: "object" }),
  );
  link(linker, objects, output, options.linkFlags, plan);
}

/** The libraries for rucc's own linker, or what it is that needs another. */
function planLink(modules: readonly Module[], files: readonly string[], options: Options): LibraryFile[] | string {
  const { linker, linkFlags, target } = options;
  if (linker === "cc") return "--linker=cc";
  const obstacle =
    files.find((file) => modules.length === 0 || !/\.so(\.\d+)*$/.test(file)) ??
    linkFlags.find((flag) => /^-(shared$|static$|Wl,)/.test(flag));
  if (obstacle !== undefined) return obstacle;

  const values = (option: string): string[] =>
    linkFlags.filter((flag) => flag.startsWith(option)).map((flag) => flag.slice(option.length));
  const search = new LibrarySearch(executableTarget(modules, target).info.triple.arch, values("-L"));
  for (const file of files) search.addFile(file);
  for (const name of values("-l")) search.addNamed(name);
  if (linkFlags.includes("-pthread")) search.addNamed("pthread");
  return search.archives.at(0) ?? search.withSystemLibraries();
}
