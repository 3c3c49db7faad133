/** Writes the file: its header, the segments that the loader maps, and the sections that a debugger reads. */
import { CompileError } from "@rucc/base";
import { alignUp, ByteBuffer, encodeUtf8 } from "@rucc/base/internal";
import { type Extent, type Layout, type OutputSection, Region } from "../../link/layout.ts";
import type { LinkSymbol } from "../../link/symbols.ts";
import { ET_DYN, FILE_HEADER_SIZE, IDENTITY, SECTION_HEADER_SIZE, SectionFlag, SectionType } from "../format.ts";
import { SEGMENT_HEADER_SIZE, SegmentType, SHN_LORESERVE, StringTable, WORD } from "../format.ts";
import type { ElfMachine } from "../machines.ts";
import type { Port } from "./port.ts";
import type { ElfRelocator } from "./relocator.ts";
import { assignAddresses, type Details, usualType } from "./sections.ts";

const [EXECUTE, WRITE, READ] = [1, 2, 4];
const RELRO = [Region.ThreadData, Region.ThreadZeros, Region.Relro];
/** Not counting one for each note. */
const MAX_SEGMENTS = 10;

/** What the headers hold and point to. A library has no entry and no interpreter. */
export interface Landmarks {
  readonly machine: ElfMachine;
  readonly details: Map<OutputSection, Details>;
  readonly entry: LinkSymbol | undefined;
  readonly interpreter: OutputSection | undefined;
  readonly dynamic: OutputSection;
  readonly unwindIndex: OutputSection;
}

type Segment = readonly [type: SegmentType, permissions: number, extent: Extent];

export function writeImage(layout: Layout, relocator: ElfRelocator, landmarks: Landmarks, port: Port): Uint8Array {
  const { sections } = layout;
  const names = new StringTable();
  const nameTable = layout.addTable(".shstrtab", Region.Unloaded, 1, (out) => {
    out.append(names.contents.view());
  });
  landmarks.details.set(nameTable, { type: SectionType.Strtab });
  if (sections.length + 1 >= SHN_LORESERVE)
    throw new CompileError(`an executable can have at most ${SHN_LORESERVE - 1} sections`);
  const segmentCount = MAX_SEGMENTS + sections.filter((section) => usualType(section) === SectionType.Note).length;
  assignAddresses(layout, FILE_HEADER_SIZE + segmentCount * SEGMENT_HEADER_SIZE, port.pageSize);
  relocator.locateThreadLocals();
  const nameOffsets = sections.map(({ name }) => names.add(encodeUtf8(name)));

  const file = new ByteBuffer(layout.extent(Region.Relro, Region.Data)?.storedEnd);
  const offsets = sections.map((section) => {
    if (!section.isStored) return section.address;
    const start = section.region === Region.Unloaded ? alignUp(file.length, section.align) : section.address;
    file.repeat(0, start - file.length);
    relocator.write(file, section);
    return start;
  });

  file.align(WORD);
  const sectionHeaders = file.length;
  file.repeat(0, SECTION_HEADER_SIZE);
  sections.forEach((section, index) => {
    writeSectionHeader(file, section, landmarks.details.get(section), nameOffsets[index], offsets[index]);
  });

  const segments = segmentsOf(layout, landmarks, port.pageSize);
  const head = new ByteBuffer();
  head.append(Uint8Array.from(IDENTITY));
  head.align(16);
  head.u16(ET_DYN);
  head.u16(landmarks.machine.number);
  head.u32(1);
  for (const field of [landmarks.entry?.address ?? 0, FILE_HEADER_SIZE, sectionHeaders]) head.u64(field);
  head.u32(landmarks.machine.flags ?? 0);
  for (const field of [FILE_HEADER_SIZE, SEGMENT_HEADER_SIZE, segments.length]) head.u16(field);
  for (const field of [SECTION_HEADER_SIZE, sections.length + 1, nameTable.index]) head.u16(field);
  for (const [type, permissions, { start, storedEnd, end, align }] of segments) {
    head.u32(type);
    head.u32(permissions);
    for (const field of [start, start, start, storedEnd - start, end - start, align]) head.u64(field);
  }
  file.bytes.set(head.view());
  return file.view();
}

function segmentsOf(layout: Layout, { interpreter, dynamic, unwindIndex }: Landmarks, pageSize: number): Segment[] {
  const span = (start: number, end: number, align: number): Extent => ({ start, storedEnd: end, end, align });
  const whole = ({ address, end, align }: OutputSection): Extent => span(address, end, align);
  const segments: Segment[] = interpreter === undefined ? [] : [[SegmentType.Interpreter, READ, whole(interpreter)]];
  const load = (permissions: number, first: Region, ...rest: Region[]): void => {
    const extent = layout.extent(first, ...rest);
    if (extent === undefined) return;
    // The first segment holds the headers too.
    const start = first === Region.Tables ? 0 : extent.start;
    segments.push([SegmentType.Load, permissions, { ...extent, start, align: Math.max(extent.align, pageSize) }]);
  };
  load(READ, Region.Tables, Region.Constants);
  load(READ | EXECUTE, Region.Code);
  // Only whole pages can be protected, so this segment ends at one.
  const relro = layout.extent(...RELRO) ?? whole(dynamic);
  const relroEnd = alignUp(relro.end, pageSize);
  const writable = layout.extent(...RELRO, Region.Data, Region.Zeros) ?? relro;
  const [end, align] = [Math.max(writable.end, relroEnd), Math.max(writable.align, pageSize)];
  segments.push([SegmentType.Load, READ | WRITE, { ...writable, end, align }]);
  segments.push([SegmentType.Dynamic, READ | WRITE, whole(dynamic)]);
  for (const note of layout.sections.filter((section) => usualType(section) === SectionType.Note))
    segments.push([SegmentType.Note, READ, whole(note)]);
  const threadLocals = layout.extent(Region.ThreadData, Region.ThreadZeros);
  if (threadLocals !== undefined) segments.push([SegmentType.ThreadLocal, READ, threadLocals]);
  segments.push([SegmentType.UnwindIndex, READ, whole(unwindIndex)]);
  segments.push([SegmentType.Stack, READ | WRITE, span(0, 0, 16)]);
  segments.push([SegmentType.Relro, READ, { ...relro, end: relroEnd, align: 1 }]);
  const headersEnd = FILE_HEADER_SIZE + (segments.length + 1) * SEGMENT_HEADER_SIZE;
  return [[SegmentType.Headers, READ, span(FILE_HEADER_SIZE, headersEnd, WORD)], ...segments];
}

function writeSectionHeader(
  file: ByteBuffer,
  section: OutputSection,
  details: Details | undefined,
  name: number,
  offset: number,
): void {
  const { type = usualType(section), link, info = 0, entrySize = 0 } = details ?? {};
  file.u32(name);
  file.u32(type);
  for (const field of [flagsOf(section), section.address, offset, section.size]) file.u64(field);
  file.u32(link?.index ?? 0);
  file.u32(info);
  file.u64(section.align);
  file.u64(entrySize);
}

function flagsOf({ region, isThreadLocal }: OutputSection): number {
  if (region === Region.Unloaded) return 0;
  if (region === Region.Code) return SectionFlag.Alloc | SectionFlag.Execute;
  return (
    SectionFlag.Alloc | (region > Region.Code ? SectionFlag.Write : 0) | (isThreadLocal ? SectionFlag.ThreadLocal : 0)
  );
}
