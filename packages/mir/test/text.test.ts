import { readFileSync } from "node:fs";
import { Interner, Source } from "@rucc/base";
import { x86_64 } from "@rucc/target";
import { expect, test } from "vitest";
import { parseFunc, printFunc } from "../src/index.ts";

const machine = { instructions: x86_64.INSTRUCTIONS, convention: x86_64.SYSV };

function reprint(text) {
  const names = new Interner();
  return printFunc(parseFunc(new Source("f.mir", text), names, machine), names);
}

test.each(["virtual", "allocated"])("%s.mir round-trips, however it was saved", (name) => {
  const text = readFileSync(new URL(`text/${name}.mir`, import.meta.url), "utf8");
  expect(reprint(text)).toBe(text);
  expect(reprint(`\uFEFF${text.trimEnd().replaceAll("\n", " ; note\r\n").replaceAll("    ", "\t")}`)).toBe(text);
});

test("names are the writer's own, and constraints that the instruction implies may be left out", () => {
  expect(reprint("mfunc @f {\nvirtual\nstart:\n%a($rdi) = x64.args\n%b = x64.neg_r_32 %a\nx64.ret %b($rax)\n}")).toBe(
    "mfunc @f {\n    virtual\nblock0:\n    %0($rdi) = x64.args\n    %1(reuse 1) = x64.neg_r_32 %0\n    x64.ret %1($rax)\n}\n",
  );
});

test.each([
  ["b:\nx64.frob", "3:1: error: there is no instruction x64.frob"],
  ["b:\n$rax = x64.zero", "4:1: error: expected an instruction, as the block has no terminator yet, found '}'"],
  ["b:\n%0 = x64.zero", "3:1: error: a function with virtual registers must start with the line 'virtual'"],
  ["b:\n$eax = x64.zero", "3:1: error: there is no register $eax"],
  ["b:\n$xmm0 = x64.zero", "3:1: error: expected a register of class gpr"],
  ["b:\nx64.zero $rax", "3:10: error: zero has no such operand here"],
  ["b:\n$rax = x64.mov_rr_64", "3:1: error: mov_rr_64 has 2 register operands, not 1"],
  ["b:\n$rax = x64.neg_r_32 $rcx", "3:1: error: this result must be in $rcx, which it overwrites"],
  ["b:\n$rax = x64.shl_rr_32 $rax, $rdx", "3:28: error: this operand must be $rcx"],
  ["b:\nx64.ret $rax", "3:9: error: this operand needs a fixed register"],
  ["b:\nx64.cmp_ri_8 $rax, 128", "3:20: error: expected an immediate from -128 to 127"],
  ["b:\nx64.cmp_ri_8 $rax", "3:1: error: cmp_ri_8 needs an immediate"],
  ["b:\nx64.prefetch [$rax + $rcx*3]", "3:27: error: expected a scale of 1, 2, 4 or 8, found '3'"],
  ["b:\nx64.prefetch [@x + $rcx*2]", "3:20: error: this kind of address cannot have an index"],
  ["b:\nx64.prefetch [got @x + 8]", "error: this kind of address cannot have a displacement"],
  ["b:\nx64.prefetch [incoming]", "3:15: error: after allocation the frame is reached by registers"],
  ["b:\nx64.prefetch [table]\nx64.ret", "3:1: error: this block's terminator has no table"],
  ["b:\nx64.set_stack $rax", "3:1: error: x64.set_stack exists only before allocation"],
  ["b:\nx64.jcc_e b", "3:1: error: jcc_e goes to 2 blocks, not 1"],
  ["b:\nx64.jmp c", "3:9: error: c is not defined"],
  ["b:\nx64.ret\nb:\nx64.ret", "4:1: error: b is defined twice"],
  ["virtual\nb:\nx64.jmp c\nc(%0: gpr):\nx64.ret", "4:9: error: c takes 1 arguments, but this passes 0"],
  ["virtual\nb:\nx64.prefetch [slot0]", "4:15: error: 'slot0' is not a declared slot or a kind of address"],
])("%j is refused", (body, message) => {
  let formatted = "no error";
  try {
    reprint(`mfunc @f {\n${body}\n}`);
  } catch (error) {
    formatted = error.format();
  }
  expect(formatted).toContain(message);
});
