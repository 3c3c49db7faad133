/** This process: its architecture, and its C library through koffi, which is loaded at the first use. */
import { createRequire } from "node:module";
import type { RelocationKind } from "@rucc/object";
import type Koffi from "koffi";
import { X86_64 } from "./x86_64.ts";

export interface Architecture {
  readonly triple: string;
  /** Code that jumps to the address in the 8 bytes after it. Its length is a multiple of 8. */
  readonly stubCode: Uint8Array;
  /** Makes a field refer to `target`, counting from `place` if it is relative. False if it cannot reach. */
  patch(contents: DataView, offset: number, kind: RelocationKind, target: bigint, place: bigint): boolean;
}

/** By `process.platform` and `process.arch`. */
const ARCHITECTURES = new Map([["linux x64", X86_64]]);

type Memory = bigint | ArrayBufferView;

function open() {
  const name = `${process.platform} ${process.arch}`;
  const architecture = ARCHITECTURES.get(name);
  if (architecture === undefined)
    throw new Error(`the JIT runs only on x86-64 Linux, and this is ${name}; the interpreter runs anywhere`);
  const koffi = createRequire(import.meta.url)("koffi") as typeof Koffi;
  const self = koffi.load(null);
  const bind = (declaration: string): unknown => self.func(declaration);
  return {
    architecture,
    koffi,
    pageSize: (bind("int getpagesize()") as () => number)(),
    mmap: bind("void *mmap(void *, size_t, int, int, int, long)") as (
      ...args: [hint: null, size: number, protection: number, flags: number, file: number, offset: number]
    ) => bigint,
    mprotect: bind("int mprotect(void *, size_t, int)") as (start: bigint, size: number, protection: number) => number,
    munmap: bind("int munmap(void *, size_t)") as (start: bigint, size: number) => number,
    memcpy: bind("void memcpy(void *, const void *, size_t)") as (to: Memory, from: Memory, size: number) => void,
    dlopen: bind("void *dlopen(const char *, int)") as (file: string, flags: number) => bigint | null,
    dlsym: bind("void *dlsym(void *, const char *)") as (library: bigint | null, name: string) => bigint | null,
    dlerror: bind("const char *dlerror()") as () => string,
    strerror: bind("const char *strerror(int)") as (code: number) => string,
    atExit: bind("int __cxa_atexit(void *, void *, void *)") as (run: bigint, arg: null, owner: bigint) => number,
  };
}

type Host = ReturnType<typeof open>;

let opened: Host | undefined;

export function host(): Host {
  return (opened ??= open());
}
