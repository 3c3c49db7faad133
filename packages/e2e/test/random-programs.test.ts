/**
 * Seeded random programs must give the same checksum natively as in the interpreter.
 * RUCC_SEEDS=n runs n of them, and RUCC_FIRST_SEED=s starts from another.
 */
import { execFileSync, spawnSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { Source } from "@rucc/base";
import { ALLOCATORS } from "@rucc/codegen";
import { Interpreter, Opcode, parseModule, printModule, Type, typeName, verifyModule } from "@rucc/ir";
import { conversionFault, formOf, isConversion, opcodeName } from "@rucc/ir/internal";
import { compileModule } from "@rucc/module";
import { describe, expect, onTestFinished, test } from "vitest";
import { TYPES } from "./random/constants.ts";
import { range } from "./random/operations.ts";
import { entryName, randomModule } from "./random/program.ts";

const QUICK_SEEDS = 40;
const SEEDS_PER_MODULE = 20;
const LEVELS = [0, 1, 2];

const first = Number(process.env.RUCC_FIRST_SEED ?? 0);
const count = Number(process.env.RUCC_SEEDS ?? QUICK_SEEDS);
const batches = range(0, Math.ceil(count / SEEDS_PER_MODULE) - 1).map((batch) => ({
  from: first + batch * SEEDS_PER_MODULE,
  to: first + Math.min((batch + 1) * SEEDS_PER_MODULE, count) - 1,
}));

const bySeed = (seeds, run) => Object.fromEntries(seeds.map((seed, index) => [entryName(seed), run(seed, index)]));

function interpret(module, seeds, options = {}) {
  const interpreter = new Interpreter(module, { maxSteps: 1e6 * seeds.length, ...options });
  return bySeed(seeds, (seed) => String(interpreter.call(entryName(seed))[0]));
}

/** One link serves all the programs, and each runs in its own process so that a crash names its seed. */
function runNatively(module, seeds, options) {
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
  writeFileSync(join(directory, "programs.o"), compileModule(module, { ...options, verify: true }));
  execFileSync("cc", ["main.c", "programs.o", "-o", "programs", "-lm"], { cwd: directory });
  return bySeed(seeds, (_, index) => {
    const { stdout, signal } = spawnSync(join(directory, "programs"), [String(index)], {
      encoding: "utf8",
      timeout: 20_000,
    });
    return signal ?? stdout;
  });
}

describe.each(batches)("seeds $from to $to", ({ from, to }) => {
  const seeds = range(from, to);
  let checksums;
  const expected = () => (checksums ??= interpret(randomModule(seeds), seeds));

  test("the text round-trips, and the result does not depend on junk, addresses or the va_list", () => {
    const module = randomModule(seeds.toReversed());
    verifyModule(module);
    const text = printModule(module);
    const copy = parseModule(new Source("random.rir", text));
    expect(printModule(copy) === text).toBe(true);
    expect(interpret(copy, seeds, { junk: 0x5a, convention: "win64" })).toEqual(expected());
  });

  test.each(LEVELS)("native code at level %i agrees with the interpreter", (level) => {
    expect(runNatively(randomModule(seeds), seeds, { level })).toEqual(expected());
  });

  // Each batch takes every other allocator, so two batches meet them all, and six meet each at every level.
  const batch = Math.floor(from / SEEDS_PER_MODULE);
  const pairings = ALLOCATORS.map((regalloc, index) => [
    regalloc,
    LEVELS[(index + (batch >> 1) + 1) % LEVELS.length],
  ]).filter((_, index) => index % 2 === batch % 2);
  test.each(pairings)("so does that from the %s allocator at level %i", (regalloc, level) => {
    expect(runNatively(randomModule(seeds), seeds, { regalloc, level })).toEqual(expected());
  });
});

/** An operation, and the types of its operands and first result. */
const shape = (opcode, operands, result = Type.Void) =>
  `${opcodeName(opcode)} ${operands.map(typeName).join(", ")} -> ${typeName(result)}`;

/** The shapes that the table of forms allows, less the conversions that go the wrong way. */
function legalShapes(opcode) {
  const { operands, results, T, R } = formOf(opcode);
  const choices = (typeClass) => (typeClass === undefined ? [Type.Void] : TYPES.filter(typeClass.has));
  return choices(T).flatMap((from) =>
    choices(R)
      .filter((to) => !isConversion(opcode) || conversionFault(opcode, from, to) === undefined)
      .map((to) => {
        const resolve = (pattern) => ({ T: from, R: to })[pattern] ?? pattern;
        return shape(opcode, operands.map(resolve), resolve(results[0]));
      }),
  );
}

test("the quick seeds hold every operation at every legal type", () => {
  const missing = new Set(range(Opcode.Add, Opcode.Unreachable).flatMap(legalShapes));
  expect(missing.size).toBeGreaterThan(400);
  for (const definition of randomModule(range(0, QUICK_SEEDS - 1)).functions) {
    const func = definition.load();
    for (let node = 0; node < func.nodeCount; node++) {
      const operands = range(0, formOf(func.opcode(node)).operands.length - 1).map((index) =>
        func.type(func.arg(node, index)),
      );
      if (func.opcode(node) >= Opcode.Add) missing.delete(shape(func.opcode(node), operands, func.type(node)));
    }
  }
  expect([...missing]).toEqual([]);
});
