// The examples, and the code in the docs. Each `js` block is run, and must print what its comments show.
import fs from "node:fs";
import path from "node:path";
import { describe, expect, test } from "vitest";
import { bundled, EXAMPLES, expectToPrintItsComments, folder, inFolder, MINI_TOUR } from "./doc-programs.ts";
import { ROOT, RUCC, run } from "./native.ts";

fs.symlinkSync(path.join(ROOT, "examples"), path.join(folder, "examples"));

const read = (page) => fs.readFileSync(path.join(ROOT, page), "utf8");
const pagesIn = (parent) => fs.readdirSync(path.join(ROOT, parent)).map((name) => `${parent}/${name}`);
const READMES = pagesIn("packages").flatMap((own) => (/(e2e|bundle|playground)$/.test(own) ? [] : `${own}/README.md`));
const PAGES = ["README.md", ...READMES, ...pagesIn("docs"), ...pagesIn("spec")].filter((page) => page.endsWith(".md"));

const blocksOf = (page, language) =>
  [...read(page).matchAll(new RegExp(`^\`\`\`${language}\n(.*?)^\`\`\``, "gms"))].map(([, code]) => code);
const blocks = (language) =>
  PAGES.flatMap((page) => blocksOf(page, language).map((code, index) => ({ page, number: index + 1, code })));

test.each(READMES)("%s has an example", (page) => {
  expect(blocksOf(page, "js")).not.toEqual([]);
});

test.each(blocks("js"))("program $number in $page prints what it says", ({ code }) => {
  expectToPrintItsComments(code);
});

test.each(["rir", "mir"].flatMap((kind) => blocks(kind).map((block) => ({ ...block, kind }))))(
  "the $kind in $page compiles",
  ({ kind, code }) => {
    expect(run([...RUCC, "--verify", "-S", "-x", kind, "-", "-o", "-"], { input: code })).toContain(".note.GNU-stack");
  },
);

const COMMANDS = blocks("sh").flatMap(({ code }) =>
  [...code.matchAll(/^(?:rucc|node dist\/cli.js) (.*?)(?: +#.*)?$/gm)].map(([, args]) => args),
);

test.each(COMMANDS)("rucc %s works", (args) => {
  const output = inFolder([...RUCC, ...args.split(" ")]);
  const executable = /-o (\w+)/.exec(args)?.[1];
  expect(executable === undefined ? output : run([path.join(folder, executable)])).toContain("gcd");
});

describe("examples/", () => {
  const example = (file) => bundled(path.join(ROOT, "examples", file));

  test.each(EXAMPLES)("%s", (file, output) => {
    expect(inFolder(example(file))).toMatch(output);
  });

  test("Mini runs its tour in process, and as an executable", () => {
    const mini = [...example("mini/main.ts"), "examples/mini/programs/tour.mini"];
    expect(inFolder(mini)).toBe(MINI_TOUR);
    inFolder([...mini, "tour"]);
    expect(run([path.join(folder, "tour")])).toBe(MINI_TOUR);
  });

  test.each([
    ["fn main() { let x = 1 + ; }", "bad.mini:1:25: error: expected an expression, found ;"],
    ["fn main() { let x = 1 + 2.0; }", "bad.mini:1:25: error: expected int, found float"],
    ["fn main() {\n  break;\n}", "bad.mini:2:3: error: in @mini_main, break(): this is not inside a loop"],
    ["fn main() {\n  print(new int[2][2]);\n}", "bad.mini:2: the index is out of range"],
  ])("Mini reports %j", (text, message) => {
    fs.writeFileSync(path.join(folder, "bad.mini"), text);
    expect(() => inFolder([...example("mini/main.ts"), "bad.mini"])).toThrow(message);
  });
});
