import type { System } from "../system.ts";

const PREFIXES = ["/usr/local/lib", "/usr/lib", "/lib"];

/** Debian's libraries for cross-compiling come before any that may be the host's. */
function crossFolders(tuple: string): string[] {
  const common = ["/usr/local/lib", "/usr/lib64", "/usr/lib", "/lib64", "/lib"];
  return [...PREFIXES.map((lib) => `${lib}/${tuple}`), `/usr/${tuple}/lib`, ...common];
}

export const GLIBC: System = {
  os: "linux",
  environment: "gnu",
  spelling: /^(\w+-)?linux(-gnu)?$/,
  format: "elf",
  long: "i64",
  wchar: "i32",
  hasQuadMath: true,
  threadHelper: "__tls_get_addr",
  hasPreemption: true,
  libraryFiles: ["lib*.so", "lib*.a"],
  cLibraryParts: ["c", "m", "pthread", "dl", "rt", "util", "gcc", "gcc_s"],
  cLibraryFiles: ["libc.so.6", "libm.so.6", "libpthread.so.0", "libdl.so.2", "librt.so.1", "libgcc_s.so.1"],
  libraryFolders: {
    x86_64: PREFIXES.flatMap((lib) => [`${lib}/x86_64-linux-gnu`, `${lib}64`, lib]),
    aarch64: crossFolders("aarch64-linux-gnu"),
    riscv64: crossFolders("riscv64-linux-gnu"),
  },
};

export const MUSL: System = {
  ...GLIBC,
  environment: "musl",
  spelling: /^(\w+-)?linux-musl$/,
  hasQuadMath: false,
  libraryFolders: {},
};
