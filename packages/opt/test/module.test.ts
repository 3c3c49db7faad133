import { CompileError, Source } from "@rucc/base";
import { Interpreter, parseModule, printModule } from "@rucc/ir";
import { expect, test, vi } from "vitest";
import { optimiseFunctions, optimiseModule } from "../src/index.ts";
import { DeadCode } from "../src/passes/dead-code.ts";

const parse = (text) => parseModule(new Source("test.rir", text));
const optimised = (text, options) => printModule(optimiseModule(parse(text), { verify: true, ...options }));
const empty = (head, call = "") => `${head}() {\nentry:\n${call && `call ${call}()\n`}return\n}\n`;

test("an internal function stays only if something that stays refers to it", () => {
  const module = parse(
    [
      ...["early", "held", "aliased", "starts", "unused"].map((name) => empty(`internal inline_never func @${name}`)),
      empty("internal func @dead_caller", "@unused"),
      empty("internal used func @wanted"),
      empty("func @main", "@early"),
      "data @table = { ptr @held }\nalias func @other() = @aliased\nconstructor @starts\n",
    ].join(""),
  );
  const kept = [];
  optimiseFunctions(module, { level: 1 }, ({ symbol }) => kept.push(module.describe(symbol)));
  expect(kept.sort()).toEqual(["@aliased", "@early", "@held", "@main", "@starts", "@wanted"]);
});

test("a fault in a function that is dropped is still reported", () => {
  expect(() => optimised("internal func @f() -> i32 {\nentry:\nreturn\n}")).toThrow(CompileError);
});

test("level 1 inlines only what is marked always", () => {
  const text = (mark) => empty(`internal ${mark} func @callee`) + empty("func @caller", "@callee");
  expect(optimised(text(""), { level: 1 })).toContain("call @callee");
  expect(optimised(text("inline_always"), { level: 1 })).not.toContain("@callee");
  expect(optimised(text(""), { level: 2 })).not.toContain("@callee");
});

test("functions that always inline each other come to an end", () => {
  const text = empty("inline_always func @ping", "@pong") + empty("inline_always func @pong", "@ping");
  expect(optimised(text, { passes: ["inline"] }).match(/call/g)).toHaveLength(2);
});

test("what may be optimised already is left alone, however it looks", () => {
  const plain = "func @f(i32) -> i32 {\nentry(%x: i32):\n%y = add %x, 0\nreturn %y\n}";
  const raw =
    "func @f(i32) -> i32 {\n$v = slot 4 align 4\nentry(%x: i32):\nstore %x, $v\n%y = load i32 $v\nreturn %y\n}";
  expect(optimised(plain)).not.toContain("add");
  expect(optimised(plain, { mayBeOptimised: true })).toContain("add");
  expect(optimised(raw)).not.toContain("slot");
  expect(optimised(raw, { mayBeOptimised: true })).toContain("slot");
});

test("a slot holds its last value when a call returns twice", () => {
  const text = `
    declare func @setjmp(ptr) -> i32
    declare func @longjmp(ptr, i32)
    func @f() -> i32 {
        $buffer = slot 256 align 16
        $variable = slot 4 align 4
    entry:
        store i32 1, $variable
        %again = call @setjmp($buffer) returns_twice
        %first = icmp eq %again, 0
        br_if %first, leave, exit
    leave:
        store i32 2, $variable
        call @longjmp($buffer, 1)
        unreachable
    exit:
        %last = load i32 $variable
        return %last
    }`;
  expect(new Interpreter(optimiseModule(parse(text))).call("f", [])).toEqual([2n]);
});

test("a marker on a pointer gains no meaning when that turns out to be a slot", () => {
  const text = `
    func @f() -> i32 {
        $slot = slot 4 align 4
    entry:
        volatile_store i32 7, $slot
        %same = ptradd $slot, 0
        lifetime_start %same
        %value = volatile_load i32 $slot
        return %value
    }`;
  expect(new Interpreter(optimiseModule(parse(text))).call("f", [])).toEqual([7n]);
});

test("a labelled block that cannot run keeps its label", () => {
  const text = `
    declare label @there
    data @table = { ptr @there }
    internal func @f() {
    entry:
        return
    orphan label @there:
        trap
    }`;
  expect(optimised(text)).toMatch(/label @there:\n +unreachable/);
});

test("verifying names the pass that broke a function, and the function", () => {
  const spy = vi
    .spyOn(DeadCode.prototype, "run")
    .mockImplementation((func) => func.removeInst(func.lastInst(func.entry)));
  expect(() => optimised(empty("func @victim"))).toThrow(/^in pass 'dead-code' on @victim: .*no terminator/);
  spy.mockRestore();
});

test("an object's size is known once the question has been inlined to where the object is", () => {
  const text = `
    data @table = { zero 24 }
    weak data @replaceable = { zero 24 }
    internal inline_always func @room(ptr) -> i64 {
    entry(%p: ptr):
        %size = object_size %p
        return %size
    }
    func @f() -> i64, i64, i64, i64 {
        $buffer = slot 16 align 8
    entry:
        %inside = ptradd $buffer, 6
        %a = call @room(%inside)
        %b = call @room(@table + 4)
        %c = call @room(@table + 32)
        %d = call @room(@replaceable)
        return %a, %b, %c, %d
    }`;
  expect(optimised(text, { level: 1 })).toMatch(/(%\w+) = object_size @replaceable\n.*return 10, 20, 0, \1/);
});

test("an opaque value is computed, and nothing is assumed of it", () => {
  const text = `func @f(i32) -> i32 {
    entry(%x: i32):
        %square = mul %x, %x
        %unused = opaque %square
        %six = opaque i32 6
        %sum = add %six, 1
        return %sum
    }`;
  expect(optimised(text)).toMatch(/mul[^]*opaque[^]*opaque[^]*add/);
});

test("a wrong option is named", () => {
  expect(() => optimised("", { level: 0 })).toThrow('the option "level" must be one of 1, 2, not 0');
  expect(() => optimised("", { passes: ["promot"] })).toThrow('the option "passes" must be an array of any of');
});
