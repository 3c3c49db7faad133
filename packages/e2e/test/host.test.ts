// Programs for whichever system this is, made with nothing but rucc. These also run on macOS and on Windows.
import fs from "node:fs";
import path from "node:path";
import { Source } from "@rucc/base";
import { Program } from "@rucc/builder";
import { Interpreter } from "@rucc/driver/internal";
import { parseModule, printModule } from "@rucc/ir";
import { compileModule, joinModules, link } from "@rucc/module";
import { expect, test } from "vitest";
import { ROOT, RUCC, run, scratchFolder } from "./native.ts";

const folder = scratchFolder();
const parse = (text) => parseModule(new Source("test.rir", text));
const output = (command) => run(command).replaceAll("\r\n", "\n");
let count = 0;

function execute(bytes, ...args) {
  const file = path.join(folder, `program${count++}.exe`);
  fs.writeFileSync(file, bytes, { mode: 0o755 });
  return output([file, ...args]);
}

/** A language's runtime, with a local name that the program has too. */
const runtime = () =>
  parse(`
  internal data @step = { i32 2 }
  thread_local data @calls = { i32 40 }
  weak func @greeting() -> ptr {
  entry:
      return 0
  }
  internal func @begin() {
  entry:
      store i32 3, @step
      return
  }
  constructor @begin
  func @advance(i32) -> i32 {
  entry(%value: i32):
      %step = load i32 @step
      %calls = load i32 @calls
      %sum = add %value, %step
      %result = add %sum, %calls
      return %result
  }
  func @unused() {
  entry:
      return
  }`);

function frontEnd(printer = "printf") {
  const program = new Program();
  const printf = program.import(printer, ["ptr"], "i32", { variadic: true });
  const advance = program.import("advance", ["i32"], "i32");
  const greeting = program.function("greeting", [], "ptr", (f) => f.return("hello"));
  program.function("step", ["i32"], "i32", (f, value) => f.return(f.call(advance, value)));
  program.function("main", ["i32", "ptr"], "i32", (f, argc, argv) => {
    const argument = f.load("ptr", f.offset(argv, 8));
    f.call(printf, "%s %s %d %.1f\n", f.call(greeting), argument, f.call(advance, argc), f.const("f64", 1.5));
    f.return(0);
  });
  return program.module;
}

test("rucc run builds the example and runs it", () => {
  expect(output([...RUCC, "run", path.join(ROOT, "examples/gcd.rir")])).toBe("gcd(1071, 462) = 21\n");
});

test.each([0, 2])("a builder's program links with a runtime's object at level %i", (level) => {
  const object = { name: "runtime.o", bytes: compileModule(runtime(), { level }) };
  expect(execute(link([compileModule(frontEnd(), { level }), object]), "there")).toBe("hello there 45 1.5\n");
  expect(execute(compileModule(frontEnd(), { emit: "executable", level, libraries: [object] }), "a")).toBe(
    "hello a 45 1.5\n",
  );
});

test("joined modules are optimised as one, and stay as they were", () => {
  const modules = [runtime(), frontEnd()];
  const before = modules.map(printModule);
  const joined = joinModules(modules, { exports: ["main"] });
  expect(compileModule(joined, { emit: "ir", level: 2 })).not.toMatch(/@advance|@unused|@greeting/);
  expect(execute(compileModule(joined, { emit: "executable", level: 2 }), "b")).toBe("hello b 45 1.5\n");
  expect(modules.map(printModule)).toEqual(before);
  expect(() => joinModules([runtime(), runtime()])).toThrow("@calls is defined twice, first at test.rir:3");
  expect(() => joinModules(modules, { exports: ["mian"] })).toThrow("no module defines mian");
});

test.each([
  "x86_64-linux-gnu",
  "aarch64-linux-gnu",
  "riscv64-linux-gnu",
  "arm64-apple-macos",
  "x86_64-w64-windows-gnu",
  "x86_64-pc-windows-msvc",
])("for %s, a misspelt import is an error", (target) => {
  const build = (printer) => compileModule(joinModules([runtime(), frontEnd(printer)]), { emit: "executable", target });
  expect(() => build("prnitf")).toThrow("@prnitf is not defined in the program or in its libraries");
  expect(build("printf")).toEqual(build("printf"));
});

test("the interpreter has a C library, whose functions an import replaces", () => {
  const module = parse(`
  declare func @strlen(ptr) -> i64
  declare func @exit(i32)
  const @text = { "four\\00" }
  func @length() -> i64 {
  entry:
      %length = call @strlen(@text)
      return %length
  }
  func @leave() {
  entry:
      call @exit(3)
      unreachable
  }`);
  expect(new Interpreter(module).call("length", [])).toEqual([4n]);
  expect(new Interpreter(module, { imports: { strlen: () => 9 } }).call("length", [])).toEqual([9n]);
  expect(() => new Interpreter(module).call("leave", [])).toThrow(expect.objectContaining({ code: 3 }));
});
