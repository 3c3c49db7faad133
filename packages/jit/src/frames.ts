/** Tells the system's unwinder, and a debugger, of an object that has been loaded. */
import type { ObjectFile, Section } from "@rucc/object";
import { macho, writeLoadedElf } from "@rucc/object/internal";
import type { ObjectFormat } from "@rucc/target";
import { host } from "./host.ts";

export interface Loaded {
  readonly object: ObjectFile;
  readonly format: ObjectFormat;
  readonly base: bigint;
  readonly codeSize: number;
  addressOf(section: Section): bigint;
}

interface Table {
  readonly start: bigint | Uint32Array;
  readonly count: number;
}

const FUNCTION_ROW_WORDS = 3;

const TABLES: Readonly<Record<ObjectFormat, (sections: readonly Section[], loaded: Loaded) => Table[]>> = {
  elf: (sections, loaded) => sections.map((section) => ({ start: loaded.addressOf(section), count: 0 })),

  // Apple's unwinder takes one function's entry at a time. Any other entry has a second word of zero.
  "mach-o": (sections, loaded) =>
    sections
      .filter(({ name }) => name === macho.FRAMES)
      .flatMap((section) => {
        const { contents } = section;
        const tables: Table[] = [];
        for (let at = 0; at < section.size; at += 4 + contents.read32(at))
          if (contents.read32(at + 4) !== 0) tables.push({ start: loaded.addressOf(section) + BigInt(at), count: 0 });
        return tables;
      }),

  // Windows searches one table by halving.
  coff(sections) {
    const rows = sections
      .filter(({ name }) => name.startsWith(".pdata"))
      .flatMap(({ contents }) => {
        const words = new Uint32Array(contents.view().slice().buffer);
        const rowAt = (_: unknown, row: number): number[] => [
          ...words.subarray(row * FUNCTION_ROW_WORDS, (row + 1) * FUNCTION_ROW_WORDS),
        ];
        return Array.from({ length: words.length / FUNCTION_ROW_WORDS }, rowAt);
      });
    const start = Uint32Array.from(rows.sort(([left], [right]) => left - right).flat());
    return rows.length === 0 ? [] : [{ start, count: rows.length }];
  },
};

/** The sections must have been relocated. Returns what undoes it. */
export function announce(loaded: Loaded): () => void {
  const { object, format, base, codeSize } = loaded;
  const { bridge } = host();
  const tables = TABLES[format](
    [...object.sections.values()].filter(({ kind }) => kind === "unwind"),
    loaded,
  );
  for (const { start, count } of tables) bridge.addFrames(start, count, base);
  const file =
    format === "elf" ? writeLoadedElf(object, (section) => Number(loaded.addressOf(section))) : new Uint8Array();
  const entry = bridge.addImage(base, codeSize, file, file.length);
  return () => {
    if (entry !== 0n) bridge.removeImage(entry);
    for (const { start, count } of tables) bridge.removeFrames(start, count, base);
  };
}
