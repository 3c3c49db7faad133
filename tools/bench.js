// Prints rucc beside clang or llc, on the corpus and the kernels:
//   pnpm bench [PROGRAM...] [--flavour NAME] [--peer-flavour NAME] [--target TRIPLE] [--rucc=FLAGS] [--llc=FLAGS | --clang=FLAGS]
//              [--through command|library|short-lived|server]
// A PROGRAM may be `corpus` or `kernels`. With no flavour or flags it makes the comparisons that docs/performance.md gives.
// Each time is the best of several whole processes, with the two sides taken in turn.
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { fileURLToPath } from "node:url";
import { Argument, Command, Option } from "commander";
import {
  execute,
  FLAVOURS,
  KERNELS,
  link,
  LINUX,
  measured,
  OPTIMISED_FLAVOURS,
  prepare,
  PROGRAMS,
  RUCC,
  run,
  TARGETS,
} from "./corpus/corpus.js";
import { serversIn, usageOf } from "./corpus/server.js";

const script = (name) => [process.execPath, fileURLToPath(new URL(`corpus/${name}.js`, import.meta.url))];
const WAYS = {
  command: RUCC,
  library: script("through-library"),
  "short-lived": script("through-short-lived"),
  server: [...RUCC, "--server"],
};
const GROUPS = { corpus: PROGRAMS, kernels: KERNELS };
const command = new Command("bench")
  .addArgument(new Argument("[PROGRAM...]").choices([...Object.keys(GROUPS), ...PROGRAMS, ...KERNELS]))
  .addOption(new Option("--flavour <name...>").choices(Object.keys(FLAVOURS)).default(["plain", "scalar"]))
  .addOption(
    new Option("--peer-flavour <name>", "the peer's input, if not the same as rucc's").choices(Object.keys(FLAVOURS)),
  )
  .addOption(new Option("--target <triple>").choices(TARGETS).default(LINUX))
  .option("--rucc <flags>", "rucc's flags", "-O0")
  .option("--llc <flags>", "llc's flags", "-O0")
  .addOption(new Option("--clang <flags>", "compare with clang, which optimises, in place of llc").conflicts("llc"))
  .addOption(new Option("--through <way>", "how rucc is called").choices(Object.keys(WAYS)).default("command"))
  .option("--compiles <count>", "how many times each is compiled", Number, 3)
  .option("--runs <count>", "how many times each is run", Number, 5)
  .parse();
const options = command.opts();
/** Times under an emulator say little, so there the programs are only checked. */
const isNative = options.target === LINUX;
const isTimed = isNative && options.runs > 0;
const folder = fs.mkdtempSync(path.join(os.tmpdir(), "rucc-bench-"));
// That is where servers are found, so the user's own are left alone.
process.env.TMPDIR = folder;
process.on("exit", () => {
  run([...RUCC, "--stop-server"]);
  fs.rmSync(folder, { recursive: true });
});

/** A command's figures, with what a server spends on it. */
function timed(command) {
  const ofServers = (key) => serversIn(folder).reduce((sum, server) => sum + usageOf(server)[key], 0);
  const before = ofServers("cpu");
  const figures = measured(command);
  if (!command.includes("--server")) return figures;
  return { ...figures, cpu: figures.cpu + ofServers("cpu") - before, memory: figures.memory + ofServers("memory") };
}

/** llc runs no optimiser, so neither does rucc on what LLVM has optimised, unless its flags say -foptimise. */
const ruccFlags = ({ flavour, rucc }) => `${OPTIMISED_FLAVOURS.includes(flavour) ? "-fno-optimise " : ""}${rucc}`;
const compilersFor = ({ clang, llc, ...comparison }) => [
  [...WAYS[options.through], ...ruccFlags(comparison).split(" "), "-c"],
  clang === undefined
    ? ["llc-19", ...llc.split(" "), "-relocation-model=pic", "-filetype=obj"]
    : ["clang-19", ...clang.split(" "), `--target=${options.target}`, "-w", "-c"],
];

