/** Writes `.eh_frame_hdr`, the sorted table in which an unwinder finds the entry for an address. */
import { addressOf, type Layout, type OutputSection, type Placement, Region } from "../../link/layout.ts";
import { frameEntries } from "../../link/pieces.ts";
import { Section } from "../../object-file.ts";

/** The version, then the forms of the pointer (4 bytes from itself), the count and the table (4 from the start). */
const PREFIX = Uint8Array.of(1, 0x1b, 0x03, 0x3b);

export function addUnwindIndex(layout: Layout): OutputSection {
  const terminator = new Section(".eh_frame", "unwind");
  terminator.appendZeros(4);
  const frames = layout.add(terminator, { name: terminator.name, region: Region.Constants }).output;
  const entries = frameEntries(frames.pieces);
  const at = (piece: Section): number => addressOf(layout.placement(piece) as Placement);

  const index = layout.addTable(".eh_frame_hdr", Region.Constants, 4, (out) => {
    out.append(PREFIX);
    out.u32(frames.address - (index.address + PREFIX.length));
    out.u32(entries.length);
    const rows = entries.map(({ code, start, piece, offset }) => ({
      code: at(code) + start,
      entry: at(piece) + offset,
    }));
    for (const { code, entry } of rows.sort((a, b) => a.code - b.code)) {
      out.u32(code - index.address);
      out.u32(entry - index.address);
    }
  });
  return index;
}
