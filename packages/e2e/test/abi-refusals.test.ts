/** A tail call that cannot be made is an error at every level, and never an ordinary call. */
import { Source } from "@rucc/base";
import { parseModule } from "@rucc/ir";
import { compileModule } from "@rucc/module";
import { expect, test } from "vitest";
import { LEVELS } from "./abi/toolchain.ts";

const words = (count) => Array(count).fill("i64").join(", ");
const zeros = (count) => Array(count).fill("0").join(", ");
const BY_REFERENCE = "with an argument that win64 passes as the address of a copy";

test.each([
  ["sysv (ptr)", "win64 ()", "", "to another convention"],
  ["win64 (ptr)", "sysv (struct(i32))", "%p", "to another convention"],
  ["sysv (ptr)", `sysv (${words(7)})`, zeros(7), "with 8 bytes of stack arguments from a function that has 0"],
  [
    "sysv (memory(16, 8))",
    "sysv (struct(i64[3]))",
    "%p",
    "with 24 bytes of stack arguments from a function that has 16",
  ],
  ["win64 (ptr)", `win64 (${words(5)})`, zeros(5), "with 8 bytes of stack arguments from a function that has 0"],
  ["sysv (memory(32, 32))", "sysv (memory(32, 32))", "%p", "with an argument aligned to 32 bytes"],
  ["win64 (ptr)", "win64 (struct(i8[3]))", "%p", BY_REFERENCE],
  ["win64 (ptr)", "win64 (memory(8, 8))", "%p", BY_REFERENCE],
  ["win64 (ptr)", "win64 (i128)", "0", BY_REFERENCE],
])("from %s to %s", (own, callee, args, reason) => {
  const text = `declare func @g ${callee}\nfunc @f ${own} {\nentry(%p: ptr):\n    call @g(${args}) tail\n    return\n}`;
  for (const level of LEVELS) {
    expect(() => compileModule(parseModule(new Source("tail.rir", text)), { level })).toThrow(
      expect.objectContaining({
        message: `cannot compile @f: ${/another|aligned/.test(reason) ? "" : "outside the tail convention, "}a tail call ${reason} is not supported`,
        location: expect.objectContaining({ line: 4 }),
      }),
    );
  }
});
