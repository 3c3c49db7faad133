/** Makes an executable or a shared library: by itself where it can, and otherwise through a C compiler. */
import path from "node:path";
import { CompileError } from "@rucc/base";
import { Module } from "@rucc/ir";
import {
  chooseTarget,
  compileAddonParts,
  declarationsOf,
  compileTogether,
  type LinkRequest,
  type Target,
  type Unit,
  writeObject,
} from "@rucc/module/internal";
import { ObjectFile } from "@rucc/object";
import { LinkError } from "@rucc/object/internal";
import { hostTriple } from "@rucc/target/internal";
import { executableName, type Linker, linkerFor } from "./cc.ts";
import type { Flag } from "./flags.ts";
import type { Io } from "./io.ts";
import { LibrarySearch } from "./libraries.ts";
import { findFlag, type Options } from "./options.ts";
import { linkHere } from "./own-link.ts";

/** A program that has been compiled. Calling it writes the file, under the target's usual name if it is given none. */
export type Program = (output: string | undefined) => void;

/** An input to compile, the name of one that needs no compiling, or a flag for the link. */
type Item = Unit | string | Flag;

const isUnit = (item: Item): item is Unit => typeof item !== "string" && "module" in item;
const isFlag = (item: Item): item is Flag => typeof item !== "string" && "args" in item;

/** `inputs` has an entry for each of the options' inputs. */
export function buildProgram(inputs: readonly (Unit | string)[], options: Options): Program {
  const { io } = options;
  const units = inputs.filter(isUnit);
  const modules = units.map(({ module }) => module);
  const triple = commonTarget(modules, options.target);
  const target = chooseTarget(modules.at(0) ?? new Module(), triple);
  const linker = linkerFor(triple);
  const nameFor = (output: string | undefined): string => {
    const name = executableName(output, linker, io);
    io.refuseOverwriting(options.inputs, name);
    return name;
  };

  let count = 0;
  const line = deferLibraries(
    options.line.flatMap<Item>((item) => (typeof item === "string" ? inputs[count++] : item.link ? item : [])),
  );
  const obstacle = obstacleTo(line, target, options);
  if (options.emit === "addon") {
    if (obstacle !== undefined)
      throw new CompileError(`an addon needs rucc's own linker, which cannot take ${obstacle}`);
    return buildAddon(line, target, options);
  }
  if (obstacle !== undefined && options.linker === "rucc")
    throw new CompileError(`rucc's own linker cannot take ${obstacle}; leave out --linker`);
  const objects = compileTogether(units, target);
  const compiled = line.map((item) => (isUnit(item) ? objects[units.indexOf(item)] : item));

  let failure: LinkError | undefined;
  try {
    if (obstacle === undefined) {
      const { level, verify, statistics } = units.at(0)?.options ?? {};
      const shared = findFlag(options.flags, "-shared") && path.basename(executableName(options.output, linker, io));
      const exportAll = findFlag(options.flags, "-rdynamic") !== undefined;
      const image = linkOwn(compiled, { target, shared, exportAll, modules, level, verify, statistics }, io);
      return (output) => {
        io.replaceWithExecutable(nameFor(output), image);
      };
    }
  } catch (error) {
    if (!(error instanceof LinkError) || options.linker === "rucc" || !mayHelp(linker, error, inputs, io)) throw error;
    failure = error;
  }

  const { program } = linker;
  if (program === undefined)
    throw new CompileError(
      `linking with ${obstacle ?? ""} needs a C toolchain for ${triple}; give it the objects of -c`,
    );
  const files = compiled.map((item) => (item instanceof ObjectFile ? writeObject(item, target) : item));
  return (output) => {
    try {
      io.linkWithCc(program, files, nameFor(output), obstacle ?? "this");
    } catch (error) {
      // If neither has a name, rucc's message is the one with its place.
      throw failure !== undefined && failure.missing.length > 0 ? failure : error;
    }
  };
}

