import { readFileSync } from "node:fs";
import { Source } from "@rucc/base";
import { printModule, verifyModule } from "@rucc/ir";
import { describe, expect, test } from "vitest";
import { lowerProgram, parseProgram, printProgram, stagesOf } from "../src/index.ts";

const parse = (text) => parseProgram(new Source("test.tree", text));

describe.each(["sharing", "effects"])("%s.tree", (name) => {
  const text = readFileSync(new URL(`golden/${name}.tree`, import.meta.url), "utf8");

  test("goes through the stages of its golden file", async () => {
    const module = lowerProgram(parse(text));
    verifyModule(module);
    const stages = Object.entries(stagesOf(parse(text))).map(
      ([stage, program]) => `; ${stage}\n${printProgram(program)}`,
    );
    await expect([...stages, printModule(module)].join("\n")).toMatchFileSnapshot(`golden/${name}.txt`);
  });

  test("reads back at every stage, and flattens to the same trees from there", () => {
    const stages = stagesOf(parse(`\uFEFF${text.replaceAll("\n", "\r\n")}`));
    for (const program of Object.values(stages)) {
      expect(printProgram(stagesOf(parse(printProgram(program))).flat)).toBe(printProgram(stages.flat));
    }
  });
});

test.each([
  ["<FROB>", "2:2: error: expected an operator such as CONST or LOADW, found 'FROB'"],
  ["<CONST 1>", "2:1: error: in f: CONST is an expression, and a statement is needed here"],
  ["<RESULTW>", "RESULTW takes 1 operands, not 0"],
  ["<RESULTW, <MONOP Sqrt, <CONST 1>>>", "2:11: error: in f: MONOP cannot have the operator Sqrt; it is one of Uminus"],
  ["<RESULTW, <CONST 0x10000000000000000>>", "cannot have the value"],
  ["<RESULTW, <LOCAL 9>>", "LOCAL is outside the frame"],
  ["<DEFTEMP 1, <CONST 1>> <LABEL a> <RESULTW, <TEMP 1>>", "TEMP 1 has no DEFTEMP since the last label"],
  ["<JUMP out>", "JUMP goes to out, which is no label"],
  ["<LABEL a> <LABEL a>", "LABEL a is defined twice"],
  ["<RESULTW, <AFTER, <LABEL a>, <CONST 1>>>", "LABEL cannot be inside an expression"],
  ["<CALL 1, <GLOBAL g>>", "CALL needs a callee and 1 arguments"],
  ["<CALL 0, <GLOBAL f>>", "passes 0 arguments to a procedure of 1"],
  ["<ARG 0, <CONST 1>> <LABEL a>", "LABEL comes between an ARG and its CALL"],
  ["<ARG 0, <CONST 1>>", "leaves an ARG with no CALL"],
  ["END PROC f 0 0", "f is defined twice"],
  ["END PROC g 2 8", "g needs a frame of at least 8 bytes for each parameter"],
  [`<RESULTW, ${"<LOADW, ".repeat(600)}`, "a tree can be at most 500 deep"],
])("bad program %# is refused", (body, message) => {
  let formatted = "no error";
  try {
    lowerProgram(parse(`PROC f 1 8\n${body}\nEND`));
  } catch (error) {
    formatted = error.format();
  }
  expect(formatted).toContain(message);
});

test("a tree at the limit of depth is lowered", () => {
  const tree = `<RESULTW, ${"<CALL 1, <GLOBAL f>, ".repeat(498)}<CONST 1>${">".repeat(499)}`;
  expect(printModule(lowerProgram(parse(`PROC f 1 8 ${tree} END`))).match(/call /g)).toHaveLength(498);
});
