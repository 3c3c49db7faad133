/** Executables for AArch64 Linux. Numbers are those of ELF for the Arm 64-bit Architecture. */
import { alignUp, type ByteBuffer } from "@rucc/base/internal";
import { ELF_MACHINES } from "../elf-machines.ts";
import { type ObjectSymbol, RelocationKind, type Section } from "../object-file.ts";
import type { Architecture } from "./architecture.ts";
import { startObject, type StartSymbols } from "./start.ts";

const { Relative32, Relative64, Call26, Jump26, Page, PageOffset, PageOffset64 } = RelocationKind;
const { GotPage, GotPageOffset, ThreadPage, ThreadPageOffset } = RelocationKind;
const PAGE = 4096;
const ADRP = 0x9000_0000;
const LDR = 0xf940_0000;
/** The thread pointer points at two words of the C library's, and the executable's thread-locals follow them. */
const THREAD_CONTROL_SIZE = 16;

export const AARCH64: Architecture = {
  name: "AArch64",
  machine: ELF_MACHINES.aarch64.number,
  // The largest that a kernel may use.
  pageSize: 0x1_0000,
  interpreter: "/lib/ld-linux-aarch64.so.1",
  libraryFolders: [
    ...["/usr/local/lib", "/usr/lib", "/lib"].map((lib) => `${lib}/aarch64-linux-gnu`),
    // Debian's libraries for cross-compiling come before any that may be the host's.
    ...["/usr/aarch64-linux-gnu/lib", "/usr/local/lib", "/usr/lib64", "/usr/lib", "/lib64", "/lib"],
  ],
  loaderRelocations: { absolute: 257, copy: 1024, address: 1025, call: 1026, relative: 1027, threadOffset: 1030 },
  references: {
    ...{ [Relative32]: "direct", [Relative64]: "direct", [Page]: "direct", [PageOffset]: "direct" },
    ...{ [PageOffset64]: "direct", [Call26]: "call", [Jump26]: "call" },
    ...{ [GotPage]: "address", [GotPageOffset]: "address" },
    ...{ [ThreadPage]: "threadOffset", [ThreadPageOffset]: "threadOffset" },
  },
  reach: 2 ** 32,
  stubSize: 12,
  trap: 0,
  patch,

  writeStub(out, place, slot) {
    const at = out.length;
    out.u32(ADRP + 16); // adrp x16, slot
    out.u32(LDR + (16 << 5) + 17); // ldr x17, [x16, slot]
    out.u32(0xd61f_0220); // br x17
    patch(out, at, Page, slot, place);
    patch(out, at + 4, PageOffset64, slot, place + 4);
  },

  threadBlockOffset: (_, align) => alignUp(THREAD_CONTROL_SIZE, align),
  startObject: () => startObject("aarch64", [31, 30], writeStart),
};

function patch(file: ByteBuffer, field: number, kind: RelocationKind, target: number, place: number): boolean {
  const insert = (bits: number): void => {
    for (let index = 0; index < 4; index++) file.bytes[field + index] |= bits >> (8 * index);
  };
  const fits = (value: number, bits: number): boolean => value >= -(2 ** (bits - 1)) && value < 2 ** (bits - 1);
  const distance = target - place;
  if (kind === Relative32 || kind === Relative64) {
    file.patch32(field, distance | 0);
    if (kind === Relative64) file.patch32(field + 4, Math.floor(distance / 2 ** 32));
    return kind === Relative64 || fits(distance, 32);
  }
  if (kind === Call26 || kind === Jump26) {
    insert((distance >> 2) & 0x3ff_ffff);
    return fits(distance, 28);
  }
  if (kind === Page || kind === GotPage || kind === ThreadPage) {
    const pages = Math.floor(target / PAGE) - Math.floor(place / PAGE);
    insert(((pages & 3) << 29) | (((pages >> 2) & 0x7_ffff) << 5));
    return fits(pages, 21);
  }
  insert(((target & (PAGE - 1)) >> (kind === PageOffset ? 0 : 3)) << 10);
  return true;
}

function writeStart(code: Section, { main, init, startMain }: StartSymbols): void {
  const emit = (word: number, kind?: RelocationKind, symbol?: ObjectSymbol): void => {
    if (kind !== undefined && symbol !== undefined) code.relocate(code.size, kind, symbol, 0);
    code.contents.u32(word);
  };
  const loadAddress = (reg: number, symbol: ObjectSymbol): void => {
    emit(ADRP + reg, GotPage, symbol);
    emit(LDR + (reg << 5) + reg, GotPageOffset, symbol);
  };

  // __libc_start_main(main, argc, argv, init, fini, the loader's finaliser, the top of the stack)
  emit(0xd280_001d); // mov x29, #0
  emit(0xaa00_03e5); // mov x5, x0
  loadAddress(0, main);
  emit(0xf940_03e1); // ldr x1, [sp]
  emit(0x9100_23e2); // add x2, sp, #8
  loadAddress(3, init);
  emit(0xd280_0004); // mov x4, #0
  emit(0x9100_03e6); // mov x6, sp
  emit(0x9400_0000, Call26, startMain); // bl
  emit(0); // udf
}
