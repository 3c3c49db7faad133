/** What goes in a field, for a symbol S, an addend A and the field's own address P. */
export enum RelocationKind {
  /** S + A, in 8 bytes. */
  Absolute64,
  /** S + A - P, in 4 or 8 bytes. */
  Relative32,
  Relative64,
  /** As Relative32, through a stub if S is in another library. */
  Call,
  /** As Relative32, to S's entry in the global offset table. */
  Got,
  /** The same, from a 64-bit load that the linker may turn into an address calculation. */
  GotLoad,
  /** As Relative32, to the entry that holds S's distance from the thread pointer. */
  ThreadOffset,
  /** S + A, in 4 bytes, counted from the start of the image. */
  ImageOffset,
  /** The same, from the start of the section that the linker puts S in. For ELF, that must be a debug section. */
  SectionOffset32,

  // These are fields of AArch64 instructions. An address is a 4 KiB page, relative to P's, and an offset in it.
  /** As Call, in a `bl` and in a `b`. */
  Call26,
  Jump26,
  Page,
  /** In an `add` or any load or store, and in a 64-bit load. */
  PageOffset,
  PageOffset64,
  /** The same for the table entries of Got and ThreadOffset. */
  GotPage,
  GotPageOffset,
  ThreadPage,
  ThreadPageOffset,
  /** The four instructions that call a thread-local's descriptor: `adrp`, `ldr`, `add` and `blr`. */
  DescriptorPage,
  DescriptorLoad,
  DescriptorAdd,
  DescriptorCall,

  /** On x86-64, as Relative32, to the two entries that `__tls_get_addr` takes for S. The call must come next. */
  ThreadIndex,

  // rucc's own code has none of these, but other compilers' does.
  /** As ThreadIndex, for the start of this file's thread-locals; and S + A counted from there, in 4 or 8 bytes. */
  ThreadModule,
  ThreadBlock32,
  ThreadBlock64,
  /** S + A counted from the thread pointer: in 4 bytes, and in the two instructions that add its parts. */
  ThreadLocal32,
  ThreadLocalHigh,
  ThreadLocalLow,
  /** On AArch64, S + A - P in a conditional branch or a load, in a `tbz`, and in an `adr`. */
  Near19,
  Near14,
  Near21,
  /** On AArch64, S's entry counted from the page of the table, in a 64-bit load. */
  GotOffset15,

  // These are fields of RISC-V instructions. A distance is a high part, in an `auipc`, and twelve low bits.
  /** As Call, in an `auipc` and the `jalr` after it. */
  CallPair,
  /**
   * The parts of Relative32, Got, ThreadOffset and ThreadIndex. A low part comes next after its high part among the
   * relocations, and its addend is greater by the distance between the two.
   */
  RelativeHigh,
  RelativeLow,
  GotHigh,
  GotLow,
  ThreadOffsetHigh,
  ThreadOffsetLow,
  ThreadIndexHigh,
  ThreadIndexLow,
  /** S + A - P in a branch and in a `jal`, and in the compressed form of each. Only other compilers' code has these. */
  Branch,
  Jump,
  ShortBranch,
  ShortJump,
}

/** By the high part of a distance, its low part. */
export const LOW_PARTS: Readonly<Partial<Record<RelocationKind, RelocationKind>>> = {
  [RelocationKind.RelativeHigh]: RelocationKind.RelativeLow,
  [RelocationKind.GotHigh]: RelocationKind.GotLow,
  [RelocationKind.ThreadOffsetHigh]: RelocationKind.ThreadOffsetLow,
  [RelocationKind.ThreadIndexHigh]: RelocationKind.ThreadIndexLow,
};

/** An entry of the global offset table, by what it holds. The last two are what the loader needs to find thread-locals. */
export type Entry = "address" | "threadOffset" | "threadDynamic" | "threadModule";

/** What a field stands for. An `offset` counts from somewhere other than the field, and `threadLocal` is one too. */
export type Reference = "absolute" | "offset" | "threadLocal" | "direct" | "call" | Entry;

