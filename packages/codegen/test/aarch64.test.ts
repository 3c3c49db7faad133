import { aarch64 } from "@rucc/target";
import { expect, test } from "vitest";
import { Machine } from "../src/index.ts";
import { compileText } from "./compile.ts";
import { testGoldenFunctions } from "./golden-functions.ts";

const MACHINE = Machine.aarch64(aarch64.AAPCS64);
const compiled = (text, flags = {}) => compileText(text, { level: 2, ...flags }, MACHINE);

testGoldenFunctions(compiled, MACHINE, "golden/aarch64.mir");

test.each([
  ["%r = and %x, 0xff00ff00ff00ff00", "and_ri_64"],
  ["%r = add %x, -8192", "add_ri_64"],
  ["%r = add %x, 0x123400005678", "mov_i_64 movk2_64 add_rr_64"],
  ["%s = shl %y, 3\n%r = sub %x, %s", "sub_lsl_64"],
  ["%t = trunc %y to i32\n%e = sext %t to i64\n%r = add %x, %e", "add_sxtw_64"],
  ["%s = lshr %x, 5\n%r = and %s, 7", "ubfx_64"],
  ["%c = icmp slt %x, %y\n%r = select %c, %x, 0", "cmp_rr_64 csel_rz_lt_64"],
  ["%q = ptradd %p, 8\n%a = load i64 %p\n%b = load i64 %q\n%r = xor %a, %b", "ldp_64 eor_rr_64"],
])("%j is %s", (code, instructions) => {
  const text = compiled(`func @f(i64, i64, ptr) -> i64 {\nb(%x: i64, %y: i64, %p: ptr):\n${code}\nreturn %r\n}`);
  expect(text.match(/(?<=a64\.)(?!args|ret)\w+/g).join(" ")).toBe(instructions);
});

test("a convention of x86-64's is refused", () => {
  expect(() => compiled("func @f win64 () {\nb:\nreturn\n}")).toThrow(
    "the win64 convention on this architecture is not supported",
  );
});
