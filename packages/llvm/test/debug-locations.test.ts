import { expect, test } from "vitest";
import { importAll } from "./import.ts";

const METADATA = String.raw`
!0 = !DIFile(filename: "caf\C3\A9, (1).c", directory: "/my src")
!1 = distinct !DISubprogram(name: "f", file: !0, line: 10, flags: DIFlagA | DIFlagB, retainedNodes: !{!0, !0})
!2 = !DILocation(line: 11, column: 5, scope: !1)
!3 = distinct !DILexicalBlock(scope: !1, line: 12)
!4 = !DILexicalBlockFile(scope: !3, file: !DIFile(filename: "/usr/x.h", directory: "/my src"), discriminator: 0)
!5 = distinct !DILexicalBlock(scope: !5)
`;
const FILE = "/my src/café, (1).c";
const FUNCTION = { kind: "function", name: "f" };
const BLOCK = { kind: "block", parent: FUNCTION };
const CALL = { file: FILE, line: 11, column: 5, scope: FUNCTION };

function load(body, header = "!dbg !1", metadata = METADATA) {
  const text = `define void @f(i32 %x) ${header} {\n${body}\nend:\n  ret void, !dbg !2\n}\n${metadata}`;
  const func = importAll(text).functions[0].load();
  const position = func.position(func.firstInst(func.entry));
  return { func, position, origin: () => func.source.origin(position) };
}

test.each([
  ["!2", CALL],
  ["!DILocation(line: 13, scope: !3)", { file: FILE, line: 13, scope: BLOCK }],
  ["!DILocation(scope: !4, line: 2, inlinedAt: !2)", { file: "/usr/x.h", line: 2, scope: BLOCK, inlinedAt: CALL }],
  ["!DILocation(line: 0, scope: !4, inlinedAt: !2)", CALL],
  ["!DILocation(line: 0, scope: !1, inlinedAt: null)", undefined],
])("an instruction with !dbg %s has its place", (node, place) => {
  expect(load(`br label %end, !other !0, !dbg ${node}`).origin()).toEqual(place);
});

test("a location is found after a switch's cases, and not in a comment or the next instruction", () => {
  expect(load("switch i32 %x, label %end [\r\n i32 1, label %end\r\n ], !dbg !2").origin().line).toBe(11);
  expect(load("br label %end ; , !dbg !2").origin()).toBeUndefined();
});

test("a function has its subprogram's line, or none", () => {
  const origin = ({ func }) => func.source.origin(func.start);
  expect(origin(load("br label %end"))).toEqual({ file: FILE, line: 10, scope: FUNCTION });
  expect(origin(load("br label %end, !dbg !2", ""))).toBeUndefined();
});

test("errors point at the text, and so does a debugger if there is no debug metadata", () => {
  const { func, position } = load("br label %end, !dbg !2");
  expect(func.source.locate(position)).toMatchObject({ file: "test.ll", line: 2 });
  expect(load("  br label %end", "", "").origin()).toEqual({ file: "test.ll", line: 2, column: 3 });
});

test.each([
  ["!9", "!9 is not defined"],
  ["!{}", "expected debug metadata"],
  ["!DILocation(line: 1, scope: !5)", "this scope is inside itself"],
  ["!DILocation(line: 4000000000, scope: !1)", "a line can be at most 2147483647"],
])("!dbg %s is an error only when its place is wanted", (node, message) => {
  expect(load(`br label %end, !dbg ${node}`).origin).toThrow(message);
});
