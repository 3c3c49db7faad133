/** What a language with more than C needs. e2e's random-handlers.test.ts tries `try`, references and tail calls at length. */
import { Interpreter, verifyModule } from "@rucc/ir";
import { expect, test } from "vitest";
import { Program, struct } from "../src/index.ts";
import { interpreted } from "./run.ts";

test("a try becomes calls that catch, and one copy of its finally", async () => {
  const program = new Program();
  const [risky, close] = [program.import("risky", ["ref"], "i32"), program.import("close", [], "void")];
  program.function("f", ["ref"], "i32", (f, object) => {
    f.at({ file: "a.ml", line: 2, column: 3 });
    f.describe(object, { name: "object" });
    f.try(() => f.return(f.call(risky, object)), { finally: () => f.call(close) });
  });
  await expect(String(program)).toMatchFileSnapshot("golden/try.rir");
});

test("an exception that nobody catches stops the interpreter", () => {
  expect(interpreted([], "void", (f) => f.throw(-3))).toThrow(
    expect.objectContaining({ reason: "exception", message: expect.stringContaining("uncaught exception: -3") }),
  );
});

test("goto jumps back, and into a loop", () => {
  const run = interpreted(["i32"], "i32", (f, x) => {
    const [count, again, middle] = [f.variable("i32", 0), f.label(), f.label()];
    f.here(again);
    f.if(f.lt(count.get(), x), () => f.goto(middle));
    f.loop(() => {
      f.if(f.gt(count.get(), 100), () => f.return(count.get()));
      count.set(f.add(count.get(), 100));
      f.here(middle);
      count.set(f.add(count.get(), 1));
      f.goto(again);
    });
  });
  expect([run(0), run(3), run(200)]).toEqual([101n, 104n, 200n]);
});

test("match has a result, and an arm of it or of choose may leave", () => {
  const run = interpreted(["i32"], "i32", (f, x) => {
    const checked = f.choose(
      f.unlikely(f.lt(x, 0)),
      () => f.return(-1),
      () => x,
    );
    const arms = [
      [[1, 2], () => 10],
      [3, () => f.return(7)],
    ];
    f.return(
      f.add(
        f.match(checked, arms, () => f.mul(x, x), "i32"),
        1,
      ),
    );
  });
  expect([-5, 1, 2, 3, 4].map((x) => run(x))).toEqual([-1n, 11n, 11n, 7n, 17n]);
});

test("hints, noReturn and cold reach the IR", () => {
  const program = new Program();
  const fail = program.import("fail", [], "void", { noReturn: true, cold: true });
  program.function("f", ["bool"], "i32", (f, test) => {
    f.if(f.likely(test), () => f.return(1));
    f.call(fail);
  });
  expect(String(program)).toMatch(/cold[^]*weight 2000, \w+ weight 1\n[^]*call @fail\(\)\n\s+unreachable/);
});

test("a function may have several results", () => {
  const program = new Program();
  const split = program.function("split", ["u32"], ["u32", "u32", "f64"], (f, x) =>
    f.return(f.div(x, 10), f.rem(x, 10), 0.5),
  );
  const body = (f, x) => {
    const [tens, ones, half] = f.call(split, x);
    f.return(f.mul(f.convert(f.sub(tens, ones), "f64"), half));
  };
  expect(interpreted(["u32"], "f64", body, program)(72)).toBe(2.5);
});

test("difference counts elements, in either direction", () => {
  const triple = struct({ a: "i32", b: "i32", c: "i32" });
  const run = interpreted(["i32"], "i64", (f, index) => {
    const middle = f.element(triple, f.slot(triple, 9), 4);
    const other = f.element(triple, middle, index);
    f.return(f.add(f.mul(f.difference(other, middle, triple), 1000), f.difference(other, middle, "u32")));
  });
  expect([run(2), run(-3)]).toEqual([2006n, -3009n]);
});