/** Its TypeScript goes beside it. */
function buildAddon(line: readonly Item[], target: Target, { inputs, io }: Options): Program {
  const units = line.filter(isUnit);
  if (units.length === 0)
    throw new CompileError("an addon exports what rucc compiles, and these inputs are only linked");
  const modules = units.map(({ module }) => module);
  const { objects, request } = compileAddonParts(units, target);
  const compiled = line.map((item) => (isUnit(item) ? objects[units.indexOf(item)] : item));
  const { level, verify, statistics } = units[0].options;
  const linking = { ...request, target, modules, level, verify, statistics };
  const image = linkOwn([...objects.slice(units.length), ...compiled], linking, io);
  return (output = "a.node") => {
    for (const file of [output, `${output}.d.ts`]) io.refuseOverwriting(inputs, file);
    io.replaceWithExecutable(output, image);
    io.writeOutput(`${output}.d.ts`, declarationsOf(modules));
  };
}

/** What it is that needs another linker from the start. */
function obstacleTo(line: readonly Item[], { info }: Target, options: Options): string | undefined {
  if (options.linker === "cc") return "--linker=cc";
  if (info.libraryFolders === undefined) return `the target ${info.triple.text}`;
  return line.filter(isFlag).find(({ link }) => link === "cc")?.args[0];
}

/** Another compiler's objects may need its own runtime, whose names start with two underscores. */
function mayHelp(
  { program, hasMoreLibraries }: Linker,
  { missing }: LinkError,
  inputs: readonly (Unit | string)[],
  io: Io,
): boolean {
  const needsRuntime = !inputs.every(isUnit) && missing.some((name) => name.startsWith("__"));
  return (
    (missing.length === 0 || hasMoreLibraries === true || needsRuntime) &&
    program !== undefined &&
    io.isInstalled(program)
  );
}

function linkOwn(line: readonly (ObjectFile | string | Flag)[], request: LinkRequest, io: Io): Uint8Array {
  const flags = line.flatMap((item) => (typeof item === "string" || item instanceof ObjectFile ? [] : item));
  const search = new LibrarySearch(
    request.target.info,
    flags.filter(({ name }) => name === "-L").map(({ value }) => value),
    io,
  );
  for (const item of line) {
    if (typeof item === "string") search.addFile(item);
    else if (item instanceof ObjectFile) search.found.push(item);
    else if (item.name === "-l") search.addNamed(item.value);
  }
  if (findFlag(flags, "-pthread") !== undefined) search.addNamed("pthread");
  return linkHere(search.found, request, search);
}

/** An input may name its own target, and one that does not is for the host. */
function commonTarget(modules: readonly Module[], requested: string | undefined): string {
  const triples = modules.map((module) => chooseTarget(module, requested).info.triple);
  const other = triples.find(({ canonical }) => canonical !== triples[0].canonical);
  if (other !== undefined)
    throw new CompileError(`only some inputs are for ${triples[0].text}, and others for ${other.text}; give --target`);
  return triples.at(0)?.text ?? requested ?? hostTriple();
}

/**
 * ld looks in a library only for what the objects before it need, and rucc's linker for what any needs. So that the two
 * agree, a `-l` moves behind the last object, unless a flag such as `-Wl,-Bstatic` may have given its place a meaning.
 */
function deferLibraries(line: readonly Item[]): Item[] {
  const isObject = (item: Item): boolean => isUnit(item) || (typeof item === "string" && /\.o(bj)?$/.test(item));
  const end = line.map(isObject).lastIndexOf(true) + 1;
  const fixed = line.findIndex((item) => isFlag(item) && ["-Wl,", "-Xlinker"].includes(item.name));
  const early = line.slice(0, fixed < 0 ? end : Math.min(fixed, end));
  const moved = new Set(early.filter((item) => isFlag(item) && item.name === "-l"));
  return [...line.slice(0, end).filter((item) => !moved.has(item)), ...moved, ...line.slice(end)];
}
