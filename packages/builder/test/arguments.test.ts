/** Mistakes that only plain JavaScript can make, and those that would otherwise give a wrong value. */
import { structLayout, unionLayout } from "@rucc/base";
import { Interpreter } from "@rucc/ir";
import { expect, test } from "vitest";
import { Program, struct } from "../src/index.ts";

const nothing = () => {};
const pair = struct({ a: "i32", b: "i32" });
const ignoring = (misuse) => {
  try {
    misuse();
  } catch {
    // As a front end does that goes on to find more errors.
  }
};

test.each([
  ["add(): it takes at most 2 arguments, not 3", (f, x) => f.add(x, x, x)],
  ["store(): it takes at most 4 arguments, not 5", (f, x) => f.store(x, null, 0, {}, true)],
  ['store(): there is no option "volatile"', (f, x) => f.store(x, null, 0, { volatile: true })],
  ["for(): it takes at most 3 arguments, not 4", (f, x) => f.for(0, x, nothing, 2)],
  ["return(): it takes at most 1 argument, not 2", (f, x) => f.return(null, x)],
  ["set(): it takes at most 1 argument, not 2", (f, x) => f.variable("i32", x).set(1, 2)],
  ["get(): it takes no arguments, not 1", (f, x) => f.variable("i32", x).get(0)],
  ["offset(): the offset is missing", (f) => f.offset(null)],
  ["const(): 1e+39 does not fit in f32", (f) => f.const("f32", 1e39)],
  ["alloca(): -1 does not fit", (f) => f.alloca("i8", -1)],
  ["element(): 9223372036854775808 does not fit", (f) => f.element("i64", null, 2n ** 60n)],
  ["slot(): the count must be a whole number", (f, x) => f.slot("i8", x)],
  ["switch(): case 1 must be [value, body]", (f, x) => f.switch(x, [[1, nothing, nothing]])],
  ["switch(): the cases must be an array, not an object", (f, x) => f.switch(x, { 1: nothing })],
  ['no field "col"', (f) => f.at({ file: "a", line: 1, col: 2 })],
  ['no field "varargs"', (f) => f.callPointer({ params: [], result: "void", varargs: true }, f.self)],
  ['callPointer(): the callee is "puts"', (f) => f.callPointer(f.self, "puts", 1)],
  ["if(): a callback must add its code before it returns, and this one returned a Promise", (f) => f.if(true, async () => {})], // prettier-ignore
  ["loop(): a callback must add its code before it returns", (f) => f.loop(function* () {})],
  ["function(): a callback must add its code before it returns", async () => {}],
  ["half built", (f, x) => ignoring(() => f.loop(() => f.sqrt(x)))],
  ["tailCall(): the callee returns twice", (f, _, p) => f.tailCall(p.import("g", [], "ptr", { returnsTwice: true }))],
  [
    "tailCall(): argument 1 points into this function's frame",
    (f, _, p) => f.tailCall(p.import("g", ["ptr"], "ptr"), f.variable("ptr", f.offset(f.slot("i64"), 4)).get()),
  ],
  ["return(): the result points into this function's frame", (f, _, p) => f.return(f.call(p.import("g", [], pair)))],
])("%s", (message, misuse) => {
  const program = new Program();
  expect(() => program.function("f", ["i32"], "ptr", (f, x) => misuse(f, x, program))).toThrow(message);
  expect(program.module.lookup("f").defined).toBe(false);
});

test.each([
  ['no option "lcoal"', (p) => p.function("f", [], "void", nothing, { lcoal: true })],
  ['"local" must be a boolean, not 1', (p) => p.declare("f", [], "void", { local: 1 })],
  ['"inline" must be one of "hint", "always", "never", not true', (p) => p.declare("f", [], "void", { inline: true })],
  ['no option "variadic"', (p) => p.declare("f", [], "void", { variadic: true })],
  ["the options must be an object, not a JavaScript function", (p) => p.declare("f", [], "void", nothing)],
  ['"convention" must be one of', (p) => p.import("f", [], "void", { convention: "fast" })],
  ["define(): it takes at most 2 arguments, not 3", (p) => p.define(p.declare("f", [], "void"), nothing, {})],
  ["importData(): it takes at most 2 arguments", (p) => p.importData("errno", {}, {})],
  ['no option "threadLocal"', (p) => p.constant(8, { threadLocal: true })],
  ["item 1 of the data must be [type, value], or [type, global, offset]", (p) => p.global([["i32", 1, 2]])],
  ["item 1 of the data: 1e+39 does not fit in f32", (p) => p.global([["f32", 1e39]])],
  ["a thread-local has no one address", (p) => p.global([["ptr", p.global(8, { threadLocal: true })]])],
  ["has half of a surrogate pair", (p) => p.string("\ud83d")],
  ['new Program(): there is no option "level"', () => new Program({ level: 2 })],
  ['no option "packed"', () => struct({ a: "i8" }, { packed: true })],
  ["the field a must be a type or [type, count]", () => struct({ a: ["i8", 2, 3] })],
  ["a field named 0 would lose its place", () => struct({ tag: "i8", 0: "i64" })],
  ["the fields must be an object, not an array", () => struct(["i8"])],
  ['"pack" must be a power of two, not 3', () => structLayout(["i8"], { pack: 3 })],
  ["member 2 of a union's layout must be a layout or one of i1, i8", () => unionLayout(["i8", "u32"])],
  ['no field "align"', () => structLayout([{ type: "i8", count: 1, align: 8 }])],
  ['needs "type" and "count"', () => structLayout([{ type: "i8" }])],
  ['no option "maxStep"', (p) => new Interpreter(p.module, { maxStep: 1 })],
  ['"junk" must be a byte', (p) => new Interpreter(p.module, { junk: 256 })],
  ["the import puts must be a function or a Uint8Array", (p) => new Interpreter(p.module, { imports: { puts: 1 } })],
  ["such as program.module", (p) => new Interpreter(p)],
])("%s", (message, misuse) => {
  expect(() => misuse(new Program())).toThrow(message);
});

test("a function keeps the parameters that it was given, whatever becomes of the array", () => {
  const params = ["i32"];
  const func = new Program().import("f", params, "void");
  params.push("f64");
  expect(func.params).toEqual(["i32"]);
});
