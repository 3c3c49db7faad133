/** Finds the pieces that the program can reach. The rest are dropped. Linear in the pieces and their relocations. */
import type { ObjectFile, ObjectSymbol, Section } from "../object-file.ts";
import type { Piece } from "./pieces.ts";
import type { LinkSymbol, SymbolTable } from "./symbols.ts";

/** Also notes the first use of each symbol. Debug sections are kept, and keep nothing else. */
export function livePieces(
  pieces: readonly Piece[],
  symbols: SymbolTable,
  roots: Iterable<LinkSymbol>,
  isRoot: (section: Section) => boolean,
): Piece[] {
  const candidates = pieces.filter(({ section }) => !symbols.isDiscarded(section));
  const bySection = new Map(candidates.map((piece) => [piece.section, piece]));
  const owned = new Map<Section, Piece[]>();
  const live = new Set<Piece>();
  for (const piece of candidates) {
    const { section, owner } = piece;
    if (owner === undefined && (section.retained || section.kind === "debug" || isRoot(section))) live.add(piece);
    else if (owner !== undefined && owned.get(owner)?.push(piece) === undefined) owned.set(owner, [piece]);
  }
  const keep = (symbol: LinkSymbol, source: ObjectSymbol, object: ObjectFile): void => {
    if (symbol.use !== undefined) return;
    symbol.use = { source, object };
    const { section } = symbol.source;
    const piece = section && bySection.get(section);
    if (piece !== undefined) live.add(piece);
    else if (symbol.name === undefined) {
      const fault = symbols.isDiscarded(section) ? "a group that is discarded" : "a section that is not linked";
      throw symbols.error(symbol, `is in ${fault}, but the program refers to it`);
    }
  };
  for (const symbol of roots) keep(symbol, symbol.source, symbol.object);

  // The loop also visits what it adds.
  for (const { section, object } of live) {
    for (const piece of owned.get(section) ?? []) live.add(piece);
    const keeps = section.kind !== "debug";
    section.relocations.forEach(({ symbol, base }) => {
      const meaning = symbols.meaning(symbol, object);
      if (keeps && meaning.use === undefined) keep(meaning, symbol, object);
      if (keeps && base !== undefined) keep(symbols.meaning(base, object), base, object);
    });
  }
  return candidates.filter((piece) => live.has(piece));
}
