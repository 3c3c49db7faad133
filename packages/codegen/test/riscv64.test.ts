import { Interner, Source } from "@rucc/base";
import { highHalf, lowHalf, Random } from "@rucc/base/internal";
import { parseFunc, printFunc } from "@rucc/mir";
import { riscv64 } from "@rucc/target";
import { expect, test } from "vitest";
import { Machine, resume } from "../src/index.ts";
import { sequenceFor } from "../src/riscv64/immediates.ts";
import { compileText } from "./compile.ts";
import { testGoldenFunctions } from "./golden-functions.ts";

const MACHINE = Machine.riscv64(riscv64.LP64D);
const compiled = (text, flags = {}) => compileText(text, { level: 2, ...flags }, MACHINE);

testGoldenFunctions(compiled, MACHINE, "golden/riscv64.mir");

test.each([
  ["%r = and %x, 0xffffffffff", "slli srli"],
  ["%r = sub %x, 2048", "addi"],
  ["%r = add %x, 0x12345678", "lui addiw add"],
  ["%t = trunc %y to i32\n%s = add %t, 1\n%r = sext %s to i64", "addiw"],
  ["%v = load i32 %p\n%c = icmp ult %v, 7\n%r = zext %c to i64", "lw sltiu"],
  ["%t = trunc %y to i32\n%e = zext %t to i64\n%r = shl %e, 3", "slli srli"],
  ["%c = icmp slt %x, %y\n%r = select %c, %x, %y", "keep_lt"],
])("%j is %s", (code, instructions) => {
  const text = compiled(`func @f(i64, i64, ptr) -> i64 {\nb(%x: i64, %y: i64, %p: ptr):\n${code}\nreturn %r\n}`);
  expect(text.match(/(?<=rv\.)(?!args|ret)\w+/g).join(" ")).toBe(instructions);
});

test("the instructions for a constant make that constant", () => {
  const random = new Random(1);
  const STEPS = {
    li: (_, operand) => operand,
    lui: (_, operand) => BigInt.asIntN(32, operand << 12n),
    addi: (value, operand) => value + operand,
    addiw: (value, operand) => BigInt.asIntN(32, value + operand),
    slli: (value, operand) => value << operand,
    srli: (value, operand) => BigInt.asUintN(64, value) >> operand,
  };
  const run = () => (1n << BigInt(random.below(65))) - BigInt(random.pick([0, 1, 2048, 2049, random.next()]));
  for (let round = 0; round < 20_000; round++) {
    const wanted = BigInt.asIntN(64, random.pick([run(), -run(), run() ^ run(), run() * run()]));
    const sequence = sequenceFor(lowHalf(wanted), highHalf(wanted));
    const made = sequence.reduce(
      (value, [name, operand]) => BigInt.asIntN(64, STEPS[name](value, BigInt(operand))),
      0n,
    );
    expect(made).toBe(wanted);
  }
});

test("the arguments that a variadic function stores keep their place in stored machine IR", () => {
  const text = `func @f(i32, ...) -> i64 {\n$list = slot 8 align 8\nb(%n: i32):\nva_start $list\n%x = va_arg i64 $list\nreturn %x\n}`;
  const names = new Interner();
  const func = parseFunc(new Source("test.mir", compiled(text, { stopBeforeAllocation: true })), names, MACHINE);
  expect(printFunc(resume(func, names, MACHINE, { level: 2, verify: true }), names)).toBe(compiled(text));
});
