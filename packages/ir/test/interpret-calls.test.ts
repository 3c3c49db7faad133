import { describe, expect, test } from "vitest";
import { Interpreter, Type } from "../src/index.ts";
import { parse } from "./cases.ts";

const run = (text, args = [], options = {}) => new Interpreter(parse(text), options).call("main", args);

test("a struct argument is a copy, taken before the result is written", () => {
  const text = `
    func @double(sret struct(i32), struct(i32)) {
    entry(%result: ptr, %own: ptr):
        %before = load i32 %result
        %n = load i32 %own
        store i32 -1, %own
        %twice = add %n, %n
        %sum = add %twice, %before
        store %sum, %result
        return
    }
    func @main() -> i32, i32 {
        $a = slot 4 align 4
        $b = slot 4 align 4
    entry:
        store i32 5, $a
        call @double($b, $a)
        call @double($b, $b)
        %a = load i32 $a
        %b = load i32 $b
        return %a, %b
    }`;
  expect(run(text, [], { junk: 0 })).toEqual([5n, 20n]);
  expect(run(text, [], { junk: 1 })).not.toEqual([5n, 20n]);
});

describe.each(["sysv", "win64"])("a variadic %s function", (convention) => {
  const SHAPES = [
    ...[["i8", 1], ["i16 sext", 2], ["f32", 4], ["i128", 16], ["f80", 10], ["f128", 16], ["v128", 16]],
    ...[["struct(i8[3])", 3], ["struct(f32, f32)", 8], ["struct(f64, i32, i32)", 16], ["struct(f32[3])", 12]],
    ...[["struct(i8, i32 at 1, size 5, align 1)", 5], ["union(f80, i64[2])", 16], ["struct(i64[4], align 32)", 32]],
  ]; // prettier-ignore

  test.each(SHAPES)("gets each %s intact, in registers and past them", (param, size) => {
    const isStruct = param.includes("(");
    const [type] = param.split(" ");
    const each = (line) => Array.from({ length: 10 }, (_, n) => line(n));
    const take = (n) =>
      isStruct
        ? `va_struct ${param}, $copy, @out+${32 * n}`
        : `%${n} = va_arg ${type} $copy\nstore %${n}, @out+${32 * n}`;
    const interpreter = new Interpreter(
      parse(`
        data @in = { zero 320 }
        data @out = { zero 320 }
        func @take ${convention} (i32, ...) {
            $list = slot 24 align 8
            $copy = slot 24 align 8
        entry(%first: i32):
            va_start $list
            va_copy $copy, $list
            ${each(take).join("\n")}
            return
        }
        func @main() {
        entry:
            ${each((n) => `%${n} = ${isStruct ? `ptradd @in, ${32 * n}` : `load ${type} @in+${32 * n}`}`).join("\n")}
            call @take(0, ${each((n) => `%${n}`)}) as ${convention} (i32, ..., ${each(() => param)})
            return
        }`),
    );
    const bytes = Uint8Array.from({ length: 320 }, (_, at) => 1 + (at % 251));
    interpreter.memory.write(interpreter.address("in"), bytes);
    interpreter.call("main");
    const expected = bytes.map((byte, at) => (at % 32 < size ? byte : 0));
    expect(interpreter.memory.read(interpreter.address("out"), 320)).toEqual(expected);
  });
});

test.each([
  ["sret struct(i64, i64), i32", 8n, 48n],
  ["sret struct(i64[3]), i32", 16n, 48n],
  ["sret struct(f80), struct(f80)", 0n, 48n],
  ["struct(f32, i32), struct(f64, f32)", 8n, 80n],
  ["struct(i8, struct(i8, size 4, align 4) at 1, size 5, align 1), i32", 8n, 48n],
  ["union(f128, i8), struct(v128)", 8n, 80n],
  ["struct(i8, f32 at 1, size 5, align 1), f80", 0n, 48n],
])("the named parameters (%s) use the registers that System V says", (params, integers, floats) => {
  const types = parse(`declare func @f(${params})`).symbols[0].signature.params.map(({ type }) => type);
  const second = { [Type.I32]: "i32", [Type.F80]: "f80", [Type.Ptr]: "ptr" }[types[1]];
  const text = `
    data @space = { zero 32 }
    data @list = { zero 24 }
    func @f(${params}, ...) { entry(%a: ptr, %b: ${second}):
        va_start @list
        return
    }
    func @main() -> i32, i32 { entry:
        call @f(@space, ${second === "ptr" ? "@space" : "0x0"})
        %integers = load i32 @list
        %floats = load i32 @list+4
        return %integers, %floats
    }`;
  expect(run(text)).toEqual([integers, floats]);
});

test("a call must have its callee's convention, of which the default is the target's", () => {
  const text = "func @f win64 () { entry: return }\nfunc @main() { entry: call @f() as ()\nreturn }";
  expect(() => run(text)).toThrow("calling @f win64 () as ()");
  expect(run(`target "x86_64-w64-windows-gnu"\n${text}`)).toEqual([]);
});

test("tail calls take no stack, and pass copies of what was in the frame that they end", () => {
  const text = (flag) => `
    func @count(i32, struct(i32)) -> i32 {
        $large = slot 1000000 align 4
    entry(%left: i32, %total: ptr):
        %sum = load i32 %total
        %done = icmp eq %left, 0
        br_if %done, exit, again
    again:
        %more = add %sum, %left
        store %more, $large
        %fewer = sub %left, 1
        %result = call @count(%fewer, $large) ${flag}
        return %result
    exit:
        return %sum
    }
    const @zero = { i32 0 }
    func @main() -> i32 { entry:
        %result = call @count(100, @zero) ${flag}
        return %result
    }`;
  expect(run(text("tail"))).toEqual([5050n]);
  expect(() => run(text(""))).toThrow(expect.objectContaining({ reason: "limit" }));
});

test("the callee of a tail call cannot use its caller's slots", () => {
  const text = `
    func @clear(ptr) { entry(%p: ptr): store i8 0, %p\nreturn }
    func @main() { $byte = slot 1 align 1\nentry: call @clear($byte) tail\nreturn }`;
  expect(() => run(text)).toThrow(expect.objectContaining({ reason: "undefined" }));
});

test("an f80 is ten bytes of memory, and crosses to JavaScript as its bits", () => {
  const text = `
    func @main(f80) -> f80 {
        $exact = slot 10 align 1
    entry(%x: f80):
        store %x, $exact
        %y = load f80 $exact
        return %y
    }`;
  expect(run(text, [-1.5])).toEqual([0xbfff_c000_0000_0000_0000n]);
  expect(run(text, [0x7fff_8000_0000_0000_0001n])).toEqual([0x7fff_8000_0000_0000_0001n]);
});
