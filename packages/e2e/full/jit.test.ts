/** Whole programs in the JIT, whose checks must change no result. */
import fs from "node:fs";
import path from "node:path";
import { pathToFileURL } from "node:url";
import { jit } from "@rucc/jit";
import { Checks, chooseTarget, ModuleCompiler, Sites } from "@rucc/module/internal";
import { describe, expect, test } from "vitest";
import { LINUX, prepare, PROGRAMS } from "../../../tools/corpus/corpus.js";
import { ROOT, RUCC, run, scratchFolder } from "../test/native.ts";
import { batchesOf, interpret } from "../test/random/agreement.ts";
import { range } from "../test/random/operations.ts";
import { entryName, randomModule } from "../test/random/program.ts";

const SHORT = process.env.RUCC_SHORT !== undefined;
const folder = scratchFolder();
const entry = (name) => JSON.stringify(pathToFileURL(path.join(ROOT, `dist/cached-${name}.mjs`)));

function runScript(script) {
  const file = path.join(folder, "script.mjs");
  fs.writeFileSync(file, `import * as rucc from ${entry("node")};\nimport { jit } from ${entry("jit")};\n${script}`);
  return run([process.execPath, file], { cwd: folder });
}

describe.each(batchesOf(SHORT ? 20 : 100))("random programs $from to $to", ({ from, to }) => {
  const seeds = range(from, to);
  let expected;

  test.each([0, 1, 2])("agree with the interpreter at level %i, and pass the verifiers", (level) => {
    const module = randomModule(seeds);
    expected ??= interpret(module, seeds);
    for (const timeout of [undefined, 600_000]) {
      using code = jit(module, { level, timeout });
      expect(seeds.map((seed) => String(code.function(entryName(seed))()))).toEqual(Object.values(expected));
    }
    const checks = new Checks(module, { sites: new Sites(), stackEnd: 1n << 40n, hasTimeout: true });
    new ModuleCompiler(module, chooseTarget(module, LINUX), { level, checks, verify: true }).object();
  });
});

test.each(SHORT ? ["threaded", "zlib"] : PROGRAMS)("%s prints what clang's build does", (name) => {
  const { file, expected } = prepare(name, "raw", LINUX);
  expect(run([process.execPath, path.join(ROOT, "tools/corpus/through-jit.js"), file])).toBe(expected);
});

test("C++ with exceptions and static objects prints what clang's build does", () => {
  const source = path.join(import.meta.dirname, "languages/library.cc");
  run(["clang++-19", "-std=c++20", "-fPIC", "-S", "-emit-llvm", source, "-o", "library.ll"], { cwd: folder });
  run(["clang++-19", "library.ll", "-o", "library"], { cwd: folder });
  const output = runScript(`
    import fs from "node:fs";
    const module = rucc.importLlvm(new rucc.Source("library.ll", fs.readFileSync("library.ll")));
    jit(module, { level: 2, libraries: ["libstdc++.so.6"] }).function("main")();`);
  expect(output).toBe(run([path.join(folder, "library")]));
});

test("workers have their own stacks and callbacks, and one may be ended in mid-call", () => {
  const output = runScript(`
    import { once } from "node:events";
    import { isMainThread, parentPort, Worker } from "node:worker_threads";
    const program = new rucc.Program();
    const tick = program.import("tick", [], "void");
    program.function("deep", ["ptr"], "i8", (f, outer) => f.return(f.add(f.call(f.self, f.slot("i8")), f.load("i8", outer))));
    program.function("spin", [], "void", (f) => f.loop(() => f.call(tick)));
    let message;
    const code = jit(program.module, { imports: { tick: () => (message &&= parentPort.postMessage(message)) } });
    const overflow = () => { try { code.function("deep")(new Int8Array(1)); } catch (error) { return error.message; } };
    if (!isMainThread) {
      message = overflow();
      code.function("spin")();
    }
    for (let round = 0; round < 2; round++) {
      const worker = new Worker(new URL(import.meta.url));
      console.log(...(await once(worker, "message")));
      await worker.terminate();
    }
    console.log(overflow());`);
  expect(output).toBe("stack overflow in @deep\n".repeat(3));
});

test("C becomes an addon, whose errors have C's lines", () => {
  fs.writeFileSync(
    path.join(folder, "mean.c"),
    "_Thread_local int calls;\nint mean(int sum, int count) {\n  return ++calls + sum / count;\n}\n",
  );
  run([...RUCC, "-O2", "-g", "--emit=addon", "mean.c", "-o", "mean.node"], { cwd: folder });
  const script =
    'const { mean } = require("./mean.node"); console.log(String(mean(9, 3))); try { mean(1, 0) } catch (e) { e.message }';
  expect(run([process.execPath, "-p", script], { cwd: folder })).toMatch(
    /^4\ndivision by zero in @mean at \S*mean.c:3:24\n$/,
  );
});
