/** Finds symbols in this process and in shared libraries. A library stays loaded, as pointers into it may be anywhere. */
import { CompileError } from "@rucc/base";
import { windowsSpellings } from "@rucc/object/internal";
import type { Os } from "@rucc/target";
import { host, libraryPath, RTLD_NOW } from "./host.ts";
import { stringAt } from "./memory.ts";
import { openScope } from "./scope.ts";

/** Gives the address of a name, if there is one. */
export type Search = (name: string) => bigint | undefined;

interface Loader {
  /** Searches these libraries in order, and not the process. */
  open(files: readonly string[]): Search;
  /** Searches the process and its C library. */
  process(): Search;
  /** Why a library did not load, from what `openLibrary` gave. */
  explain(error: bigint): string;
}

const RTLD_DEEPBIND = 0x8;
const RTLD_DEFAULT = { linux: 0n, darwin: 2n ** 64n - 2n };
const WINDOWS_ERRORS = new Map([
  [126n, "it, or a library that it needs, was not found"],
  [127n, "it needs a function that is missing"],
  [193n, "it is not a DLL for this processor"],
]);

/** A preloaded library may replace these, and memory must go back to the allocator that it came from. */
const ALLOCATOR = [
  ...["malloc", "calloc", "realloc", "free", "aligned_alloc", "memalign", "posix_memalign", "valloc", "pvalloc"],
  "malloc_usable_size",
];

const openEach = (files: readonly string[]): Search => searchIn(files.map((file) => open(file)));

const LOADERS: Readonly<Record<Os, Loader>> = {
  // Node exports thousands of names, from its own builds of zlib, OpenSSL and more. A library is opened through a scope, so
  // that its own definitions and those of the libraries that it needs come before them.
  linux: {
    open(files) {
      const inLibc = searchIn([open("libc.so.6")]);
      const replaced = ALLOCATOR.filter((name) => findSymbol(name) !== inLibc(name));
      const openAll = (some: readonly string[]): bigint =>
        openScope(some, replaced, findSymbol, (path) => open(path, RTLD_NOW | RTLD_DEEPBIND, some.join(", ")));
      // Each is first loaded by itself, so that no other's names come before its own.
      for (const file of files) openAll([file]);
      const inScope = searchIn([openAll(files)]);
      // Any library also answers for libc, for which this process may have a replacement.
      return (name) => (inScope(name) === inLibc(name) ? undefined : inScope(name));
    },
    process: () => searchIn([RTLD_DEFAULT.linux, host().handle, open("libm.so.6"), open("librt.so.1")]),
    explain: stringAt,
  },
  darwin: { open: openEach, process: () => searchIn([host().handle, RTLD_DEFAULT.darwin]), explain: stringAt },
  windows: {
    open: openEach,
    process() {
      const search = searchIn([host().handle, open("ucrtbase.dll"), open("kernel32.dll"), open(null)]);
      const spellings = windowsSpellings();
      return (name) => search(spellings.get(name) ?? name);
    },
    explain: (error) => WINDOWS_ERRORS.get(error) ?? `error ${error}`,
  },
};

let inProcess: Search | undefined;

export function openLibraries(files: readonly string[]): Search | undefined {
  return files.length === 0 ? undefined : LOADERS[host().triple.os].open(files);
}

export function findSymbol(name: string): bigint | undefined {
  return (inProcess ??= LOADERS[host().triple.os].process())(name);
}

function searchIn(handles: readonly bigint[]): Search {
  const { bridge } = host();
  return (name) => {
    for (const handle of handles) {
      const address = bridge.findSymbol(handle, name);
      if (address !== 0n) return address;
    }
    return undefined;
  };
}

function open(file: string | null, flags = RTLD_NOW, name = file): bigint {
  const { bridge, triple } = host();
  const [handle, error] = bridge.openLibrary(file && libraryPath(triple, file), flags);
  if (handle === 0n) throw new CompileError(`cannot load the library ${name}: ${LOADERS[triple.os].explain(error)}`);
  return handle;
}
