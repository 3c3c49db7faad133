export type Arch = "x86_64" | "aarch64" | "riscv64";
export type Os = "linux" | "windows" | "darwin";

/** The parts of a target triple that decide what code looks like. The vendor does not. */
export interface Triple {
  readonly text: string;
  readonly arch: Arch;
  readonly os: Os;
  /** Whether C's types are those of Microsoft's compiler. */
  readonly msvc: boolean;
}

const ARCHES = new Map<string, Arch>([
  ["x86_64", "x86_64"],
  ["amd64", "x86_64"],
  ["aarch64", "aarch64"],
  ["arm64", "aarch64"],
  ["riscv64", "riscv64"],
]);

const SYSTEMS: readonly (readonly [RegExp, Os])[] = [
  [/^(\w+-)?linux(-gnu|-musl)?$/, "linux"],
  [/^(\w+-)?(windows(-gnu|-msvc[\d.]*)?|mingw32)$/, "windows"],
  [/^apple-(darwin|macosx?)[\d.]*$/, "darwin"],
];

/** Reads a triple such as `x86_64-unknown-linux-gnu`. One that names anything unknown gives undefined. */
export function parseTriple(text: string): Triple | undefined {
  const [first, ...rest] = text.split("-");
  const arch = ARCHES.get(first);
  const os = SYSTEMS.find(([pattern]) => pattern.test(rest.join("-")))?.[1];
  return arch === undefined || os === undefined
    ? undefined
    : { text, arch, os, msvc: /windows(-msvc[\d.]*)?$/.test(text) };
}
