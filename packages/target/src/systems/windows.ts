import type { System } from "../system.ts";

export const MINGW: System = {
  os: "windows",
  environment: "gnu",
  spelling: /^(\w+-)?(windows-gnu|mingw32)$/,
  format: "coff",
  long: "i32",
  wchar: "i16",
  hasQuadMath: false,
  lacks: /^exp10/,
  threadHelper: "_tls_index",
  maxThreadAlign: 16,
  hasPreemption: false,
  libraryFiles: ["lib*.dll.a", "*.dll.a", "lib*.a", "*.lib", "lib*.dll", "*.dll"],
  cLibraryParts: ["c", "m", "ucrt", "ucrtbase", "kernel32", "gcc"],
  libraryFolders: { x86_64: ["C:/Windows/System32"] },
};

export const MSVC: System = {
  ...MINGW,
  environment: "msvc",
  spelling: /^(\w+-)?windows(-msvc[\d.]*)?$/,
  lacks: /^(exp10|ldexpf|frexpf|__powi|__atomic)/,
};
