/** This process: its target, and its C library through koffi, which is loaded at the first use. */
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import type { ObjectFile } from "@rucc/object";
import { cpuOfInfo, hostTriple } from "@rucc/target/internal";
import type Koffi from "koffi";

/** The hosts that the JIT runs on. */
const HOSTS: Partial<Record<string, ObjectFile["arch"]>> = { "x86_64-unknown-linux-gnu": "x86_64" };

type Memory = bigint | ArrayBufferView;

interface Host {
  readonly triple: string;
  readonly arch: ObjectFile["arch"];
  readonly cpu: string;
  readonly koffi: typeof Koffi;
  readonly pageSize: number;
  readonly mmap: (hint: null, size: number, protection: number, flags: number, file: number, offset: number) => bigint;
  readonly mprotect: (start: bigint, size: number, protection: number) => number;
  readonly munmap: (start: bigint, size: number) => number;
  readonly memcpy: (to: Memory, from: Memory, size: number) => void;
  readonly dlopen: (file: string, flags: number) => bigint | null;
  readonly dlsym: (library: bigint | null, name: string) => bigint | null;
  readonly dlerror: () => string;
  readonly memfdCreate: (name: string, flags: number) => number;
  readonly fcntl: (descriptor: number, command: number, argument: number) => number;
  readonly fflush: (file: bigint) => number;
  readonly strerror: (code: number) => string;
  readonly atExit: (handler: bigint, argument: null, handle: bigint) => number;
  readonly registerFrames: (table: bigint) => void;
  readonly deregisterFrames: (table: bigint) => void;
}

let opened: Host | undefined;

export function host(): Host {
  return (opened ??= open());
}

function open(): Host {
  const name = `${process.platform} ${process.arch}`;
  const triple = hostTriple();
  const arch = HOSTS[triple];
  if (arch === undefined)
    throw new Error(`the JIT runs only on x86-64 Linux, and this is ${name}; the interpreter runs anywhere`);
  const koffi = createRequire(import.meta.url)("koffi") as typeof Koffi;
  const self = koffi.load(null);
  const unwinder = koffi.load("libgcc_s.so.1");
  return {
    triple,
    arch,
    cpu: cpuOfInfo(arch, readFileSync("/proc/cpuinfo", "latin1")),
    koffi,
    pageSize: self.func("int getpagesize()")() as number,
    mmap: self.func("void *mmap(void *, size_t, int, int, int, long)"),
    mprotect: self.func("int mprotect(void *, size_t, int)"),
    munmap: self.func("int munmap(void *, size_t)"),
    memcpy: self.func("void memcpy(void *, const void *, size_t)"),
    dlopen: self.func("void *dlopen(const char *, int)"),
    dlsym: self.func("void *dlsym(void *, const char *)"),
    dlerror: self.func("const char *dlerror()"),
    memfdCreate: self.func("int memfd_create(const char *, int)"),
    fcntl: self.func("int fcntl(int, int, int)"),
    fflush: self.func("int fflush(void *)"),
    strerror: self.func("const char *strerror(int)"),
    atExit: self.func("int __cxa_atexit(void *, void *, void *)"),
    registerFrames: unwinder.func("void __register_frame(void *)"),
    deregisterFrames: unwinder.func("void __deregister_frame(void *)"),
  };
}
