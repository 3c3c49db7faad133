/** What a front end promises of one instruction or parameter. Dropping a fact is always right. spec/01-ir.md defines each. */
import { Opcode } from "./opcode.ts";

/** Bits 0-4 are these, bits 5-14 an access's region, and bits 15-30 its field. */
export enum Fact {
  None = 0,
  NoSignedWrap = 1 << 0,
  NoUnsignedWrap = 1 << 1,
  Reorder = 1 << 2,
  Immutable = 1 << 3,
  NoAlias = 1 << 4,
}

const [REGION_SHIFT, FIELD_SHIFT] = [5, 15];
export const MAX_REGION = 1023;
export const MAX_FIELD = 65535;
/** The bits of a region and a field. */
export const PLACE = (MAX_REGION << REGION_SHIFT) | (MAX_FIELD << FIELD_SHIFT);
export const NO_WRAP: Fact = Fact.NoSignedWrap | Fact.NoUnsignedWrap;

export const FACT_WORDS: ReadonlyMap<string, Fact> = new Map([
  ["nsw", Fact.NoSignedWrap],
  ["nuw", Fact.NoUnsignedWrap],
  ["reorder", Fact.Reorder],
  ["immutable", Fact.Immutable],
  ["noalias", Fact.NoAlias],
]);

const ALLOWED: Readonly<Partial<Record<Opcode, number>>> = {
  [Opcode.Add]: NO_WRAP,
  [Opcode.Sub]: NO_WRAP,
  [Opcode.Mul]: NO_WRAP,
  [Opcode.Shl]: NO_WRAP,
  [Opcode.FAdd]: Fact.Reorder,
  [Opcode.FMul]: Fact.Reorder,
  [Opcode.Load]: Fact.Immutable | PLACE,
  [Opcode.Store]: PLACE,
  [Opcode.Param]: Fact.NoAlias,
};

/** The bits that an operation may have. */
export function allowedFacts(opcode: Opcode): number {
  return ALLOWED[opcode] ?? 0;
}

/** The fact that an access is in a region, and perhaps in one field of it. Both count from 1. */
export function inRegion(region: number, field = 0): Fact {
  return (region << REGION_SHIFT) | (field << FIELD_SHIFT);
}

export function regionOf(facts: Fact): number {
  return (facts >> REGION_SHIFT) & MAX_REGION;
}

export function fieldOf(facts: Fact): number {
  return (facts >> FIELD_SHIFT) & MAX_FIELD;
}

/** Whether accesses with these facts never touch the same bytes. */
export function areApart(first: Fact, second: Fact): boolean {
  if (regionOf(first) !== regionOf(second)) return regionOf(first) !== 0 && regionOf(second) !== 0;
  return fieldOf(first) !== fieldOf(second) && fieldOf(first) !== 0 && fieldOf(second) !== 0;
}

/** What holds of one instruction that stands for two. */
export function commonFacts(first: Fact, second: Fact): Fact {
  return first & second & (((first ^ second) & PLACE) === 0 ? -1 : ~PLACE);
}

/** Each word has a space in front of it. */
export function formatFacts(facts: Fact): string {
  let text = "";
  for (const [word, fact] of FACT_WORDS) if ((facts & fact) !== 0) text += ` ${word}`;
  if (regionOf(facts) !== 0) text += ` region ${regionOf(facts)}`;
  return fieldOf(facts) === 0 ? text : `${text} field ${fieldOf(facts)}`;
}
