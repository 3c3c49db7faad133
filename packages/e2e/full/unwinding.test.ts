/** Throws, walks of the roots and tail calls, beside C, threads and other linkers. */
import fs from "node:fs";
import path from "node:path";
import { Program, struct } from "@rucc/builder";
import { writeExecutable } from "@rucc/driver/internal";
import { compileModule, link } from "@rucc/module";
import { describe, expect, test } from "vitest";
import { LD64, LLD, MACOS, macosLauncher } from "../../../tools/macos/tools.js";
import { RUCC, run, scratchFolder } from "../test/native.ts";
import { PLATFORMS } from "./link/platforms.ts";

const cwd = scratchFolder();
const at = (file) => path.join(cwd, file);
const tool = (...command) => run(command.flat(), { cwd, env: { ...process.env, RUCC_CLANG: "clang-19" } });
const BETWEEN = path.join(import.meta.dirname, "languages/between.c");
const printfOf = (program) => program.import("printf", ["ptr"], "i32", { variadic: true });
const LEVELS = process.env.RUCC_SHORT ? [2] : [0, 1, 2];

/** It adds 2 to each root, and then throws its argument. */
function thrower() {
  const program = new Program();
  const move = program.declare("move", ["ptr", "ptr"], "void", { local: true });
  program.define(move, (f, root, step) => f.store(f.add(f.load("i64", root), f.convert(step, "i64")), root));
  program.function("fail", ["i64"], "i64", (f, word) => {
    f.try(() => f.throw(word), { finally: () => f.visitRoots(move, f.convert(f.const("i64", 2), "ptr")) });
  });
  program.global(8, { name: "mine", threadLocal: true });
  return program.module;
}

function catcher() {
  const program = new Program();
  const [fail, total] = [program.import("fail", ["i64"], "i64"), program.global(8)];
  const mine = program.importData("mine", { threadLocal: true });
  const work = program.function("work", ["ptr"], "ptr", (f) => {
    const [object, scale] = [f.variable("ref", f.convert(f.load("i64", mine), "ref")), f.variable("f64", 0)];
    f.for(0, f.const("i64", 100), (turn) => {
      const attempt = () => {
        scale.set(f.add(scale.get(), 0.5));
        f.call(program.import("through_c", ["ptr", "i64"], "i64"), fail, turn);
        scale.set(0);
      };
      f.try(attempt, { catch: (word) => f.store(f.add(f.load("i64", mine), f.add(word, turn)), mine) });
    });
    const parts = [f.load("i64", mine), f.convert(object.get(), "i64"), f.convert(scale.get(), "i64")];
    for (const part of parts) f.atomic("add", total, part, "relaxed");
    f.return(null);
  });
  program.function("main", [], "i32", (f) => {
    f.call(program.import("in_threads", ["ptr"], "void"), work);
    f.call(printfOf(program), "%lld\n", f.atomicLoad("i64", total));
    f.return(0);
  });
  return program.module;
}

const TOTAL = `${4 * (2 * 4950 + 200 + 50)}\n`;

/** Two functions with very different arguments call each other a million times. */
function pingPong() {
  const program = new Program();
  const wide = struct({ a: "i64", b: "i64", c: "i64", d: "f64" });
  const options = { convention: "tail", inline: "never" };
  const many = ["i64", wide, ...Array(9).fill("i8"), "i128", ...Array(9).fill("f32"), "i32x4"];
  const ping = program.declare("ping", ["i64", "i64"], wide, options);
  const pong = program.function(
    "pong",
    many,
    wide,
    (f, left, state, ...rest) => {
      const scalars = [...rest.slice(0, -1), f.lane(rest.at(-1), 3)].map((value) => f.convert(value, "i64"));
      f.tailCall(
        ping,
        f.sub(left, 1),
        scalars.reduce((x, y) => f.add(x, y), f.load("i64", state, 16)),
      );
    },
    options,
  );
  program.define(ping, (f, left, sum) => {
    const state = f.slot(wide);
    f.fill(state, 0, wide.size);
    f.store(sum, state, 16);
    f.if(f.eq(left, 0), () => f.return(state));
    f.tailCall(pong, left, state, ...many.slice(2).map((_, index) => index + 1));
  });
  program.function("main", [], "i32", (f) => {
    f.call(printfOf(program), "%lld\n", f.load("i64", f.call(ping, 1_000_000, 0), 16));
    f.return(0);
  });
  return program.module;
}

