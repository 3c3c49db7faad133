/** Writes `.eh_frame`: a common entry for each personality routine, and an entry for each function with its call frame instructions. */
import type { Name } from "@rucc/base";
import { type ByteBuffer, encodeUtf8 } from "@rucc/base/internal";
import { RelocationKind, type Section } from "@rucc/object";
import type { CompiledFunction } from "../compiled-function.ts";
import type { InstructionWriter } from "../instruction-writer.ts";
import { CallFrames, describeEntry, type UnwindSink } from "./call-frames.ts";

enum Cfa {
  Nop = 0x00,
  AdvanceLoc1 = 0x02,
  AdvanceLoc2 = 0x03,
  AdvanceLoc4 = 0x04,
  OffsetExtended = 0x05,
  RestoreExtended = 0x06,
  RememberState = 0x0a,
  RestoreState = 0x0b,
  DefCfa = 0x0c,
  DefCfaRegister = 0x0d,
  DefCfaOffset = 0x0e,
  // These carry an operand in their low six bits.
  AdvanceLoc = 0x40,
  Offset = 0x80,
  Restore = 0xc0,
}

const WORD = 8;
/** Higher numbers do not fit in an opcode. */
const MAX_INLINE_REGISTER = 63;
/** An address is a distance from its field. By its size, this is how the common entry says so, and its relocation. */
export const ADDRESS_FORMS = { 4: [0x1b, RelocationKind.Relative32], 8: [0x10, RelocationKind.Relative64] } as const;
/** A 4-byte distance to a word that has the address. */
export const THROUGH_WORD = 0x9b;

/** A function's table of calls. */
export interface PlacedTable {
  readonly section: Section;
  readonly offset: number;
  readonly personality: Name;
  /** Fills a field with the distance to a word that has the routine's address. */
  readonly referToPersonality: (section: Section, offset: number) => void;
}

export class EhFrame implements UnwindSink {
  /** The offset in the function that the next instructions describe. */
  private location = 0;
  private readonly architecture: InstructionWriter;
  private readonly section: Section;
  private readonly out: ByteBuffer;
  private readonly addressSize: 4 | 8;
  private entryStart = 0;
  private described = 0;
  /** By personality, where its common entry starts. */
  private readonly commonEntries = new Map<Name | undefined, number>();

  constructor(section: Section, architecture: InstructionWriter, addressSize: 4 | 8) {
    this.addressSize = addressSize;
    this.architecture = architecture;
    this.section = section;
    this.out = section.contents;
    section.alignTo(WORD);
  }

  addFunction(
    { bytes: { length: size }, frame, poppedSize }: CompiledFunction,
    code: Section,
    start: number,
    table?: PlacedTable,
  ): void {
    const { out, addressSize } = this;
    const common = this.commonEntries.get(table?.personality) ?? this.addCommonEntry(table);
    // The identifier is the distance back to the common entry.
    this.beginEntry(out.length + 4 - common);
    this.address(code, start);
    out.u32(size);
    out.repeat(0, addressSize - 4);
    // The length of what augments the entry.
    out.u8(table === undefined ? 0 : addressSize);
    if (table !== undefined) this.address(table.section, table.offset);
    const frames = new CallFrames(this, this.architecture, poppedSize);
    for (const step of frame) {
      this.location = step.end;
      if (step.end < size) frames.describe(step);
    }
    this.endEntry();
  }

  private addCommonEntry(table: PlacedTable | undefined): number {
    const { out, architecture } = this;
    const [encoding] = ADDRESS_FORMS[this.addressSize];
    this.beginEntry(0);
    this.commonEntries.set(table?.personality, this.entryStart);
    out.u8(1);
    out.append(encodeUtf8(table === undefined ? "zR\0" : "zPLR\0"));
    // Code offsets count bytes and stack offsets count words downward; -8 is one byte as a signed LEB128.
    out.u8(1);
    out.u8(-WORD & 0x7f);
    out.u8(architecture.returnAddress);
    out.u8(table === undefined ? 1 : 7);
    if (table !== undefined) {
      out.u8(THROUGH_WORD);
      table.referToPersonality(this.section, out.length);
      out.u32(0);
      out.u8(encoding);
    }
    out.u8(encoding);
    describeEntry(this, architecture);
    this.endEntry();
    return this.entryStart;
  }

  private address(section: Section, offset: number): void {
    this.section.relocate(this.out.length, ADDRESS_FORMS[this.addressSize][1], section.start, offset);
    this.out.repeat(0, this.addressSize);
  }

  private endEntry(): void {
    this.out.align(WORD, Cfa.Nop);
    this.out.patch32(this.entryStart, this.out.length - this.entryStart - 4);
  }

  defineCfa(reg: number, offset: number): void {
    this.instruction(Cfa.DefCfa);
    this.out.uleb128(reg);
    this.out.uleb128(offset);
  }

  defineCfaRegister(reg: number): void {
    this.instruction(Cfa.DefCfaRegister);
    this.out.uleb128(reg);
  }

  defineCfaOffset(offset: number): void {
    this.instruction(Cfa.DefCfaOffset);
    this.out.uleb128(offset);
  }

  saved(reg: number, depth: number): void {
    this.aboutRegister(Cfa.Offset, Cfa.OffsetExtended, reg);
    this.out.uleb128(depth / WORD);
  }

  restored(reg: number): void {
    this.aboutRegister(Cfa.Restore, Cfa.RestoreExtended, reg);
  }

  rememberState(): void {
    this.instruction(Cfa.RememberState);
  }

  restoreState(): void {
    this.instruction(Cfa.RestoreState);
  }

  private aboutRegister(short: Cfa, extended: Cfa, reg: number): void {
    this.instruction(reg > MAX_INLINE_REGISTER ? extended : short | reg);
    if (reg > MAX_INLINE_REGISTER) this.out.uleb128(reg);
  }

  private beginEntry(identifier: number): void {
    this.entryStart = this.out.length;
    this.location = this.described = 0;
    this.out.u32(0);
    this.out.u32(identifier);
  }

  private instruction(opcode: number): void {
    const { out } = this;
    const advance = this.location - this.described;
    this.described = this.location;
    if (advance >= 0x1_0000) {
      out.u8(Cfa.AdvanceLoc4);
      out.u32(advance);
    } else if (advance >= 0x100) {
      out.u8(Cfa.AdvanceLoc2);
      out.u16(advance);
    } else if (advance >= 0x40) {
      out.u8(Cfa.AdvanceLoc1);
      out.u8(advance);
    } else if (advance > 0) {
      out.u8(Cfa.AdvanceLoc | advance);
    }
    out.u8(opcode);
  }
}
