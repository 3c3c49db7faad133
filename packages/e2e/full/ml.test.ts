import path from "node:path";
import { describe, expect, test } from "vitest";
import { bundled, inFolder } from "../test/doc-programs.ts";
import { OUTPUTS, sourceOf, testNatively } from "../test/ml/programs.ts";
import { ROOT } from "../test/native.ts";
import { PLATFORMS } from "./link/platforms.ts";

const NAMES = process.env.RUCC_SHORT ? ["tour"] : Object.keys(OUTPUTS);
const ml = (...args) => inFolder([...bundled(path.join(ROOT, "examples/ml/main.ts")), ...args]);

for (const platform of PLATFORMS) testNatively(platform, NAMES);

test.each(NAMES)("%s is right in the interpreter, with and without a collection at every allocation", (name) => {
  expect([ml(sourceOf(name)), ml("--stress", sourceOf(name))]).toEqual([OUTPUTS[name], OUTPUTS[name]]);
});

describe.each([
  ["trees", "14"],
  ["queens", "10"],
  ["pipeline", "2000"],
  ["evaluate", "5000"],
  ["ordered", "50000"],
])("%s", (name, size) => {
  test("prints what the same program in C does, through many collections", () => {
    inFolder(["clang-19", "-O2", "-fno-strict-aliasing", path.join(ROOT, `tools/ml-in-c/${name}.c`), "-o", "peer"]);
    ml(sourceOf(name), "ours");
    expect(inFolder(["./peer"])).toBe(OUTPUTS[name]);
    expect(inFolder(["./ours", size])).toBe(inFolder(["./peer", size]));
  });
});
