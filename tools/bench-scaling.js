// Compiles large inputs and their tenths at every level, and prints how time and memory grow.
// Usage: bench-scaling.js [INPUT...]. It fails if any input grows by more than the bounds below.
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { measured, prepare, RUCC } from "./corpus/corpus.js";
import { copies, SHAPES } from "./scaling-inputs.js";

const MAX_TIME_RATIO = 15;
const MAX_MEMORY_RATIO = 10;
const TENTH_OF_FUNCTION = 20_000;

const INPUTS = {
  sqlite: (scale) => copies(fs.readFileSync(prepare("sqlite", "scalar").file, "latin1"), scale),
  ...Object.fromEntries(
    Object.entries(SHAPES).map(([name, shape]) => [name, (scale) => shape(scale * TENTH_OF_FUNCTION)]),
  ),
};

const folder = fs.mkdtempSync(path.join(os.tmpdir(), "rucc-bench-"));
process.on("exit", () => fs.rmSync(folder, { recursive: true }));

/** CPU time, on all threads, suffers less than the clock's does from whatever else the machine is doing. */
function measure(file, level) {
  const { cpu, memory } = measured([...RUCC, level, "-c", file], folder);
  return { seconds: cpu, mebibytes: memory };
}

function printRow(name, ...cells) {
  console.log(name.padEnd(18) + cells.map((cell) => cell.padStart(12)).join(""));
}

const names = process.argv.length > 2 ? process.argv.slice(2) : Object.keys(INPUTS);
const unknown = names.find((name) => !Object.hasOwn(INPUTS, name));
if (unknown !== undefined) throw new Error(`${unknown} is not one of ${Object.keys(INPUTS).join(", ")}`);

printRow("", "tenth, s", "whole, s", "ratio", "tenth, MiB", "whole, MiB", "ratio");
for (const name of names) {
  const files = [1, 10].map((scale) => {
    const file = path.join(folder, `${scale}.ll`);
    fs.writeFileSync(file, INPUTS[name](scale), "latin1");
    return file;
  });
  for (const level of ["-O0", "-O1", "-O2"]) {
    const [tenth, whole] = files.map((file) => measure(file, level));
    const time = whole.seconds / tenth.seconds;
    const memory = whole.mebibytes / tenth.mebibytes;
    const isWithin = time <= MAX_TIME_RATIO && memory <= MAX_MEMORY_RATIO;
    if (!isWithin) process.exitCode = 1;
    printRow(
      `${name} ${level}`,
      ...[tenth.seconds.toFixed(2), whole.seconds.toFixed(2), time.toFixed(1)],
      ...[tenth.mebibytes.toFixed(0), whole.mebibytes.toFixed(0), memory.toFixed(1)],
      ...(isWithin ? [] : ["too much"]),
    );
  }
}
