import { Program } from "@rucc/builder";
import { expect, test } from "vitest";
import { callback, jit, stringAt } from "../src/index.ts";

function counterProgram() {
  const program = new Program();
  const step = program.constant(Int32Array.of(5), { name: "step" });
  const count = program.global(Int32Array.of(1), { name: "count" });
  program.constant([["ptr", count]], { name: "table" });
  program.function("bump", [], "i32", (f) => {
    f.store(f.add(f.load("i32", count), f.load("i32", step)), count);
    f.return(f.load("i32", count));
  });
  return program;
}

test("data is shared, a constant is copied, and a view outlives disposal", () => {
  const code = jit(counterProgram().module, { level: 2 });
  const count = new Int32Array(code.data("count"));
  count[0] = 100;
  new Int32Array(code.data("step"))[0] = 0;
  expect([code.function("bump")(), count[0]]).toEqual([105, 105]);
  expect(new BigUint64Array(code.data("table"))[0]).toBe(code.address("count"));
  code.dispose();
  expect(++count[0]).toBe(106);
});

test("data has its alignment, even above a page's, and common data has room", () => {
  const program = new Program();
  const aligned = program.global(Uint8Array.of(9), { align: 1 << 20 });
  const commons = ["a", "b"].map((name) => program.global(new Uint8Array(16), { name }));
  for (const { symbol } of commons) symbol.linkage = "common";
  const code = jit(program.module);
  expect(code.address(aligned) % (1n << 20n)).toBe(0n);
  new Uint8Array(code.data("a")).fill(1);
  expect([aligned, ...commons].map((data) => new Uint8Array(code.data(data)).at(-1))).toEqual([9, 1, 0]);
});

test("an empty module loads", () => {
  expect(() => jit(new Program().module).dispose()).not.toThrow();
});

test("undefined symbols are named, unless they are weak", () => {
  const program = new Program();
  const absent = ["toString", "nowhere"].map((name) => program.importData(name));
  const table = program.global(absent.map((data) => ["ptr", data]));
  expect(() => jit(program.module)).toThrow("undefined symbols @toString, @nowhere");
  for (const { symbol } of absent) symbol.linkage = "weak";
  expect([...new BigUint64Array(jit(program.module).data(table))]).toEqual([0n, 0n]);
});

function initializing(onStep) {
  const program = new Program();
  const note = program.import("note", ["ptr"], "void");
  const noting = (name, more) => program.function(name, [], "void", (f) => (f.call(note, name), more?.(f)));
  const handler = noting("handler");
  program.function("register", [], "void", (f) => f.call(program.import("atexit", ["ptr"], "i32"), handler));
  for (const kind of ["constructor", "destructor"]) {
    for (const priority of [65535, 200, 1000])
      program.module.initializers.push({ kind, priority, symbol: noting(`${kind} ${priority}`).symbol });
  }
  return jit(program.module, { imports: { note: callback(note, (text) => onStep(stringAt(text))) } });
}

test("constructors, atexit handlers and destructors run in C's order, even if one throws", () => {
  const steps = [];
  const code = initializing((step) => {
    steps.push(step);
    if (step === "destructor 1000") throw new Error(step);
  });
  code.function("register")();
  expect(steps.splice(0)).toEqual(["constructor 200", "constructor 1000", "constructor 65535"]);
  expect(() => code.dispose()).toThrow("destructor 1000");
  expect(steps).toEqual(["handler", "destructor 65535", "destructor 1000", "destructor 200"]);
});

test("a constructor that throws fails the load", () => {
  expect(() => initializing((step) => JSON.parse(step.startsWith("constructor") ? "" : "0"))).toThrow(SyntaxError);
});

test("128-bit division finds its helper", () => {
  const program = new Program();
  const divide = program.function("divide", ["i128", "i128"], "i128", (f, a, b) => f.return(f.div(a, b)));
  expect(jit(program.module).function(divide)(-(10n ** 37n), 10n ** 20n + 7n)).toBe(-(10n ** 37n) / (10n ** 20n + 7n));
});

test("data in a section of constructors is run with them", () => {
  const program = new Program();
  const note = program.import("note", ["i32"], "void");
  const [listed, declared] = [1, 2].map((step) =>
    program.function(`f${step}`, [], "void", (f) => f.call(note, step), { local: true }),
  );
  program.constant([["ptr", listed]]);
  const section = { linux: ".init_array", win32: ".CRT$XCU", darwin: "__DATA,__mod_init_func" }[process.platform];
  program.module.data.push({ ...program.module.data.pop(), section });
  program.module.initializers.push({ kind: "constructor", priority: 200, symbol: declared.symbol });
  const steps = [];
  jit(program.module, { level: 2, imports: { note: (step) => steps.push(step) } });
  expect(steps).toEqual([2, 1]);
});

test("a library that is not there is named", () => {
  expect(() => jit(new Program().module, { libraries: ["absent-library"] })).toThrow(
    "cannot load the library absent-library: ",
  );
});
