// What LLVM text asks of native code, where the interpreter cannot tell.
import fs from "node:fs";
import path from "node:path";
import { Source } from "@rucc/base";
import { importLlvm } from "@rucc/llvm";
import { describe, expect, test } from "vitest";
import { AAPCS64 } from "../test/abi/aarch64/platforms.ts";
import { LP64D } from "../test/abi/riscv64/platforms.ts";
import { Toolchain } from "../test/abi/toolchain.ts";
import { SYSV, WINDOWS } from "../test/abi/x86_64/platforms.ts";
import { run, scratchFolder } from "../test/native.ts";

const folder = scratchFolder();
const input = (name) => path.join(import.meta.dirname, "llvm-text", name);

describe.each([SYSV, WINDOWS, AAPCS64, LP64D])("$name", (platform) => {
  const tools = new Toolchain(platform, folder);
  const { target, compilers } = platform;
  const compile = (text, level, emit = "object") =>
    tools.rucc(importLlvm(new Source("test.ll", text), { target }), { level, emit });
  const outputOf = (objects) => tools.run(tools.link(objects));

  test.each([
    [0, ["-O0"]],
    [2, ["-O2", "-fstrict-vtable-pointers"]],
  ])("at -O%i, C++ from clang %j prints what clang's build does", (level, flags) => {
    const clang = [...compilers.clang, ...flags, "-std=c++17", "-fno-exceptions", "-fno-rtti", input("classes.cpp")];
    const units = [["-DMAIN"], []].map((defines) => [...clang, "-fno-threadsafe-statics", ...defines]);
    const ours = units.map((command) => compile(run([...command, "-S", "-emit-llvm", "-o", "-"]), level));
    const theirs = units.map((command) => {
      const object = tools.newPath(".o");
      run([...command, "-c", "-o", object]);
      return object;
    });
    const expected = outputOf(theirs);
    expect(expected.at(-1)).toBe("36 7 16 9");
    expect(outputOf(ours)).toEqual(expected);
    expect(outputOf([theirs[0], ours[1]])).toEqual(expected);
  });

  test("intrinsics reach the C library, whatever names the program has taken", () => {
    // Only MinGW's libraries have the maths of its long double, and it links what is assembly.
    const emit = platform === WINDOWS ? "assembly" : "object";
    expect(outputOf([compile(fs.readFileSync(input("library.ll"), "utf8"), 2, emit)])).toEqual([
      "-6000000002 -6000000003 -3 -6000000003.0 9.0 1000.0 -24.0 11 12",
    ]);
  });

  test.each([
    ["call", "", "jumped"],
    ["notail call", "", "called"],
    ["tail call", '"disable-tail-calls"="true"', "called"],
  ])("a last %s in a function with %j is %s", (call, attribute, expected) => {
    // Only after a jump does @inner return straight to @through.
    const text = `
@jumped = constant [7 x i8] c"jumped\\00"
@called = constant [7 x i8] c"called\\00"
@callees = global [2 x ptr] [ptr @inner, ptr @outer]
declare i32 @puts(ptr)
define ptr @inner() noinline {
  %r = call ptr @llvm.returnaddress(i32 0)
  ret ptr %r
}
define ptr @outer() noinline ${attribute} {
  %r = ${call} ptr @inner()
  ret ptr %r
}
define ptr @through(i64 %index) noinline {
  %p = getelementptr ptr, ptr @callees, i64 %index
  %callee = load ptr, ptr %p
  %r = notail call ptr %callee()
  ret ptr %r
}
define i32 @main() {
  %direct = call ptr @through(i64 0)
  %nested = call ptr @through(i64 1)
  %same = icmp eq ptr %direct, %nested
  %word = select i1 %same, ptr @jumped, ptr @called
  call i32 @puts(ptr %word)
  ret i32 0
}`;
    expect(outputOf([compile(text, 2)])).toEqual([expected]);
  });
});
