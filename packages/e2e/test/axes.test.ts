// Architecture, convention, format and system are chosen apart, and what has no row is refused.
import { objectEmitter } from "@rucc/asm";
import { Interner, Source } from "@rucc/base";
import { compile, Machine } from "@rucc/codegen";
import { parseModule } from "@rucc/ir";
import { printFunc } from "@rucc/mir";
import { compileModule } from "@rucc/module";
import { ObjectFile, writeCoff, writeElf } from "@rucc/object";
import { aarch64, parseTriple, TargetInfo, x86_64 } from "@rucc/target";
import { expect, test } from "vitest";

const parse = (text) => parseModule(new Source("test.rir", text));

/** It has a frame, a call, a literal, a jump table and a thread-local. */
const RICH = `
declare func @use(f64)
thread_local data @count = { i32 0 }
func @f(i32, f64) -> i32 {
entry(%n: i32, %x: f64):
    %y = fmul %x, 1.234567
    call @use(%y)
    switch %n, default: other, [0, 4, 8]: b0, [1, 5]: b1, [2, 6]: b2, [3, 7]: b3
${[0, 1, 2, 3].map((n) => `b${n}:\n    call @use(%x)\n    return ${n * n + 7}`).join("\n")}
other:
    %count = load i32 @count
    return %count
}`;

test.each([
  ["x86_64-linux-gnu", writeElf],
  ["aarch64-linux-gnu", writeElf],
  ["riscv64-linux-gnu", writeElf],
  ["x86_64-w64-windows-gnu", writeCoff],
])("for %s, a clone of a compiled function gives the same object", (text, write) => {
  const triple = parseTriple(text);
  const module = parse(RICH);
  const func = compile(module.functions[0].load(), module.names, Machine.forTarget(new TargetInfo(triple)));
  const symbol = { name: func.name, kind: "function", linkage: "external", visibility: "default", threadLocal: false };
  const [direct, sender, receiver] = [0, 1, 2].map(() => objectEmitter(module.names, { triple, debugInfo: true }));

  const clone = structuredClone(sender.assemble(func));
  for (const part of [clone.relocations, clone.tables, clone.frame, clone.lines.rows]) expect(part).not.toEqual([]);
  receiver.addCompiled(clone, { symbol });
  direct.addFunction(func, { symbol });
  expect(write(receiver.finish())).toEqual(write(direct.finish()));
});

test("AArch64 with COFF is refused by name", () => {
  const target = "aarch64-pc-windows-msvc";
  expect(() => compileModule(parse(RICH), { target })).toThrow(`there is no back end for ${target}`);
  expect(() => objectEmitter(new Interner(), { triple: parseTriple(target) })).toThrow(`there is no target ${target}`);
  expect(() => writeCoff(new ObjectFile(new Interner(), "aarch64"))).toThrow("no COFF objects for aarch64");
});

test("a copy of a convention is for the same system", () => {
  const codeFor = (convention) => {
    const module = parse(RICH);
    return printFunc(compile(module.functions[0].load(), module.names, Machine.x86_64(convention)), module.names);
  };
  expect(codeFor({ ...x86_64.WIN64 })).toBe(codeFor(x86_64.WIN64));
  expect(codeFor({ ...x86_64.WIN64 })).toContain("_tls_index");
  expect(codeFor({ ...x86_64.SYSV })).not.toContain("_tls_index");
  expect(() => codeFor(aarch64.AAPCS64)).toThrow("x86_64 has no convention named aapcs64");
});

test.each([
  ["x86_64-linux-gnu", "f80", "fmodl"],
  ["x86_64-linux-gnu", "f128", "fmodf128"],
  ["aarch64-linux-musl", "f128", "fmodl"],
  ["x86_64-w64-windows-gnu", "f80", "fmodl"],
  ["x86_64-pc-windows-msvc", "f80", undefined],
  ["x86_64-linux-musl", "f128", undefined],
])("on %s a remainder of %s calls %s", (target, type, callee) => {
  const text = `func @f(ptr) {\nb(%p: ptr):\n%x = load ${type} %p\n%y = frem %x, %x\nstore %y, %p\nreturn\n}`;
  const calls = compileModule(parse(text), { target, emit: "assembly" }).match(/\bfmod\w*/)?.[0];
  expect(calls).toBe(callee);
});

test.each([
  ["x86_64-linux-gnu", "__tls_get_addr"],
  ["x86_64-w64-windows-gnu", "_tls_index"],
])("on %s a program with thread-locals cannot define %s", (target, name) => {
  const own = `internal data @${name} = { i32 0 }`;
  expect(() => compileModule(parse(own + RICH), { target })).toThrow(`need the C library's ${name}`);
  expect(compileModule(parse(own), { target, emit: "assembly" })).toContain(name);
});
