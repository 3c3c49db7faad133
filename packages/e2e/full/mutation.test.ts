/** Mutation fuzzing of the parsers, on through the verifier and the compiler. RUCC_FIRST_SEED gives other mutants. */
import { once } from "node:events";
import path from "node:path";
import { Worker } from "node:worker_threads";
import { buildSync } from "esbuild";
import { expect, test } from "vitest";
import { seedsOf } from "./mutation/seeds.ts";

const TOTAL = process.env.RUCC_SHORT ? 10_000 : 100_000;
const FIRST = Number(process.env.RUCC_FIRST_SEED ?? 0);

// A bundle has its enums inlined and its imports resolved, which vitest's own loading does not give.
const [bundle] = buildSync({
  entryPoints: [path.join(import.meta.dirname, "mutation/worker.ts")],
  tsconfig: path.join(import.meta.dirname, "../../../tsconfig.json"),
  bundle: true,
  platform: "node",
  write: false,
}).outputFiles;

test.concurrent.each([
  ["ll", 0.3],
  ["rir", 0.4],
  ["mir", 0.2],
  ["tree", 0.1],
])("every mutant of a .%s file compiles or gets a located error", async (format, share) => {
  const count = Math.round(TOTAL * share);
  const worker = new Worker(bundle.text, { eval: true, workerData: [format, seedsOf(format), FIRST, count] });
  const [{ compiled, refused, faults }] = await once(worker, "message");
  expect(faults.slice(0, 3)).toEqual([]);
  // Mutants that all stopped in the parser would show nothing about what follows it.
  expect(compiled).toBeGreaterThan(count / 20);
  expect(refused).toBeGreaterThan(count / 4);
});
