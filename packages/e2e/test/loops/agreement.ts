/** Random loops must do, when optimised, what they do as they were written. */
import { Interpreter, printModule } from "@rucc/ir";
import { compileModule } from "@rucc/module";
import { optimiseModule } from "@rucc/opt";
import { describe, expect, test } from "vitest";
import { scratchFolder } from "../native.ts";
import { range } from "../random/operations.ts";
import { interpretRecord, runRecords } from "../records.ts";
import { loopName, randomLoops } from "./program.ts";

const LOOPS_PER_MODULE = 200;

function interpret(module, calls) {
  const interpreter = new Interpreter(module, { maxSteps: Number.MAX_SAFE_INTEGER });
  return calls.map(({ seed, record }) => interpretRecord(interpreter, loopName(seed), record));
}

function prepare(seeds) {
  const { module, calls } = randomLoops(seeds);
  const records = interpret(module, calls);
  const defined = calls.flatMap((call, index) =>
    records[index] === undefined ? [] : [{ ...call, expected: records[index] }],
  );
  const wrongSeeds = (actual) => [
    ...new Set(defined.filter(({ expected }, index) => !actual[index]?.equals(expected)).map(({ seed }) => seed)),
  ];
  return { module, calls: defined, wrongSeeds };
}

/** RUCC_LOOPS=n runs n loops in place of `count`, and RUCC_FIRST_SEED=s starts from another. */
export function testLoops(from, count, platforms) {
  const folder = scratchFolder();
  const first = Number(process.env.RUCC_FIRST_SEED ?? from);
  const last = first + Number(process.env.RUCC_LOOPS ?? count) - 1;
  const batches = range(0, Math.floor((last - first) / LOOPS_PER_MODULE)).map(
    (batch) => first + batch * LOOPS_PER_MODULE,
  );

  describe("random loops", () => {
    test.each(batches)("from seed %i", (start) => {
      const seeds = range(start, Math.min(start + LOOPS_PER_MODULE - 1, last));
      const { module, calls, wrongSeeds } = prepare(seeds);
      const optimised = optimiseModule(module, { verify: true });
      expect(wrongSeeds(interpret(optimised, calls)), "in the interpreter").toEqual([]);
      for (const platform of platforms) {
        const { target, cpu } = platform;
        const object = compileModule(optimised, { target, cpu, level: 2, mayBeOptimised: true, verify: true });
        expect(
          wrongSeeds(runRecords(platform, folder, seeds.map(loopName), object, calls)),
          `${target} ${cpu}`,
        ).toEqual([]);
      }
      if (seeds.length < LOOPS_PER_MODULE) return;
      expect(calls.length).toBeGreaterThan(9 * seeds.length);
      const vectorised = printModule(optimised)
        .split("\n}")
        .filter((func) => /load \w+x\d/.test(func));
      expect(vectorised.length).toBeGreaterThan(seeds.length / 8);
    });
  });
}
