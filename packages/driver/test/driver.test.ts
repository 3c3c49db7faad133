import { spawnSync } from "node:child_process";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { afterEach, beforeEach, describe, expect, test, vi } from "vitest";
import manifest from "../package.json" with { type: "json" };
import { main } from "../src/index.ts";

const ANSWER = "func @main() -> i32 {\nentry:\n    return 42\n}\n";
const ANSWER_LL = "define i32 @main() {\n  ret i32 42\n}\n";
const home = process.cwd();

beforeEach(() => {
  process.chdir(fs.mkdtempSync(path.join(os.tmpdir(), "rucc-driver-")));
  fs.writeFileSync("answer.rir", ANSWER);
});

afterEach(() => {
  const folder = process.cwd();
  process.chdir(home);
  fs.rmSync(folder, { recursive: true });
  vi.unstubAllEnvs();
});

function rucc(...args) {
  const result = { stdout: "", stderr: "" };
  for (const stream of ["stdout", "stderr"]) {
    vi.spyOn(process[stream], "write").mockImplementation((text) => Boolean((result[stream] += text)));
  }
  const status = main(args);
  vi.restoreAllMocks();
  return { status, ...result };
}

const QUIET = { status: 0, stdout: "", stderr: "" };
const exitCode = (file) => spawnSync(path.resolve(file)).status;

describe("outputs", () => {
  test("by default it links a.out", () => {
    expect(rucc("answer.rir")).toEqual(QUIET);
    expect(exitCode("a.out")).toBe(42);
    expect(fs.readdirSync(".").sort()).toEqual(["a.out", "answer.rir"]);
  });

  test("-c and -S name their outputs after the input, and both link", () => {
    expect([rucc("-c", "answer.rir"), rucc("-S", "answer.rir")]).toEqual([QUIET, QUIET]);
    expect(rucc("answer.o", "-lm", "-o", "from object")).toEqual(QUIET);
    spawnSync("cc", ["answer.s", "-o", "from text"]);
    expect([exitCode("from object"), exitCode("from text")]).toEqual([42, 42]);
  });

  test.each([
    ["ir", "stage.rir"],
    ["mir", "stage.mir"],
    ["mir-final", "stage.mir"],
  ])("--emit=%s prints text that is accepted back", (stage, file) => {
    fs.writeFileSync("answer.ll", ANSWER_LL);
    fs.writeFileSync(file, rucc(`--emit=${stage}`, "answer.ll").stdout);
    expect(rucc("-O0", "--verify", file, "-o", "again")).toEqual(QUIET);
    expect(exitCode("again")).toBe(42);
  });

  test("-x overrides the name, and a name may start with a dash or an at sign", () => {
    fs.writeFileSync("answer.txt", ANSWER_LL);
    expect(rucc("-x", "ll", "-c", "answer.txt", "-o", "@a.o")).toEqual(QUIET);
    fs.copyFileSync("@a.o", "-b.o");
    expect([rucc("@a.o", "-o", "a"), rucc("-o", "b", "--", "-b.o")]).toEqual([QUIET, QUIET]);
    expect([exitCode("a"), exitCode("b")]).toEqual([42, 42]);
  });

  test("an output that is a link is written through", () => {
    fs.writeFileSync("real.s", "");
    fs.symlinkSync("real.s", "link.s");
    rucc("-S", "answer.rir", "-o", "link.s");
    expect(fs.readFileSync("real.s", "utf8")).toContain("main:");
  });

  test("the frame flags reach the code, and the last one wins", () => {
    expect(rucc("-S", "-o", "-", "-fno-omit-frame-pointer", "answer.rir").stdout).toContain("pushq\t%rbp");
    expect(rucc("-S", "-o", "-", "-fno-omit-frame-pointer", "-fomit-frame-pointer", "answer.rir").stdout).not.toContain(
      "%rbp",
    );
    fs.writeFileSync("leaf.rir", "func @f() {\n$s = slot 8 align 8\nb:\nstore i64 0, $s\nreturn\n}");
    expect(rucc("-S", "-o", "-", "leaf.rir").stdout).toContain("-8(%rsp)");
    expect(rucc("-S", "-o", "-", "-mno-red-zone", "leaf.rir").stdout).not.toContain("-8(%rsp)");
  });

  test("--stats and --time-passes report on standard error", () => {
    expect(rucc("-c", "--stats", "answer.rir").stderr).toMatch(/^ +1 {2}functions\n +2 {2}instructions\n/);
    expect(JSON.parse(rucc("-c", "--stats=json", "answer.rir").stderr)).toMatchObject({ functions: 1, loadsAdded: 0 });
    expect(rucc("-c", "--time-passes", "answer.rir").stderr).toMatch(/ ms {2}allocate\n/);
  });

  test("-fsyntax-only writes nothing", () => {
    fs.writeFileSync("answer.o", "before");
    expect(rucc("-fsyntax-only", "-c", "answer.rir")).toEqual(QUIET);
    expect(fs.readFileSync("answer.o", "utf8")).toBe("before");
  });

  test("a flag's value is never read as a flag", () => {
    expect(rucc("answer.rir", "-o", "-static")).toEqual(QUIET);
    expect(exitCode("-static")).toBe(42);
  });

  test("a compile names the flags that only a link could use, and a link takes those of the compile", () => {
    expect(rucc("-c", "answer.rir", "-lm", "-pthread")).toMatchObject({
      status: 0,
      stderr: expect.stringMatching(/no use for -lm\n/),
    });
    expect(rucc("-O2", "-Wall", "-MMD", "-fwrapv", "-fvisibility=hidden", "answer.o")).toEqual(QUIET);
  });

  test("--help and --version", async () => {
    await expect(rucc("--help").stdout).toMatchFileSnapshot(path.join(import.meta.dirname, "help.txt"));
    expect(rucc("--version")).toEqual({ ...QUIET, stdout: `${manifest.version}\n` });
  });
});

