/** Executables for x86-64 Linux. Numbers are those of the System V ABI's AMD64 supplement. */
import { alignUp } from "@rucc/base/internal";
import { ELF_MACHINES } from "../elf-machines.ts";
import { type ObjectSymbol, RelocationKind, type Section } from "../object-file.ts";
import type { Architecture } from "./architecture.ts";
import { startObject, type StartSymbols } from "./start.ts";

const REACH = 2 ** 31;
const LEA = 0x8d;
const JUMP_SIZE = 6;

export const X86_64: Architecture = {
  name: "x86-64",
  machine: ELF_MACHINES.x86_64.number,
  pageSize: 4096,
  interpreter: "/lib64/ld-linux-x86-64.so.2",
  libraryFolders: ["/usr/local/lib", "/usr/lib", "/lib"].flatMap((lib) => [`${lib}/x86_64-linux-gnu`, `${lib}64`, lib]),
  loaderRelocations: { absolute: 1, copy: 5, address: 6, call: 7, relative: 8, threadOffset: 18 },
  references: {
    [RelocationKind.Relative32]: "direct",
    [RelocationKind.Relative64]: "direct",
    [RelocationKind.Call]: "call",
    [RelocationKind.Got]: "address",
    [RelocationKind.GotLoad]: "address",
    [RelocationKind.ThreadOffset]: "threadOffset",
  },
  reach: REACH,
  stubSize: 8,
  trap: 0xcc,

  patch(file, field, kind, target, place) {
    const distance = target - place;
    file.patch32(field, distance | 0);
    if (kind !== RelocationKind.Relative64) return distance >= -REACH && distance < REACH;
    file.patch32(field + 4, Math.floor(distance / 2 ** 32));
    return true;
  },

  relaxation: {
    kind: RelocationKind.GotLoad,
    apply(file, field) {
      // The opcode comes before the ModRM byte.
      file.bytes[field - 2] = LEA;
    },
  },

  writeStub(out, place, slot) {
    out.append(Uint8Array.of(0xff, 0x25)); // jmp *slot(%rip)
    out.u32(slot - place - JUMP_SIZE);
    out.append(Uint8Array.of(0x66, 0x90)); // nop
  },

  threadBlockOffset: (size, align) => -alignUp(size, align),
  startObject: () => startObject("x86_64", [7, 16], writeStart),
};

function writeStart(code: Section, { main, init, startMain }: StartSymbols): void {
  const emit = (bytes: readonly number[], operand?: ObjectSymbol): void => {
    code.contents.append(Uint8Array.from(bytes));
    if (operand === undefined) return;
    code.relocate(code.size, RelocationKind.Got, operand, -4);
    code.contents.u32(0);
  };

  // __libc_start_main(main, argc, argv, init, fini, the loader's finaliser, the top of the stack)
  emit([0x31, 0xed]); // xor %ebp, %ebp
  emit([0x49, 0x89, 0xd1]); // mov %rdx, %r9
  emit([0x5e]); // pop %rsi
  emit([0x48, 0x89, 0xe2]); // mov %rsp, %rdx
  emit([0x48, 0x83, 0xe4, 0xf0]); // and $-16, %rsp
  emit([0x50, 0x54]); // push %rax; push %rsp
  emit([0x45, 0x31, 0xc0]); // xor %r8d, %r8d
  emit([0x48, 0x8b, 0x0d], init); // mov init, %rcx
  emit([0x48, 0x8b, 0x3d], main); // mov main, %rdi
  emit([0xff, 0x15], startMain); // call
  emit([0xf4]); // hlt
}
