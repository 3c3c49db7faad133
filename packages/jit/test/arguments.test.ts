import { Program } from "@rucc/builder";
import { expect, test } from "vitest";
import { callback, jit, memoryAt } from "../src/index.ts";

const program = new Program();
const length = program.function("length", ["ptr"], "void", () => {});
const { module } = program;

test.each([
  ['no option "levle"', () => jit(module, { levle: 2 })],
  ["the options must be an object, not 2", () => jit(module, 2)],
  ['"imports" must be an object with a property for each name, not a Map', () => jit(module, { imports: new Map() })],
  ['"libraries" must be an array of file names', () => jit(module, { libraries: [""] })],
  ['"timeout" must be a number of milliseconds above 0', () => jit(module, { timeout: 0 })],
  ["jit() takes 2 arguments, not 3", () => jit(module, {}, {})],
  ['no field "returns"', () => callback({ params: [], result: "void", returns: "i32" }, () => {})],
  ['it needs "result"', () => callback({ params: [] }, () => {})],
  ['"convention" must be one of', () => callback({ params: [], result: "void", convention: "c" }, () => {})],
  ["memoryAt() takes 2 arguments, not 3", () => memoryAt(8n, 0, 8)],
  ["has half of a surrogate pair", () => jit(module).function(length)("\ud800")],
])("%s", (message, misuse) => expect(misuse).toThrow(message));

test.each([
  ["u32", 2 ** 32 - 1],
  ["u64", 2n ** 64n - 1n],
  ["u128", 2n ** 127n],
])("a builder's %s keeps its sign by name, and in an import", (type, value) => {
  const signs = new Program();
  const report = signs.import("report", [type], type);
  signs.function("relay", [type], type, (f, x) => f.return(f.call(report, x)));
  const seen = [];
  const code = jit(signs.module, { imports: { report: (x) => (seen.push(x), x) } });
  expect([code.function("relay")(value), ...seen]).toEqual([value, value]);
});
