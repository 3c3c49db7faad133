/** The constants, conditions and operands that a rule is run with. */
import { Opcode, Type } from "@rucc/ir";
import { bitsOf, isFloat } from "@rucc/ir/internal";
import { floatToBits } from "../../../ir/src/float-bits.ts";
import { range } from "./choices.ts";
import { Field, FIELD_SIZE, flagSources, operandsOf, partsOf } from "./pattern-function.ts";

const CONSTANTS_PER_RULE = 8;
const RECORDS_PER_RULE = 64;
const MIN_RECORDS_PER_CASE = 12;
const FLOATS = [0, -0, 1, -1, 0.5, 1.5, -2.5, 0.1, 1e-45, 5e-324, 2 ** 31, -(2 ** 31), 2 ** 63, 3e38, 1e308];

function edgeValues(type) {
  if (type === Type.F32 || type === Type.F64)
    return [...FLOATS, Infinity, -Infinity, NaN].map((value) => floatToBits(type, value));
  const width = bitsOf(type);
  const small = [0, 1, 2, 3, 6, -1, -2, width / 2, width - 1, 4095, 4096, -4096].map(Math.floor).map(BigInt);
  const powers = [7n, 8n, 15n, 30n, 31n, 32n, 63n].flatMap((bit) => [(1n << bit) - 1n, 1n << bit, -(1n << bit)]);
  return [...new Set([...small, ...powers, 0x1234_5678_9abc_def1n].map((value) => BigInt.asUintN(width, value)))];
}

/** Only a guide: whether the rule then fires is checked. */
function mayPass({ type, guard }, bits) {
  const number = type === Type.I1 ? bits : BigInt.asIntN(bitsOf(type), bits);
  const hasOneBit = bits !== 0n && (bits & (bits - 1n)) === 0n;
  if (typeof guard === "function") return guard(Number(BigInt.asIntN(32, number)), Number(number >> 32n));
  if (guard === "one-bit") return hasOneBit;
  if (guard === "low-ones") return number > 0n && (number & (number + 1n)) === 0n;
  if (number !== BigInt.asIntN(32, number)) return false;
  if (guard === "count") return bits < bitsOf(type);
  return guard === "any" || (number > 0n && (guard === "positive" || hasOneBit));
}

function constantsFor(leaf, { opcode }) {
  if (typeof leaf.guard === "number") return [BigInt(leaf.guard)];
  const isCount = opcode >= Opcode.Shl && opcode <= Opcode.AShr;
  const passing = edgeValues(leaf.type).filter((bits) => mayPass(isCount ? { ...leaf, guard: "count" } : leaf, bits));
  const count = Math.min(passing.length, CONSTANTS_PER_RULE);
  return range(count).map((index) => passing[Math.round((index * (passing.length - 1)) / Math.max(count - 1, 1))]);
}

/** Operands are often equal or one apart, from each other or from a constant, since that is where compares turn. */
function randomRecord({ rule, constants, source }, random) {
  const record = Buffer.from(Uint32Array.from(range((Field.Count * FIELD_SIZE) / 4), () => random.next()).buffer);
  const seen = [...constants.values()];
  const fill = (field, type, width = bitsOf(type)) => {
    if (width === 0 || width > 64) return;
    const isNear = seen.length > 0 && random.chance(0.35);
    const step = isFloat(type) ? 0n : random.pick([0n, 0n, 1n, -1n]);
    const bits = BigInt.asUintN(bitsOf(type), isNear ? random.pick(seen) + step : random.pick(edgeValues(type)));
    const junk = (record.readBigUInt64LE(field * FIELD_SIZE) >> BigInt(width)) << BigInt(width);
    record.writeBigUInt64LE(junk | bits, field * FIELD_SIZE);
    seen.push(bits);
  };
  operandsOf(rule.pattern).forEach(({ type = source.type, mask }, at) => {
    fill(at, type);
    // A count is seldom in range by chance.
    if (mask > 0 && random.chance(0.7)) record.fill(0, at * FIELD_SIZE, at * FIELD_SIZE + bitsOf(type) / 8);
    if (mask > 0) record[at * FIELD_SIZE] |= random.below(bitsOf(type));
  });
  if (source !== undefined) fill(Field.Compared, source.type);
  const access = partsOf(rule.pattern).findLast(({ opcode }) => opcode >= Opcode.Load && opcode <= Opcode.CmpXchg);
  if (access !== undefined) fill(Field.Memory, access.type, Math.max(bitsOf(access.type), 8));
  return record;
}

/** Every condition and every chosen constant is in some case, though not in every combination. */
export function casesFor(rule, random) {
  const parts = partsOf(rule.pattern);
  const immediates = parts.filter(({ kind }) => kind === "immediate");
  const flags = parts.find(({ kind }) => kind === "flags");
  const variants = rule.conds?.flatMap((cond, variant) => (cond === -1 ? [] : [variant])) ?? [undefined];
  const sources = flags === undefined ? [undefined] : flagSources(flags);
  const lists = [variants, sources, ...immediates.map((leaf) => constantsFor(leaf, rule.pattern))];
  const count = Math.max(...lists.map(({ length }) => length));
  const cases = range(count).map((index) => {
    const [variant, source, ...bits] = lists.map((list) => list[index % list.length]);
    const choice = { rule, variant, source, constants: new Map(immediates.map((leaf, at) => [leaf, bits[at]])) };
    const records = range(Math.max(Math.ceil(RECORDS_PER_RULE / count), MIN_RECORDS_PER_CASE));
    return { ...choice, records: records.map(() => randomRecord(choice, random)) };
  });
  // Expansion may widen a narrow compare unless its operand is masked.
  const isNarrowCompare = rule.conds !== undefined && rule.pattern.type < Type.I32;
  return isNarrowCompare ? [...cases, ...cases.map((each) => ({ ...each, mask: 0x45 }))] : cases;
}
