import { readFileSync } from "node:fs";
import { Source } from "@rucc/base";
import { Builder, Module, parseModule, signature, Type } from "@rucc/ir";
import { expect, test } from "vitest";
import { compileModule, parseMachineModule, Statistics } from "../src/index.ts";

const text = readFileSync(new URL("program.rir", import.meta.url), "utf8");
const program = (prefix = "") => parseModule(new Source("program.rir", prefix + text));
const fromMir = (mir) => parseMachineModule(new Source("program.mir", mir));

test.each([
  ["assembly", "program.s"],
  ["mir", "program.virtual.mir"],
  ["mir-final", "program.mir"],
])("%s is as in %s", async (emit, file) => {
  await expect(compileModule(program(), { emit })).toMatchFileSnapshot(file);
});

test("each stage, read back, gives the same object", () => {
  const object = compileModule(program());
  expect([...object.subarray(0, 4)]).toEqual([0x7f, 0x45, 0x4c, 0x46]);
  expect(compileModule(parseModule(new Source("again.rir", compileModule(program(), { emit: "ir" }))))).toEqual(object);
  for (const emit of ["mir", "mir-final"])
    expect(compileModule(fromMir(compileModule(program(), { emit })))).toEqual(object);
});

test.each([
  ["x86_64-unknown-linux-gnu", "i32 @b - @c", "the distance from @c to @b", 2],
  ["aarch64-unknown-linux-gnu", "i32 @b - @c", "the distance from @c to @b", 2],
  ["x86_64-w64-windows-gnu", "i32 @b - @c", "the distance from @c to @b", 2],
  ["x86_64-w64-windows-gnu", "i64 @b - @a", "an 8-byte distance to @b", 1],
])("%s refuses %s at the symbol's place", (target, item, message, line) => {
  const module = parseModule(new Source("far.rir", `declare data @b\nconst @c = { i8 1 }\ndata @a = { ${item} }`));
  expect(() => compileModule(module, { target })).toThrow(
    expect.objectContaining({ message: expect.stringContaining(message), location: expect.objectContaining({ line }) }),
  );
});

test("the input is verified without being asked", () => {
  const module = new Module();
  const build = new Builder(module.defineFunction(module.declareFunction("f", signature([], [Type.I32]))));
  build.begin();
  build.ret([build.int(Type.I64, 1)]);
  expect(() => compileModule(module)).toThrow(expect.objectContaining({ name: "CompileError" }));
});

test.each([
  ["", "riscv32-unknown-linux-gnu", "there is no back end for riscv32-unknown-linux-gnu"],
  ["", "pdp11", "there is no back end for pdp11"],
  ["", "x86_64-apple-darwin", "there is no back end for x86_64-apple-darwin; use rucc run --interpret"],
  ['target "x86_64-w64-windows-gnu"\n', "x86_64-linux-gnu", "the input was written for x86_64-w64-windows-gnu"],
])("%j with the target %s is refused", (prefix, target, message) => {
  expect(() => compileModule(program(prefix), { target })).toThrow(message);
});

test.each([
  ["mfunc @f {\nvirtual\nb:\nx64.ret %0($rax)\n}", "in @f: %0 is used where it may not have been defined"],
  ["mfunc @f {\nb:\nlabel @l\nx64.ret\n}", "@l must be declared as a label"],
  ["declare label @l\nmfunc @f {\nb:\nx64.ret\n}", "@l labels no block"],
])("the machine IR %j is refused", (mir, message) => {
  expect(() => compileModule(fromMir(mir))).toThrow(message);
});

test("the counters count what is emitted, and every pass is timed", () => {
  const statistics = new Statistics();
  const assembly = compileModule(program(), { emit: "assembly", statistics });
  expect(statistics.counters).toMatchObject({ functions: 1, instructions: assembly.match(/^\t[a-z]/gm).length });
  expect([...statistics.times.keys()]).toEqual(expect.arrayContaining(["read", "lower", "allocate", "emit"]));
});

test("a wrong option, or something that is not a module, is named", () => {
  const module = new Module();
  expect(() => compileModule(module, { level: 7 })).toThrow('the option "level" must be one of 0, 1, 2, not 7');
  expect(() => compileModule(module, { levle: 2 })).toThrow('there is no option "levle"');
  expect(() => compileModule({ module })).toThrow("the module must be a Module, not an object; pass its `module`");
});

test("a body that turns out to be for another target is refused", () => {
  const module = program();
  const [first] = module.functions;
  module.functions[0] = { ...first, load: () => ((module.triple = "x86_64-linux-gnu"), first.load()) };
  expect(() => compileModule(module, { target: "aarch64-linux-gnu" })).toThrow("was written for x86_64-linux-gnu");
});

test("an option that comes too late for machine IR is refused", () => {
  const final = () => parseMachineModule(new Source("a.mir", compileModule(program(), { emit: "mir-final" })));
  expect(() => compileModule(final(), { regalloc: "greedy" })).toThrow("too far along for another register allocator");
  expect(() => compileModule(final(), { stackProtector: "always" })).toThrow("too far along for a stack protector");
});
