import { Source, unionLayout } from "@rucc/base";
import { Program } from "@rucc/builder";
import { parseModule } from "@rucc/ir";
import { describe, expect, test } from "vitest";
import { callback, jit, memoryAt, stringAt } from "../src/index.ts";
import { compiled, startThread } from "./compiled.ts";

const EXTREMES = {
  i8: [-128, 127],
  u8: [0, 255],
  i16: [-32768, 32767],
  u16: [0, 65535],
  i32: [-(2 ** 31), 2 ** 31 - 1],
  u32: [0, 2 ** 32 - 1],
  i64: [-(2n ** 63n), 2n ** 63n - 1n],
  u64: [0n, 2n ** 64n - 1n],
  i128: [-(2n ** 127n), 2n ** 127n - 1n],
  u128: [0n, 2n ** 128n - 1n],
  ptr: [0n, 2n ** 64n - 1n],
  f32: [-0, Math.fround(0.1)],
  f64: [NaN, 0.1],
  bool: [false, true],
};
const TYPES = Object.keys(EXTREMES);

const CONVENTIONS = [undefined, "tail", ...(process.arch === "x64" ? ["sysv", "win64"] : [])];

const identity = (type) => compiled([type], type, (f, [x]) => f.return(x));

describe.each([0, 1, 2])("at level %i", (level) => {
  test.each(CONVENTIONS)("every type crosses both ways, in registers and on the stack (%s)", (convention) => {
    const params = [...TYPES, ...TYPES, ...Array(8).fill("f64")];
    const args = params.map((type, index) => EXTREMES[type][Number(index >= TYPES.length)]);
    for (const result of TYPES) {
      const type = { params, result, convention };
      const program = new Program();
      const body = (f, target, ...rest) => f.return(f.callPointer(type, target, ...rest));
      const forward = program.function("forward", ["ptr", ...params], result, body, { convention });
      const code = jit(program.module, { level });
      for (const value of EXTREMES[result]) {
        let seen;
        const target = callback(type, (...given) => ((seen = given), value));
        expect(code.function(forward)(target, ...args)).toBe(value);
        expect(seen).toEqual(args);
      }
      code.dispose();
    }
  });

  test.each(TYPES.filter((type) => /^[iu](8|16|32|64)$/.test(type)))("native code sees the value of %s", (type) => {
    const toFloat = compiled([type], "f64", (f, [x]) => f.return(f.convert(x, "f64")), { level });
    for (const value of EXTREMES[type]) expect(toFloat(value)).toBe(Number(value));
  });
});

test("by name, an integer without a sign takes both ranges and is returned signed", () => {
  const program = new Program();
  for (const type of ["u32", "u8", "i8", "u64"]) program.function(type, [type], type, (f, x) => f.return(x));
  const code = jit(parseModule(new Source("signless.rir", String(program))));
  expect([2 ** 32 - 1, -1].map((value) => code.function("u32")(value))).toEqual([-1, -1]);
  expect(code.function("u64")(2n ** 64n - 1n)).toBe(-1n);
  expect(code.function("u8")(255)).toBe(255);
  expect(() => code.function("u8")(-1)).toThrow(RangeError);
  expect(() => code.function("i8")(128)).toThrow(RangeError);
});

test("a pointer is a view, a buffer, a string, an address or null", () => {
  const first = compiled(["ptr"], "u8", (f, [p]) => f.return(f.load("u8", p)));
  const bytes = Uint8Array.of(10, 20, 30);
  const shared = new SharedArrayBuffer(1);
  new Uint8Array(shared)[0] = 7;
  const address = identity("ptr")(bytes);
  const given = [bytes, bytes.subarray(1), new DataView(bytes.buffer, 2), bytes.buffer, shared, "é", "", address + 1n];
  expect(given.map((pointer) => first(pointer))).toEqual([10, 20, 30, 10, 7, 0xc3, 0, 20]);
  expect(identity("ptr")(null)).toBe(0n);
  new Uint8Array(memoryAt(address, 3)).set([0x68, 0x69, 0]);
  expect([stringAt(address), bytes[0]]).toEqual(["hi", 0x68]);
  expect(() => stringAt(0n)).toThrow("the address is null");
  expect(() => memoryAt(address, -1)).toThrow(RangeError);
});

