import { fileURLToPath } from "node:url";
import { CompileError } from "@rucc/base";
import ts from "typescript";
import { expect, test } from "vitest";
import { Program, struct } from "../src/index.ts";

const nothing = () => {};

function leaked(f) {
  let value;
  f.if(true, () => (value = f.add(f.const("i32", 1), 1)));
  return value;
}

function ofAnother(program) {
  let taken;
  program.function("other", ["i32"], "void", (f, x) => (taken = { f, x }));
  return taken;
}

test.each([
  ["add(): the right operand is f64, and must be i32; convert() changes a type", (f, x) => f.add(x, f.const("f64", 1))],
  ["sub(): the left operand is 0, and must be a value; const() makes one", (f, x) => f.sub(0, x)],
  ["add(): the right operand is undefined, and must be a value of type i32", (f, x) => f.add(x)],
  ["mul(): the left operand is a variable; get() gives its value", (f, x) => f.mul(f.variable("i32", x), 2)],
  ["add(): the left operand is ptr, and must be an integer or a float", (f) => f.add(f.slot("i8"), 1)],
  ["add(): 0.5 is not an integer", (f, x) => f.add(x, 0.5)],
  ["const(): 256 does not fit in u8", (f) => f.const("u8", 256)],
  ["const(): 9007199254740992 is not exact as a number; write it as a bigint", (f) => f.const("i64", 2 ** 53)],
  ["shl(): 32 is not a count for i32", (f, x) => f.shl(x, 32)],
  ["sqrt(): the operand is i32, and must be a float", (f, x) => f.sqrt(x)],
  ["convert(): f64 cannot become ptr", (f) => f.convert(f.const("f64", 1), "ptr")],
  ["bitcast(): f64 is not a number of the same size as i32", (f, x) => f.bitcast(x, "f64")],
  ["if(): the condition is i32, and must be bool", (f, x) => f.if(x, nothing)],
  ["while(): the condition must be a callback that adds its code", (f, x) => f.while(f.gt(x, 0), nothing)],
  ["while(): the condition is undefined", (f) => f.while(nothing, nothing)],
  [
    "choose(): the second result is f32, and must be i32",
    (f, x) =>
      f.choose(
        true,
        () => x,
        () => f.const("f32", 1),
      ),
  ],
  ["switch(): there are two cases for 1", (f, x) => f.switch(x, [[[1, 1n], nothing]])],
  ["break(): this is not inside a loop or a switch", (f) => f.block(() => f.break())],
  ["continue(): the label is that of a block, not a loop", (f) => f.block((label) => f.continue(label))],
  ["return(): the result was made in a branch or a loop that has ended", (f) => f.return(leaked(f))],
  ["return(): the result belongs to another function", (f, _, program) => f.return(ofAnother(program).x)],
  ["trap(): the function is finished", (_f, _x, program) => ofAnother(program).f.trap()],
  ["return(): the function can reach its end without returning a value", (f, x) => f.if(f.gt(x, 0), () => f.return(x))],
  ["call(): f takes 1 argument, not 2", (f, x) => f.call(f.self, x, x)],
  ['call(): argument 1 of f is "1", and must be a value of type i32', (f) => f.call(f.self, "1")],
  ["call(): the callee is a value; callPointer() calls one", (f) => f.call(f.slot("i8"))],
  ["call(): the callee belongs to another program", (f) => f.call(new Program().import("abort", [], "void"))],
  [
    "call(): argument 1 of g is 1, and must be a value",
    (f, _, program) => f.call(program.import("g", [], "void", { variadic: true }), 1),
  ],
  [
    "tailCall(): the callee must have the same result type",
    (f, _, program) => f.tailCall(program.import("g", [], "u32")),
  ],
])("%s", (message, misuse) => {
  const program = new Program();
  const building = () => program.function("f", ["i32"], "i32", (f, x) => misuse(f, x, program));
  expect(building).toThrow(
    expect.objectContaining({ name: "CompileError", message: expect.stringContaining(message) }),
  );
  expect(program.module.lookup("f").defined).toBe(false);
});

test.each([
  ['"int" is not a type; they are i8, u8', (program) => program.import("f", ["int"], "void")],
  ["the parameters must be an array of types", (program) => program.import("f", "i32", "void")],
  ["in the type of f: parameter 1 has size 0", (program) => program.import("f", [struct({})], "void")],
  ["f was imported before with another type", (program) => ["i32", "u32"].map((type) => program.import("f", [], type))],
  ["@f is declared twice", (program) => [1, 2].map(() => program.function("f", [], "void", nothing))],
  [
    "define() needs a function that this program's declare() gave",
    (program) => program.define(program.import("f", [], "void"), nothing),
  ],
  ['"" cannot be a name', (program) => program.global(8, { name: "" })],
  ['the option "align" must be a power of two, not 3', (program) => program.global(8, { align: 3 })],
  ["item 2 of the data: -1 does not fit in u8", (program) => program.constant([["u8", 1], ["u8", -1]])], // prettier-ignore
  ["string() makes text", (program) => program.constant("text")],
])("%s", (message, misuse) => {
  expect(() => misuse(new Program())).toThrow(message);
});

test("an error has the place that the front end gave last", () => {
  const body = (f, x) => {
    f.at({ file: "shapes.lang", line: 3, column: 7 });
    f.return(x);
  };
  let error;
  try {
    new Program().function("area", ["i32"], "f64", body);
  } catch (thrown) {
    error = thrown;
  }
  expect(error).toBeInstanceOf(CompileError);
  expect(error.format()).toMatch(/^shapes.lang:3:7: error: in @area, return\(\): the result is i32.*$/);
});

test("TypeScript accepts and refuses what types/checked.ts says it should", () => {
  const resolve = (name) => fileURLToPath(new URL(name, import.meta.url));
  const { options } = ts.getParsedCommandLineOfConfigFile(resolve("../../../tsconfig.json"), {}, ts.sys);
  const program = ts.createProgram([resolve("types/checked.ts")], options);
  const faults = program.getSemanticDiagnostics(program.getSourceFile(resolve("types/checked.ts")));
  expect(ts.formatDiagnostics(faults, ts.createCompilerHost(options))).toBe("");
});

test("a finished function's builder cannot add to the next function, which has its storage", () => {
  const { f, x } = ofAnother(new Program());
  const PRIVATE = ["held", "typeOf", "invoke", "transfer", "emitCall", "promote"];
  const names = Object.getOwnPropertyNames(Object.getPrototypeOf(f)).filter((name) => !PRIVATE.includes(name));
  expect(names).toEqual(expect.arrayContaining(["add", "call", "label", "return"]));
  const textAfter = (misuse) => {
    const program = new Program();
    program.function("next", [], "void", misuse);
    return `${program}`;
  };
  const guesses = [[], [x], [x, x], ["i32"], ["i32", 0], ["i32", x], [() => {}], [x, () => {}], [() => {}, {}], [8]];
  const meddled = textAfter(() => {
    for (const name of names) for (const args of guesses) expect(() => f[name](...args), name).toThrow();
  });
  expect(meddled).toBe(textAfter(() => {}));
});
