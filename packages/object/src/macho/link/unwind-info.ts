/**
 * Writes `__unwind_info`, in which Apple's unwinder looks up an address. It gives a word that describes the frame, or one
 * that leads to an entry of `__eh_frame`. The table has a header, the personality routines, an index of pages, the
 * functions' exception tables, and the pages.
 */
import type { ByteBuffer } from "@rucc/base/internal";
import { LinkError } from "../../link-error.ts";
import { addressOf, type Layout, Region } from "../../link/layout.ts";
import { frameEntries, type Piece } from "../../link/pieces.ts";
import type { LinkSymbol, SymbolTable } from "../../link/symbols.ts";
import type { Section } from "../../object-file.ts";
import { fieldSizeOf } from "../../relocation-kind.ts";
import { COMPACT_UNWIND, FRAMES, USE_FRAMES } from "../format.ts";
import type { MachoRelocator } from "./relocator.ts";

/** The fields of a row of `__compact_unwind`, after the function's address. */
export const [LENGTH, ENCODING, PERSONALITY, EXCEPTIONS, ROW_SIZE] = [8, 12, 16, 24, 32];
const [MODE, MAX_FRAME_OFFSET] = [0x0f00_0000, 0xff_ffff];
const [HAS_EXCEPTIONS, PERSONALITY_SHIFT, MAX_PERSONALITIES] = [0x4000_0000, 28, 3];
const [HEADER_SIZE, INDEX_ENTRY_SIZE, ENTRY_SIZE] = [28, 12, 8];
const PLAIN_PAGE = 2;
/** As many as fit in 4 KB after a page's header. */
const PAGE_ENTRIES = 511;

interface Entry {
  readonly code: Section;
  readonly start: number;
  readonly length: number;
  readonly encoding: number;
  readonly exceptions?: (() => number) | undefined;
}

export function addUnwindInfo(
  layout: Layout,
  pieces: readonly Piece[],
  symbols: SymbolTable,
  relocator: MachoRelocator,
): void {
  const personalities: LinkSymbol[] = [];
  const byFunction = new Map<Section, Map<number, Entry>>();
  const add = (entry: Entry): void => {
    byFunction.set(entry.code, (byFunction.get(entry.code) ?? new Map<number, Entry>()).set(entry.start, entry));
  };
  for (const { piece, offset, code, start } of frameEntries(layout.named(FRAMES)?.pieces ?? [])) {
    const place = (layout.placement(piece)?.offset ?? 0) + offset;
    const isWide = piece.relocations.some((each) => each.offset === offset + 8 && fieldSizeOf(each.kind) === 8);
    // Without the entry's offset, the unwinder searches for it.
    add({
      code,
      start,
      length: piece.contents.read32(offset + (isWide ? 16 : 12)),
      encoding: USE_FRAMES | (place > MAX_FRAME_OFFSET ? 0 : place),
    });
  }
  for (const { section, object } of pieces) {
    if (section.name !== COMPACT_UNWIND) continue;
    const fields = new Map(section.relocations.map((relocation) => [relocation.offset, relocation]));
    for (let row = 0; row < section.size; row += ROW_SIZE) {
      const [code, personality, exceptions] = [0, PERSONALITY, EXCEPTIONS].map((field) => fields.get(row + field));
      let encoding = section.contents.read32(row + ENCODING);
      if (code === undefined || (encoding & MODE) === USE_FRAMES || encoding === 0) continue;
      const routine = personality && symbols.meaning(personality.symbol, object);
      if (routine !== undefined && !personalities.includes(routine)) personalities.push(routine);
      if (routine !== undefined) encoding |= (personalities.indexOf(routine) + 1) << PERSONALITY_SHIFT;
      add({
        ...{ code: code.symbol.section as Section, start: code.addend, length: section.contents.read32(row + LENGTH) },
        encoding: encoding | (exceptions === undefined ? 0 : HAS_EXCEPTIONS),
        exceptions: exceptions && (() => symbols.meaning(exceptions.symbol, object).address + exceptions.addend),
      });
    }
  }
  if (personalities.length > MAX_PERSONALITIES)
    throw new LinkError(`a program for macOS has at most ${MAX_PERSONALITIES} personality routines`);
  for (const routine of personalities) relocator.addSlot(routine);

  const entries = [...byFunction.values()].flatMap((each) => [...each.values()]);
  if (entries.length === 0) return;
  // It comes after the code, whose addresses decide how many gaps there are.
  layout.addTable("__TEXT,__unwind_info", Region.Constants, 4, (out) => {
    const rows = entries.map((entry) => ({
      ...entry,
      start: addressOf(layout.placement(entry.code) ?? { output: layout.origin, offset: 0 }) + entry.start,
    }));
    write(
      out,
      rows.sort((a, b) => a.start - b.start),
      personalities.map((routine) => relocator.slotAddress(routine)),
    );
  });
}

/** Each row holds as far as the next, so a gap between functions needs one that says nothing. */
function write(out: ByteBuffer, functions: readonly Entry[], personalities: readonly number[]): void {
  const rows = functions.flatMap((entry, index) => {
    const end = entry.start + entry.length;
    return end < (functions.at(index + 1)?.start ?? end)
      ? [entry, { ...entry, start: end, encoding: 0, exceptions: undefined }]
      : [entry];
  });
  const pages = Array.from({ length: Math.ceil(rows.length / PAGE_ENTRIES) }, (_, page) =>
    rows.slice(page * PAGE_ENTRIES, (page + 1) * PAGE_ENTRIES),
  );
  const withExceptions = (list: readonly Entry[]): Entry[] => list.filter(({ exceptions }) => exceptions !== undefined);
  const index = HEADER_SIZE + 4 * personalities.length;
  let exceptionsAt = index + INDEX_ENTRY_SIZE * (pages.length + 1);
  let pageAt = exceptionsAt + ENTRY_SIZE * withExceptions(rows).length;
  const words = (...fields: readonly number[]): void => {
    for (const field of fields) out.u32(field);
  };

  words(1, HEADER_SIZE, 0, HEADER_SIZE, personalities.length, index, pages.length + 1, ...personalities);
  for (const page of pages) {
    words(page[0].start, pageAt, exceptionsAt);
    pageAt += ENTRY_SIZE * (page.length + 1);
    exceptionsAt += ENTRY_SIZE * withExceptions(page).length;
  }
  const last = rows[rows.length - 1];
  words(last.start + last.length, 0, exceptionsAt);
  for (const { start, exceptions } of withExceptions(rows)) words(start, exceptions?.() ?? 0);
  for (const page of pages) {
    words(PLAIN_PAGE, ENTRY_SIZE | (page.length << 16));
    for (const { start, encoding } of page) words(start, encoding);
  }
}
