/** This process: its target, and the bridge, which is loaded at the first use. */
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { fileURLToPath } from "node:url";
import type { Glue } from "@rucc/module/internal";
import { type Os, parseTriple, type Triple } from "@rucc/target";
import { cpuOfInfo, hostTriple } from "@rucc/target/internal";
import { bridgeFile, HOSTS, writeBridge } from "./bridge/files.ts";
import type { Protection } from "./protection.ts";

type Memory = bigint | ArrayBufferView;

/** The folder bridge/ defines these. */
export interface Bridge {
  readonly glue: Glue;
  readonly native: {
    readonly listen: (handler: () => void) => void;
    readonly view: () => ArrayBuffer | undefined;
  };
  pageSize(): number;
  /** Writable pages of zeros, or 0. */
  map(size: number): bigint;
  /** Gives the system's number for an error, or 0. */
  protect(start: bigint, size: number, protection: Protection): number;
  /** Gives back the memory, and keeps its addresses from being used again. */
  discard(start: bigint, size: number): void;
  unmap(start: bigint, size: number): void;
  copy(to: Memory, from: Memory, size: number): void;
  /** The length of a C string. */
  measure(text: bigint): bigint;
  stackEnd(): bigint;
  /** Gives a handle or 0, and then why not: a C string, or on Windows a number. With no path it is the executable. */
  openLibrary(path: Memory | string | null, flags: number): [bigint, bigint];
  findSymbol(library: bigint, name: string): bigint;
  /** Only Windows uses the count and the base. */
  addFrames(table: Memory, count: number, base: bigint): void;
  removeFrames(table: Memory, count: number, base: bigint): void;
  addImage(start: bigint, size: number, file: Uint8Array, fileSize: number): bigint;
  removeImage(entry: bigint): void;
  /** Gives the flags that the descriptor had if it was not blocking, and otherwise -1. */
  blockStream(descriptor: number): number;
  /** Also gives the input these flags, unless they are -1. */
  flushStreams(inputFlags: number): void;
  startThreadBlocks(record: bigint): boolean;
  threadBlock(record: bigint): bigint;
  freeThreadBlocks(record: bigint): void;
  startTimeout(milliseconds: number): bigint;
  endTimeout(outer: bigint): void;
  /** On Linux. Gives a descriptor, or -1. */
  createMemoryFile(contents: Uint8Array, size: number): number;
  closeFile(descriptor: number): void;
  /** On Windows. */
  hasSse42(): boolean;
}

export interface Host {
  readonly triple: Triple;
  readonly cpu: string;
  readonly pageSize: number;
  readonly stackEnd: bigint;
  readonly bridge: Bridge;
  /** The loader's handle for the bridge. */
  readonly handle: bigint;
}

export const RTLD_NOW = 2;

const CPUS: Readonly<Record<Os, (triple: Triple, bridge: Bridge) => string>> = {
  linux: ({ arch }) => cpuOfInfo(arch, fs.readFileSync("/proc/cpuinfo", "latin1")),
  // Windows does not say whether the rest of x86-64-v3 is there.
  windows: (_, bridge) => (bridge.hasSse42() ? "x86-64-v2" : "x86-64"),
  darwin: () => "armv8.4-a",
};

let opened: Host | undefined;

export function host(): Host {
  return (opened ??= open());
}

/** A path as `openLibrary` takes it. */
export function libraryPath({ os }: Triple, file: string): string | Uint8Array {
  return os === "windows" ? Buffer.from(`${file}\0`, "utf16le") : file;
}

function open(): Host {
  const triple = parseTriple(hostTriple());
  if (triple === undefined || !HOSTS.some((each) => parseTriple(each)?.canonical === triple.canonical)) {
    const hosts = "Linux on x86-64 and AArch64, Windows on x86-64 and macOS on arm64";
    throw new Error(
      `the JIT runs on ${hosts}, and this is ${process.platform} ${process.arch}; the interpreter runs anywhere`,
    );
  }
  // In a CommonJS bundle, this is a path.
  const own = import.meta.url.startsWith("file:") ? fileURLToPath(import.meta.url) : import.meta.url;
  const built = bridgeFile(path.dirname(own), triple);
  if (fs.existsSync(built)) return load(triple, built);

  // The package has not been built, or a bundler has left its files behind.
  const folder = fs.mkdtempSync(path.join(os.tmpdir(), "rucc-"));
  try {
    return load(triple, writeBridge(folder, triple));
  } finally {
    // Windows lets no loaded file be removed.
    if (triple.os !== "windows") fs.rmSync(folder, { recursive: true });
  }
}

function load(triple: Triple, file: string): Host {
  const module = { exports: {} };
  process.dlopen(module, file);
  const bridge = module.exports as Bridge;
  // This also keeps it loaded when a worker ends, as the threads of native code need.
  const [handle] = bridge.openLibrary(libraryPath(triple, file), RTLD_NOW);
  const cpu = CPUS[triple.os](triple, bridge);
  return { triple, cpu, pageSize: bridge.pageSize(), stackEnd: bridge.stackEnd(), bridge, handle };
}
