/** Programs under QEMU: what is too far for one instruction, and all that rucc's own linker must supply. */
import fs from "node:fs";
import path from "node:path";
import { describe, expect, test } from "vitest";
import { IN_ORDER, usingMarks } from "../test/marks.ts";
import { RUCC, run, scratchFolder } from "../test/native.ts";
import { AARCH64, EMULATED, RISCV64 } from "./emulated.ts";

const folder = scratchFolder();
const at = (file) => path.join(folder, file);
const env = { ...process.env, RUCC_CLANG: "clang-19" };
const execute = ({ launcher }, file) => run([...launcher, at(file)]);

function rucc({ target }, name, text, ...flags) {
  fs.writeFileSync(at(name), text);
  run([...RUCC, `--target=${target}`, "--verify", ...flags, name], { cwd: folder, env });
}

/** Each branch jumps over `count` instructions when its test holds, and they change the result if it does not. */
function farBranches(count) {
  const filler = "volatile_store %n, @sink\n".repeat(count);
  const tests = ["%m = and %n, 4\n%c = icmp ne %m, 0", "%c = icmp eq %n, 0", "%c = icmp sgt %n, 5"];
  const functions = tests.map(
    (test, index) => `func @far${index}(i32) -> i32 {
      b(%n: i32): ${test}\nbr_if %c, away, near
      near: ${filler}\n%back = icmp eq %n, 99\nbr_if %back, near, other
      other: return 1
      away: return 2
    }`,
  );
  return `data @sink align 4 = { i32 0 }\n${functions.join("\n")}`;
}

const NEAR = [
  ["an AArch64 test of a bit", AARCH64, 4_000],
  ["a RISC-V branch", RISCV64, 4_000],
];
const FAR = [
  ["any AArch64 condition", AARCH64, 90_000],
  ["a RISC-V jump", RISCV64, 140_000],
];

test.each(process.env.RUCC_SHORT ? NEAR : [...NEAR, ...FAR])(
  "a branch goes farther than %s can reach",
  (_, platform, count) => {
    const main = `#include <stdio.h>
    int far0(int), far1(int), far2(int);
    int main(void) { printf("%d%d %d%d %d%d", far0(4), far0(3), far1(0), far1(1), far2(6), far2(5)); }`;
    fs.writeFileSync(at("main.c"), main);
    for (const [flag, output] of [
      ["-c", "far.o"],
      ["-S", "far.s"],
    ]) {
      rucc(platform, "far.rir", farBranches(count), flag, "-o", output);
      run([platform.compiler, "main.c", output, "-o", "far"], { cwd: folder });
      expect(execute(platform, "far")).toBe("21 21 21");
    }
  },
);

const PROGRAM = `#include <execinfo.h>
#include <errno.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
static _Thread_local int counter = 5;
static _Thread_local _Alignas(64) long zeros[4];
static _Atomic long shared;
extern int absent(void) __attribute__((weak));
static void last(void) { puts("last"); }
__attribute__((constructor)) static void first(void) { atexit(last); fputs("first\\n", stdout); }
static void *work(void *unused) {
  for (int i = 0; i < 100000; i++) shared += ++counter > zeros[i & 3];
  return unused;
}
__attribute__((noinline)) static int depth(int n) {
  void *frames[32];
  volatile char large[n == 2 ? 40000 : 10];
  large[0] = 0;
  return (n == 0 ? backtrace(frames, 32) : depth(n - 1)) + large[0];
}
int main(void) {
  pthread_t threads[2];
  for (int i = 0; i < 2; i++) pthread_create(&threads[i], 0, work, 0);
  for (int i = 0; i < 2; i++) pthread_join(threads[i], 0);
  volatile __int128 big = (__int128)1 << 100;
  volatile long double third = 1;
  strtol("99999999999999999999", 0, 10);
  printf("%ld %d %d %d ", (long)shared, counter, (int)((long)zeros % 64), errno == ERANGE);
  printf("%d %ld %.25Lf %d\\n", absent == 0, (long)(big / 3 >> 64), third / 3, depth(4) - depth(0));
}`;

describe.each(EMULATED.flatMap((platform) => ["-O0", "-O2"].map((level) => [platform.target, level, platform])))(
  "%s at %s",
  (_, level, platform) => {
    const expected = "first\n200000 5 0 1 1 22906492245 0.3333333333333333333333333 4\nlast\n";

    test.each(["rucc", "cc"])("threads, constructors, helpers and unwinding work with the linker %s", (linker) => {
      rucc(platform, "program.c", PROGRAM, level, `--linker=${linker}`, "-o", "program");
      expect(execute(platform, "program")).toBe(expected);
    });

    test("its assembly gives the same program, and the line table names each function's line", () => {
      rucc(platform, "program.c", PROGRAM, level, "-g", "-S");
      for (const assembler of [["clang-19", `--target=${platform.target}`, "-fuse-ld=lld"], [platform.compiler]]) {
        run([...assembler, "program.s", "-o", "assembled"], { cwd: folder });
        expect(execute(platform, "assembled")).toBe(expected);
      }
      rucc(platform, "program.c", PROGRAM, level, "-g", "-o", "program");
      for (const file of ["assembled", "program"]) {
        const [address] = /^\w+(?= t depth$)/m.exec(run([platform.tool("nm"), at(file)]));
        expect(run([platform.tool("addr2line"), "-s", "-e", at(file), address])).toBe("program.c:16\n");
      }
    });
  },
);

test.each([
  ["AArch64", AARCH64, ["__bss_start__", "__bss_end__", "_bss_end__", "__end__"]],
  ["RISC-V", RISCV64, ["__BSS_END__", "__DATA_BEGIN__"]],
])("the linkers' marks are defined, and in order, on %s", (_, platform, others) => {
  for (const linker of ["cc", "rucc"]) {
    rucc(platform, "marks.rir", usingMarks(others), `--linker=${linker}`, "-o", "marks");
    expect(execute(platform, "marks"), linker).toBe(IN_ORDER);
  }
});

test.each(["a0", "zero", "x0", "sp", "a b"])("a symbol may be called %s in assembly", (name) => {
  const main = `func @main() -> i32 {\nb: %n = %use\n%d = sub %n, 7\nreturn %d\n}`;
  const programs = [
    `func @"${name}"() -> i32 {\nb: return 7\n}\n${main.replace("%use", `call @"${name}"()`)}`,
    `data @"${name}" align 4 = { i32 7 }\n${main.replace("%use", `load i32 @"${name}"`)}`,
    `internal data @"${name}" align 4 = { i32 7 }\n${main.replace("%use", `load i32 @"${name}"`)}`,
    `thread_local data @"${name}" align 4 = { i32 7 }\n${main.replace("%use", `load i32 @"${name}"`)}`,
  ];
  for (const platform of EMULATED)
    for (const text of programs) {
      rucc(platform, "named.rir", text, "-S");
      run([platform.compiler, "named.s", "-o", "named"], { cwd: folder });
      expect(execute(platform, "named")).toBe("");
    }
});

test("for a target with no back end, the error says what to do", () => {
  const compiling = () =>
    run([...RUCC, "--target=x86_64-apple-darwin", "-c", "-x", "rir", "-", "-o", "-"], { input: "" });
  expect(compiling).toThrow(/no back end for .*--interpret.*--target/);
});
