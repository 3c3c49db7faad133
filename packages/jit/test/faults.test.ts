import { Source } from "@rucc/base";
import { Program } from "@rucc/builder";
import { ExecutionError, Interpreter, parseModule } from "@rucc/ir";
import { describe, expect, test } from "vitest";
import { jit, NativeError } from "../src/index.ts";
import { compiled, errorOf, joinThread, startThread } from "./compiled.ts";

const place = (line) => ({ file: "a.src", line, column: 3 });

describe.each([0, 1, 2])("at level %i", (level) => {
  test.each([
    ["trap", "trap", (f) => f.trap()],
    ["undefined", "division by zero", (f, x) => f.div(x, f.sub(x, x))],
    ["undefined", "division by zero", (f, x) => f.rem(x, 0)],
    ["undefined", "overflow in a division", (f, x) => f.div(f.shl(x, 31), -1)],
    ["exception", "uncaught exception -5", (f) => f.throw(-5)],
  ])(
    "a fault has its function and place, even when inlined, and the code goes on working (%s, %s)",
    (reason, what, fail) => {
      const program = new Program();
      const body = (f, x) => {
        f.if(f.eq(x, 1), () => (f.at(place(7)), fail(f, x)));
        f.return(f.add(x, 100));
      };
      const inner = program.function("inner", ["i32"], "i32", body, { local: true, at: place(5) });
      const outer = program.function("outer", ["i32"], "i32", (f, x) => f.return(f.call(inner, x)));
      const before = String(program);
      const call = jit(program.module, { level }).function(outer);
      for (let round = 0; round < 2; round++) {
        const error = errorOf(() => call(1));
        expect([error instanceof NativeError, error instanceof ExecutionError]).toEqual([true, true]);
        expect(error).toMatchObject({
          reason,
          function: "inner",
          location: place(7),
          message: `${what} in @inner at a.src:7:3`,
        });
        expect(error.thrown).toBe(reason === "exception" ? -5n : undefined);
        expect(call(2)).toBe(102);
      }
      expect(String(program)).toBe(before);
      expect(errorOf(() => new Interpreter(program.module).call("outer", [1])).reason).toBe(reason);
    },
  );

  test.each(["i8", "u8", "i16", "u16", "i32", "u32", "i64", "u64", "i128", "u128"])(
    "a division of %s faults only where it must",
    (type) => {
      const bits = Number(type.slice(1));
      const least = type[0] === "i" ? -(1n << BigInt(bits - 1)) : 0n;
      const values = [least, least + 1n, 0n, 1n, 7n, type[0] === "i" ? -1n : (1n << BigInt(bits)) - 1n];
      for (const [method, compute] of Object.entries({ div: (a, b) => a / b, rem: (a, b) => a % b })) {
        const divide = compiled([type, type], type, (f, [a, b]) => f.return(f[method](a, b)), { level });
        for (const [a, b] of values.flatMap((left) => values.map((right) => [left, right]))) {
          const run = () => BigInt(divide(...[a, b].map(bits > 32 ? BigInt : Number)));
          if (b === 0n) expect(run).toThrow("division by zero in @f");
          else if (a === least && b === -1n) expect(run).toThrow("overflow in a division in @f");
          else expect(run()).toBe(compute(a, b));
        }
      }
    },
  );

  test("any lane of a vector can fault", () => {
    const body = (f, [a, b]) => f.store(f.div(f.load("i32x4", a), f.load("i32x4", b)), a);
    const divide = compiled(["ptr", "ptr"], "void", body, { level });
    const lanes = Int32Array.of(8, -(2 ** 31), 9, 10);
    expect(() => divide(lanes, Int32Array.of(1, 1, 1, 0))).toThrow("division by zero");
    expect(() => divide(lanes, Int32Array.of(1, -1, 1, 1))).toThrow("overflow in a division");
    divide(lanes, Int32Array.of(-1, 2, 3, 5));
    expect([...lanes]).toEqual([-8, -(2 ** 30), 3, 2]);
  });

  test.each([
    ["small", (f) => f.slot("u8", 16)],
    ["middling", (f) => f.slot("u8", 60_000)],
    ["large", (f) => f.slot("u8", 300_000)],
    ["growing", (f, depth) => f.alloca("u8", f.add(f.and(depth, 1), 300_000))],
  ])("recursion with %s frames is stopped", (_, allocate) => {
    const program = new Program();
    const body = (f, depth, outer) => {
      const room = allocate(f, depth);
      f.store(depth, room);
      f.if(f.eq(depth, 0), () => f.return(0));
      f.return(f.add(f.call(f.self, f.sub(depth, 1), room), f.load("u32", outer)));
    };
    const down = jit((program.function("down", ["u32", "ptr"], "u32", body, { at: place(2) }), program.module), {
      level,
    }).function("down");
    for (let round = 0; round < 2; round++) {
      expect(errorOf(() => down(2 ** 31, Uint32Array.of(10)))).toMatchObject({
        reason: "limit",
        message: "stack overflow in @down at a.src:2:3",
      });
      expect(down(3, Uint32Array.of(10))).toBe(15);
    }
  });

  test("one frame that is larger than the stack is refused, and the module's other functions run", () => {
    const program = new Program();
    const clear = program.import("memset", ["ptr", "i32", "u64"], "ptr");
    const use = program.function("use", ["ptr"], "void", (f, room) => f.call(clear, room, 0, 1), { inline: "never" });
    program.function("huge", [], "void", (f) => f.call(use, f.slot("u8", 2 ** 29)));
    program.function("sized", ["u64"], "void", (f, size) => f.call(use, f.alloca("u8", size)));
    const code = jit(program.module, { level });
    expect(code.function("huge")).toThrow("stack overflow in @huge");
    for (const size of [2n ** 31n, 2n ** 64n - 4096n])
      expect(() => code.function("sized")(size)).toThrow("stack overflow in @sized");
    expect(code.function("sized")(100)).toBeUndefined();
  });

  test.each([
    [
      "a loop",
      (f, n) =>
        f.while(
          () => f.ne(n, 0),
          () => {},
        ),
    ],
    ["a tail call", (f, n) => f.if(f.ne(n, 0), () => f.tailCall(f.self, n))],
    ["branching recursion", (f, n) => f.if(f.gt(n, 0), () => [1, 2].forEach((less) => f.call(f.self, f.sub(n, less))))],
    [
      "a loop that calls JavaScript",
      (f, n, program) =>
        f.while(
          () => f.ne(n, 0),
          () => f.call(program.import("tick", [], "void")),
        ),
    ],
  ])("a timeout stops %s", (_, spin) => {
    const body = (f, [n], program) => (f.store(n, program.global(4, { name: "last" })), spin(f, n, program));
    const run = compiled(["i32"], "void", body, { level, timeout: 20, imports: { tick() {} } });
    expect(errorOf(() => run(90))).toMatchObject({ reason: "limit", message: "timeout in @f" });
    expect(run(0)).toBeUndefined();
  });
});

