import { execFileSync } from "node:child_process";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { Program } from "@rucc/builder";
import { afterAll, expect, test } from "vitest";
import { jit } from "../../src/index.ts";

const folder = fs.mkdtempSync(path.join(os.tmpdir(), "rucc-jit-"));
afterAll(() => fs.rmSync(folder, { recursive: true }));

function library(name, source, ...needs) {
  const file = path.join(folder, `lib${name}.so`);
  const args = ["-shared", "-fPIC", "-xc", "-", "-xnone", "-Wl,--no-as-needed", ...needs, "-o", file];
  execFileSync("gcc", args, { input: source });
  return file;
}

function call(name, libraries) {
  const program = new Program();
  const run = program.function("run", [], "i32", (f) => f.return(f.call(program.import(name, [], "i32"))));
  return jit(program.module, { libraries }).function(run)();
}

// Node defines uv_version and uv_hrtime.
test("a library, its constructors and the libraries that it needs use their own definitions before Node's", () => {
  const inner = library("inner", "int uv_hrtime(void) { return 20; } int inner(void) { return uv_hrtime(); }");
  const source = `int inner(void), uv_hrtime(void), early;
    int uv_version(void) { return 1; }
    __attribute__((constructor)) static void start(void) { early = 1000 * uv_version(); }
    int outer(void) { return early + uv_version() + inner() + uv_hrtime(); }`;
  const outer = library("outer", source, inner);
  expect(["outer", "uv_version", "uv_hrtime"].map((name) => call(name, [outer]))).toEqual([1041, 1, 20]);
});

test("a named library comes before one that an earlier library needs, and calls its own functions", () => {
  const first = library("first", "int both(void) { return 1; }", library("needed", "int which(void) { return 1; }"));
  const second = library("second", "int which(void) { return 2; } int both(void) { return 2; } int own(void) { return both(); }"); // prettier-ignore
  expect(["which", "both", "own"].map((name) => call(name, [first, second]))).toEqual([2, 1, 2]);
});

test("a library sees the live copy of a variable that Node's executable has taken over", () => {
  const source = `#include <stdio.h>
    #include <string.h>
    extern char **environ, _ZSt4cout[];
    static int early;
    __attribute__((constructor)) static void start(void) { early = environ != NULL; }
    int live(void) {
      int found = 0;
      for (char **each = environ; *each; each++) found += strncmp(*each, "PATH=", 5) == 0;
      return 1000 * early + 100 * found + 10 * (fileno(stderr) == 2) + (*(void **)_ZSt4cout != NULL);
    }`;
  expect(call("live", [library("live", source, "-l:libstdc++.so.6")])).toBe(1111);
});
