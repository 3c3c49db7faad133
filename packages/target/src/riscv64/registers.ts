/**
 * An allocator takes the lowest register that is free, so they are numbered in the order of preference, and not as
 * instructions number them. First come those that compressed instructions can name.
 */
import type { PhysReg } from "@rucc/base/internal";
import { RegisterFile } from "../register-file.ts";

/** A run of names, each with its number in instructions. */
function run(prefix: string, first: number, last: number, code: number): [string, number][] {
  return Array.from({ length: last - first + 1 }, (_, index) => [`${prefix}${first + index}`, code + index]);
}

const INTEGERS = [
  ...[run("a", 0, 7, 10), run("t", 1, 2, 6), run("t", 3, 6, 28), run("s", 0, 1, 8), run("s", 2, 11, 18)].flat(),
  ...Object.entries({ t0: 5, ra: 1, sp: 2, gp: 3, tp: 4, zero: 0 }),
];
const FLOATS = [
  run("fa", 0, 7, 10),
  run("ft", 0, 7, 0),
  run("ft", 8, 11, 28),
  run("fs", 0, 1, 8),
  run("fs", 2, 11, 18),
].flat();

export const REGS = new RegisterFile([
  { name: "gpr", size: 8, registers: INTEGERS.map(([name]) => name), dwarfNumbers: INTEGERS.map(([, code]) => code) },
  { name: "fpr", size: 8, registers: FLOATS.map(([name]) => name), dwarfNumbers: FLOATS.map(([, code]) => 32 + code) },
]);

/** By register, its number in instructions. */
export const CODES: readonly number[] = [...INTEGERS, ...FLOATS].map(([, code]) => code);

const range = (first: PhysReg, count: number): readonly PhysReg[] =>
  Array.from({ length: count }, (_, index) => first + index);

/** The arguments, the temporaries from t1, and the saved registers; and the same of the floats. */
export const [AS, TS, SS] = [range(0, 8), range(8, 6), range(14, 12)];
export const [FAS, FTS, FSS] = [range(32, 8), range(40, 12), range(52, 12)];
/** t0 is never allocated. Any one instruction of ours may destroy it. */
export const [SCRATCH, RA, SP] = range(26, 3);
export const [FP] = SS;
