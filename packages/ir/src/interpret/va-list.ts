/**
 * Variadic arguments, laid out in memory as a convention does it: a C front end reads a `va_list` with plain loads, so
 * the interpreter cannot keep them in a form of its own.
 */
import type { ConventionName } from "../signature.ts";
import { AAPCS64 } from "./va-list/aapcs64.ts";
import type { VaListLayout } from "./va-list/layout.ts";
import { SYSV } from "./va-list/sysv.ts";
import { WIN64 } from "./va-list/win64.ts";

/** What a signature that names no convention may have. AArch64 has only one, so no signature names that. */
export type DefaultConvention = ConventionName | "aapcs64";

export const VA_LIST_LAYOUTS: Readonly<Record<DefaultConvention, VaListLayout>> = {
  sysv: SYSV,
  win64: WIN64,
  aapcs64: AAPCS64,
};

export function conventionOfTriple(triple: string): DefaultConvention {
  if (/^(aarch64|arm64)-.*linux/.test(triple)) return "aapcs64";
  return /-(windows|mingw32)/.test(triple) ? "win64" : "sysv";
}
