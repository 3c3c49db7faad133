// Prints the run time of examples/ml's programs beside the same programs in C, and the cost of a `try`, a `throw` and a
// walk of the roots. Each time is the best of several whole processes, with the two sides taken in turn.
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { compileModule, joinModules, Program, writeExecutable } from "rucc";
import { build } from "../examples/ml/build.ts";
import { run } from "./corpus/corpus.js";

const ROUNDS = 15;
const SIZES = { trees: 16, queens: 12, pipeline: 100_000, evaluate: 300_000, ordered: 1_500_000 };
const folder = fs.mkdtempSync(path.join(os.tmpdir(), "rucc-bench-"));
process.on("exit", () => fs.rmSync(folder, { recursive: true }));

function executable(name, module) {
  writeExecutable(path.join(folder, name), compileModule(module, { level: 2, emit: "executable" }));
  return path.join(folder, name);
}

function race(...commands) {
  const best = commands.map(() => Infinity);
  const outputs = new Set();
  for (let round = 0; round < ROUNDS; round++) {
    commands.forEach((command, side) => {
      const { seconds, stdout } = run(command);
      best[side] = Math.min(best[side], seconds);
      outputs.add(stdout);
    });
  }
  if (outputs.size > 1) throw new Error(`the outputs differ: ${[...outputs].join(" and ")}`);
  return best;
}

function compare(name, ours, peer) {
  const [own, theirs] = race(ours, peer);
  console.log(`${name.padEnd(24)}${own.toFixed(3)}/${theirs.toFixed(3)} s = ${(own / theirs).toFixed(2)}`);
  return own / theirs;
}

console.log("ML at level 2 / C with clang -O2, each compiled as one module");
const ratios = Object.entries(SIZES).map(([name, size]) => {
  const modules = build(path.join(import.meta.dirname, `../examples/ml/programs/${name}.ml`));
  const [ours, peer] = [executable(name, joinModules(modules, { exports: ["main"] })), path.join(folder, "peer")];
  run(["clang-19", "-O2", "-fno-strict-aliasing", path.join(import.meta.dirname, `ml-in-c/${name}.c`), "-o", peer]);
  return compare(name, [ours, String(size)], [peer, String(size)]);
});
console.log(`${"all".padEnd(24)}${(ratios.reduce((x, y) => x * y) ** (1 / ratios.length)).toFixed(2)} (geomean)`);

/** A loop that calls `step` with a count, each time inside what `wrap` adds. */
function looping(name, count, step, wrap) {
  const program = new Program();
  const callee = program.function("step", ["i64"], "i64", (f, x) => step(f, x, program), { inline: "never" });
  program.function("main", [], "i32", (f) => {
    const total = f.variable("i64", 0);
    f.for(0, f.const("i64", count), (index) =>
      wrap(f, total, () => total.set(f.add(total.get(), f.call(callee, index)))),
    );
    f.call(program.import("printf", ["ptr"], "i32", { variadic: true }), "%lld\n", total.get());
    f.return(0);
  });
  return [executable(name, program.module)];
}

const plain = (f, total, body) => body();
const guarded = (f, total, body) => f.try(body, { catch: (word) => total.set(f.xor(total.get(), word)) });
const mayThrow = (f, x) => {
  f.if(f.lt(x, 0), () => f.throw(x));
  f.return(f.mul(x, x));
};
console.log("\nA loop of calls that never throw");
compare("with try / without", looping("guarded", 3e8, mayThrow, guarded), looping("plain", 3e8, mayThrow, plain));

const [TURNS, DEPTH] = [3000, 100];
/** It goes `DEPTH` frames down, each of which keeps a reference, and there does what `bottom` adds. */
const descending = (bottom) => (f, x, program) => {
  const descend = (g, depth, kept) => {
    g.if(g.eq(depth, 0), () => (bottom(g, program), g.return(0)));
    g.return(g.div(g.call(g.self, g.sub(depth, 1), kept), g.convert(kept, "i64")));
  };
  f.return(f.call(program.function("descend", ["i64", "ref"], "i64", descend, { inline: "never" }), DEPTH, 1));
};
const walk = (f, program) => f.visitRoots(program.function("visit", ["ptr", "ptr"], "void", () => {}));
const [idle, throwing, walking] = race(
  ...[() => {}, (f) => f.throw(0), walk].map((bottom, index) =>
    looping(`deep${index}`, TURNS, descending(bottom), guarded),
  ),
);
const perFrame = (seconds) => `${((1e9 * (seconds - idle)) / (TURNS * DEPTH)).toFixed(0)} ns`;
console.log(`\nFor each frame, a throw takes ${perFrame(throwing)} and a walk of the roots ${perFrame(walking)}`);
