import fs from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { RUCC, run, scratchFolder } from "../test/native.ts";

const cwd = scratchFolder();
const options = { cwd, env: { ...process.env, RUCC_CLANG: "clang-19" } };
const write = (file, text) => fs.writeFileSync(path.join(cwd, file), text);

test.each(["-O0", "-O2"])("C files compile through clang at %s, with its flags", (level) => {
  fs.mkdirSync(path.join(cwd, "my headers"), { recursive: true });
  write("my headers/twice.h", "int twice(int);");
  write("twice.c", "int twice(int x) { return 2 * x; }");
  write(
    "main.c",
    '#include <stdio.h>\n#include "twice.h"\nint main(void) { printf("%d %ld\\n", twice(N), __STDC_VERSION__); }',
  );
  run([...RUCC, level, "-I", "my headers", "-DN=21", "-std=c99", "-Wall", "main.c", "twice.c"], options);
  expect(run(["./a.out"], options)).toBe("42 199901\n");
});

test("a shared library's data can be overridden by the program, and it has thread-locals", () => {
  write("library.c", "int level = 1; _Thread_local int calls; int next(void) { return level + ++calls; }");
  write(
    "user.c",
    '#include <stdio.h>\nint level = 40, next(void);\nint main(void) { next(); printf("%d\\n", next()); }',
  );
  run([...RUCC, "-shared", "library.c", "-o", "libnext.so"], options);
  run([...RUCC, "user.c", "-L.", "-lnext", `-Wl,-rpath,${cwd}`], options);
  expect(run(["./a.out"], options)).toBe("42\n");
});

test("gdb's backtrace works at every instruction of small, large and dynamic frames", () => {
  write(
    "deep.c",
    `int leaf(int x) { return x + 1; }
     int dynamic(int n) { volatile char a[n]; a[0] = 1; return leaf(n) + leaf(a[0]); }
     int huge(int n) { volatile char a[30000]; a[0] = 1; return dynamic(n); }
     int large(int n) { volatile char a[9000]; a[0] = 1; return n + huge(n); }
     int main(void) { return large(5) != 13; }`,
  );
  run([...RUCC, "deep.c", "-o", "deep"], options);
  write("steps.gdb", 'break *large\nrun\nwhile !$_caller_is("main", 0)\nbt\necho --\\n\nstepi\nend\n');
  const traces = run(["gdb", "-batch", "-nx", "-x", "steps.gdb", "deep"], options).split("--\n").slice(0, -1);
  const chains = traces.map((trace) =>
    Array.from(trace.matchAll(/^#\d+ .* in (\S+) \(\)/gm), ([, name]) => name).join(" "),
  );
  expect(chains.length).toBeGreaterThan(100);
  expect([...new Set(chains)]).toEqual([
    "large main",
    "huge large main",
    "dynamic huge large main",
    "leaf dynamic huge large main",
  ]);
});
