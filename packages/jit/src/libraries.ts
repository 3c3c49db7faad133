/** Finds symbols in this process and in shared libraries. A library stays loaded, as pointers into it may be anywhere. */
import { CompileError } from "@rucc/base";
import { host } from "./host.ts";

const RTLD_NOW = 2;
const RTLD_DEFAULT = null;

const handles = new Map<string, bigint>();

export function openLibrary(file: string): bigint {
  const { dlopen, dlerror } = host();
  const handle = handles.get(file) ?? dlopen(file, RTLD_NOW);
  if (handle === null) throw new CompileError(`cannot load the library ${file}: ${dlerror()}`);
  handles.set(file, handle);
  return handle;
}

/** Named libraries come first, since Node exports its own copies of some, such as zlib. */
export function findSymbol(name: string, libraries: readonly bigint[] = []): bigint | undefined {
  const { dlsym } = host();
  for (const library of libraries) {
    const address = dlsym(library, name);
    // Any library also answers for libc, whose own `stdout` or `environ` is dead if the executable has a copy.
    if (address !== null && address !== dlsym(openLibrary("libc.so.6"), name)) return address;
  }
  return dlsym(RTLD_DEFAULT, name) ?? dlsym(openLibrary("libm.so.6"), name) ?? undefined;
}