test("data may hold its own address, and one with a tag", () => {
  const program = new Program();
  const ring = program.declareData({ constant: true });
  program.defineData(ring, [
    ["ptr", ring],
    ["ref", ring, 3],
  ]);
  const body = (f) => f.return(f.difference(f.load("ref", f.load("ptr", ring), 8), ring));
  expect(interpreted([], "i64", body, program)()).toBe(3n);
});

test.each([
  ["exchange", "i8", 5n],
  ["add", "i16", 2n],
  ["sub", "i32", -8n],
  ["and", "i64", 5n],
  ["or", "i32", -3n],
  ["xor", "i32", -8n],
  ["min", "i32", -3n],
  ["max", "i32", 5n],
  ["min", "u32", 5n],
])("atomic %s of %s returns what was there", (update, type, after) => {
  const program = new Program();
  const cell = program.global(BigInt64Array.of(-3n));
  program.function("f", [], [type, type], (f) =>
    f.return(f.atomic(update, cell, f.const(type, 5)), f.atomicLoad(type, cell, "acquire")),
  );
  verifyModule(program.module);
  expect(new Interpreter(program.module).call("f")).toEqual([-3n, after]);
});

test("compareExchange stores only over what it expects", () => {
  const run = interpreted(["i32"], "i32", (f, expected) => {
    const cell = f.slot("i32");
    f.atomicStore(f.const("i32", 4), cell, "release");
    f.fence();
    const [old, stored] = f.compareExchange(cell, expected, 9);
    f.return(f.add(f.mul(old, 100), f.add(f.mul(f.load("i32", cell), 10), f.convert(stored, "i32"))));
  });
  expect([run(4), run(5)]).toEqual([491n, 440n]);
});

const nothing = () => {};
const callOut = (f, program, options) => f.call(program.import("g", [], "void", options));

function keepPointer(options) {
  return (f, object, program) => {
    const field = f.offset(object, 8);
    callOut(f, program, options);
    f.load("i64", field);
  };
}

test("a pointer into an object may be kept across a call that does not collect", () => {
  const program = new Program();
  program.function("f", ["ref"], "void", (f, object) => keepPointer({ collects: false })(f, object, program));
  expect(String(program)).toContain("no_collect");
});

test.each([
  ["a ptr that was made from a ref is used after this call", keepPointer()],
  ["no collector would see these refs", (f) => f.alloca("ref", 2)],
  ["ref cannot become f64", (f, object) => f.convert(object, "f64")],
  ['the handlers need "catch" or "finally"', (f) => f.try(nothing, {})],
  ['there is no field "except"', (f) => f.try(nothing, { except: nothing })],
  ["the word is ref, and must be i64", (f, object) => f.throw(object)],
  ["this is inside a try", (f, object) => f.try(() => f.tailCall(f.self, object), { catch: nothing })],
  ["its label was never placed", (f) => f.goto(f.label())],
  [
    "the label was made outside this try",
    (f) => {
      const label = f.label();
      f.try(() => f.here(label), { finally: nothing });
    },
  ],
  [
    "a jump skips the making of a value",
    (f, object) => {
      const label = f.label();
      f.if(f.eq(object, 1), () => f.goto(label));
      const loaded = f.load("i64", object);
      f.here(label);
      f.store(loaded, object);
    },
  ],
  ["every branch leaves", (f) => f.choose(true, ...[0, 1].map(() => () => f.trap()))],
  ["the order must be relaxed, acquire, seq_cst", (f, object) => f.atomicLoad("i32", object, "release")],
  ["f64 cannot be atomic", (f, object) => f.atomicLoad("f64", object)],
  ["a variable with a name needs a place", (f) => f.variable("i32", 0, { name: "x" })],
  ['a pointer has no "to"', (f) => f.variable("ptr", null, { name: "x", type: { kind: "pointer", to: 1 } })],
])("%s", (message, body) => {
  const program = new Program();
  expect(() => program.function("f", ["ref"], "void", (f, object) => body(f, object, program))).toThrow(message);
});
