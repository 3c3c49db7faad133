/** COFF objects, as LLVM's reader sees them, beside what MinGW's assembler makes of the text. */
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { Source } from "@rucc/base";
import { parseModule } from "@rucc/ir";
import { afterAll, expect, test } from "vitest";
import { compileModule, parseMachineModule } from "@rucc/module";

const [GNU, MSVC] = ["x86_64-w64-windows-gnu", "x86_64-pc-windows-msvc"];
const cwd = fs.mkdtempSync(path.join(os.tmpdir(), "rucc-coff-"));
afterAll(() => fs.rmSync(cwd, { recursive: true }));
const run = (program, ...args) => execFileSync(program, args, { cwd, encoding: "utf8" });
const fromIr = (text) => parseModule(new Source("test.rir", text));
const fromMir = (...lines) =>
  parseMachineModule(new Source("test.mir", `mfunc @f {\nb:\n${lines.join("\n")}\nx64.ret\n}`), GNU);

/** Writes direct.o, and assembled.o by way of the text, which it returns. */
function bothWays(module, target) {
  const text = compileModule(module, { target, emit: "assembly" });
  fs.writeFileSync(path.join(cwd, "direct.o"), compileModule(module, { target }));
  fs.writeFileSync(path.join(cwd, "text.s"), text);
  run("x86_64-w64-mingw32-as", "--fatal-warnings", "text.s", "-o", "assembled.o");
  return text;
}

test.each([
  [GNU, "gnu"],
  [MSVC, "msvc"],
])("the object and the assembly for %s", async (target, name) => {
  const text = bothWays(fromIr(fs.readFileSync(new URL("coff/windows.rir", import.meta.url), "utf8")), target);
  await expect(text).toMatchFileSnapshot(`coff/windows.${name}.s`);
  await expect(
    run("llvm-objdump-19", "-hrt", "direct.o") + run("llvm-readobj-19", "--coff-directives", "direct.o"),
  ).toMatchFileSnapshot(`coff/windows.${name}.txt`);
});

const push = (reg) => `x64.push_64 $${reg} !prologue`;
const allocate = (bytes) => `$rsp = x64.sub_ri_64 $rsp, ${bytes} !prologue`;
const save = (reg, place) => `x64.fmov_mr_128 $${reg}, [${place}] !prologue`;
const SET_FRAME = "$rbp = x64.mov_rr_64 $rsp !prologue";

test.each([
  [[push("rbx"), push("r15"), allocate(8)], "ALLOC_SMALL size=8, PUSH_NONVOL reg=R15, PUSH_NONVOL reg=RBX"],
  [[allocate(128)], "ALLOC_SMALL size=128"],
  [[allocate(136), save("xmm15", "$rsp + 16")], "SAVE_XMM128 reg=XMM15, offset=0x10, ALLOC_LARGE size=136"],
  [[allocate(524280)], "ALLOC_LARGE size=524280"],
  [[allocate(524288)], "ALLOC_LARGE size=524288"],
  [
    [allocate(2000008), save("xmm6", "$rsp + 1048576")],
    "SAVE_XMM128_FAR reg=XMM6, offset=0x100000, ALLOC_LARGE size=2000008",
  ],
  [
    [push("rbp"), allocate(16), SET_FRAME, save("xmm7", "$rbp"), allocate(64)],
    "SAVE_XMM128 reg=XMM7, offset=0x0, SET_FPREG reg=RBP, offset=0x0, ALLOC_SMALL size=16, PUSH_NONVOL reg=RBP",
  ],
])("the prologue %j has the unwind codes that the assembler gives it", (lines, expected) => {
  bothWays(fromMir(...lines), GNU);
  const [ours, theirs] = ["direct.o", "assembled.o"].map(
    (file) => run("llvm-readobj-19", "--unwind", file).split("UnwindInfo {")[1],
  );
  expect(ours).toBe(theirs);
  expect(Array.from(ours.matchAll(/0x\w\w: (.*)/g), ([, code]) => code).join(", ")).toBe(expected);
});

test.each([
  [[push("rbp"), SET_FRAME, push("rbx")], "before $rbp is set"],
  [[allocate(24), save("xmm6", "$rsp"), allocate(16)], "before $rbp is set and xmm registers are saved"],
  [[allocate(24), save("xmm6", "$rsp + 8")], "a multiple of 16 above $rsp"],
  [[push("rbp"), SET_FRAME, save("xmm6", "$rbp - 16")], "a multiple of 16 above $rbp"],
  [[allocate(4)], "a positive multiple of 8"],
  [["$rsp = x64.and_ri_64 $rsp, -32 !prologue"], "a prologue may only"],
  [[...new Array(255).fill("x64.nop"), push("rbx")], "within 255 bytes"],
  [["x64.jmp c", "c:", push("rbx")], "in the first block"],
])("prologue %# is refused at its last line", (lines, fault) => {
  for (const emit of ["object", "assembly"]) {
    expect(() => compileModule(fromMir(...lines), { target: GNU, emit })).toThrow(
      expect.objectContaining({
        message: expect.stringContaining(fault),
        location: expect.objectContaining({ line: lines.length + 2 }),
      }),
    );
  }
});

test.each(["a b", "1st", "rax", "x; ud2", "a#b", "a,b", "naïve", "??_C@_03@x", "exactly8", "just_nine"])(
  "the name %j stays a name",
  (name) => {
    bothWays(
      fromIr(
        `weak comdat func @"${name}"() {\nb:\ncall @"${name}"()\ncall @"${name}2"()\nreturn\n}\ndeclare func @"${name}2"()`,
      ),
      GNU,
    );
    for (const file of ["direct.o", "assembled.o"]) expect(run("llvm-nm-19", "-gj", file)).toBe(`${name}\n${name}2\n`);
  },
);

test("assembly is refused for a weak alias that the module uses", () => {
  const module = fromIr("data @a = { ptr @b }\nweak alias data @b = @a");
  expect(() => compileModule(module, { target: GNU, emit: "assembly" })).toThrow("uses of a weak alias such as @b");
});

test.each([
  ["data @a align 16384 = { i8 1 }", GNU, "COFF has at most 8192"],
  ["data @a = { zero 3000000000 }", GNU, "would be over 2 GiB"],
  ["common data @a align 64 = { zero 4 }", MSVC, "can be aligned to at most 32"],
  ['thread_local data @a section "mine" = { i8 1 }', GNU, "must start with .tls$"],
  ['dllexport data @"a b" = { i8 1 }', GNU, "cannot be named in an option to the linker"],
  ["declare data @b\ndata @a = { i64 @b - @a }", GNU, "no relocation for an 8-byte distance to @b"],
  ["weak comdat data @a = { i8 1 }\ninternal alias data @b = @a", GNU, "a local alias of a COMDAT"],
])("%j is refused for %s", (text, target, message) => {
  expect(() => compileModule(fromIr(text), { target })).toThrow(message);
});
