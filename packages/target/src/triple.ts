import type { Arch, Os, System } from "./system.ts";
import { GLIBC, MUSL } from "./systems/linux.ts";
import { MACOS } from "./systems/macos.ts";
import { MINGW, MSVC } from "./systems/windows.ts";

/** The parts of a target triple that decide what code looks like. The vendor does not. */
export interface Triple {
  readonly text: string;
  readonly arch: Arch;
  readonly os: Os;
  readonly system: System;
  /** The same for every spelling of one target. */
  readonly canonical: string;
  /** Whether C's types are those of Microsoft's compiler. */
  readonly msvc: boolean;
}

const ARCHES = new Map<string, Arch>([
  ["x86_64", "x86_64"],
  ["amd64", "x86_64"],
  ["aarch64", "aarch64"],
  ["arm64", "aarch64"],
  ["riscv64", "riscv64"],
  ["riscv64gc", "riscv64"],
]);

const SYSTEMS = [GLIBC, MUSL, MINGW, MSVC, MACOS];

/** Reads a triple such as `x86_64-unknown-linux-gnu`. One that names anything unknown gives undefined. */
export function parseTriple(text: string): Triple | undefined {
  const [first, ...rest] = text.split("-");
  const arch = ARCHES.get(first);
  const system = SYSTEMS.find(({ spelling }) => spelling.test(rest.join("-")));
  if (arch === undefined || system === undefined) return undefined;
  const { os, environment } = system;
  return { text, arch, os, system, canonical: `${arch}-${os}-${environment}`, msvc: environment === "msvc" };
}
