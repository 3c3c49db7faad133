/**
 * Reads a RISC-V object. Its assembler has left the linker free to shorten code, so it has worked out no distance, and has put
 * in as much padding as any alignment might need. rucc shortens nothing else, so once the spare padding is out, every distance
 * within a section is known.
 */
import { alignUp } from "@rucc/base/internal";
import type { ObjectFile, ObjectSymbol, Section } from "../../object-file.ts";
import { LOW_PARTS, RelocationKind } from "../../relocation-kind.ts";
import { ElfReader } from "../reader.ts";
import { LOW, LOW_IN_STORE } from "./pairs.ts";

interface Row {
  offset: number;
  readonly type: number;
  readonly symbol: ObjectSymbol | undefined;
  addend: number;
}

/** Some bytes that were taken out of a section, and how many were before them. */
interface Cut {
  readonly start: number;
  readonly size: number;
  readonly earlier: number;
}

const ALIGN = 43;
/** R_RISCV_TPREL_ADD and R_RISCV_RELAX only give leave to shorten. */
const HINTS = [32, 51];
const ULEB128 = 0;
/** The first of a difference: the bits of its field, whether it adds to what is there, and the type of the second. */
const DIFFERENCES: Readonly<Partial<Record<number, readonly [bits: number, adds: boolean, second: number]>>> = {
  ...{ 33: [8, true, 37], 34: [16, true, 38], 35: [32, true, 39], 36: [64, true, 40] },
  ...{ 53: [6, false, 52], 54: [8, false, 37], 55: [16, false, 38], 56: [32, false, 39], 60: [ULEB128, false, 61] },
};
const [FLAGS_FIELD, FLOAT_ABI, DOUBLE_ABI] = [48, 0x6, 0x4];
const [NOP, SHORT_NOP] = [[0x13, 0, 0, 0], [0x01, 0]]; // prettier-ignore

export class RiscvReader extends ElfReader {
  private readonly rows = new Map<Section, Row[]>();

  override read(): ObjectFile {
    const { file, object } = this;
    super.read();
    const hasCode = [...object.sections.values()].some(({ kind, size }) => kind === "code" && size > 0);
    if (hasCode && (file.u32(FLAGS_FIELD) & FLOAT_ABI) !== DOUBLE_ABI)
      throw file.unsupported("code that passes floats in other registers", "compile it with -mabi=lp64d");
    this.dropSparePadding();
    for (const [section, rows] of this.rows) this.addRelocations(section, rows);
    return object;
  }

  protected override readRelocation(
    section: Section,
    offset: number,
    type: number,
    symbol: ObjectSymbol | undefined,
    addend: number,
  ): void {
    if (!this.rows.has(section)) this.rows.set(section, []);
    if (!HINTS.includes(type)) this.rows.get(section)?.push({ offset, type, symbol, addend });
  }

  private dropSparePadding(): void {
    const cuts = new Map<Section | undefined, Cut[]>();
    for (const [section, rows] of this.rows) {
      const paddings = rows.filter(({ type }) => type === ALIGN).sort((left, right) => left.offset - right.offset);
      if (paddings.length > 0) cuts.set(section, this.cut(section, paddings));
    }
    if (cuts.size === 0) return;
    for (const [section, rows] of this.rows) {
      for (const row of rows) {
        row.offset = moved(cuts.get(section), row.offset);
        const { symbol } = row;
        if (symbol !== undefined && symbol.name === undefined) row.addend = moved(cuts.get(symbol.section), row.addend);
      }
    }
    for (const symbol of [...this.object.symbols.values(), ...this.object.locals]) {
      const own = cuts.get(symbol.section);
      const end = moved(own, symbol.offset + symbol.size);
      symbol.offset = moved(own, symbol.offset);
      symbol.size = end - symbol.offset;
    }
  }

