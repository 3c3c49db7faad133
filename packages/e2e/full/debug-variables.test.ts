/** Variables, types, scopes and inlined frames, as gdb prints them. */
import fs from "node:fs";
import path from "node:path";
import { Source } from "@rucc/base";
import { debugTypeOf, Program, struct } from "@rucc/builder";
import { ALLOCATORS } from "@rucc/codegen/internal";
import { compileModule } from "@rucc/driver/internal";
import { parseModule } from "@rucc/ir";
import { describe, expect, test } from "vitest";
import { RUCC, run, scratchFolder } from "../test/native.ts";
import { PLATFORMS } from "./link/platforms.ts";

const cwd = scratchFolder();
const at = (file) => path.join(cwd, file);
const tool = (...command) => run(command, { cwd, env: { ...process.env, RUCC_CLANG: "clang-19" } });
const verify = (file) => expect(tool("llvm-dwarfdump-19", "--verify", file)).not.toMatch(/warning|error:/);
const GONE = "<optimized out>";
fs.cpSync(path.join(import.meta.dirname, "debug"), cwd, { recursive: true });

function gdb(program, script) {
  fs.writeFileSync(at("script"), `set print address off\nset print frame-arguments none\n${script}\n`);
  return tool("gdb", "-nx", "-batch", "-iex", "set debug-file-directory", "-x", "script", program);
}

