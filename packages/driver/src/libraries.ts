/** Finds the libraries that `-l` names, with or without their development files. */
import path from "node:path";
import type { LibraryFile } from "@rucc/object";
import { identify, InputFile, isArchive, LinkError, type LinkInput, PORTS } from "@rucc/object/internal";
import type { TargetInfo } from "@rucc/target";
import type { Io } from "./io.ts";

/** The size of an archive with no members, which is what glibc has left of some of its libraries. */
const EMPTY_ARCHIVE = "!<arch>\n".length;
const LOADER_CONFIGURATION = "/etc/ld.so.conf";

/** Gathers the inputs of a link, in order. */
export class LibrarySearch {
  readonly found: LinkInput[] = [];
  private readonly target: TargetInfo;
  private readonly io: Io;
  private readonly visited = new Set<string>();
  private readonly ownFolders: readonly string[];
  private readonly folders: readonly string[];

  /** `folders` come before `$LIBRARY_PATH` and the system's. */
  constructor(target: TargetInfo, folders: readonly string[], io: Io) {
    const inherited = io.variable("LIBRARY_PATH")?.split(path.delimiter) ?? [];
    const exists = (folder: string): boolean => io.exists(path.join(folder, "./"));
    this.target = target;
    this.io = io;
    this.folders = [...folders, ...inherited, ...(target.libraryFolders ?? [])].filter(exists);
    // The C library is known without its files, wherever they are.
    const libc = target.system.cLibraryFiles?.[0];
    this.ownFolders = folders.filter((folder) => exists(folder) && !(libc && io.exists(path.join(folder, libc))));
  }

  /** Adds the library of `-lNAME`, or the file of `-l:NAME`. */
  addNamed(name: string): void {
    const { cLibraryParts, libraryFiles } = this.target.system;
    const isBuiltIn = cLibraryParts.includes(name);
    const sought = name.startsWith(":")
      ? [name.slice(1)]
      : libraryFiles.map((pattern) => pattern.replace("*", () => name));
    const file = findLibrary(sought, isBuiltIn ? this.ownFolders : this.folders, this.io);
    if (file !== undefined) this.addFile(file, path.basename(file));
    else if (!isBuiltIn) {
      const where = this.folders.length === 0 ? "any folder; name one with -L" : this.folders.join(", ");
      throw new LinkError(`cannot find the library ${name}: there is no ${sought.join(" or ")} in ${where}`, [name]);
    }
  }

  /** `name` is what the loader will look for if it is an ELF library with no soname. */
  addFile(file: string, name = file): void {
    const { io } = this;
    const real = io.realPath(file);
    if (this.visited.has(real) && !/\.o(bj)?$/.test(file)) return;
    this.visited.add(real);
    const bytes = io.readInput(file);
    const opened = new InputFile({ name: file, bytes });
    const members = isArchive(opened) || identify(opened) ? [] : scriptMembers(new TextDecoder().decode(bytes));
    if (members.length === 0) this.found.push(this.libraryAt(file, isArchive(opened) ? file : name, bytes));
    for (const member of members) {
      const beside = io.fullPath(path.dirname(file), member);
      if (member.startsWith("-l")) this.addNamed(member.slice("-l".length));
      else if (path.isAbsolute(member) || io.exists(beside)) this.addFile(beside, path.basename(member));
      else this.addNamed(`:${member}`);
    }
  }

  /** The files of the target's C library, if this machine has them. They may be newer than rucc's list of its names. */
  installedCLibrary(): LibraryFile[] {
    const { system, triple } = this.target;
    const files = system.cLibraryFiles;
    if (files === undefined || findLibrary([files[0]], this.folders, this.io) === undefined) return [];
    return [...files, path.basename(PORTS[triple.arch].interpreter)].flatMap((name) => {
      const file = findLibrary([name], this.folders, this.io);
      const library = file === undefined ? undefined : this.libraryAt(file, name, this.io.readInput(file));
      return library !== undefined && this.isForTarget(library) ? library : [];
    });
  }

  private isForTarget(library: LibraryFile): boolean {
    return identify(new InputFile(library))?.arch === this.target.triple.arch;
  }

  private libraryAt(file: string, name: string, bytes: Uint8Array): LibraryFile {
    return { name, bytes, findDependency: (soname, folders) => this.findDependency(file, soname, folders) };
  }

  /** Looks where the loader will, and then where the link's own libraries are, passing over those of other machines. */
  private findDependency(needer: string, soname: string, runPath: readonly string[]): LibraryFile | undefined {
    const { io } = this;
    const origin = path.dirname(io.realPath(needer));
    const folders = [
      ...runPath.map((folder) => folder.replace(/\$ORIGIN|\$\{ORIGIN\}/g, () => origin)),
      ...(io.variable("LD_LIBRARY_PATH")?.split(path.delimiter) ?? []),
      ...[...this.folders, origin, ...configuredFolders(io)],
    ];
    for (const file of soname.includes("/") ? [soname] : folders.map((folder) => path.join(folder, soname))) {
      const library = io.exists(file) ? this.libraryAt(file, soname, io.readInput(file)) : undefined;
      if (library !== undefined && this.isForTarget(library)) return library;
    }
    return undefined;
  }
}

/** The first of the files in the first folder that has one. Without its development files, a `.so` has only its versions. */
function findLibrary(names: readonly string[], folders: readonly string[], io: Io): string | undefined {
  for (const folder of folders) {
    const files = names.map((name) => path.join(folder, name)).filter((file) => io.sizeOf(file) !== undefined);
    const versioned = (): string | undefined =>
      names.length > 1 && names[0].endsWith(".so") ? newestVersion(folder, names[0], io) : undefined;
    const file = files.find((each) => io.sizeOf(each) !== EMPTY_ARCHIVE) ?? versioned() ?? files.at(0);
    if (file !== undefined) return file;
  }
  return undefined;
}

/** Where the loader has been told to look. Distributions have the file include those in the folder beside it. */
function configuredFolders(io: Io): string[] {
  const folder = `${LOADER_CONFIGURATION}.d`;
  const parts = io.exists(folder) ? io.listFolder(folder).filter((file) => file.endsWith(".conf")) : [];
  return [LOADER_CONFIGURATION, ...parts.sort().map((file) => path.join(folder, file))]
    .filter((file) => io.exists(file))
    .flatMap((file) => new TextDecoder().decode(io.readInput(file)).match(/^\/[^\s#]+/gm) ?? []);
}

function newestVersion(folder: string, stem: string, io: Io): string | undefined {
  const major = (file: string): number => parseInt(file.slice(stem.length + 1));
  return io
    .listFolder(folder)
    .filter((file) => file.startsWith(stem) && /^(\.\d+)+$/.test(file.slice(stem.length)))
    .sort((a, b) => major(b) - major(a) || a.length - b.length)
    .map((file) => path.join(folder, file))
    .find((file) => io.exists(file));
}

/** The files that a linker script such as `GROUP ( libm.so.6 AS_NEEDED ( libmvec.so.1 ) )` stands for. */
function scriptMembers(script: string): string[] {
  const members: string[] = [];
  const commands: string[] = [];
  for (const [token] of script.matchAll(/\/\*[^]*?(\*\/|$)|"[^"]*"|[^\s(),]+(\s*\()?|\)/g)) {
    if (token.startsWith("/*")) continue;
    if (token.endsWith("(")) commands.push(token.slice(0, -1).trim());
    else if (token === ")") commands.pop();
    else if (commands[0] === "GROUP" || commands[0] === "INPUT") members.push(token.replaceAll('"', ""));
  }
  return members;
}
