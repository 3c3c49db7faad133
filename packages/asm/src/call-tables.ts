/**
 * The table of a function's calls, for its personality routine: rucc's own, which spec/12-objects.md defines, or the one
 * that gcc defined for C++ and that other languages read too.
 */
import { CompileError, type Interner, type Name } from "@rucc/base";
import { ByteBuffer, type PhysReg } from "@rucc/base/internal";
import type { Inst, MachineFunc } from "@rucc/mir";
import { type Landing, NO_BLOCK, NO_INST, type StackMap } from "@rucc/mir/internal";
import type { CallTable, CodePoint, TableField } from "./compiled-function.ts";

export const PERSONALITY = "__rucc_personality";
/** "rucc". gcc's table starts with 0xff. */
export const TABLE_MAGIC = 0x6363_7572;

const [HEADER_SIZE, SITE_SIZE, ADDRESS_SIZE] = [12, 12, 8];

enum Encoding {
  Address = 0x00,
  Unsigned32 = 0x03,
  Omitted = 0xff,
}

interface Site {
  readonly start: CodePoint;
  readonly end: CodePoint;
  readonly pad: CodePoint | undefined;
  readonly landing: Landing | undefined;
  readonly map: StackMap | undefined;
}

const ENTRY: CodePoint = { inst: NO_INST, offset: 0 };

class TableWriter extends ByteBuffer {
  readonly fields: TableField[] = [];

  distance(to: CodePoint = ENTRY, from = ENTRY): void {
    if (to !== from) this.fields.push({ offset: this.length, from, to });
    this.u32(to.offset - from.offset);
  }
}

export function callTableOf(
  func: MachineFunc,
  names: Interner,
  stackPointer: PhysReg,
  pointOf: (inst: Inst) => CodePoint,
): CallTable {
  const sites: Site[] = [];
  for (let block = func.entry; block !== NO_BLOCK; block = func.nextBlock(block)) {
    for (let inst = func.firstInst(block); inst !== NO_INST; inst = func.nextInst(inst)) {
      const [landing, map] = [func.landings.get(inst), func.safepoints.get(inst)];
      const pad = landing && pointOf(func.firstInst(func.successor(block, 1)));
      if (landing ?? map) sites.push({ start: pointOf(inst), end: pointOf(func.nextInst(inst)), pad, landing, map });
    }
  }
  const foreign = sites.find(({ landing }) => landing?.personality !== undefined)?.landing?.personality;
  const base = sites.find(({ map }) => map !== undefined)?.map?.base ?? stackPointer;
  const isAlike = ({ landing, map }: Site): boolean =>
    foreign === undefined ? (map?.base ?? base) === base : landing?.personality === foreign && map === undefined;
  if (!sites.every(isAlike))
    throw new CompileError(
      "a function's calls must share one personality, and one base for their roots",
      func.locate(),
    );
  const out = new TableWriter();
  if (foreign === undefined) writeOwn(out, sites, base !== stackPointer);
  else writeForeign(out, sites, [...func.caughtTypes], pointOf(NO_INST));
  return { personality: foreign ?? names.intern(PERSONALITY), bytes: out.view(), fields: out.fields };
}

function writeOwn(out: TableWriter, sites: readonly Site[], byFramePointer: boolean): void {
  const lists = new ByteBuffer();
  const offsets = new Map<string, number>();
  for (const word of [TABLE_MAGIC, Number(byFramePointer), sites.length]) out.u32(word);
  for (const { end, pad, map } of sites) {
    const runs = map?.runs ?? [];
    const key = runs.join();
    if (!offsets.has(key)) {
      offsets.set(key, HEADER_SIZE + SITE_SIZE * sites.length + lists.length);
      for (const word of [runs.length, ...runs.flat()]) lists.u32(word);
    }
    out.distance(end);
    out.distance(pad);
    out.u32(offsets.get(key) as number);
  }
  out.append(lists.view());
}

/** A call that is in no row ends the program if it throws, so the code between the catching calls has rows too. */
function writeForeign(out: TableWriter, sites: readonly Site[], types: (Name | undefined)[], end: CodePoint): void {
  const [rows, actions] = [new TableWriter(), new Actions(types)];
  const addRow = (from: CodePoint, to: CodePoint, pad: CodePoint | undefined, action: number): void => {
    if (from.offset === to.offset) return;
    rows.distance(from);
    rows.distance(to, from);
    rows.distance(pad);
    rows.uleb128(action);
  };
  let covered = ENTRY;
  for (const site of sites) {
    addRow(covered, site.start, undefined, 0);
    addRow(site.start, (covered = site.end), site.pad, actions.add(site.landing as Landing));
  }
  addRow(covered, end, undefined, 0);

  const hasTypes = types.length + actions.filters.length > 0;
  out.u8(Encoding.Omitted);
  out.u8(hasTypes ? Encoding.Address : Encoding.Omitted);
  // The distance to the end of the types, as a LEB128 of four bytes, so that its own size is known.
  if (hasTypes) out.u32(0);
  const afterDistance = out.length;
  out.u8(Encoding.Unsigned32);
  out.uleb128(rows.length);
  for (const field of rows.fields) out.fields.push({ ...field, offset: out.length + field.offset });
  out.append(rows.view());
  out.append(actions.records.view());
  if (!hasTypes) return;
  out.align(ADDRESS_SIZE);
  for (const address of types.toReversed()) {
    if (address !== undefined) out.fields.push({ offset: out.length, address });
    out.repeat(0, ADDRESS_SIZE);
  }
  const distance = out.length - afterDistance;
  for (const byte of [0, 1, 2, 3])
    out.bytes[afterDistance - 4 + byte] = ((distance >> (7 * byte)) & 0x7f) | (byte < 3 ? 0x80 : 0);
  out.append(actions.filters.view());
}

/** A record is a selector and the distance to the next. A type's selector counts from 1, and a filter's down from -1. */
class Actions {
  readonly records = new ByteBuffer();
  readonly filters = new ByteBuffer();
  private readonly types: (Name | undefined)[];
  private readonly known = new Map<string, number>();

  constructor(types: (Name | undefined)[]) {
    this.types = types;
  }

  /** Returns one more than the offset of its first record, or 0 if it only cleans up. */
  add({ cleanup, clauses }: Landing): number {
    const { records, filters, known } = this;
    const key = JSON.stringify([cleanup, clauses]);
    if (clauses.length === 0 || known.has(key)) return known.get(key) ?? 0;
    known.set(key, records.length + 1);
    const selectors = clauses.map((clause) => {
      if (clause.kind === "catch") return this.selectorOf(clause.type);
      const selector = -1 - filters.length;
      for (const index of [...clause.types.map((type) => this.selectorOf(type)), 0]) filters.uleb128(index);
      return selector;
    });
    if (cleanup) selectors.push(0);
    selectors.forEach((selector, index) => {
      records.sleb128(selector);
      records.sleb128(Number(index + 1 < selectors.length));
    });
    return known.get(key) as number;
  }

  private selectorOf(type: Name | undefined): number {
    return this.types.indexOf(type) + 1 || this.types.push(type);
  }
}
