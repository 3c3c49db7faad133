import { Source } from "@rucc/base";
import { Interpreter, parseModule, printModule } from "@rucc/ir";
import { expect, test } from "vitest";
import { optimiseModule, PASSES } from "../src/index.ts";

/** Checks that @main gives `expected` before and after, and returns the optimised text. */
function optimised(text, expected, passes) {
  const before = parseModule(new Source("test.rir", text));
  const after = optimiseModule(before, { verify: true, passes });
  for (const module of [before, after]) expect(new Interpreter(module).call("main")).toEqual(expected);
  return printModule(after);
}

test("an inlined callee still has its own copy of a struct, even one that its result overwrites", () => {
  const text = `
    internal func @swap(sret struct(i32, i32), struct(i32, i32)) {
    entry(%result: ptr, %pair: ptr):
        %high = ptradd %pair, 4
        %second = load i32 %high
        store %second, %result
        %first = load i32 %pair
        %to = ptradd %result, 4
        store %first, %to
        return
    }
    func @main() -> i64 {
        $pair = slot 8 align 4
    entry:
        store i64 0x100000002, $pair
        call @swap($pair, $pair)
        %both = load i64 $pair
        return %both
    }`;
  expect(optimised(text, [0x200000001n])).not.toContain("call");
});

test("a tail call stays one, whatever is inlined, threaded or merged around it", () => {
  const text = `
    internal func @less(i32) -> i32 {
        $kept = slot 4 align 4
    entry(%n: i32):
        volatile_store %n, $kept
        %less = sub %n, 1
        return %less
    }
    internal inline_always func @step(i32) -> i32 {
    entry(%n: i32):
        %less = call @less(%n)
        %result = call @count(%less) tail
        return %result
    }
    internal inline_always func @count(i32) -> i32 {
    entry(%n: i32):
        %done = icmp eq %n, 0
        br_if %done, test(1), test(0)
    test(%known: i1):
        br_if %known, exit, again
    again:
        %result = call @step(%n) tail
        return %result
    exit:
        return 7
    }
    func @main() -> i32 {
    entry:
        %seven = call @step(3)
        %eight = add %seven, 1
        return %eight
    }`;
  expect(optimised(text, [8n])).not.toContain("call");
  const after = optimised(
    text,
    [8n],
    PASSES.filter((pass) => pass !== "loop-recursion"),
  );
  expect(after.match(/ tail\n +return/g)).toHaveLength(1);
  expect(after).not.toContain("@less");
});

test.each([
  ["", "", false],
  ["win64", "win64", false],
  ["win64", "sysv", true],
])("va_struct keeps its layout and its convention: %s in %s", (inner, outer, staysCall) => {
  const text = `
    internal inline_always func @next ${inner} (ptr) -> i32 {
        $pair = slot 16 align 8
    entry(%list: ptr):
        store i32 1, $pair
        va_struct struct(i32, f64), %list, $pair
        %first = load i32 $pair
        return %first
    }
    func @between ${outer} (ptr) -> i32 {
    entry(%list: ptr):
        %n = call @next(%list)
        return %n
    }
    func @take ${inner} (i32, ...) -> i32 {
        $list = slot 24 align 8
        $skipped = slot 1 align 1
    entry(%unused: i32):
        va_start $list
        va_struct struct(i8), $list, $skipped
        %n = call @between($list)
        return %n
    }
    const @pair = { i32 42, 0, f64 0.5 }
    func @main() -> i32 {
    entry:
        %n = call @take(0, @pair, @pair) as ${inner} (i32, ..., struct(i8), struct(i32, f64)) -> i32
        return %n
    }`;
  expect(optimised(text, [42n]).includes("call @next")).toBe(staysCall);
});

test.each(["win64 (struct(i32))", "(struct(f32))"])("a call as %s is not one to inline", (signature) => {
  const text = `
    inline_always func @callee(struct(i32)) { entry(%p: ptr): return }
    func @other(ptr) { entry(%p: ptr): call @callee(%p) as ${signature}\nreturn }
    func @main() { entry: return }`;
  expect(optimised(text, [])).toContain("call @callee");
});

test("wide floats keep the digits that an f64 lacks", () => {
  const text = `
    func @main() -> f64, i1 {
    entry:
        %one = fpromote f64 1.0 to f80
        %sum = fadd %one, 0x3fc08000000000000000
        %tiny = fsub %sum, %one
        %result = fdemote %tiny to f64
        %equal = fcmp oeq f128 0x1, 0x0
        return %result, %equal
    }`;
  optimised(text, [2 ** -63, 0n]);
});
