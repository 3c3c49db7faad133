// Prints the resident compiler's memory over 1,000 compiles of the corpus's smaller programs, at each level in turn.
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { prepare, RUCC, run } from "./corpus/corpus.js";
import { serversIn, usageOf } from "./corpus/server.js";

const [COMPILES, REPORTS] = [1000, 5];
const files = ["threaded", "zlib", "threaded", "lz4"].map((name) => prepare(name, "scalar").file);
const folder = (process.env.TMPDIR = fs.mkdtempSync(path.join(os.tmpdir(), "rucc-bench-")));
process.on("exit", () => {
  run([...RUCC, "--stop-server"]);
  fs.rmSync(folder, { recursive: true });
});

console.log("compiles  resident (MiB)");
for (let count = 1; count <= COMPILES; count++) {
  run(
    [...RUCC, "--server", "-fno-optimise", `-O${count % 3}`, "-c", files[count % files.length], "-o", "out.o"],
    folder,
  );
  if (count % (COMPILES / REPORTS) === 0)
    console.log(`${count}`.padEnd(10) + usageOf(serversIn(folder)[0]).memory.toFixed(0));
}
