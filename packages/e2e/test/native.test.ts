// Each NAME.rir in native/ is called by NAME.c, which checks it against what the C compiler makes of the same thing.
import fs from "node:fs";
import path from "node:path";
import { describe, expect, test } from "vitest";
import { ROOT, RUCC, run, scratchFolder } from "./native.ts";

const folder = scratchFolder();
const cases = path.join(import.meta.dirname, "native");
const NAMES = fs.readdirSync(cases).flatMap((file) => /^(.*)\.rir$/.exec(file)?.[1] ?? []);

function runWith(compiled, driver) {
  const executable = path.join(folder, "test");
  run(["cc", "-O1", "-w", `-I${cases}`, driver, compiled, "-lm", "-pthread", "-o", executable]);
  return run([executable]);
}

describe.each([
  ["-c"],
  ["-c -O1"],
  ["-c -O2"],
  ["-c --regalloc=local"],
  ["-c -fno-omit-frame-pointer -mno-red-zone"],
  ["-S"],
  ["-S -O2"],
])("with %s", (flags) => {
  test.each(NAMES)("%s", (name) => {
    const compiled = path.join(folder, flags.startsWith("-S") ? "test.s" : "test.o");
    run([...RUCC, "--verify", ...flags.split(" "), path.join(cases, `${name}.rir`), "-o", compiled]);
    expect(runWith(compiled, path.join(cases, `${name}.c`))).toMatch(/^[1-9]\d* checks\n$/);
  });
});

test.each([
  ["add", "f(40, 2) == 42 && f(-1, 1) == 0"],
  ["call", "f(6) == 42"],
  ["min", "f(1, 2) == 1 && f(2, 1) == 1 && f(-5, 3) == -5"],
  ["gcd", "f(126, 84) == 42 && f(84, 126) == 42 && f(7, 0) == 7"],
  [
    "switch",
    "f(-1) == 10 && f(1) == 20 && f(2) == 30 && f(3) == 10 && f(5) == 0 && f(7) == 0 && f(-2) == 0 && f(3000) == 3000",
  ],
])("the golden function %s of @rucc/codegen runs", (name, condition) => {
  const [object, driver] = ["golden.o", "golden.c"].map((file) => path.join(folder, file));
  fs.writeFileSync(
    driver,
    `#include "check.h"\nint f();\nint g(int a) { return a * a; }\nvoid checks(void) { CHECK(${condition}); }`,
  );
  for (const flag of ["-fomit-frame-pointer", "-fno-omit-frame-pointer", "-O1", "-O2"]) {
    run([...RUCC, "-c", flag, path.join(ROOT, `packages/codegen/test/golden/${name}.rir`), "-o", object]);
    expect(runWith(object, driver)).toBe("1 checks\n");
  }
});

test("the golden Win64 functions run, called by the C compiler's ms_abi", () => {
  const [source, object, driver] = ["win64.mir", "win64.o", "win64.c"].map((file) => path.join(folder, file));
  const text = fs.readFileSync(path.join(ROOT, "packages/codegen/test/golden/win64.mir"), "utf8");
  fs.writeFileSync(source, text.replace("@f", "@add"));
  const declarations =
    "#define MS __attribute__((ms_abi))\nMS int add(int, int), f(int);\nMS int g(int a) { return a * a; }";
  fs.writeFileSync(
    driver,
    `#include "check.h"\n${declarations}\nvoid checks(void) { CHECK(add(40, 2) == 42); CHECK(f(6) == 42); }`,
  );
  run([...RUCC, "-c", source, "-o", object]);
  expect(runWith(object, driver)).toBe("2 checks\n");
});

test("standard input and output can be pipes, and a reader that stops early is no failure", () => {
  const input = `const @large = { "${"x".repeat(1 << 20)}" }`;
  expect(run(["bash", "-o", "pipefail", "-c", '"$@" -x rir -S - -o - 2>&1 | head -1', "-", ...RUCC], { input })).toBe(
    "\t.globl\tlarge\n",
  );
});