test.each([
  ["i32", "1", TypeError, 'must be a number, not "1"'],
  ["i32", 1n, TypeError, "must be a number, not 1n"],
  ["i32", 1.5, RangeError, "must be an integer from -2147483648 to 2147483647, not 1.5"],
  ["i32", NaN, RangeError, "not NaN"],
  ["u8", 256, RangeError, "from 0 to 255, not 256"],
  ["u32", -1, RangeError, "from 0 to 4294967295, not -1"],
  ["i64", 2 ** 53, RangeError, "must be a bigint or a safe integer"],
  ["i64", 2n ** 63n, RangeError, "not 9223372036854775808"],
  ["u64", undefined, TypeError, "must be a bigint, not undefined"],
  ["f64", null, TypeError, "must be a number, not null"],
  ["bool", 1, TypeError, "must be a boolean, not 1"],
  ["ptr", 4096, TypeError, "or null, not 4096"],
  ["ptr", [1], TypeError, "not an array"],
  ["ptr", -1n, RangeError, "must fit in 64 bits"],
  ["ptr", () => 0, TypeError, "wrap it in callback()"],
])("%s refuses %s", (type, value, kind, message) => {
  const call = () => identity(type)(value);
  expect(call).toThrow(kind);
  expect(call).toThrow(`parameter 1 (${type}) of @f `);
  expect(call).toThrow(message);
});

test("the arguments are counted", () => {
  expect(() => identity("i32")()).toThrow(new TypeError("@f (i32) -> i32 takes 1 argument, and was given 0"));
  expect(() => identity("i32")(1, 2)).toThrow("was given 2");
});

test("what cannot cross is refused with the cause", () => {
  const program = new Program();
  const lanes = program.function("lanes", ["f32x4"], "void", () => {});
  const either = program.function("either", [unionLayout(["i32", "f32"])], "void", () => {});
  const local = program.function("local", [], "void", () => {}, { local: true });
  const puts = program.import("puts", ["ptr"], "i32");
  program.global(Int32Array.of(1), { name: "data" });
  const code = jit(program.module);
  for (const [func, message] of [
    [lanes, '@lanes has the type "f32x4"'],
    [either, "@either has a union by value"],
    [local, "@local is local"],
    [puts, "@puts was not defined"],
  ]) {
    expect(() => code.function(func)).toThrow(message);
    expect(() => code.function(func.name)).toThrow(message);
  }
  expect(() => code.function("data")).toThrow("@data is not a function");
  expect(() => code.function("absent")).toThrow('nothing named "absent"');
  expect(() => code.function(new Program().declare("lanes", [], "void"))).toThrow("another module's");
  expect(() => callback({ params: [], result: "void", variadic: true }, () => {})).toThrow("variadic arguments");
  expect(() => jit(program)).toThrow("such as program.module");
  expect(() => jit(program.module, { level: 3 })).toThrow('"level" must be one of 0, 1, 2, not 3');
  expect(() => jit(program.module, { libraries: "libz.so.1" })).toThrow("must be an array");
});

