/** Takes one mutant through its parser and the compiler, under options that its seed chooses. */
import vm from "node:vm";
import { CompileError, Source } from "@rucc/base";
import { Random } from "@rucc/base/internal";
import { parseModule } from "@rucc/ir";
import { importLlvm } from "@rucc/llvm";
import { compileModule, type CompileOptions, parseMachineModule } from "@rucc/module";
import { lowerProgram, parseProgram } from "@rucc/tree";
import { Mutator } from "./mutate.ts";

const READERS = {
  rir: parseModule,
  ll: importLlvm,
  mir: (source: Source) => parseMachineModule(source),
  tree: (source: Source) => lowerProgram(parseProgram(source)),
};
export type Format = keyof typeof READERS;

/** Only a script's timeout can stop a loop that never yields. It costs a thread, so one covers many mutants. */
const BATCH = 100;
const HANG_MILLISECONDS = 60_000;

export interface Fault {
  readonly seed: number;
  readonly text: string;
  readonly options: CompileOptions;
  readonly error: string;
}

export interface Tally {
  compiled: number;
  refused: number;
  readonly faults: Fault[];
}

function optionsFor(format: Format, text: string, random: Random): CompileOptions {
  const mayChooseTarget = format !== "mir" && !text.includes("target");
  return {
    emit: random.pick(["object", "assembly"]),
    level: random.pick([0, 1, 2]),
    debugInfo: random.chance(0.5),
    verify: random.chance(0.5),
    target: mayChooseTarget && random.chance(0.2) ? "x86_64-w64-windows-gnu" : undefined,
  };
}

/** Tries the mutants of these texts that have the seeds from `first` on. Anything but a success or a located error is a fault. */
export function tryMutants(format: Format, texts: readonly string[], first: number, count: number): Tally {
  const mutator = new Mutator(texts);
  const tally: Tally = { compiled: 0, refused: 0, faults: [] };
  let current = "";

  const attempt = (seed: number): void => {
    const random = new Random(seed);
    const text = (current = mutator.mutant(random));
    const options = optionsFor(format, text, random);
    try {
      compileModule(READERS[format](new Source(`mutant.${format}`, Buffer.from(text, "latin1"))), options);
      tally.compiled++;
    } catch (error) {
      if (error instanceof CompileError && error.location !== undefined) tally.refused++;
      else tally.faults.push({ seed, text, options, error: (error as Error).stack ?? "" });
    }
  };

  const context = vm.createContext({ attempt });
  for (let start = first; start < first + count; start += BATCH) {
    const loop = `for (let seed = ${start}; seed < ${Math.min(start + BATCH, first + count)}; seed++) attempt(seed);`;
    try {
      vm.runInContext(loop, context, { timeout: HANG_MILLISECONDS });
    } catch (cause) {
      throw new Error(`this mutant hangs:\n${current}`, { cause });
    }
  }
  return tally;
}
