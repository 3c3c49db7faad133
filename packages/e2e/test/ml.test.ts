import fs from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { bundled, folder, inFolder } from "./doc-programs.ts";
import { OUTPUTS, sourceOf, testNatively } from "./ml/programs.ts";
import { ROOT, run } from "./native.ts";

const ml = (...args) => inFolder([...bundled(path.join(ROOT, "examples/ml/main.ts")), ...args]);

testNatively({ target: "x86_64-linux-gnu", execute: run }, ["tour", "ordered"]);

test("the command interprets a program, and builds it", () => {
  expect(ml(sourceOf("tour"))).toBe(OUTPUTS.tour);
  expect(ml("--stress", sourceOf("queens"))).toBe(OUTPUTS.queens);
  ml(sourceOf("queens"), "queens");
  expect(run([path.join(folder, "queens"), "8"])).toBe("answers: 92\n");
});

test.each([
  ["fun main() = 1 + True", "bad.ml:1:18: error: expected int, found bool"],
  ["fun main() = print(missing)", "bad.ml:1:20: error: there is no missing"],
  ["fun f(x) = x(x)", "bad.ml:1:14: error: expected"],
  ["import absent", "bad.ml:1:8: error: there is no file absent.ml"],
  ["fun main() = match 1 with", "bad.ml:1:1: error: expected a constructor, found the end of the file"],
  ["exception Oops\nfun main() = raise Oops", "uncaught exception\n"],
])("ML reports %j", (text, message) => {
  fs.writeFileSync(path.join(folder, "bad.ml"), text);
  expect(() => ml("bad.ml")).toThrow(message);
});