  /** A padding's addend is its size, which is less than its alignment by that of the shortest instruction. */
  private cut(section: Section, paddings: readonly Row[]): Cut[] {
    const { contents } = section;
    const cuts: Cut[] = [];
    let [done, removed] = [0, 0];
    const keep = (end: number): unknown => contents.bytes.copyWithin(done - removed, done, end);
    for (const { offset, addend } of paddings) {
      if (offset < done || addend < 0 || offset + addend > contents.length) throw this.file.damaged();
      const align = 2 ** (32 - Math.clz32(addend));
      const start = offset - removed;
      const needed = alignUp(start, align) - start;
      if (needed > addend || needed % 2 !== 0) throw this.file.damaged();
      keep(offset);
      for (let at = 0; at < needed; at += NOP.length)
        contents.bytes.set(needed - at < NOP.length ? SHORT_NOP : NOP, start + at);
      section.align = Math.max(section.align, align);
      cuts.push({ start: offset + needed, size: addend - needed, earlier: removed });
      removed += addend - needed;
      done = offset + addend;
    }
    keep(contents.length);
    contents.length -= removed;
    return cuts;
  }

  private addRelocations(section: Section, rows: readonly Row[]): void {
    const { file } = this;
    const isLow = ({ type }: Row): boolean => type === LOW || type === LOW_IN_STORE;
    const highs = new Map<number, readonly [RelocationKind, Row]>();
    for (let index = 0; index < rows.length; index++) {
      const row = rows[index];
      if (row.type === ALIGN || isLow(row)) continue;
      if (row.type in DIFFERENCES) {
        this.addDifference(section, row, rows.at(++index));
        continue;
      }
      super.readRelocation(section, row.offset, row.type, row.symbol, row.addend);
      const low = LOW_PARTS[this.kindOfType(section, row.type)];
      if (low !== undefined) highs.set(row.offset, [low, row]);
    }
    for (const { offset, symbol: label, addend } of rows.filter(isLow)) {
      const [kind, high] = (label?.section === section ? highs.get(label.offset) : undefined) ?? [];
      if (kind === undefined || high?.symbol === undefined) throw file.damaged();
      this.relocate(section, offset, kind, high.symbol, high.addend + addend + offset - high.offset);
    }
  }

  private addDifference(section: Section, { offset, type, symbol, addend }: Row, second: Row | undefined): void {
    const { file } = this;
    const [bits, adds, secondType] = DIFFERENCES[type] as readonly [number, boolean, number];
    const base = second?.symbol;
    if (second?.type !== secondType || second.offset !== offset)
      throw file.unsupported(`a lone relocation of type ${type}`);
    if (symbol === undefined || base === undefined) throw file.damaged();
    const constant = addend - second.addend;
    if (symbol.section !== undefined && symbol.section === base.section) {
      this.fill(section, offset, bits, adds, BigInt(symbol.offset - base.offset + constant));
      return;
    }
    if (bits < 32 || base.section !== section) throw file.unsupported("a distance between two other sections");
    const stored = adds ? this.storedAddend(section, offset, bits / 8) : 0;
    const kind = bits === 32 ? RelocationKind.Relative32 : RelocationKind.Relative64;
    this.relocate(section, offset, kind, symbol, stored + constant + offset - base.offset);
  }

  /** A LEB128 keeps its length, and a field of six bits the two above it. */
  private fill(
    { contents: { bytes, length } }: Section,
    offset: number,
    bits: number,
    adds: boolean,
    value: bigint,
  ): void {
    const step = bits === ULEB128 ? 7 : Math.min(bits, 8);
    const mask = (1 << step) - 1;
    for (let at = offset, rest = value, more = true; more; at++, rest >>= BigInt(step)) {
      if (!(at < length)) throw this.file.damaged();
      more = bits === ULEB128 ? bytes[at] > mask : (at - offset + 1) * 8 < bits;
      if (adds) rest += BigInt(bytes[at]);
      bytes[at] = (bytes[at] & ~mask) | Number(rest & BigInt(mask));
    }
  }
}

/** Where an offset is once the cuts have been made. */
function moved(cuts: readonly Cut[] | undefined, offset: number): number {
  if (cuts === undefined || offset <= cuts[0].start) return offset;
  let [low, high] = [0, cuts.length];
  while (high - low > 1) {
    const middle = (low + high) >> 1;
    if (cuts[middle].start < offset) low = middle;
    else high = middle;
  }
  const { start, size, earlier } = cuts[low];
  return offset - earlier - Math.min(size, offset - start);
}
