/**
 * Variadic arguments, laid out in memory as a convention does it: a C front end reads a `va_list` with plain loads, so
 * the interpreter cannot keep them in a form of its own.
 */
import { sizeOfMember } from "@rucc/base/internal";
import type { ConventionName, Signature } from "../signature.ts";
import { Fault } from "./error.ts";
import { AAPCS64, goesByReference } from "./va-list/aapcs64.ts";
import type { VaListLayout } from "./va-list/layout.ts";
import { pointerList } from "./va-list/pointer.ts";
import { SYSV } from "./va-list/sysv.ts";
import { WIN64 } from "./va-list/win64.ts";

/**
 * What a signature that names no convention may have. Most systems have only one, which no signature names. With `other`,
 * everything runs but a variadic function.
 */
export type DefaultConvention = Exclude<ConventionName, "tail"> | "aapcs64" | "apple" | "lp64d" | "other";

function refuse(): never {
  throw new Fault(
    "unsupported",
    "the interpreter does not know this target's va_list; it knows those of x86-64 and RISC-V, and of AArch64 on Linux and macOS",
  );
}

export const VA_LIST_LAYOUTS: Readonly<Record<DefaultConvention, VaListLayout>> = {
  sysv: SYSV,
  win64: WIN64,
  aapcs64: AAPCS64,
  apple: pointerList(goesByReference),
  lp64d: pointerList((type) => sizeOfMember(type) > 16),
  other: {
    get size() {
      return refuse();
    },
    spill: refuse,
    next: refuse,
  },
};

/** The tail convention has no list of its own. */
export function vaListOf({ convention }: Signature, byDefault: DefaultConvention): VaListLayout {
  return VA_LIST_LAYOUTS[convention === undefined || convention === "tail" ? byDefault : convention];
}

/** The first row that fits. */
const CONVENTIONS: readonly (readonly [RegExp, DefaultConvention])[] = [
  [/^$/, "sysv"],
  [/x32|ilp32/, "other"],
  [/^(x86_64|amd64)-(.*-)?(windows|win32|mingw32|cygwin|uefi)/, "win64"],
  [/^(x86_64h?|amd64)-/, "sysv"],
  [/^(aarch64|arm64)-(.*-)?(linux|(free|net|open)bsd|none)/, "aapcs64"],
  [/^(aarch64|arm64)-apple-/, "apple"],
  [/^riscv64(gc)?-/, "lp64d"],
];

export function conventionOfTriple(triple: string): DefaultConvention {
  return CONVENTIONS.find(([pattern]) => pattern.test(triple))?.[1] ?? "other";
}