test("C goes through clang, with its flags in order and as they were written", () => {
  fs.writeFileSync("clang", `#!/bin/sh\nprintf '%s\\n' "$@" > arguments\necho '${ANSWER_LL}'\n`, { mode: 0o755 });
  fs.writeFileSync("a b.c", "");
  vi.stubEnv("RUCC_CLANG", "./clang");
  expect(rucc("-O2", "-I", "my dir", "-DX=$(y)", "-UX", "-std=c11", "-include", "h.h", "-fwrapv", "a b.c")).toEqual(
    QUIET,
  );
  expect(exitCode("a.out")).toBe(42);
  const passed = fs.readFileSync("arguments", "utf8");
  expect(passed).toContain("-disable-llvm-passes");
  expect(passed).toContain(
    ["-O2", "-Imy dir", "-DX=$(y)", "-UX", "-std=c11", "-includeh.h", "-fwrapv", "-x", "c", "a b.c"].join("\n"),
  );
});

describe("optimisation", () => {
  const SLOT = "func @main() -> i32 {\n$v = slot 4 align 4\nentry:\nstore i32 42, $v\n%v = load i32 $v\nreturn %v\n}\n";
  const shown = (...flags) => rucc("--emit=ir", ...flags).stdout;
  beforeEach(() => fs.writeFileSync("slot.rir", SLOT));

  test("--emit=ir and --emit=html show the IR of the level asked for", () => {
    expect(shown("slot.rir")).toContain("load");
    expect(shown("-O1", "slot.rir")).toContain("return 42");
    expect(rucc("-O2", "--emit=html", "slot.rir").stdout).toContain("return 42");
  });

  test("the last flag for a pass decides whether it runs", () => {
    expect(shown("-O1", "-fno-promote", "slot.rir")).toContain("load");
    expect(shown("-O1", "-fno-promote", "-fpromote", "slot.rir")).toContain("return 42");
    const times = rucc("-O2", "-fno-inline", "--time-passes", "-c", "slot.rir").stderr;
    expect([times.includes("promote"), times.includes("inline")]).toEqual([true, false]);
  });

  test("-O2 and -O3 optimise input in SSA form, unless -fno-optimise says not to", () => {
    fs.writeFileSync("ssa.ll", "define i32 @f(i32 %x) {\n  %y = xor i32 %x, %x\n  ret i32 %y\n}\n");
    expect(shown("-O2", "-fno-optimise", "ssa.ll")).toContain("xor");
    expect(shown("-O2", "ssa.ll")).toContain("return 0");
    expect(shown("-O3", "ssa.ll")).toContain("return 0");
  });
});

