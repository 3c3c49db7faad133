/** Each paragraph of errors/*.txt is a bad input. The golden file beside it has the message that each one gets. */
import { readFileSync } from "node:fs";
import { CompileError } from "@rucc/base";
import { expect, test } from "vitest";
import { importAll } from "./import.ts";

function errorOf(text) {
  try {
    importAll(text);
  } catch (error) {
    if (error instanceof CompileError) return error;
    throw error;
  }
  throw new Error(`this was imported:\n${text}`);
}

test.each(["malformed", "refused"])("each %s input gets its located message, however it was saved", async (name) => {
  const inputs = readFileSync(new URL(`errors/${name}.txt`, import.meta.url), "utf8")
    .trimEnd()
    .split("\n\n");
  const messages = inputs.map((input) => errorOf(input).format());
  await expect(`${messages.join("\n\n")}\n`).toMatchFileSnapshot(`errors/${name}.expected`);
  expect(inputs.map((input) => errorOf(`\ufeff${input.replaceAll("\n", "\r\n")}`).format())).toEqual(messages);
});

test.each([
  [
    [0x42, 0x43, 0xc0, 0xde, 0x35, 0x14, 0, 0],
    "this is LLVM bitcode, and rucc reads text; use llvm-dis, or clang -S -emit-llvm",
  ],
  [[0x7f, 0x45, 0x4c, 0x46, 2, 1, 1, 0], "this is a binary file, and text was expected"],
  [[0xff, 0xfe, 0x3b, 0], "the file is UTF-16; save it as UTF-8"],
])("a file that is not text is named for what it is: %j", (bytes, message) => {
  expect(errorOf(Uint8Array.from(bytes)).message).toBe(message);
});

const DEPTH = 100_000;
const chain = (line) => Array.from({ length: DEPTH }, (_, n) => line(n)).join("\n");

test.each([
  ["array types", `@g = external global ${"[1 x ".repeat(DEPTH)}`],
  ["struct types", `@g = external global ${"{".repeat(DEPTH)}`],
  ["named types", `${chain((n) => `%t${n} = type { %t${n + 1} }`)}\n@g = global %t0 zeroinitializer`],
  [
    "named types laid out one by one",
    `%t0 = type {}\n${chain((n) => `%t${n + 1} = type { %t${n} }\n@g${n} = global %t${n} undef`)}`,
  ],
  ["initialisers", `@g = global ptr ${"getelementptr (i8, ptr ".repeat(DEPTH)}`],
  ["operands", `define i8 @f() {\n ret i8 ${"add (i8 ".repeat(DEPTH)}\n}`],
])("deeply nested %s are refused and do not overflow the stack", (_, text) => {
  expect(errorOf(text).message).toContain("nesting over 256 levels deep");
});
