/** Line tables, as gdb and LLVM's reader see them. */
import fs from "node:fs";
import path from "node:path";
import { Program } from "@rucc/builder";
import { compileModule } from "@rucc/driver/internal";
import { describe, expect, test } from "vitest";
import { execute, LINUX, prepare, PROGRAMS, WINDOWS } from "../../../tools/corpus/corpus.js";
import { RUCC, run, scratchFolder } from "../test/native.ts";

const cwd = scratchFolder();
const at = (file) => path.join(cwd, file);
const env = { ...process.env, RUCC_CLANG: "clang-19", LC_ALL: "C.UTF-8" };
const tool = (...command) => run(command, { cwd, env });
const rucc = (...args) => tool(...RUCC, ...args);
fs.cpSync(path.join(import.meta.dirname, "debug"), cwd, { recursive: true });

const verify = (file) => expect(tool("llvm-dwarfdump-19", "--verify", file)).not.toMatch(/warning|error:/);

/** Runs `program` to a breakpoint and on through the commands. Gives the stack at each stop, as `function:line`. */
function stops(file, line, ...commands) {
  verify("program");
  const script = [
    `break '${file}':${line}`,
    ...["run", ...commands].flatMap((each) => [each, "echo <stop>", "backtrace"]),
  ];
  const args = ["-nx", "-batch", "-iex", "set debug-file-directory", ...script.flatMap((each) => ["-ex", each])];
  const output = tool("gdb", ...args, "program");
  return output
    .split("<stop>")
    .slice(1)
    .map((trace) => {
      const frames = [...trace.matchAll(/^#\d+ +(?:0x\w+ in )?(\S+) \(.*?\) at (.*):(\d+)$/gm)];
      for (const frame of frames) expect(frame[2]).toContain(file);
      return frames.map((frame) => `${frame[1]}:${frame[3]}`).join(" ");
    });
}

const times = (count, command) => new Array(count).fill(command);

/** Ways from an input to `program`. */
const ROUTES = {
  "an object and cc": (...args) => {
    rucc("-g", "-c", ...args, "-o", "program.o");
    tool("cc", "program.o", "-o", "program");
  },
  "assembly and cc": (...args) => {
    rucc("-g", "-S", ...args, "-o", "program.s");
    tool("cc", "-Wa,--fatal-warnings", "program.s", "-o", "program");
  },
  "rucc alone": (...args) => rucc("-g", ...args, "-o", "program"),
};

describe.each(Object.entries(ROUTES))("by way of %s", (_, build) => {
  test("gdb steps through C line by line", () => {
    build("sum.c");
    expect(stops("sum.c", 6, ...times(9, "next"))).toEqual(
      [6, 7, 8, 9, 7, 8, 9, 7, 8, 9].map((line) => `sum:${line} main:14`),
    );
    expect(stops("sum.c", 8, "step", "step", "step")).toEqual([
      "sum:8 main:14",
      "square:2 sum:8 main:14",
      "square:3 sum:8 main:14",
      "sum:9 main:14",
    ]);
  });

  test.each([
    ["-O0", "square:3 sum:8 main:14", "sum:9 main:14"],
    ["-O1", "square:3 sum:8 main:14", "sum:8 main:14"],
  ])("gdb follows the metadata of clang -g %s", (level, ...expected) => {
    tool("clang-19", "-g", level, "-S", "-emit-llvm", "sum.c");
    build(level, "sum.ll");
    expect(stops("sum.c", 3, "next")).toEqual(expected);
  });

  test("a breakpoint in code that rucc has inlined is hit on each turn", () => {
    build("-O2", "sum.c");
    expect(stops("sum.c", 3, ...times(2, "continue"))).toEqual(times(3, "square:3 sum:8 main:14"));
  });

  test("gdb steps through IR text, whatever its file is called", () => {
    const file = 'my földer/日本 "x".rir';
    fs.cpSync(at("twice.rir"), at(file));
    build(file);
    expect(stops(file, 9, ...times(4, "step"))).toEqual([
      "main:9",
      "twice:3 main:9",
      "twice:4 main:9",
      "main:10",
      "main:11",
    ]);
  });
});

function countdown(file) {
  const program = new Program();
  const place = (line) => ({ file, line });
  const putchar = program.import("putchar", ["i32"], "i32");
  const unplaced = program.function("unplaced", [], "i32", (f) => f.return(3));
  const show = program.function("shöw", ["i32"], "void", (f, digit) => {
    f.at(place(70_000));
    f.call(putchar, f.add(digit, 48));
  });
  const body = (f) => {
    f.at(place(2));
    const count = f.variable("i32", f.call(unplaced));
    f.at(place(3));
    f.while(
      () => f.gt(count.get(), 0),
      () => {
        f.at(place(4));
        f.call(show, count.get());
        f.at(place(5));
        count.set(f.sub(count.get(), 1));
      },
    );
    f.at(place(7));
    f.return(0);
  };
  program.function("main", [], "i32", body, { at: place(1) });
  return program.module;
}

test.each(["object", "assembly", "executable"])("gdb follows the builder's places in an %s", (emit) => {
  const file = "my földer/count.calc";
  const output = { object: "program.o", assembly: "program.s", executable: "program" }[emit];
  fs.writeFileSync(at(output), compileModule(countdown(file), { emit, debugInfo: true }), { mode: 0o755 });
  if (emit !== "executable") tool("cc", output, "-o", "program");
  expect(stops(file, 2, ...times(11, "next"))).toEqual([2, 3, 4, 5, 3, 4, 5, 3, 4, 5, 3, 7].map((n) => `main:${n}`));
  expect(stops(file, 70_000)).toEqual(["shöw:70000 main:4"]);
});

/** The rows of an object's line table, without the ends of sequences. */
function rowsOf(file) {
  return tool("llvm-dwarfdump-19", "--debug-line", file)
    .split("\n")
    .filter((line) => line.startsWith("0x") && !line.includes("end_sequence"));
}

test.each(["", "a\0b", 'a"\n.error "\\'])("a file named %j stays text", (file) => {
  const module = countdown(file);
  fs.writeFileSync(at("direct.o"), compileModule(module, { debugInfo: true }));
  fs.writeFileSync(at("text.s"), compileModule(module, { debugInfo: true, emit: "assembly" }));
  tool("as", "--fatal-warnings", "text.s", "-o", "assembled.o");
  verify("direct.o");
  expect(rowsOf("direct.o").length).toBeGreaterThan(5);
  expect(rowsOf("assembled.o")).toEqual(rowsOf("direct.o"));
});

test("the bytes do not depend on the working directory", () => {
  fs.cpSync(at("sum.c"), at("elsewhere/sum.c"));
  for (const folder of [cwd, at("elsewhere")]) run([...RUCC, "-g", "-c", "sum.c", "-o", "sum.o"], { cwd: folder, env });
  expect(fs.readFileSync(at("elsewhere/sum.o")).equals(fs.readFileSync(at("sum.o")))).toBe(true);
});

test.each(["-c", "-S"])("MinGW links the tables of %s, though it drops a copy of a function", (flag) => {
  const shared = "inline int shared(int x) {\n  return x + 1;\n}\n";
  const sources = {
    first: `${shared}int other(int);\nint main() {\n  return shared(other(-2));\n}\n`,
    second: `${shared}int other(int x) {\n  return shared(x);\n}\n`,
  };
  const parts = Object.entries(sources).map(([name, text]) => {
    const part = `${name}.${flag === "-c" ? "o" : "s"}`;
    fs.writeFileSync(at(`${name}.cc`), text);
    tool("clang-19", `--target=${WINDOWS}`, "-g", "-fno-exceptions", "-S", "-emit-llvm", `${name}.cc`);
    rucc("-g", flag, `${name}.ll`, "-o", part);
    return part;
  });
  tool("x86_64-w64-mingw32-gcc", ...parts, "-o", "program.exe");
  expect(execute(at("program.exe"), WINDOWS).stdout).toBe("");
  const lines = ["first.cc:2", "first.cc:6", "second.cc:5"].flatMap((place) => ["-ex", `info line ${place}`]);
  expect(tool("gdb", "-nx", "-batch", ...lines, "program.exe").match(/(?<=starts at address \w+ <)[^+>]+/g)).toEqual([
    "shared",
    "main",
    "other",
  ]);
});

describe.each(process.env.RUCC_SHORT ? ["zlib"] : PROGRAMS)("%s with debug metadata", (name) => {
  test.each(["-O0", "-O2"])("prints what clang's build prints at %s", (level) => {
    const { file, expected } = prepare(name, "debug");
    rucc("-g", level, file, "-o", "program", "-lm");
    verify("program");
    expect(execute(at("program")).stdout).toBe(expected);
  });
});

test.each([
  [LINUX, "-O0", "as"],
  [LINUX, "-O2", "as"],
  [WINDOWS, "-O0", "x86_64-w64-mingw32-as"],
])("for %s at %s, -g changes no code, and the assembler makes the same rows", (target, level, assembler) => {
  const { file } = prepare("zlib", "debug", target);
  rucc(level, "-c", file, "-o", "plain.o");
  rucc(level, "-g", "-c", file, "-o", "direct.o");
  rucc(level, "-g", "-S", file, "-o", "text.s");
  tool(assembler, "--fatal-warnings", "text.s", "-o", "assembled.o");
  const code = (object) => tool("objdump", "-s", "-j", ".text", object).replace(object, "");
  expect(code("direct.o") === code("plain.o")).toBe(true);
  for (const object of ["direct.o", "assembled.o"]) verify(object);
  expect(rowsOf("direct.o").length).toBeGreaterThan(1000);
  // Next to an aligned loop a jump may fit in both lengths, and the assembler may choose the other.
  const rows = (object) => rowsOf(object).map((row) => (level === "-O0" ? row : row.replace(/^\w+/, "")));
  expect(rows("assembled.o")).toEqual(rows("direct.o"));
});
