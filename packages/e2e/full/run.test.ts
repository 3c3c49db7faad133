// `rucc run` on C programs, natively and in the interpreter, against clang's build on glibc.
import { spawnSync } from "node:child_process";
import path from "node:path";
import { expect, test } from "vitest";
import { RUCC, run, scratchFolder } from "../test/native.ts";
import { EMULATED } from "./emulated.ts";

const folder = scratchFolder();
const source = (name) => path.join(import.meta.dirname, "libc", `${name}.c`);

function outcome([program, ...args], options = {}) {
  const { status, signal, stdout, stderr } = spawnSync(program, args, {
    cwd: folder,
    encoding: "latin1",
    input: Buffer.from("one\ntwo\xff and more\n\nlast", "latin1"),
    env: { ...process.env, RUCC_CLANG: "clang-19" },
    maxBuffer: 1 << 28,
    ...options,
  });
  return { status, signal, stdout: stdout.split("\n"), stderr };
}

function reference(name, args = []) {
  const executable = path.join(folder, name);
  run(["clang-19", "-w", "-fno-builtin", source(name), "-lm", "-o", executable]);
  return outcome([executable, ...args], { argv0: source(name) });
}

const ruccRun = (name, flags, args = []) =>
  outcome([...RUCC, "run", "-w", "-fno-builtin", ...flags, source(name), "-lm", "--", ...args]);

// With optimisation, glibc's headers call other functions.
test.each(["printf", "numbers", "strings"])("%s.c does what it does on glibc", (name) => {
  const expected = reference(name);
  expect(expected.status).toBe(0);
  for (const flags of [["--interpret"], ["--interpret", "-O2"], []]) expect(ruccRun(name, flags)).toEqual(expected);
});

test.each(["return", "exit", "_Exit", "abort", "assert"])("a program that ends by %s does so as on glibc", (ending) => {
  const args = [ending, "--interpret", "", "é ☃", "--"];
  const expected = reference("process", args);
  for (const flags of [["--interpret"], []]) expect(ruccRun("process", flags, args)).toEqual(expected);
});

test("a program for Windows is interpreted with that target's arguments and headers", () => {
  expect(ruccRun("printf", ["--interpret", "--target=x86_64-w64-windows-gnu"])).toEqual(reference("printf"));
});

test.each(EMULATED.flatMap((platform) => ["printf", "varargs"].map((name) => [name, platform.target, platform])))(
  "%s.c for %s is interpreted with that target's va_list and long double",
  (name, target, { compiler, launcher }) => {
    const executable = path.join(folder, `${name}-${target}`);
    run([compiler, "-w", "-fno-builtin", source(name), "-o", executable]);
    const expected = outcome([...launcher, executable]);
    expect(expected.status).toBe(0);
    for (const level of ["-O0", "-O2"])
      expect(ruccRun(name, ["--interpret", level, `--target=${target}`])).toEqual(expected);
  },
);