describe("bad input gets one error, exit code 1 and an untouched output", () => {
  const files = {
    "syntax.rir": "func @f() {\nb:\n    retrun\n}\n",
    "cut.rir": ANSWER.slice(0, 20),
    "cut.ll": ANSWER_LL.slice(0, 28),
    "binary.rir": Buffer.from("\x7fELF\x02\x01\x01\0\0"),
    "binary.ll": Buffer.from("\x7fELF\x02\x01\x01\0\0"),
    "wide.mir": Buffer.from("\uFEFFmir 1", "utf16le"),
    "mac.tree": "; A comment.\rPROC main 0 0\rEND\r",
    "pasted.rir": ANSWER.replace("    ", "\u00a0"),
    "arity.rir": "func @f() {\na:\n    jump b(1)\nb:\n    return\n}\n",
    "order.ll": "define i32 @f() {\n  %a = add i32 %b, 1\n  %b = add i32 %a, 1\n  ret i32 %b\n}\n",
    "huge.ll": "define void @f() {\n  %a = alloca [2000000000 x i8]\n  store i8 0, ptr %a\n  ret void\n}\n",
    "undefined.rir": "declare func @nowhere()\nfunc @main() {\nb:\n    call @nowhere()\n    return\n}\n",
    "musl.ll": `target triple = "x86_64-linux-musl"\n${ANSWER_LL}`,
    "empty.o": "",
    "hello.c": "int main(void) { return 0; }\n",
  };

  test.each([
    ["syntax.rir", /^syntax.rir:3:5: error: .*retrun.*\n {4}retrun\n {4}\^\n$/],
    ["cut.rir", /^cut.rir:1:\d+: error: .*ends/],
    ["cut.ll", /^cut.ll:\d:\d+: error: /],
    ["binary.rir", /^binary.rir:1:8: error: this is a binary file/],
    ["binary.ll", /^binary.ll:1:8: error: this is a binary file/],
    ["wide.mir", /^wide.mir:1:1: error: the file is UTF-16/],
    ["mac.tree", /^mac.tree:1:13: error: lines end in a carriage return alone/],
    ["pasted.rir", /^pasted.rir:3:1: error: this is a no-break or other special space/],
    ["answer.rir --emit=trees", /^rucc: error: --emit=trees is for .tree input/],
    ["arity.rir", /^arity.rir:3:\d+: error: .*argument/],
    ["order.ll", /^order.ll:2:3: error: /],
    ["huge.ll", /^huge.ll:\d+:\d+: error: cannot compile @f: a stack frame over 1 GiB is not supported\n/],
    ["answer.rir syntax.rir", /^syntax.rir:3:5: error: /],
    ["undefined.rir", /^undefined.rir:1:\d+: error: @nowhere is not defined in the program or in its libraries\n/],
    ["undefined.rir --linker=cc", /^rucc: error: cc failed\n$/],
    ["missing.rir", /^rucc: error: cannot read missing.rir: no such file or directory\n$/],
    ["missing.o", /^rucc: error: cannot read missing.o: no such file or directory\n$/],
    ["hello.c", /^rucc: error: cannot run no-such-clang: rucc reads C through clang; install it/],
    ["answer.rir --frobnicate", /^rucc: error: unknown option '--frobnicate'\n$/],
    ["answer.rir -ffrobnicate", /^rucc: error: unknown option '-ffrobnicate'/],
    ["answer.rir -mavx512f", /^rucc: error: unknown option '-mavx512f'/],
    ["answer.rir -O9", /^rucc: error: unknown option '-O9'/],
    ...["-fsanitize=address", "-fprofile-arcs", "-flto", "-gsplit-dwarf", "-m32", "-cS", "-wall", "-pg"].map((flag) => [
      `hello.c ${flag}`,
      new RegExp(`^rucc: error: unknown option '${flag}'`),
    ]),
    ["hello.c -Wframe-larger-than=16", /-Wframe-larger-than=16 is not supported/],
    ["hello.c -Wa,-mx86-used-note=yes", /rucc runs no assembler/],
    ["hello.c -Wp,-MD,list", /-Wp,-MD,list is not supported/],
    ["answer.rir -fwrapv", /-fwrapv is for C input, and would do nothing for answer.rir/],
    ["answer.rir -c -MD", /-MD is for C input/],
    ["hello.c answer.rir -E", /-E is for C input, and would do nothing for answer.rir/],
    ["hello.c answer.rir -fvisibility=hidden", /-fvisibility=hidden is for C input/],
    ["answer.rir -O2 -D _FORTIFY_SOURCE=2", /-D_FORTIFY_SOURCE=2 is for C input/],
    ["hello.c -O2 -D_FORTIFY_SOURCE=2 -fno-optimise", /needs the optimiser/],
    ["answer.rir -fstack-protector --emit=ir", /cannot protect answer.rir/],
    ["wide.mir -fstack-protector", /cannot protect wide.mir/],
    ["answer.rir -O1 -fnumber-values", /only undoes -fno-number-values/],
    ["hello.c -MP", /-MP needs -M or -MM or -MD or -MMD/],
    ["hello.c -c -MD -MF hello.c", /hello.c is both an input and the output/],
    ["hello.c -c -MD -MF out", /out would be both the output and the list/],
    ["hello.c hello.c -MD -MF list", /only one C input/],
    ["-x c hello.c -x rir answer.rir", /-x c cannot be used with -x rir/],
    ["-x c++ hello.c", /-x c\+\+ is not supported/],
    ["-x rir - -", /standard input is given twice/],
    ["syntax.rir -fsyntax-only", /^syntax.rir:3:5: error: /],
    ["arity.rir -fsyntax-only", /^arity.rir:3:\d+: error: /],
    ...["x86_64-linux-gnux32", "aarch64-linux-android", "aarch64_be-linux-gnu", "aarch64-linux-gnu_ilp32"].map(
      (triple) => [`answer.rir --emit=ir --target=${triple}`, new RegExp(`no back end for ${triple}`)],
    ),
    ["musl.ll --emit=ir --target=x86_64-linux-gnu", /written for x86_64-linux-musl/],
    ["musl.ll --linker=rucc", /own linker cannot take the target x86_64-linux-musl/],
    ["musl.ll answer.rir", /only some inputs are for x86_64-linux-musl/],
    ["empty.o --target=aarch64-pc-windows-msvc", /aarch64-pc-windows-msvc/],
    ["answer.rir --regalloc=best", /^rucc: error: .*'best' is invalid/],
    ["answer.rir -c -S", /^rucc: error: .*cannot be used with/],
    ["answer.rir --target=x86_64-apple-darwin", /^rucc: error: there is no back end for x86_64-apple-darwin/],
    ["answer.rir answer.rir -c", /^rucc: error: several inputs would be written to out\n$/],
    ["answer.rir x.o -c", /^rucc: error: x.o is for the linker/],
    ["notes.txt", /^rucc: error: cannot tell what notes.txt is/],
    ["x.bc", /^rucc: error: x.bc is LLVM bitcode/],
    ["-x rir out", /^rucc: error: out is both an input and the output\n$/],
    ["-O0", /^rucc: error: no input files/],
  ])("%s", (line, message) => {
    for (const [name, contents] of Object.entries({ ...files, out: "before" })) fs.writeFileSync(name, contents);
    const before = fs.readdirSync(".");
    vi.stubEnv("RUCC_CLANG", "no-such-clang");
    const { status, stderr } = rucc(...line.split(" "), "-o", "out");
    expect(stderr).toMatch(message);
    expect(stderr.match(/error: /g)).toHaveLength(1);
    expect([status, fs.readFileSync("out", "utf8"), fs.readdirSync(".")]).toEqual([1, "before", before]);
  });

  test("a folder that does not exist", () => {
    expect(rucc("-c", "answer.rir", "-o", "no/such.o").stderr).toBe(
      "rucc: error: cannot write no/such.o: no such file or directory\n",
    );
  });
});
