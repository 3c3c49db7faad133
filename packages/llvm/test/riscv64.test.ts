/** What is particular to RISC-V in LLVM's text. */
import { expect, test } from "vitest";
import { importAll } from "./import.ts";

const TARGET = "riscv64-unknown-linux-gnu";
const NINE_WORDS = Array.from({ length: 9 }, (_, index) => `i64 %w${index}`).join(", ");

test.each([
  ["void @f(<4 x i32> %v)", "<4 x i32>"],
  ["void @f(ptr byval(i64) %p)", "byval"],
  ["void @f(i32 zeroext %n)", "zeroext on an i32"],
  [`fastcc void @f(${NINE_WORDS})`, "fastcc with over 8 words"],
])("%s, which llc passes in its own way, may only be local", (header, cause) => {
  const define = (linkage) => importAll(`define ${linkage} ${header} {\n  ret void\n}`, TARGET);
  expect(() => define("")).toThrow(cause);
  expect(define("internal").functions).toHaveLength(1);
});

test("a word keeps its sign extension", () => {
  const { params } = importAll("declare void @f(i32 signext, i32)", TARGET).lookup("f").signature;
  expect(params.map(({ extension }) => extension)).toEqual(["sext", "none"]);
});

const withFlag = (flag, target) => () => importAll(`!llvm.module.flags = !{!0}\n!0 = !{i32 1, ${flag}}\n`, target);

test.each(['!"target-abi", !"lp64d"', '!"Code Model", i32 3'])("the flag %s suits this target alone", (flag) => {
  expect(withFlag(flag, TARGET)).not.toThrow();
  expect(withFlag(flag, "x86_64-unknown-linux-gnu")).toThrow("the module flag");
});

test.each(['!"target-abi", !"lp64"', '!"Code Model", i32 4'])("the flag %s is refused", (flag) => {
  expect(withFlag(flag, TARGET)).toThrow("the module flag");
});
