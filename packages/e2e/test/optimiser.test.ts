/**
 * Seeded random programs must give the same checksum in the interpreter before and after each pass and each level.
 * RUCC_SEEDS=n runs n of them, and RUCC_FIRST_SEED=s starts from another.
 */
import { Interpreter, printModule, verifyModule } from "@rucc/ir";
import { optimiseModule, PASSES } from "@rucc/opt";
import { describe, expect, test } from "vitest";
import { range } from "./random/operations.ts";
import { entryName, randomModule } from "./random/program.ts";

const SEEDS_PER_MODULE = 10;
const first = Number(process.env.RUCC_FIRST_SEED ?? 0);
const count = Number(process.env.RUCC_SEEDS ?? SEEDS_PER_MODULE);
const batches = range(0, Math.ceil(count / SEEDS_PER_MODULE) - 1).map((batch) => ({
  from: first + batch * SEEDS_PER_MODULE,
  to: first + Math.min((batch + 1) * SEEDS_PER_MODULE, count) - 1,
}));

/** These find nothing to do here by themselves. The other random programs, the vector tests and the C programs run them. */
const ELSEWHERE = ["order-lanes", "know-library", "unwrap-floats", "join-tests", "pack-lanes", "unwrap-references"];

const PIPELINES = [
  ...PASSES.filter((pass) => !ELSEWHERE.includes(pass)).map((pass) => [`${pass} alone`, { passes: [pass] }]),
  ["level 1", { level: 1 }],
  ["level 2", { level: 2 }],
  ["level 2 without simplify", { passes: PASSES.filter((pass) => pass !== "simplify") }],
];

function checksums(module, seeds) {
  const interpreter = new Interpreter(module, { maxSteps: 2e6 * seeds.length });
  return Object.fromEntries(seeds.map((seed) => [entryName(seed), String(interpreter.call(entryName(seed))[0])]));
}

describe.each(batches)("seeds $from to $to", ({ from, to }) => {
  const seeds = range(from, to);
  let original;
  const prepare = () => {
    const module = randomModule(seeds);
    const unchanged = printModule(optimiseModule(module, { passes: [] }));
    return { module, unchanged, expected: checksums(module, seeds) };
  };

  test.each(PIPELINES)("%s changes the code and not the checksums", (_, options) => {
    const { module, unchanged, expected } = (original ??= prepare());
    const optimised = optimiseModule(module, { ...options, verify: true });
    verifyModule(optimised);
    expect(printModule(optimised) === unchanged).toBe(false);
    expect(checksums(optimised, seeds)).toEqual(expected);
  });
});
