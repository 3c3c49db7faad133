/** What a front end gets for its promises and its choice of processor. Other tests run such code; these look at it. */
import { Program } from "@rucc/builder";
import { compileModule, joinModules } from "@rucc/module";
import { expect, test } from "vitest";

const target = "x86_64-linux-gnu";

function compiled(params, result, body, options = {}, functionOptions = {}) {
  const program = new Program();
  program.function("f", params, result, (...args) => body(...args, program), functionOptions);
  return compileModule(program.module, { target, level: 2, emit: "assembly", ...options });
}

test("an overflow check and its branch are an add and a jo", () => {
  const text = compiled(["i64", "i64"], "i64", (f, a, b) => {
    const [sum, overflowed] = f.addOverflow(a, b);
    f.if(overflowed, () => f.trap());
    f.return(sum);
  });
  expect(text).toMatch(/addq.*\n\tjn?o\t/);
});

test.each([
  ["nothing", true, () => [{}, {}]],
  ["regions", false, (_, program) => [{ region: program.region() }, { region: program.region() }]],
  ["an immutable field", false, () => [{ immutable: true }, {}]],
  ["an unaliased parameter", false, (f, _, array) => (f.unaliased(array), [{}, {}])],
])("with a promise of %s, that a length is loaded again after each store is %s", (_, isLoaded, promise) => {
  const body = (f, array, items, program) => {
    const [ofLength, ofItem] = promise(f, program, array);
    const index = f.variable("u64", 1);
    f.loop(() => {
      f.if(f.ge(index.get(), f.load("u64", array, 0, ofLength)), () => f.break());
      f.store(index.get(), f.element("u64", items, index.get()), 0, ofItem);
      index.set(f.mul(index.get(), 3));
    });
  };
  const [before, after] = compiled(["ptr", "ptr"], "void", body, { emit: "ir" }).split("store");
  expect([before.includes("load"), after.includes("load")]).toEqual([true, isLoaded]);
});

test("two modules that are joined do not take each other's regions for their own", () => {
  const [first, second] = [new Program(), new Program()];
  const one = (f) => f.const("i32", 1);
  second.region();
  second.function("set", ["ptr"], "void", (f, cell) => f.store(one(f), cell, 0, { region: second.region() }));
  first.function("f", ["ptr", "ptr"], "i32", (f, cell, other) => {
    const region = first.region();
    f.store(f.const("i32", 2), cell, 0, { region });
    f.call(first.import("set", ["ptr"], "void"), other);
    f.return(f.load("i32", cell, 0, { region }));
  });
  const joined = joinModules([first.module, second.module], { exports: ["f"] });
  expect(compileModule(joined, { level: 2, emit: "ir" })).toMatch(/store i32 1.*\n.*load i32/);
});

test("a sum of floats is vectorised only with leave", () => {
  const sum = (f, items, count) => {
    const total = f.variable("f32", 0);
    f.for(0, count, (index) => total.set(f.add(total.get(), f.load("f32", f.element("f32", items, index)))));
    f.return(total.get());
  };
  expect(compiled(["ptr", "u64"], "f32", sum)).not.toContain("addps");
  expect(compiled(["ptr", "u64"], "f32", sum, {}, { reorderFloats: true })).toContain("addps");
});

test("an extension is used if the processor or the function has it", () => {
  const usesPopcnt = (...options) =>
    compiled(["u64"], "u64", (f, x) => f.return(f.popcnt(x)), ...options).includes("popcnt");
  expect([{}, { cpu: "x86-64" }, { cpu: "x86-64+bmi" }].map((options) => usesPopcnt(options))).toEqual([
    false,
    false,
    false,
  ]);
  expect([
    usesPopcnt({ cpu: "x86-64-v2" }),
    usesPopcnt({ cpu: "x86-64+popcnt" }),
    usesPopcnt({}, { features: ["popcnt"] }),
  ]).toEqual([true, true, true]);
  expect(() => usesPopcnt({ cpu: "armv8-a" })).toThrow("there is no processor armv8-a for x86_64");
  expect(() => usesPopcnt({}, { features: ["crc"] })).toThrow("x86_64 has no feature crc");
});
