/** Every text format, as editors and people save it, gives the clean file's object or a message that names the cause. */
import { spawnSync } from "node:child_process";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { afterAll, describe, expect, test } from "vitest";
import { RUCC } from "../../../tools/corpus/corpus.js";

const folder = fs.mkdtempSync(path.join(os.tmpdir(), "rucc saved é "));
afterAll(() => fs.rmSync(folder, { recursive: true }));

function rucc(...args) {
  const [node, command] = RUCC;
  const env = { RUCC_CLANG: "clang-19", ...process.env };
  const { status, stderr } = spawnSync(node, [command, ...args], { cwd: folder, env, encoding: "utf8" });
  return { status, stderr };
}

function save(name, contents) {
  fs.writeFileSync(path.join(folder, name), contents);
  return path.join(folder, name);
}

/** Each exits with 42, by way of a function whose name is not ASCII. */
const SAMPLES = {
  rir: `; A comment.
func @größe(i32) -> i32 {
début(%π: i32):
    %答え = add %π, 2
    return %答え
}
func @main() -> i32 {
entry:
    %r = call @größe(40)
    return %r
}
`,
  ll: `; A comment.
define i32 @"größe"(i32 %"π") {
"début":
    %"答え" = add i32 %"π", 2
    ret i32 %"答え"
}
define i32 @main() #0 {
    %r = call i32 @"gr\\C3\\B6\\C3\\9Fe"(i32 40), !note !0
    ret i32 %r
}
attributes #0 = { nounwind }
!0 = !{!"note"}
`,
  mir: `; A comment.
mfunc @größe {
début:
    $rax = x64.mov_ri_32 42
    x64.ret $rax($rax)
}
mfunc @main {
entry:
    $rax($rax) = x64.call @größe
    x64.ret $rax($rax)
}
`,
  tree: `; A comment.
PROC größe 1 8
    <RESULTW, <BINOP Plus, <LOADW, <LOCAL 0>>, <CONST 2>>>
END
PROC main 0 0
    <RESULTW, <CALL 1, <GLOBAL größe>, <CONST 40>>>
END
`,
  c: `// A comment.
int größe(int π) {
    return π + 2;
}
int main(void) {
    return größe(40);
}
`,
};

const HARMLESS = {
  crlf: (text) => text.replaceAll("\n", "\r\n"),
  "mixed line ends": (text) => text.replace(/\n(.*\n)/g, "\r\n$1"),
  "byte order mark": (text) => `\ufeff${text}`,
  "no final newline": (text) => text.trimEnd(),
  "a comment at the very end": (text, comment) => `${text}${comment} end`,
  tabs: (text) => text.replace(/ +/g, "\t"),
  "trailing blanks": (text) => text.replaceAll("\n", " \t\n"),
  "blank lines": (text) => `\n${text.replaceAll("\n", "\n\n")}`,
  indented: (text) => text.replace(/^/gm, "  "),
  "not indented": (text) => text.replace(/^ +/gm, ""),
  "non-ASCII comments": (text, comment) => text.replaceAll("\n", ` ${comment} naïve “注释” 🙂 "{\n`),
  "a Latin-1 comment": (text, comment) =>
    Buffer.concat([Buffer.from(`${comment} café\n`, "latin1"), Buffer.from(text)]),
  Notepad: (text) => `\ufeff${text.trimEnd().replaceAll("\n", "\r\n")}`,
};

const HARMFUL = [
  ["UTF-16", (text) => Buffer.from(`\ufeff${text}`, "utf16le"), /UTF-16/],
  ["carriage returns alone", (text) => text.replaceAll("\n", "\r"), /carriage return/],
  ["no-break spaces", (text) => text.replace("    ", "\u00a0"), /no-break/],
];

describe.each(Object.entries(SAMPLES))("a .%s file", (extension, sample) => {
  const comment = sample.split(" ")[0];

  test("gives the same object however it was saved", () => {
    const variants = Object.entries(HARMLESS).map(([name, vary]) =>
      save(`${name}.${extension}`, vary(sample, comment)),
    );
    expect(rucc("-c", save(`clean.${extension}`, sample), ...variants)).toEqual({ status: 0, stderr: "" });
    const objectOf = (name) => fs.readFileSync(path.join(folder, `${name}.o`));
    expect(Object.keys(HARMLESS).filter((name) => !objectOf(name).equals(objectOf("clean")))).toEqual([]);
  });

  test("runs from a path with spaces, with line tables, linked by rucc and by way of assembly", () => {
    const file = save(`my "naïve" file.${extension.toUpperCase()}`, HARMLESS.Notepad(sample));
    expect([rucc("-g", file, "-o", "my program"), rucc("-g", "-S", file, "-o", "my text.s")]).toEqual([
      { status: 0, stderr: "" },
      { status: 0, stderr: "" },
    ]);
    expect(spawnSync("cc", ["my text.s", "-o", "from text"], { cwd: folder }).status).toBe(0);
    expect(["my program", "from text"].map((name) => spawnSync(path.join(folder, name)).status)).toEqual([42, 42]);
  });

  // What C may hold is for clang to say.
  test.skipIf(extension === "c").each(HARMFUL)("with %s is refused for that", (_, vary, cause) => {
    const { status, stderr } = rucc("-c", save(`refused.${extension}`, vary(sample)));
    expect(stderr.split("\n")[0]).toMatch(new RegExp(`:\\d+:\\d+: error: .*${cause.source}`));
    expect(status).toBe(1);
  });
});

test.each(["rir", "mir", "tree"])("a name in a .%s file that was saved as Latin-1 is refused for that", (extension) => {
  const file = save(`latin.${extension}`, Buffer.from(SAMPLES[extension], "latin1"));
  expect(rucc("-c", file).stderr).toMatch(/:2:\d+: error: this is not UTF-8/);
});
