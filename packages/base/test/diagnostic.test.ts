import { expect, test } from "vitest";
import { CompileError, Source } from "../src/index.ts";

test("an error shows its place, its line and a caret that tabs and wide encodings do not move", () => {
  const source = new Source("a.rir", "\ufefffirst\r\n\té = bad\r\nlast");
  expect(source.error(13, "no").format().split("\n")).toEqual(["a.rir:2:6: error: no", "\té = bad", "\t    ^"]);
});

test("only the near part of a long line is quoted", () => {
  const { column, excerpt } = new Source("a", `${"x".repeat(5000)}!${"y".repeat(5000)}`).locate(5000);
  const [line, caret] = excerpt.split("\n");
  expect([column, line[caret.indexOf("^")]]).toEqual([5001, "!"]);
  expect(line.length).toBeLessThan(200);
});

test("control codes in the input do not reach the terminal", () => {
  expect(new Source("a", "\x1b[2J").error(0, "found \x07").format()).toBe("a:1:1: error: found ?\n?[2J\n^");
});

test("an error may have no place", () => {
  expect(new CompileError("no").format()).toBe("error: no");
});