describe("callbacks", () => {
  const UNARY = { params: ["i32"], result: "i32" };
  const applying = () => {
    const program = new Program();
    const apply = program.function("apply", ["ptr", "i32"], "i32", (f, target, x) => {
      f.return(f.add(f.callPointer(UNARY, target, x), x));
    });
    const code = jit(program.module, { level: 2 });
    return { code, apply: code.function(apply) };
  };

  test("C calls one", () => {
    const sort = compiled(["ptr", "u64", "ptr"], "void", (f, [array, length, compare], program) => {
      f.call(program.import("qsort", ["ptr", "u64", "u64", "ptr"], "void"), array, length, 4, compare);
    });
    const at = (address) => new Int32Array(memoryAt(address, 4))[0];
    const numbers = Int32Array.of(3, -1, 2, 0);
    sort(
      numbers,
      4,
      callback({ params: ["ptr", "ptr"], result: "i32" }, (a, b) => at(a) - at(b)),
    );
    expect([...numbers]).toEqual([-1, 0, 2, 3]);
  });

  test("they nest", () => {
    const { apply } = applying();
    const down = callback(UNARY, (n) => (n === 0 ? 0 : apply(down, n - 1)));
    expect(apply(down, 100)).toBe(5050);
  });

  test("an exception abandons the native code, as far as the nearest call from JavaScript", () => {
    const body = (f, _, program) => {
      f.call(program.import("panic", [], "void"));
      f.trap();
    };
    const thrown = Symbol("thrown");
    const panic = () => {
      throw thrown;
    };
    const fail = compiled([], "void", body, { imports: { panic } });
    const caught = (run) => {
      try {
        return run();
      } catch (error) {
        return error === thrown ? 1000 : error;
      }
    };
    const { apply } = applying();
    expect(caught(fail)).toBe(1000);
    expect(
      apply(
        callback(UNARY, () => caught(fail)),
        1,
      ),
    ).toBe(1001);
    expect(
      caught(() =>
        apply(
          callback(UNARY, () => (caught(fail), fail())),
          1,
        ),
      ),
    ).toBe(1000);
  });

  test("endless recursion through JavaScript is a RangeError", () => {
    const { apply } = applying();
    const again = callback(UNARY, (n) => apply(again, n));
    expect(() => apply(again, 0)).toThrow(RangeError);
    expect(
      apply(
        callback(UNARY, (n) => n),
        2,
      ),
    ).toBe(4);
  });

  test("a wrong result throws", () => {
    const wrong = callback(UNARY, () => undefined);
    expect(() => applying().apply(wrong, 1)).toThrow("the result (i32) of a callback must be a number, not undefined");
  });

  test("many are told apart, and share pages", () => {
    const { code, apply } = applying();
    const all = Array.from({ length: 1000 }, (_, index) => callback(UNARY, () => index));
    expect(all.map((each) => apply(each, 0))).toEqual([...all.keys()]);
    const addressOf = identity("ptr");
    expect(new Set(all.map((each) => addressOf(each) >> 12n)).size).toBeLessThan(10);
    code.dispose();
  });

  test("the address of one that has been disposed of reaches no other", () => {
    const program = new Program();
    program.function("addressOf", ["ptr"], "ptr", (f, pointer) => f.return(pointer));
    const addresses = new Set();
    const { apply } = applying();
    for (let round = 0; round < 20; round++) {
      const code = jit(program.module);
      const address = code.function("addressOf")(callback(UNARY, () => round));
      expect(apply(address, 0)).toBe(round);
      for (const stale of addresses) expect(() => apply(stale, 0)).toThrow("a callback whose code has been disposed");
      addresses.add(address);
      code.dispose();
    }
    expect(addresses.size).toBe(20);
  });

  test("an import takes its signs from callback(), which must match it, or else from the builder", () => {
    const body = (f, _, program) => f.call(program.import("log", ["u32"], "void"), 2 ** 32 - 1);
    const seen = [];
    const log = (value) => seen.push(value);
    compiled([], "void", body, { imports: { log } })();
    compiled([], "void", body, { imports: { log: callback({ params: ["i32"], result: "void" }, log) } })();
    expect(seen).toEqual([2 ** 32 - 1, -1]);
    expect(() => compiled([], "void", body, { imports: { log: callback(UNARY, log) } })).toThrow(
      "the import log is declared as (u32) -> void, and its callback is (i32) -> i32",
    );
    expect(() => compiled([], "void", body, { imports: { log: 5 } })).toThrow("must be a function or an address");
  });

  test("one may dispose of the code that called it", () => {
    const { code, apply } = applying();
    const disposing = callback(UNARY, () => {
      code.dispose();
      code.dispose();
      // This would take the pages, had they been freed.
      compiled([], "void", (f) => f.trap());
      return 1;
    });
    expect(apply(disposing, 2)).toBe(3);
    expect(() => apply(disposing, 2)).toThrow("@apply was called after its code was disposed");
    expect(() => code.function("apply")).toThrow("this code has been disposed");
  });

  test("one that another thread calls runs on the event loop", async () => {
    const start = compiled(["ptr"], "void", (f, [run], program) => startThread(f, program, run, "from a thread"));
    const keepAlive = setInterval(() => {}, 1000);
    const text = await new Promise((resolve) => {
      start(callback({ params: ["ptr"], result: "ptr" }, (address) => (resolve(stringAt(address)), null)));
    });
    clearInterval(keepAlive);
    expect(text).toBe("from a thread");
  });
});

test("any number of views can be given, among other arguments", () => {
  const params = Array(7).fill(["ptr", "u8"]).flat();
  const sum = compiled(params, "u8", (f, args) => {
    f.return(
      args
        .map((arg) => (arg.type === "ptr" ? f.load("u8", arg) : arg))
        .reduce((left, right) => f.add(f.mul(left, 3), right)),
    );
  });
  const bytes = Uint8Array.of(1, 2, 3);
  const pointers = [
    bytes,
    "A",
    new DataView(bytes.buffer, 1),
    identity("ptr")(bytes) + 2n,
    bytes.buffer,
    "B",
    bytes.subarray(2),
  ];
  const values = [1, 65, 2, 3, 1, 66, 3].flatMap((value, index) => [value, index]);
  expect(sum(...pointers.flatMap((pointer, index) => [pointer, index]))).toBe(
    values.reduce((left, right) => (left * 3 + right) & 255),
  );
});

test("formatted output and the C library's POSIX names work", () => {
  const format = compiled(["ptr", "i32", "f64"], "ptr", (f, [room, whole, fraction], program) => {
    f.call(
      program.import("snprintf", ["ptr", "u64", "ptr"], "i32", { variadic: true }),
      room,
      32,
      "%d %.2f",
      whole,
      fraction,
    );
    f.return(f.call(program.import("strdup", ["ptr"], "ptr"), room));
  });
  expect(stringAt(format(new Uint8Array(32), 7, 0.25))).toBe("7 0.25");
});