const LINKERS = {
  "x86_64-unknown-linux-gnu": [["gcc"], ["clang-19", "-fuse-ld=lld", "-Wl,--gc-sections"], ["gcc", "-static"]],
  "aarch64-unknown-linux-gnu": [["aarch64-linux-gnu-gcc", "-Wl,--gc-sections"]],
  "riscv64-unknown-linux-gnu": [
    ["riscv64-linux-gnu-gcc", "-Wl,--gc-sections"],
    ["riscv64-linux-gnu-gcc", "-static"],
    ["clang-19", "--target=riscv64-linux-gnu", "-fuse-ld=lld", "-Wl,--gc-sections"],
  ],
  "x86_64-w64-windows-gnu": [["x86_64-w64-mingw32-gcc", "-Wl,--gc-sections"]],
  [MACOS]: [
    [...LLD, "-dead_strip"],
    [...LD64, "-dead_strip"],
  ],
};

describe.each(PLATFORMS)("$target", ({ target, compilers, headers = [], execute }) => {
  const program = at("program.exe");
  // The macOS loader follows only DWARF, which clang leaves out there.
  const compileC = () =>
    tool(
      target === MACOS ? [...RUCC, `--target=${target}`] : compilers.gcc,
      headers,
      "-O2",
      "-funwind-tables",
      "-c",
      BETWEEN,
    );

  test.each(LEVELS)("at level %i a throw and a walk cross modules and C, in four threads", (level) => {
    compileC();
    const objects = [thrower(), catcher()].map((module) => compileModule(module, { target, level, verify: true }));
    writeExecutable(program, link([...objects, fs.readFileSync(at("between.o"))], { target }));
    expect(execute([program])).toBe(TOTAL);
  });

  test.each(LINKERS[target].flatMap((linker) => ["object", "assembly"].map((emit) => ({ linker, emit }))))(
    "so they do when $linker.0 links the $emit",
    ({ linker, emit }) => {
      compileC();
      for (const [name, module] of Object.entries({ thrower: thrower(), catcher: catcher() })) {
        const file = `${name}.${emit === "object" ? "o" : "s"}`;
        fs.writeFileSync(at(file), compileModule(module, { target, level: 2, emit, functionSections: true }));
        if (emit === "assembly") tool(compilers.gcc ?? compilers.clang, "-c", file);
      }
      tool(linker, "thrower.o", "catcher.o", "between.o", "-o", program);
      expect(target === MACOS ? run([...macosLauncher(), program]) : execute([program])).toBe(TOTAL);
    },
  );

  test("an exception that nobody catches ends the program, after what it printed", () => {
    const built = new Program();
    built.function("main", [], "i32", (f) => {
      f.call(printfOf(built), "before\n");
      f.throw(-7);
    });
    writeExecutable(program, compileModule(built.module, { target, emit: "executable" }));
    expect(() => execute([program])).toThrow(/before\r?\nuncaught exception: -7\r?\n/);
  });

  test.each(LEVELS)("at level %i tail calls take no stack, whatever their arguments", (level) => {
    writeExecutable(program, compileModule(pingPong(), { target, level, verify: true, emit: "executable" }));
    expect(execute([program])).toBe(`${210 * 1_000_000}\n`);
  });

  test.each(LEVELS)("so do those of LLVM's tailcc, and those that are only marked, at level %i", (level) => {
    tool(
      RUCC,
      `--target=${target}`,
      `-O${level}`,
      "--verify",
      path.join(import.meta.dirname, "languages/tail.ll"),
      "-o",
      program,
    );
    expect(execute([program])).toBe("36000000 2000000\n");
  });
});

test("C++ runs its destructors as a word passes, and its own exceptions pass a try", () => {
  const program = new Program();
  program.function("fail", [], "void", (f) => f.throw(5));
  program.function("attempt", ["ptr"], "i64", (f, callee) => {
    f.try(() => f.callPointer({ params: [], result: "void" }, callee), { catch: (word) => f.return(word) });
    f.return(0);
  });
  fs.writeFileSync(at("part.o"), compileModule(program.module));
  fs.writeFileSync(
    at("main.cc"),
    `#include <cstdio>
     extern "C" { void fail(); long attempt(void (*)()); }
     struct Guard { ~Guard() { std::printf("left "); } };
     int main() {
       std::printf("%ld ", attempt([] { Guard guard; fail(); }));
       try { attempt([] { throw 6; }); } catch (int number) { std::printf("%d ", number); }
       try { fail(); } catch (...) { std::printf("any"); }
     }`,
  );
  tool("g++", "main.cc", "part.o", "-o", "mixed");
  expect(tool("./mixed")).toBe("left 5 6 any");
});
