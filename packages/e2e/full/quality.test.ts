// Small functions whose -O2 code is held to llc's.
import fs from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { RUCC, run, scratchFolder } from "../test/native.ts";

const cwd = scratchFolder();
const options = { cwd, env: { ...process.env, RUCC_CLANG: "clang-19" } };

/** The instructions of a C function, from rucc and from LLVM. */
function compileBoth(text) {
  fs.writeFileSync(path.join(cwd, "f.c"), text);
  return [RUCC, ["clang-19", "-fno-unroll-loops"]].map((compiler) => {
    run([...compiler, "-O2", "-c", "f.c"], options);
    const lines = run(["objdump", "-d", "--no-show-raw-insn", "f.o"], options).matchAll(/^ +(\w+):\t(\w+) *(\w*)/gm);
    return [...lines].map(([, at, name, target]) => ({ at: parseInt(at, 16), name, target: parseInt(target, 16) }));
  });
}

function loopLength(insts) {
  const back = insts.find(({ at, name, target }) => name.startsWith("j") && target < at);
  return insts.filter(({ at }) => at >= back.target && at <= back.at).length;
}

test("a + b is lea and ret", () => {
  const [ours] = compileBoth("int f(int a, int b) { return a + b; }");
  expect(ours.map(({ name }) => name)).toEqual(["lea", "ret"]);
});

test("a < b ? a : b has no branch", () => {
  const [ours, theirs] = compileBoth("int f(int a, int b) { return a < b ? a : b; }");
  expect(ours.filter(({ name }) => name.startsWith("j"))).toEqual([]);
  expect(ours.length).toBeLessThanOrEqual(theirs.length);
});

test("gcd's loop is no longer than LLVM's", () => {
  const [ours, theirs] = compileBoth("int f(int a, int b) { while (b) { int t = a % b; a = b; b = t; } return a; }");
  expect(loopLength(ours)).toBeLessThanOrEqual(loopLength(theirs));
});

test("calls in tail position take no stack", () => {
  fs.writeFileSync(
    path.join(cwd, "deep.c"),
    `int odd(long);
    __attribute__((noinline)) int even(long n) { return n == 0 ? 1 : odd(n - 1); }
    __attribute__((noinline)) int odd(long n) { return n == 0 ? 0 : even(n - 1); }
    int main(void) { return even(100000001); }`,
  );
  run([...RUCC, "-O2", "deep.c"], options);
  expect(run(["./a.out"], options)).toBe("");
});