test("a timeout changes no result, and each call has its own", () => {
  const body = (f, [count]) => {
    const sum = f.variable("u32", 0);
    f.for(0, count, (index) => sum.set(f.add(f.mul(sum.get(), 3), index)));
    f.return(sum.get());
  };
  const stopped = compiled([], "void", (f) => f.loop(() => {}), { timeout: 1 });
  expect(stopped).toThrow("timeout");
  expect(compiled(["u32"], "u32", body, { level: 2, timeout: 600_000 })(100_000)).toBe(
    compiled(["u32"], "u32", body)(100_000),
  );
});

test("the place in IR text is that of the instruction", () => {
  const text = "func @half(i32) -> i32 {\nentry(%x: i32):\n    %y = udiv 8, %x\n    return %y\n}\n";
  expect(() => jit(parseModule(new Source("half.rir", text))).function("half")(0)).toThrow(
    /^division by zero in @half at half.rir:3:\d+$/,
  );
});

test("a fault is no exception of the program's, and goes only as far as the nearest call from JavaScript", () => {
  const fail = compiled([], "void", (f) => f.trap());
  const guarded = (imports) => {
    const body = (f, _, program) => {
      f.try(() => f.call(program.import("inner", [], "void")), { catch: () => f.return(1) });
      f.return(2);
    };
    return compiled([], "i32", body, { imports });
  };
  expect(guarded({ inner: () => errorOf(fail) })()).toBe(2);
  expect(guarded({ inner: fail })).toThrow("trap in @f");

  const other = new Program();
  other.function("elsewhere", [], "void", (f) => f.trap());
  expect(guarded({ inner: jit(other.module).address("elsewhere") })).toThrow("trap in @elsewhere");
});

test("code that recurses on another thread is not stopped", () => {
  const body = (f, [result], program) => {
    const depth = program.function("depth", ["u32"], "u32", (g, n) => {
      g.if(g.eq(n, 0), () => g.return(0));
      g.return(g.add(g.call(g.self, g.sub(n, 1)), 1));
    });
    const run = program.function(
      "run",
      ["ptr"],
      "ptr",
      (g, out) => (g.store(g.call(depth, 2000), out), g.return(null)),
    );
    joinThread(f, program, startThread(f, program, run, result));
  };
  const result = new Uint32Array(1);
  compiled(["ptr"], "void", body, { timeout: 600_000 })(result);
  expect(result[0]).toBe(2000);
});

test("without checks, an uncaught throw is still an error", () => {
  expect(errorOf(compiled([], "void", (f) => f.throw(9), { checks: false }))).toMatchObject({
    message: "uncaught exception 9",
    thrown: 9n,
  });
});
