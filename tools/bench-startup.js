// Prints the time that the command takes on a one-function file, beside that of Node doing nothing.
// Each time is the best of several whole processes, with the commands taken in turn.
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { RUCC, run } from "./corpus/corpus.js";

const ROUNDS = 30;
const folder = fs.mkdtempSync(path.join(os.tmpdir(), "rucc-bench-"));
process.on("exit", () => fs.rmSync(folder, { recursive: true }));
const source = `func @main(i32) -> i32 {
entry(%count: i32):
    %result = sub %count, 1
    return %result
}`;
fs.writeFileSync(path.join(folder, "one.rir"), source);

const rows = [
  { name: "node -e 0", command: [process.execPath, "-e", "0"] },
  ...["-c", "-O2 -c", "-o one", "-O2 -o one", "run", "run --interpret"].map((flags) => ({
    name: `rucc ${flags} one.rir`,
    command: [...RUCC, ...flags.split(" "), "one.rir"],
  })),
];
for (let round = 0; round < ROUNDS; round++) {
  for (const row of rows) row.seconds = Math.min(row.seconds ?? Infinity, run(row.command, folder).seconds);
}
for (const { name, seconds } of rows) {
  console.log(
    `${name.padEnd(30)}${(1000 * seconds).toFixed(0).padStart(4)} ms  ${(seconds / rows[0].seconds).toFixed(2)}`,
  );
}
