/** Seeded random programs must give the same checksum natively as in the interpreter. */
import { execFileSync, spawnSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { ALLOCATORS } from "@rucc/codegen/internal";
import { Interpreter } from "@rucc/ir";
import { compileModule } from "@rucc/module";
import { expect, onTestFinished, test } from "vitest";
import { range } from "./operations.ts";
import { entryName, randomModule } from "./program.ts";

const SEEDS_PER_MODULE = 20;
const LEVELS = [0, 1, 2];
const LATER_PROCESSORS = {
  host: { cpu: "x86-64-v3", launcher: ["qemu-x86_64", "-cpu", "max"] },
  "aarch64-unknown-linux-gnu": { cpu: "armv8.1-a" },
};

/** RUCC_SEEDS=n runs n programs in place of `usual`, and RUCC_FIRST_SEED=s starts from another. */
export function batchesOf(usual) {
  const first = Number(process.env.RUCC_FIRST_SEED ?? 0);
  const count = Number(process.env.RUCC_SEEDS ?? usual);
  return range(0, Math.ceil(count / SEEDS_PER_MODULE) - 1).map((batch) => ({
    from: first + batch * SEEDS_PER_MODULE,
    to: first + Math.min((batch + 1) * SEEDS_PER_MODULE, count) - 1,
  }));
}

const bySeed = (seeds, run) => Object.fromEntries(seeds.map((seed, index) => [entryName(seed), run(seed, index)]));

export function interpret(module, seeds, options = {}) {
  const interpreter = new Interpreter(module, { maxSteps: 1e6 * seeds.length, ...options });
  return bySeed(seeds, (seed) => String(interpreter.call(entryName(seed))[0]));
}

/** One link serves all the programs, and each runs in its own process so that a crash names its seed. */
function runNatively({ target, compiler, launcher }, seeds, options) {
  const directory = mkdtempSync(join(tmpdir(), "rucc-random-"));
  onTestFinished(() => rmSync(directory, { recursive: true }));
  const names = seeds.map(entryName);
  const main = `
    #include <stdio.h>
    #include <stdlib.h>
    long long ${names.map((name) => `${name}(void)`).join(", ")};
    long long (*const programs[])(void) = { ${names.join(", ")} };
    int main(int argc, char **argv) { printf("%lld", programs[atoi(argv[1])]()); }`;
  writeFileSync(join(directory, "main.c"), main);
  writeFileSync(
    join(directory, "programs.o"),
    compileModule(randomModule(seeds), { ...options, target, verify: true }),
  );
  execFileSync(compiler, ["main.c", "programs.o", "-o", "programs", "-lm"], { cwd: directory });
  return bySeed(seeds, (_, index) => {
    const [program, ...args] = [...launcher, join(directory, "programs"), String(index)];
    const { stdout, signal } = spawnSync(program, args, {
      encoding: "utf8",
      timeout: 20_000,
    });
    return signal ?? stdout;
  });
}

/** `expected` gives the interpreter's checksums. */
export function testNatively(platform, seeds, expected) {
  test.each(LEVELS)("native code at level %i agrees with the interpreter", (level) => {
    expect(runNatively(platform, seeds, { level })).toEqual(expected());
  });

  const later = LATER_PROCESSORS[platform.target ?? "host"];
  if (later !== undefined)
    test("so does that for a later processor", () => {
      expect(runNatively({ ...platform, ...later }, seeds, { level: 2, cpu: later.cpu })).toEqual(expected());
    });

  // Each batch takes every other allocator, so two batches meet them all, and six meet each at every level.
  const batch = Math.floor(seeds[0] / SEEDS_PER_MODULE);
  const pairings = ALLOCATORS.map((regalloc, index) => [
    regalloc,
    LEVELS[(index + (batch >> 1) + 1) % LEVELS.length],
  ]).filter((_, index) => index % 2 === batch % 2);
  test.each(pairings)("so does that from the %s allocator at level %i", (regalloc, level) => {
    expect(runNatively(platform, seeds, { regalloc, level })).toEqual(expected());
  });
}
