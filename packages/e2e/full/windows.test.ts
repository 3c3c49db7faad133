/** Windows programs, linked by MinGW and run under Wine. */
import fs from "node:fs";
import path from "node:path";
import { describe, expect, test } from "vitest";
import { RUCC, run, scratchFolder } from "../test/native.ts";

const cwd = scratchFolder();
const options = { cwd, env: { ...process.env, RUCC_CLANG: "clang-19", WINEDEBUG: "-all" } };
const TARGET = "--target=x86_64-w64-windows-gnu";
const source = (name) => path.resolve(import.meta.dirname, "windows", name);
const rucc = (...args) => run([...RUCC, "--verify", ...args], options);
const mingw = (tool, ...args) => run([`x86_64-w64-mingw32-${tool}`, ...args], options);
let fileCount = 0;

/** Wine's server outlives the program, and would hold a pipe open for seconds. */
function wine(program) {
  const file = write(".txt", "");
  const descriptor = fs.openSync(file, "w");
  run(["wine", program], { ...options, stdio: ["ignore", descriptor, "ignore"], timeout: 120_000 });
  fs.closeSync(descriptor);
  return fs.readFileSync(file, "utf8").replaceAll("\r\n", "\n");
}

function write(extension, text) {
  const file = path.join(cwd, `${fileCount++}${extension}`);
  fs.writeFileSync(file, text);
  return file;
}

/** Each of these makes a compiler: a function from a source file to an object. */
const direct =
  (...flags) =>
  (file) => {
    const object = `${fileCount++}.o`;
    rucc(TARGET, ...flags, "-c", source(file), "-o", object);
    return object;
  };
const assembled =
  (...flags) =>
  (file) => {
    const object = `${fileCount++}.o`;
    rucc(TARGET, ...flags, "-S", source(file), "-o", "text.s");
    mingw("as", "--fatal-warnings", "text.s", "-o", object);
    return object;
  };
const peer =
  (...command) =>
  (file) => {
    const object = `${fileCount++}.o`;
    run([...command, "-w", "-c", source(file), "-o", object], options);
    return object;
  };
const clang = peer("clang-19", TARGET, "-O1");
const gcc = peer("x86_64-w64-mingw32-gcc", "-O1");

function output(...objects) {
  mingw("gcc", ...objects, "-o", "test.exe");
  return wine("test.exe");
}

const SYMBOLS = fs.readFileSync(source("symbols.txt"), "utf8");
const COMPILERS = [
  ["-O0 -c", direct("-O0")],
  ["-O2 -c", direct("-O2")],
  ["-O1 -S", assembled("-O1")],
  ["-O1 -c", direct("-O1")],
  ["-O0 -S", assembled("-O0")],
  ["-O2 -S", assembled("-O2")],
  ["-O2 -c with frame pointers", direct("-O2", "-fno-omit-frame-pointer")],
].slice(0, process.env.RUCC_SHORT ? 2 : undefined);

describe.each(COMPILERS)("%s", (_, compile) => {
  test("every kind of frame unwinds at every instruction, in a backtrace, and in a longjmp", () => {
    expect(output(compile("frames.c"), gcc("unwind.c"))).toBe(
      "result 14, stepped 1, faults 0, deepest 14\njumped over 14\n",
    );
  });

  test("a longjmp finds small, large and dynamic frames", () => {
    expect(output(compile("jumps.c"))).toBe("6 1.5\n");
  });

  test("each thread has its own thread-locals", () => {
    for (const other of [compile, clang])
      expect(output(compile("threads.c"), other("thread-data.c"))).toBe("21102 22104 23106 20100\n");
  });

  test("a DLL exports functions and data, and has its own thread-locals", () => {
    for (const [library, user] of [
      [compile, compile],
      [compile, gcc],
      [clang, compile],
    ]) {
      rucc(TARGET, "-shared", library("library.c"), "-o", "next.dll");
      expect(output(user("library-user.c"), "next.dll")).toBe("42 6 7 501 1 1\n");
    }
  });

  test("weak and common symbols, aliases, sections and constructors", () => {
    for (const other of [compile, clang]) expect(output(compile("symbols.c"), other("overrides.c"))).toBe(SYMBOLS);
  });

  test("the linker keeps the first copy of a COMDAT, with its jump table and its unwind entry", () => {
    const template = fs.readFileSync(source("comdat.ll"), "utf8");
    const copy = (name, number) => write(".ll", template.replaceAll("NAME", name).replaceAll("NUMBER", number));
    const [one, two, three] = [compile(copy("one", 1)), compile(copy("two", 2)), clang(copy("three", 3))];
    const user = gcc("comdat-user.c");
    expect(output(user, one, two, three)).toBe("2 102 202 31 33\n");
    expect(output(user, three, two, one)).toBe("6 106 206 33 39\n");
  });
});

