/** Programs for RISC-V Linux. Numbers are those of the RISC-V ELF psABI. */
import { glibcForRiscv64 } from "../../libraries/linux-riscv64.ts";
import type { ObjectSymbol, Section } from "../../object-file.ts";
import { RelocationKind } from "../../relocation-kind.ts";
import { RiscvReader } from "../riscv64/reader.ts";
import type { Port } from "./port.ts";
import { startObject, type StartSymbols } from "./start.ts";

const [A0, A3] = [10, 13];

export const RISCV64: Port = {
  pageSize: 4096,
  interpreter: "/lib/ld-linux-riscv64-lp64d.so.1",
  loaderRelocations: {
    absolute: 2,
    copy: 4,
    address: 2,
    call: 5,
    relative: 3,
    threadOffset: 11,
    threadModule: 7,
    threadBlockOffset: 9,
    threadDescriptor: 12,
  },
  hasDescriptors: false,
  threadBlockBias: 0x800,
  libraries: glibcForRiscv64,
  Reader: RiscvReader,
  threadBlockOffset: () => 0,
  startObject: () => startObject("riscv64", [2, 1], writeStart),
};

function writeStart(code: Section, { main, init, startMain }: StartSymbols): void {
  const emit = (...words: number[]): void => {
    for (const word of words) code.contents.u32(word);
  };
  const loadAddress = (reg: number, symbol: ObjectSymbol): void => {
    code.relocate(code.size, RelocationKind.GotHigh, symbol, 0);
    code.relocate(code.size + 4, RelocationKind.GotLow, symbol, 4);
    emit(0x0017 | (reg << 7), 0x3003 | (reg << 7) | (reg << 15)); // auipc; ld
  };

  // __libc_start_main(main, argc, argv, init, fini, the loader's finaliser, the top of the stack)
  emit(0x0005_0793); // mv a5, a0
  loadAddress(A0, main);
  emit(0x0001_3583); // ld a1, 0(sp)
  emit(0x0081_0613); // addi a2, sp, 8
  loadAddress(A3, init);
  emit(0x0000_0713); // li a4, 0
  emit(0x0001_0813); // mv a6, sp
  code.relocate(code.size, RelocationKind.CallPair, startMain, 0);
  emit(0x0000_0097, 0x0000_80e7); // call
  emit(0); // unimp
}
