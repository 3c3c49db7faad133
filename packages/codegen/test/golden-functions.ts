import { Interner, Source } from "@rucc/base";
import { parseFunc, printFunc } from "@rucc/mir";
import { expect, test } from "vitest";
import { resume } from "../src/index.ts";
import { golden } from "./compile.ts";

const NAMES = ["add", "addressing", "bulk", "call", "frames", "gcd", "min", "switch"];

export function testGoldenFunctions(compiled, machine, file) {
  test("the golden functions come out as their file", async () => {
    await expect(NAMES.map((name) => compiled(golden(name))).join("\n")).toMatchFileSnapshot(file);
  });

  test.each(NAMES)("%s reads back as the same function, before allocation and after layout", (name) => {
    const [virtuals, finals] = [true, false].map((stop) =>
      compiled(golden(name), { stopBeforeAllocation: stop }).split(/\n(?=mfunc)/),
    );
    for (const [index, final] of finals.entries()) {
      for (const text of [virtuals[index], final]) {
        const names = new Interner();
        const func = parseFunc(new Source("test.mir", text), names, machine);
        expect(printFunc(func, names)).toBe(text);
        expect(printFunc(resume(func, names, machine, { level: 2, verify: true }), names)).toBe(final);
      }
    }
  });
}