test("clang's build agrees about symbols", () => {
  expect(output(clang("symbols.c"), clang("overrides.c"))).toBe(SYMBOLS);
});

test.each(["-O0", "-O2"])("assembly gives the same code and unwind codes as the object at %s", (level) => {
  const [ours, theirs] = [direct, assembled].map((compiler) => {
    mingw("gcc", compiler(level)("frames.c"), gcc("unwind.c"), "-o", "test.exe");
    // The assembler and the linker pad the end of a section with different no-ops.
    const code = mingw("objdump", "-dw", "test.exe").replace(/^.*\t(nop|cs nop|data16|xchg +%ax,%ax).*\n/gm, "");
    return [code, mingw("objdump", "-s", "-j", ".pdata", "-j", ".xdata", "test.exe")];
  });
  expect(theirs).toEqual(ours);
});

test.each([65534, 65535, 70000])("a section has %d relocations", (count) => {
  const entries = Array.from({ length: count }, (_, index) => `bytes + ${index}`);
  const program = `
    int printf(const char *, ...);
    char bytes[${count}], *table[] = {${entries.join()}};
    int main(void) {
      int right = 0;
      for (int index = 0; index < ${count}; index++) right += table[index] == bytes + index;
      printf("%d", right);
    }`;
  expect(output(direct()(write(".c", program)))).toBe(String(count));
});

test.skipIf(process.env.RUCC_SHORT)("an object has more sections than 15 bits can number", () => {
  const data = Array.from({ length: 33000 }, (_, index) => `__attribute__((selectany)) int v${index} = ${index};`);
  const program = `int printf(const char *, ...);\n${data.join("\n")}\nint main(void) { printf("%d", v1 + v32999); }`;
  expect(output(direct()(write(".c", program)))).toBe("33000");
});

test("the command links, and names executables as MinGW does", () => {
  rucc(TARGET, source("jumps.c"));
  rucc(TARGET, "--emit=ir", source("jumps.c"), "-o", "jumps.rir");
  rucc("jumps.rir", "-o", "named");
  expect([wine("a.exe"), wine("named.exe")]).toEqual(["6 1.5\n", "6 1.5\n"]);
  expect(() => rucc("jumps.rir", source("thread-data.c"))).toThrow("only some inputs are for x86_64-w64-windows-gnu");
  expect(() =>
    rucc(TARGET, "--linker=cc", write(".c", "_Thread_local _Alignas(64) int line; int main(void) {}")),
  ).toThrow("@line is a thread-local aligned to 64");
  expect(() =>
    rucc(TARGET, "--linker=rucc", write(".c", "_Thread_local _Alignas(64) int x; int main(void) { return x; }")),
  ).toThrow("aligned to 64");
  expect(() => rucc("--target=x86_64-pc-windows-msvc", "--linker=cc", write(".c", "int main(void) {}"))).toThrow(
    "needs a C toolchain",
  );
});

test("MinGW's macros that classify floats work without its libraries", () => {
  const expected = output(peer("clang-19", TARGET, "-O0")("classes.c"));
  rucc(TARGET, "--linker=rucc", source("classes.c"), "-o", "own.exe");
  expect(wine("own.exe")).toBe(expected);
});

describe.each(["builtins", "complex", "computed-goto", "control", "floats", "int128", "integers", "vectors"])(
  "%s.c",
  (name) => {
    test.skipIf(process.env.RUCC_SHORT)("prints what clang's build prints", () => {
      const file = `../c/${name}.c`;
      const expected = output(peer("clang-19", TARGET, "-O0")(file));
      for (const level of ["-O0", "-O2"]) expect(output(direct(level, "-w")(file))).toBe(expected);
    });
  },
);
