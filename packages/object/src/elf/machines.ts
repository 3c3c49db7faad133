/** What each architecture's supplement to the System V ABI says of its objects. */
import type { ObjectFile, Section } from "../object-file.ts";
import { LOW_PARTS, RelocationKind } from "../relocation-kind.ts";
import type { RelocationRow } from "./format.ts";
import { spellInPairs } from "./riscv64/pairs.ts";

export interface ElfMachine {
  /** Its number in the header. */
  readonly number: number;
  /** The flags there. */
  readonly flags?: number;
  /** The type of `.eh_frame`. */
  readonly unwindType: number;
  readonly relocations: Readonly<Partial<Record<RelocationKind, number>>>;
  /** Where one relocation may take several in the file, or another symbol than its own, gives what is written. */
  readonly spell?: (object: ObjectFile, section: Section, rows: readonly RelocationRow[]) => RelocationRow[];
  /** Other numbers that are read as one of those kinds. */
  readonly synonyms: Readonly<Record<number, RelocationKind>>;
  /** Those that only code for a fixed address has. */
  readonly fixedAddress: readonly number[];
}

export const ELF_MACHINES: Readonly<Record<ObjectFile["arch"], ElfMachine>> = {
  x86_64: {
    number: 62,
    unwindType: 0x7000_0001,
    relocations: {
      [RelocationKind.Absolute64]: 1, // R_X86_64_64
      [RelocationKind.Relative32]: 2, // R_X86_64_PC32
      [RelocationKind.Relative64]: 24, // R_X86_64_PC64
      [RelocationKind.Call]: 4, // R_X86_64_PLT32
      [RelocationKind.Got]: 9, // R_X86_64_GOTPCREL
      [RelocationKind.GotLoad]: 42, // R_X86_64_REX_GOTPCRELX
      [RelocationKind.ThreadIndex]: 19, // R_X86_64_TLSGD
      [RelocationKind.ThreadOffset]: 22, // R_X86_64_GOTTPOFF
      // A section that is not loaded has address zero.
      [RelocationKind.SectionOffset32]: 10, // R_X86_64_32
      [RelocationKind.ThreadBlock64]: 17, // R_X86_64_DTPOFF64
      [RelocationKind.ThreadModule]: 20, // R_X86_64_TLSLD
      [RelocationKind.ThreadBlock32]: 21, // R_X86_64_DTPOFF32
      [RelocationKind.ThreadLocal32]: 23, // R_X86_64_TPOFF32
    },
    // R_X86_64_GOTPC32, whose symbol is the table, and R_X86_64_GOTPCRELX.
    synonyms: { 26: RelocationKind.Relative32, 41: RelocationKind.Got },
    fixedAddress: [10, 11],
  },
  aarch64: {
    number: 183,
    unwindType: 1,
    relocations: {
      [RelocationKind.Absolute64]: 257, // R_AARCH64_ABS64
      [RelocationKind.SectionOffset32]: 258, // R_AARCH64_ABS32
      [RelocationKind.Relative64]: 260, // R_AARCH64_PREL64
      [RelocationKind.Relative32]: 261, // R_AARCH64_PREL32
      [RelocationKind.Page]: 275, // R_AARCH64_ADR_PREL_PG_HI21
      [RelocationKind.PageOffset]: 277, // R_AARCH64_ADD_ABS_LO12_NC
      [RelocationKind.Jump26]: 282, // R_AARCH64_JUMP26
      [RelocationKind.Call26]: 283, // R_AARCH64_CALL26
      [RelocationKind.PageOffset64]: 286, // R_AARCH64_LDST64_ABS_LO12_NC
      [RelocationKind.GotPage]: 311, // R_AARCH64_ADR_GOT_PAGE
      [RelocationKind.GotPageOffset]: 312, // R_AARCH64_LD64_GOT_LO12_NC
      [RelocationKind.ThreadPage]: 541, // R_AARCH64_TLSIE_ADR_GOTTPREL_PAGE21
      [RelocationKind.ThreadPageOffset]: 542, // R_AARCH64_TLSIE_LD64_GOTTPREL_LO12_NC
      [RelocationKind.DescriptorPage]: 562, // R_AARCH64_TLSDESC_ADR_PAGE21
      [RelocationKind.DescriptorLoad]: 563, // R_AARCH64_TLSDESC_LD64_LO12
      [RelocationKind.DescriptorAdd]: 564, // R_AARCH64_TLSDESC_ADD_LO12
      [RelocationKind.DescriptorCall]: 569, // R_AARCH64_TLSDESC_CALL
      [RelocationKind.Near21]: 274, // R_AARCH64_ADR_PREL_LO21
      [RelocationKind.Near14]: 279, // R_AARCH64_TSTBR14
      [RelocationKind.Near19]: 280, // R_AARCH64_CONDBR19
      [RelocationKind.GotOffset15]: 313, // R_AARCH64_LD64_GOTPAGE_LO15
      [RelocationKind.ThreadLocalHigh]: 549, // R_AARCH64_TLSLE_ADD_TPREL_HI12
      [RelocationKind.ThreadLocalLow]: 551, // R_AARCH64_TLSLE_ADD_TPREL_LO12_NC
    },
    // R_AARCH64_LDSTn_ABS_LO12_NC for the other sizes, and R_AARCH64_TLSLE_LDSTn_TPREL_LO12_NC.
    synonyms: Object.fromEntries([
      ...[278, 284, 285, 299].map((type) => [type, RelocationKind.PageOffset] as const),
      ...[553, 555, 557, 559, 571].map((type) => [type, RelocationKind.ThreadLocalLow] as const),
    ]),
    fixedAddress: [258, 259, 263, 264, 265, 266, 267, 268, 269],
  },
  riscv64: {
    number: 243,
    // Compressed instructions, and doubles passed in registers.
    flags: 0x5,
    unwindType: 1,
    relocations: {
      [RelocationKind.SectionOffset32]: 1, // R_RISCV_32
      [RelocationKind.Absolute64]: 2, // R_RISCV_64
      [RelocationKind.ThreadBlock32]: 8, // R_RISCV_TLS_DTPREL32
      [RelocationKind.ThreadBlock64]: 9, // R_RISCV_TLS_DTPREL64
      [RelocationKind.Branch]: 16, // R_RISCV_BRANCH
      [RelocationKind.Jump]: 17, // R_RISCV_JAL
      [RelocationKind.CallPair]: 19, // R_RISCV_CALL_PLT
      [RelocationKind.GotHigh]: 20, // R_RISCV_GOT_HI20
      [RelocationKind.ThreadOffsetHigh]: 21, // R_RISCV_TLS_GOT_HI20
      [RelocationKind.ThreadIndexHigh]: 22, // R_RISCV_TLS_GD_HI20
      [RelocationKind.RelativeHigh]: 23, // R_RISCV_PCREL_HI20
      ...Object.fromEntries(Object.values(LOW_PARTS).map((kind) => [kind, 24])), // R_RISCV_PCREL_LO12_I
      [RelocationKind.ThreadLocalHigh]: 29, // R_RISCV_TPREL_HI20
      [RelocationKind.ThreadLocalLow]: 30, // R_RISCV_TPREL_LO12_I
      [RelocationKind.Relative64]: 36, // R_RISCV_ADD64
      [RelocationKind.ShortBranch]: 44, // R_RISCV_RVC_BRANCH
      [RelocationKind.ShortJump]: 45, // R_RISCV_RVC_JUMP
      [RelocationKind.Relative32]: 57, // R_RISCV_32_PCREL
    },
    spell: spellInPairs,
    // R_RISCV_CALL, R_RISCV_TPREL_LO12_S and R_RISCV_PLT32.
    synonyms: { 18: RelocationKind.CallPair, 31: RelocationKind.ThreadLocalLow, 59: RelocationKind.Relative32 },
    fixedAddress: [1, 26, 27, 28],
  },
};
