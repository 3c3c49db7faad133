/** Tells what a file is from its first bytes. */
import { ARCHIVE_MAGIC } from "./archive.ts";
import type { InputFile } from "./input-file.ts";
import type { ObjectFile } from "./object-file.ts";

export type Format = "elf" | "coff" | "mach-o";

export interface Identity {
  readonly format: Format;
  /** Undefined for one that rucc has no code for. */
  readonly arch: ObjectFile["arch"] | undefined;
}

/** Each matches one character for each byte. The first that fits says what the file is. */
const SIGNATURES: readonly (readonly [RegExp, Format, Identity["arch"]])[] = [
  [/^\x7fELF\x02\x01.{12}\x3e\0/s, "elf", "x86_64"],
  [/^\x7fELF\x02\x01.{12}\xb7\0/s, "elf", "aarch64"],
  [/^\x7fELF\x02\x01.{12}\xf3\0/s, "elf", "riscv64"],
  [/^\x7fELF/, "elf", undefined],
  [/^\xcf\xfa\xed\xfe\x0c\0\0\x01[\0\x01]|^--- !tapi-tbd/, "mach-o", "aarch64"],
  [/^[\xce\xcf]\xfa\xed\xfe/, "mach-o", undefined],
  // An ordinary object; then a big one, or an entry of an import library; then an image, which names its machine later.
  [/^\x64\x86|^\0\0\xff\xff..\x64\x86|^MZ/s, "coff", "x86_64"],
  [/^(\x4c\x01|\x64\xaa|\0\0\xff\xff)/, "coff", undefined],
];

const OTHERS = [
  ["BC\xc0\xde", "LLVM bitcode", "compile it without -flto"],
  ["\xde\xc0\x17\x0b", "LLVM bitcode", "compile it without -flto"],
  ["!<thin>\n", "the members of a thin archive", "make it without T"],
] as const;

export const FORMAT_NAMES = { elf: "ELF", coff: "COFF", "mach-o": "Mach-O" } as const;
export const ARCH_NAMES = { x86_64: "x86-64", aarch64: "AArch64", riscv64: "RISC-V" } as const;

export function isArchive(file: InputFile): boolean {
  return file.startsWith(ARCHIVE_MAGIC);
}

export function identify(file: InputFile): Identity | undefined {
  const other = OTHERS.find(([magic]) => file.startsWith(magic));
  if (other !== undefined) throw file.unsupported(other[1], other[2]);
  const head = String.fromCharCode(...file.bytes.subarray(0, 20));
  const [, format, arch] = SIGNATURES.find(([pattern]) => pattern.test(head)) ?? [];
  return format && { format, arch };
}
