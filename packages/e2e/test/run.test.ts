import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { describe, expect, test } from "vitest";
import { ROOT, RUCC, run, scratchFolder } from "./native.ts";

const [folder, temporary] = [scratchFolder(), scratchFolder()];
const [node, cli] = RUCC;
const settings = { cwd: folder, env: { PATH: "", TMPDIR: temporary } };

const DECLARATIONS = `
declare i32 @printf(ptr, ...)
declare i32 @puts(ptr)
declare i32 @putchar(i32)
declare i32 @getchar()
declare i32 @fflush(ptr)
declare i32 @raise(i32)
declare i32 @pause()
declare ptr @malloc(i64)
declare void @free(ptr)
declare void @abort()
declare void @qsort(ptr, i64, i64, ptr)
@real = constant [3 x i8] c"%f\\00"
@unended = constant [2 x i8] c"ab"
`;

/** Writes a program whose `main` has these lines, the first of them on line 2. */
function write(...lines) {
  const main = `define i32 @main(i32 %argc, ptr %argv) {\n${lines.join("\n")}\n}`;
  fs.writeFileSync(path.join(folder, "p.ll"), main + DECLARATIONS);
}

function ruccRun(args, input = "") {
  const result = spawnSync(node, [cli, "run", ...args], { ...settings, input, encoding: "utf8" });
  expect(fs.readdirSync(temporary)).toEqual([]);
  return result;
}

describe.each([{ flags: [] }, { flags: ["--interpret"] }])("rucc run $flags", ({ flags }) => {
  test("runs the README's example", () => {
    const result = ruccRun([...flags, path.join(ROOT, "examples/gcd.rir")]);
    expect(result).toMatchObject({ status: 0, stdout: "gcd(1071, 462) = 21\n", stderr: "" });
  });

  test("passes on arguments, standard input and the exit code", () => {
    write(
      "%at = getelementptr ptr, ptr %argv, i64 1",
      "%arg = load ptr, ptr %at",
      "call i32 @puts(ptr %arg)",
      "%c = call i32 @getchar()",
      "call i32 @putchar(i32 %c)",
      "ret i32 %argc",
    );
    const result = ruccRun([...flags, "p.ll", "--", "-o $é", "--help"], "x");
    expect(result).toMatchObject({ status: 3, stdout: "-o $é\nx", stderr: "" });
  });

  test("dies by abort", () => {
    write("call void @abort()", "ret i32 0");
    expect(ruccRun([...flags, "p.ll"])).toMatchObject({ signal: "SIGABRT", stderr: "" });
  });

  test("dies by SIGPIPE when its reader has gone", async () => {
    write("br label %loop", "loop:", "call i32 @puts(ptr @real)", "br label %loop");
    const child = spawn(node, [cli, "run", ...flags, "p.ll"], settings);
    await once(child.stdout, "readable");
    child.stdout.destroy();
    expect(await once(child, "exit")).toEqual([null, "SIGPIPE"]);
  });

  test("names a missing main", () => {
    fs.writeFileSync(path.join(folder, "empty.ll"), "");
    expect(ruccRun([...flags, "empty.ll"])).toMatchObject({ status: 1, stderr: expect.stringMatching(/error.*main/) });
  });
});

test.each(["SIGSEGV", "SIGINT", "SIGKILL", "SIGFPE"])("a native program's death by %s is the command's", (signal) => {
  write(`call i32 @raise(i32 ${os.constants.signals[signal]})`, "ret i32 0");
  expect(ruccRun(["p.ll"])).toMatchObject({ signal, stderr: "" });
});

test("ending the command ends a native program", async () => {
  write("call i32 @puts(ptr @real)", "call i32 @fflush(ptr null)", "call i32 @pause()", "ret i32 0");
  const child = spawn(node, [cli, "run", "p.ll"], settings);
  await once(child.stdout, "readable");
  child.stdout.resume();
  child.kill("SIGTERM");
  // The streams close only once the program has gone too.
  expect(await once(child, "close")).toEqual([null, "SIGTERM"]);
  expect(fs.readdirSync(temporary)).toEqual([]);
});

