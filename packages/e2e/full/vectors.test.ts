/** Vector code must print what clang's own build of the same IR prints. */
import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { writeModules } from "./vectors/cases.ts";

const CLI = fileURLToPath(new URL("../../../dist/cli.js", import.meta.url));
const SOURCES = fileURLToPath(new URL("vectors", import.meta.url));
const CLANG = process.env.RUCC_CLANG ?? "clang-19";
const LEVELS = ["-O0", "-O2", "-O2 -fno-optimise"];
const MINUTES = 60_000;

const directory = mkdtempSync(join(tmpdir(), "rucc-vectors-"));
afterAll(() => rmSync(directory, { recursive: true }));

const run = (command, ...args) => execFileSync(command, args, { cwd: directory, encoding: "utf8", maxBuffer: 1 << 26 });

function linesOf(...inputs) {
  run(CLANG, "-w", ...inputs, "-lm", "-o", "program");
  return run("./program").split("\n");
}

function compile(file, level) {
  run(process.execPath, CLI, ...level.split(" "), "--verify", "-c", file, "-o", "rucc.o");
  return "rucc.o";
}

describe("every operation at many shapes", () => {
  const others = ["peer.ll", join(SOURCES, "print.c")];
  let expected;
  beforeAll(() => {
    for (const [name, text] of Object.entries(writeModules())) writeFileSync(join(directory, `${name}.ll`), text);
    expected = linesOf("main.ll", ...others);
  }, 2 * MINUTES);

  test.each(LEVELS)("at %s", { timeout: 2 * MINUTES }, (level) => {
    const lines = linesOf(compile("main.ll", level), ...others);
    expect(expected.length).toBeGreaterThan(4000);
    expect(lines.length).toBe(expected.length);
    expect(lines.flatMap((line, index) => (line === expected[index] ? [] : [line, expected[index]]))).toEqual([]);
  });
});

describe.each([
  ["x86-64", /llvm\.vector\.reduce/],
  ["skylake-avx512", /llvm\.masked\.gather/],
])("loops vectorised for %s", (processor, sign) => {
  test.each(LEVELS)("at %s", { timeout: MINUTES }, (level) => {
    const source = join(SOURCES, "loops.c");
    run(CLANG, "-O2", `-march=${processor}`, "-S", "-emit-llvm", source, "-o", "loops.ll");
    expect(readFileSync(join(directory, "loops.ll"), "utf8")).toMatch(sign);
    expect(linesOf(compile("loops.ll", level))).toEqual(linesOf(source));
  });
});