/** A field that is a plain distance from its place also has its size in bytes. */
const ROWS: Readonly<Record<RelocationKind, readonly [Reference, distanceSize?: 4 | 8]>> = {
  [RelocationKind.Absolute64]: ["absolute"],
  [RelocationKind.Relative32]: ["direct", 4],
  [RelocationKind.Relative64]: ["direct", 8],
  [RelocationKind.Call]: ["call", 4],
  [RelocationKind.Got]: ["address", 4],
  [RelocationKind.GotLoad]: ["address", 4],
  [RelocationKind.ThreadOffset]: ["threadOffset", 4],
  [RelocationKind.ImageOffset]: ["offset"],
  [RelocationKind.SectionOffset32]: ["offset"],
  [RelocationKind.Call26]: ["call"],
  [RelocationKind.Jump26]: ["call"],
  [RelocationKind.Page]: ["direct"],
  [RelocationKind.PageOffset]: ["direct"],
  [RelocationKind.PageOffset64]: ["direct"],
  [RelocationKind.GotPage]: ["address"],
  [RelocationKind.GotPageOffset]: ["address"],
  [RelocationKind.ThreadPage]: ["threadOffset"],
  [RelocationKind.ThreadPageOffset]: ["threadOffset"],
  [RelocationKind.DescriptorPage]: ["threadDynamic"],
  [RelocationKind.DescriptorLoad]: ["threadDynamic"],
  [RelocationKind.DescriptorAdd]: ["threadDynamic"],
  [RelocationKind.DescriptorCall]: ["threadDynamic"],
  [RelocationKind.ThreadIndex]: ["threadDynamic", 4],
  [RelocationKind.ThreadModule]: ["threadModule", 4],
  [RelocationKind.ThreadBlock32]: ["threadLocal"],
  [RelocationKind.ThreadBlock64]: ["threadLocal"],
  [RelocationKind.ThreadLocal32]: ["threadLocal"],
  [RelocationKind.ThreadLocalHigh]: ["threadLocal"],
  [RelocationKind.ThreadLocalLow]: ["threadLocal"],
  [RelocationKind.Near19]: ["call"],
  [RelocationKind.Near14]: ["call"],
  [RelocationKind.Near21]: ["direct"],
  [RelocationKind.GotOffset15]: ["address"],
  [RelocationKind.CallPair]: ["call"],
  [RelocationKind.RelativeHigh]: ["direct"],
  [RelocationKind.RelativeLow]: ["direct"],
  [RelocationKind.GotHigh]: ["address"],
  [RelocationKind.GotLow]: ["address"],
  [RelocationKind.ThreadOffsetHigh]: ["threadOffset"],
  [RelocationKind.ThreadOffsetLow]: ["threadOffset"],
  [RelocationKind.ThreadIndexHigh]: ["threadDynamic"],
  [RelocationKind.ThreadIndexLow]: ["threadDynamic"],
  [RelocationKind.Branch]: ["call"],
  [RelocationKind.Jump]: ["call"],
  [RelocationKind.ShortBranch]: ["call"],
  [RelocationKind.ShortJump]: ["call"],
};

/** The fields of any other size than 4 bytes. */
const FIELD_SIZES: Readonly<Partial<Record<RelocationKind, number>>> = {
  [RelocationKind.Absolute64]: 8,
  [RelocationKind.Relative64]: 8,
  [RelocationKind.ThreadBlock64]: 8,
  [RelocationKind.CallPair]: 8,
  [RelocationKind.ShortBranch]: 2,
  [RelocationKind.ShortJump]: 2,
};

export function referenceOf(kind: RelocationKind): Reference {
  return ROWS[kind][0];
}

export function distanceSizeOf(kind: RelocationKind): 4 | 8 | undefined {
  return ROWS[kind][1];
}

export function fieldSizeOf(kind: RelocationKind): number {
  return FIELD_SIZES[kind] ?? 4;
}

const ENTRIES = new Set<Reference>(["address", "threadOffset", "threadDynamic", "threadModule"]);

export function isEntry(reference: Reference): reference is Entry {
  return ENTRIES.has(reference);
}

/** An entry belongs to a symbol, so a section and an offset cannot stand in for that. */
export function needsTableEntry(kind: RelocationKind): boolean {
  return isEntry(referenceOf(kind));
}