test.each([
  ["call i32 @pause()", "@pause is not defined"],
  ["%q = sdiv i32 1, 0", "undefined behaviour"],
  ["call i32 @puts(ptr @unended)", "at offset 2 of @unended"],
  ["call i32 @puts(ptr null)", "at null"],
  ["call void @free(ptr @real)", "not a live heap object"],
  ["call i32 (ptr, ...) @printf(ptr @real, i32 1)", "printf reads argument 2 as f64, and the call passes i32"],
  ["call i32 (ptr, ...) @printf(ptr @real)", "printf needs argument 2"],
  ["call double @getchar()", "getchar returns int, not f64"],
  ["call void @qsort(ptr %argv, i64 2, i64 8, ptr null)", "calling null"],
  ["call void @qsort(ptr %argv, i64 2, i64 8, ptr @main)", "calling @main"],
  ["call void @qsort(ptr %argv, i64 -1, i64 8, ptr @main)", "undefined behaviour: a read of"],
])("interpreting `%s` gives a located message, after what was printed", (line, message) => {
  write("call i32 @putchar(i32 65)", line, "ret i32 0");
  const { status, stdout, stderr } = ruccRun(["--interpret", "p.ll"]);
  expect([status, stdout]).toEqual([1, "A"]);
  expect(stderr).toMatch(/^p\.ll:3:\d+: error: /);
  expect(stderr).toContain(message);
});

test("recursion without end through qsort is a message", () => {
  const sort = "call void @qsort(ptr @real, i64 2, i64 1, ptr @f)\nret i32 0\n}";
  const text = `define i32 @main() {\n${sort}\ndefine i32 @f(ptr %a, ptr %b) {\n${sort}${DECLARATIONS}`;
  fs.writeFileSync(path.join(folder, "deep.ll"), text);
  const { status, stderr } = ruccRun(["--interpret", "deep.ll"]);
  expect([status, stderr]).toEqual([1, expect.stringMatching(/^deep\.ll:\d+:\d+: error: .*too deep/)]);
});

test.each([
  [["-c", "p.ll"], "writes no file"],
  [["-o", "out", "p.ll"], "writes no file"],
  [["--target=x86_64-w64-windows-gnu", "p.ll"], "give --interpret"],
  [["--interpret", "p.ll", "5"], "put -- before it"],
  [["--interpret", "--stats", "p.ll"], "--stats cannot be used with --interpret"],
  [["--interpret", "-Wl,--wrap=puts", "p.ll"], "-Wl,--wrap=puts cannot be used with --interpret"],
  [["-fsyntax-only", "p.ll"], "writes no file"],
  [["--interpret", "p.o"], "cannot be interpreted"],
  [["--interpret", "absent.rir"], "cannot read absent.rir"],
  [[], "no input files"],
])("rucc run %j is refused", (args, message) => {
  expect(ruccRun(args)).toMatchObject({ status: 1, stderr: expect.stringContaining(message) });
});

test.each([
  ["x86_64-apple-darwin", true],
  ["aarch64-unknown-linux-gnu", true],
  ["x86_64-pc-windows-msvc", true],
  ["arm64-apple-darwin", true],
  ["aarch64-pc-windows-msvc", false],
  ["riscv64-unknown-linux-gnu", true],
])("the interpreter knows the va_list of %s: %s", (triple, isKnown) => {
  const text = `target triple = "${triple}"
    declare void @llvm.va_start(ptr)
    define i32 @first(i32 %n, ...) {
      %list = alloca [4 x i64]
      call void @llvm.va_start(ptr %list)
      %x = va_arg ptr %list, i32
      ret i32 %x
    }
    define i32 @main() {
      %x = call i32 (i32, ...) @first(i32 1, i32 7)
      ret i32 %x
    }`;
  const { status, stderr } = ruccRun(["--interpret", "-x", "ll", "-"], text);
  expect([status, stderr]).toEqual(
    isKnown ? [7, ""] : [1, expect.stringContaining("does not know this target's va_list")],
  );
});

test("the help mentions run", () => {
  expect(run([...RUCC, "--help"])).toContain("rucc run [--interpret]");
});
