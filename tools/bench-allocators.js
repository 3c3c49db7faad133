// Measures the allocators: on the corpus, beside the linearscan package, and on functions that grow tenfold.
import assert from "node:assert";
import fs from "node:fs";
import { createRequire } from "node:module";
import os from "node:os";
import path from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import { buildSync } from "esbuild";
import { prepare, PROGRAMS, RUCC, run } from "./corpus/corpus.js";

const regalloc = fileURLToPath(new URL("../packages/regalloc/", import.meta.url));
const folder = fs.mkdtempSync(path.join(os.tmpdir(), "rucc-bench-"));
process.on("exit", () => fs.rmSync(folder, { recursive: true }));
const row = (...cells) =>
  console.log(cells.map((cell, index) => (index === 0 ? cell.padEnd(20) : String(cell).padStart(14))).join(""));

const contents = `export * from "./src/index.ts"; export * from "./src/linearscan.ts"; export * from "./test/client.js";
  export * as shapes from "./test/shapes.js"; export { Random } from "@rucc/base/internal";`;
const outfile = path.join(folder, "regalloc.mjs");
const tsconfig = path.join(regalloc, "../../tsconfig.json");
buildSync({
  stdin: { contents, resolveDir: regalloc },
  outfile,
  tsconfig,
  bundle: true,
  format: "esm",
  minifySyntax: true,
});
const ours = await import(pathToFileURL(outfile));
const ALLOCATORS = {
  local: ours.LocalAllocator,
  fast: ours.FastAllocator,
  tree: ours.TreeAllocator,
  "linear-scan": ours.LinearScanAllocator,
  greedy: ours.GreedyAllocator,
};

function bestTime(rounds, work) {
  let best = Infinity;
  for (let round = 0; round < rounds; round++) {
    const start = performance.now();
    work();
    best = Math.min(best, performance.now() - start);
  }
  return best;
}

function corpusTable(flavour) {
  const totals = Object.keys(ALLOCATORS).map(() => ({}));
  for (const program of PROGRAMS) {
    Object.keys(ALLOCATORS).forEach((name, index) => {
      const flags = [`--regalloc=${name}`, "--stats=json", "--time-passes", "-c", "-o", path.join(folder, "out.o")];
      const { seconds, stderr } = run([...RUCC, ...flags, prepare(program, flavour).file]);
      const { copiesCoalesced, loadsAdded, storesAdded, instructions, milliseconds } = JSON.parse(stderr);
      const counts = {
        "copies coalesced": copiesCoalesced,
        "loads added": loadsAdded,
        "stores added": storesAdded,
        instructions,
      };
      for (const [key, value] of Object.entries({
        ...counts,
        "allocator (ms)": milliseconds.allocate,
        "total (ms)": seconds * 1000,
      })) {
        totals[index][key] = (totals[index][key] ?? 0) + value;
      }
    });
  }
  row(flavour, ...Object.keys(ALLOCATORS));
  for (const key of Object.keys(totals[0])) row(key, ...totals.map((total) => Math.round(total[key])));
  console.log();
}

function dropInTable() {
  const config = ours.ROOMY_CONFIG;
  const graphs = [0, 1, 2, 3, 4]
    .map((seed) => new ours.Random(seed))
    .map((random) => ours.randomGraph((bound) => random.below(bound), 5000));
  const sides = [ours, createRequire(regalloc)("linearscan")].map(({ create }) => {
    const allocator = create(config);
    const time = bestTime(15, () => graphs.forEach((graph) => allocator.run(graph)));
    return { time, outputs: graphs.map((graph) => allocator.run(graph)) };
  });
  graphs.forEach((graph, index) =>
    assert.equal(ours.runAllocation(sides[0].outputs[index], config), ours.runGraph(graph)),
  );
  row("5 graphs of 5,000", "drop-in", "linearscan");
  row("time (ms)", ...sides.map(({ time }) => Math.round(time)));
  row("moves", ...sides.map(({ outputs }) => ours.countMoves(outputs.flat())));
  console.log();
}

function scalingTable() {
  const environment = new ours.Environment([0, 1, 2, 3, 4, 5, 6, 7], [6, 7]);
  row("100,000 over 10,000", ...Object.keys(ALLOCATORS));
  for (const [name, shape] of Object.entries(ours.shapes)) {
    const funcs = [10_000, 100_000].map(shape);
    const cells = Object.values(ALLOCATORS).map((Allocator) => {
      const allocator = new Allocator();
      const [large, small] = funcs.toReversed().map((func) => bestTime(12, () => allocator.run(func, environment)));
      return `${large.toFixed(0)} ms, ${(large / small).toFixed(1)}x`;
    });
    row(name, ...cells);
  }
}

const TABLES = {
  plain: () => corpusTable("plain"),
  scalar: () => corpusTable("scalar"),
  "drop-in": dropInTable,
  scaling: scalingTable,
};
for (const [name, table] of Object.entries(TABLES))
  if (process.argv.length === 2 || process.argv.includes(name)) table();
