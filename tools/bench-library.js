// Prints the time from a front end's tree to an executable, in a fresh process, beside clang's from the same program as
// LLVM text. Making that text is not counted. Each time is the best of several, with the two sides taken in turn.
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { fileURLToPath } from "node:url";
import { measured, run } from "./corpus/corpus.js";
import { llvmTextOf } from "./front-end/as-llvm.js";
import { programOf } from "./front-end/syntax.js";

const ROUNDS = 5;
/** clang is not run again once a comparison has taken this long. */
const ENOUGH_SECONDS = 20;
const FRONT_END = fileURLToPath(new URL("front-end/with-builder.js", import.meta.url));
const folder = fs.mkdtempSync(path.join(os.tmpdir(), "rucc-bench-"));
process.on("exit", () => fs.rmSync(folder, { recursive: true }));

console.log(`${"instructions".padEnd(20)}${"wall (s)".padEnd(22)}CPU (s)`);
for (const level of [0, 2]) {
  for (const size of [200, 20_000, 200_000]) {
    const text = llvmTextOf(programOf(size));
    fs.writeFileSync(path.join(folder, "program.ll"), text);
    const commands = [
      [process.execPath, FRONT_END, `${size}`, `${level}`, "ours"],
      ["clang-19", `-O${level}`, "-w", "program.ll", "-o", "peer"],
    ];
    const best = commands.map(() => ({ seconds: Infinity }));
    const start = performance.now();
    for (let round = 0; round < ROUNDS; round++) {
      for (const [side, command] of commands.entries()) {
        if (side > 0 && round > 0 && performance.now() - start > 1000 * ENOUGH_SECONDS) continue;
        const figures = measured(command, folder);
        if (figures.seconds < best[side].seconds) best[side] = figures;
      }
    }
    const [ours, peer] = ["ours", "peer"].map((name) => run([path.join(folder, name)]).stdout);
    if (ours !== peer) throw new Error(`the two programs of ${size} instructions print ${ours} and ${peer}`);
    const pair = (key) =>
      `${best[0][key].toFixed(2)}/${best[1][key].toFixed(2)} = ${(best[0][key] / best[1][key]).toFixed(2)}`;
    console.log(`${`-O${level}  ${text.match(/^ /gm).length}`.padEnd(20)}${pair("seconds").padEnd(22)}${pair("cpu")}`);
  }
}
