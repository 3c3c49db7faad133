import { AARCH64 } from "./aarch64/patcher.ts";
import type { ObjectFile } from "./object-file.ts";
import type { Patcher } from "./patcher.ts";
import { RISCV64 } from "./riscv64/patcher.ts";
import { X86_64 } from "./x86_64/patcher.ts";

export const PATCHERS: Readonly<Record<ObjectFile["arch"], Patcher>> = {
  x86_64: X86_64,
  aarch64: AARCH64,
  riscv64: RISCV64,
};