function measure(name, comparison) {
  const flavours = [comparison.flavour, options.peerFlavour ?? comparison.flavour];
  const sides = compilersFor(comparison).map((compiler, index) => {
    const { file, expected } = prepare(name, flavours[index], options.target);
    const object = path.join(folder, `${index}.o`);
    return { object, expected, command: [...compiler, file, "-o", object], compile: Infinity, run: Infinity };
  });
  for (let round = 0; round < options.compiles; round++) {
    for (const side of sides) {
      const { seconds, cpu, memory } = timed(side.command);
      if (seconds < side.compile) Object.assign(side, { compile: seconds, cpu, memory });
    }
  }
  for (const side of sides) {
    const sections = run(["size", "-A", side.object]).stdout.matchAll(/^\.text\S*\s+(\d+)/gm);
    side.size = [...sections].reduce((sum, [, size]) => sum + Number(size), 0);
    side.executable = link(side.object, options.target);
  }
  for (let round = 0; round < (isTimed ? options.runs : 1); round++) {
    for (const side of sides) {
      const { seconds, stdout } = execute(side.executable, options.target);
      if (stdout !== side.expected) throw new Error(`wrong output from ${side.command.join(" ")}`);
      side.run = Math.min(side.run, seconds);
    }
  }
  return sides;
}

const row = (...cells) =>
  console.log(
    cells
      .map((cell, index) => cell.padEnd(index === 0 ? 10 : 20))
      .join("")
      .trimEnd(),
  );

function listComparisons() {
  const names = command.args.flatMap((name) => GROUPS[name] ?? name);
  const asked = options.flavour.map((flavour) => ({ ...options, flavour, names: names.length > 0 ? names : PROGRAMS }));
  if (["flavour", "rucc", "llc", "clang"].some((name) => command.getOptionValueSource(name) === "cli")) return asked;
  const optimising = (names.length > 0 ? [names] : Object.values(GROUPS)).map((group) => ({
    flavour: "raw",
    rucc: "-O2",
    clang: "-O2",
    names: group,
  }));
  return [...optimising, ...asked];
}

for (const comparison of listComparisons()) {
  const { flavour, clang, llc, names } = comparison;
  const peerFlags = clang === undefined ? `llc ${llc}` : `clang ${clang}`;
  const peerInput = options.peerFlavour === undefined ? "" : ` on ${options.peerFlavour}`;
  console.log(
    `\n${flavour}${isNative ? "" : `, ${options.target}`}, ${options.through}: rucc ${ruccFlags(comparison)} / ${peerFlags}${peerInput}`,
  );
  row("", "compile (s)", "its CPU (s)", "run (s)", "peak memory (MB)", "code size");
  const results = names.map((name) => {
    const [ours, peer] = measure(name, comparison);
    const pair = (key, digits) =>
      `${ours[key].toFixed(digits)}/${peer[key].toFixed(digits)} = ${(ours[key] / peer[key]).toFixed(2)}`;
    row(
      name,
      pair("compile", 2),
      pair("cpu", 2),
      isTimed ? pair("run", 2) : "",
      pair("memory", 0),
      (ours.size / peer.size).toFixed(2),
    );
    return [ours, peer];
  });
  const total = (side, key) => results.reduce((sum, sides) => sum + sides[side][key], 0);
  const ofSums = (key) => `${(total(0, key) / total(1, key)).toFixed(3)} (sum)`;
  const mean = (key) =>
    results.reduce((product, [ours, peer]) => product * (ours[key] / peer[key]), 1) ** (1 / results.length);
  row(
    "all",
    ofSums("compile"),
    ofSums("cpu"),
    isTimed ? `${mean("run").toFixed(2)} (geomean)` : "",
    "",
    `${mean("size").toFixed(2)} (geomean)`,
  );
}