/** At each call of `stop`, the frames and their variables, as `stop 2 in main:7 first`. An inner name hides an outer. */
function variablesOf(program) {
  verify(program);
  const report = "silent\necho <stop>\\n\nframe apply all info args\nframe apply all info locals\ncontinue";
  const stops = gdb(program, `break stop\ncommands\n${report}\nend\nrun`).split("<stop>").slice(1);
  const seen = {};
  stops.forEach((stop, index) => {
    for (const [, name, line, lines] of stop.matchAll(/^#\d+ +(\S+) .*:(\d+)\n(?:\d+\t.*\n)?((?:\w+ = .*\n)*)/gm))
      for (const [, variable, value] of lines.matchAll(/(\w+) = (.*)/g))
        seen[`stop ${index} in ${name}:${line} ${variable}`] ??= value;
  });
  return seen;
}

const without = (pattern, seen) => Object.fromEntries(Object.entries(seen).filter(([key]) => !pattern.test(key)));

describe("C, beside clang's own build", () => {
  const GLOBALS = ["counter", "greeting", "last", "grid", "ticket"].map((name) => `print ${name}`);
  const TYPES = ["struct flags", "node", "union word", "enum colour", "by_value"].map((name) => `ptype ${name}`);
  const globalsOf = (program) => gdb(program, ["break main", "run", ...GLOBALS, ...TYPES].join("\n")).split("$1")[1];
  const expected = () => {
    tool("clang-19", "-gdwarf-4", "variables.c", "-o", "reference");
    // An array whose length is not a constant has no type in rucc.
    return without(/squares|__vla/, variablesOf("reference"));
  };

  test.each([
    ["rucc alone", []],
    ["an object", ["-c", "-o", "part.o"]],
    ["assembly", ["-S", "-o", "part.s"]],
  ])("at -O0 every variable prints, by way of %s", (_, flags) => {
    tool(...RUCC, "-g", "variables.c", ...(flags.length === 0 ? ["-o", "program"] : flags));
    if (flags.length > 0) tool("cc", flags[2], "-o", "program");
    const wanted = expected();
    expect(Object.keys(wanted).length).toBeGreaterThan(80);
    expect(without(/squares/, variablesOf("program"))).toEqual(wanted);
    expect(globalsOf("program")).toBe(globalsOf("reference"));
  });

  test.each([
    ["-O1", "variables.c"],
    ["-O2", "variables.c"],
    ["-O2", "clang-19.ll"],
    ["-O2", "clang-16.ll"],
  ])("at %s, each variable of %s is right or optimised out", (level, input) => {
    if (input.endsWith(".ll"))
      tool(path.parse(input).name, "-g", "-O2", "-S", "-emit-llvm", "variables.c", "-o", input);
    tool(...RUCC, "-g", level, input, "-o", "program");
    const [wanted, seen] = [expected(), without(/squares/, variablesOf("program"))];
    const shown = Object.entries(seen).filter(([, value]) => value !== GONE);
    expect(Object.fromEntries(shown)).toEqual(Object.fromEntries(shown.map(([key]) => [key, wanted[key]])));
    expect(shown.length).toBeGreaterThan(input.endsWith(".c") ? 15 : 3);
    expect(Object.keys(seen).join()).toContain("in scaled:21 product");
  });

  test("-g1 leaves the variables out", () => {
    tool(...RUCC, "-g1", "variables.c", "-o", "program");
    expect(variablesOf("program")).toEqual({});
  });

  test.each(PLATFORMS)("for $target the DWARF is sound, and -g changes no code", ({ target, headers = [] }) => {
    for (const level of ["-O0", "-O2"]) {
      const [plain, described] = ["-g0", "-g"].map((flag) => {
        tool(...RUCC, `--target=${target}`, ...headers, level, flag, "-c", "variables.c", "-o", "part.o");
        return tool("llvm-objdump-19", "-d", "part.o");
      });
      expect(described).toBe(plain);
      verify("part.o");
      expect(tool("llvm-dwarfdump-19", "--name=shade", "--show-children", "part.o")).toContain('"colour"');
    }
  });
});

const place = (line) => ({ file: "shapes.calc", line });

function shapes() {
  const program = new Program();
  const point = struct({ x: "i32", y: "f64" });
  const cell = { kind: "struct", name: "Cell", size: 16, members: [] };
  cell.members.push(
    { name: "value", type: debugTypeOf("i64"), offset: 0 },
    { name: "next", type: { kind: "pointer", target: cell }, offset: 8 },
  );
  const values = ["North", "South"].map((name, value) => ({ name, value }));
  const direction = { kind: "enum", name: "Direction", base: debugTypeOf("u8"), values };
  const ring = program.declareData({ name: "ring", debug: { name: "ring", type: cell, at: place(1) } });
  program.defineData(ring, [
    ["i64", 5],
    ["ptr", ring],
  ]);
  const stop = program.import("getpid", [], "i32");

  const inner = program.declare("inner", ["i32", point], "i32", { local: true, inline: "always", at: place(2) });
  program.define(inner, (f, count, origin) => {
    f.describe(count, { name: "count" });
    f.describe(origin, { name: "origin" });
    f.at(place(3));
    const total = f.variable("i32", f.mul(count, 2), { name: "total" });
    f.variable("u8", 1, { name: "heading", type: direction });
    f.if(f.gt(count, 0), () => {
      f.at(place(4));
      f.variable("f32", 1.5, { name: "total" });
      f.at(place(5));
      f.call(stop);
    });
    f.at(place(6));
    f.call(stop);
    f.return(total.get());
  });
  program.define(program.declare("main", [], "i32", { at: place(7) }), (f) => {
    f.at(place(8));
    const [origin, row] = [f.slot(point, undefined, { name: "origin" }), f.slot("i16", 2, { name: "row" })];
    f.store(f.const("i32", -4), origin);
    f.store(f.const("f64", 0.25), origin, 8);
    f.store(f.const("u32", 0x70003), row);
    f.store(f.const("i64", 6), ring);
    f.at(place(9));
    f.return(f.sub(f.call(inner, 21, origin), 42));
  });
  return program;
}

describe("from the builder", () => {
  const build = (module, options) =>
    fs.writeFileSync(at("program"), compileModule(module, { ...options, emit: "executable", debugInfo: true }), {
      mode: 0o755,
    });
  const printed = (script) => Array.from(gdb("program", script).matchAll(/^\$\d+ = (.*)/gm), ([, value]) => value);
  const FORMS = {
    "a module": () => shapes().module,
    "its text": () => parseModule(new Source("shapes.rir", shapes().toString())),
  };

  test.each(Object.keys(FORMS))("every variable of %s prints", (form) => {
    build(FORMS[form](), {});
    verify("program");
    const first = "break shapes.calc:5\nbreak shapes.calc:6\nrun\np total\np heading\np origin\np count";
    expect(printed(`${first}\ncontinue\np total\nup\np row\np origin.y\np ring.next->next->value`)).toEqual([
      ...["1.5", "South", "{x = -4, y = 0.25}", "21"],
      ...["42", "{3, 7}", "0.25", "6"],
    ]);
  });

  test.each(Object.keys(FORMS))("an inlined call of %s has a frame", (form) => {
    build(FORMS[form](), { level: 2 });
    verify("program");
    expect(tool("nm", "program")).not.toContain("inner");
    expect(gdb("program", "break shapes.calc:5\nrun\nbacktrace")).toMatch(
      /#0 +inner .* at shapes.calc:5\n#1 +main \(\) at shapes.calc:9\n/,
    );
  });

  const PARAMS = Array.from({ length: 12 }, (_, index) => (index % 4 === 3 ? "f64" : "i64"));

  /** Its parameters are moved, spilled, left to die, and overwritten by a tail call. */
  function crowded() {
    const program = new Program();
    const options = { inline: "never", convention: "tail" };
    const sum = (f, values) => values.map((value) => f.convert(value, "i64")).reduce((x, y) => f.add(f.mul(x, 3), y));
    const last = program.function("last", PARAMS, "i64", (f, ...args) => f.return(sum(f, args)), options);
    const busy = program.declare("busy", PARAMS, "i64", { ...options, at: place(1) });
    program.define(busy, (f, ...args) => {
      args.forEach((arg, index) => f.describe(arg, { name: `p${index}` }));
      f.at(place(2));
      const total = f.variable("i64", sum(f, args.slice(0, 2)));
      f.for(0, f.and(args[2], 3), () => {
        f.at(place(3));
        total.set(f.add(f.call(last, ...args.map((arg) => f.add(arg, 1))), sum(f, [total.get(), ...args.slice(3)])));
      });
      f.at(place(4));
      f.tailCall(last, ...PARAMS.map((type) => f.convert(total.get(), type)));
    });
    program.function("main", [], "i32", (f) => {
      f.call(busy, ...PARAMS.map((_, index) => 100 + index));
      f.return(0);
    });
    return program.module;
  }

  test.each(ALLOCATORS)("with the %s allocator, no parameter is wrong at any instruction", (regalloc) => {
    build(crowded(), { level: 2, regalloc });
    const output = gdb("program", 'break *busy\nrun\nwhile $_caller_is("busy", 0)\ninfo args\nnexti\nend');
    const shown = [...output.matchAll(/^p(\d+) = (.*)/gm)].filter(([, , value]) => value !== GONE);
    expect(shown.filter(([, index, value]) => Number(value) !== 100 + Number(index)).map(([line]) => line)).toEqual([]);
    expect(shown.length).toBeGreaterThan(500);
  });
});
