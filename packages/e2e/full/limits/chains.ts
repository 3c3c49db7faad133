/** Valid inputs with a chain or a list of `n` things, which recursion or a spread argument could not get through. */
const lines = (n: number, line: (i: number, next: number) => string, separator = "\n"): string =>
  Array.from({ length: n }, (_, i) => line(i, i + 1)).join(separator);
const list = (n: number, item: (i: number) => string): string => lines(n, item, ", ");

const define = (body: string, attachment = ""): string =>
  `define i64 @f(i64 %v0, ptr %p0) ${attachment} {\nentry:\n  %s = alloca i64\n${body}\n}\n`;
const func = (body: string): string => `func @f(i64) -> i64 {\nentry(%v0: i64):\n${body}\n}\n`;

/** By file name. */
export const CHAINS: Record<string, (n: number) => string> = {
  "blocks.ll": (n) =>
    define(`store i64 %v0, ptr %s\nbr label %b0
      ${lines(n, (i, j) => `b${i}:\nbr label %b${j}`)}
      b${n}:\n%r = load i64, ptr %s\nret i64 %r`),
  "conditions.ll": (n) =>
    define(`store i64 %v0, ptr %s\nbr label %b0
      ${lines(n, (i, j) => `b${i}:\n%c${i} = icmp eq i64 %v0, ${i}\nbr i1 %c${i}, label %out, label %b${j}`)}
      b${n}:\nstore i64 1, ptr %s\nbr label %out\nout:\n%r = load i64, ptr %s\nret i64 %r`),
  "phis.ll": (n) =>
    define(`br label %b0\nb0:\nbr label %b1
      ${lines(n, (i, j) => `b${j}:\n%v${j} = phi i64 [ %v${i}, %b${i} ]\nbr label %b${j + 1}`)}
      b${n + 1}:\nret i64 %v${n}`),
  "casts.ll": (n) =>
    define(
      `${lines(n, (i, j) => `%t${i} = trunc i64 %v${i} to i32\n%v${j} = zext i32 %t${i} to i64`)}\nret i64 %v${n}`,
    ),
  "backward-casts.ll": (n) =>
    define(`br label %b0\nb${n}:\nret i64 %v${n}
      ${lines(n, (i) => `b${n - i - 1}:\n%v${n - i} = bitcast i64 %v${n - i - 1} to i64\nbr label %b${n - i}`)}`),
  "addresses.ll": (n) =>
    define(`%q0 = getelementptr i8, ptr %s, i64 0
      ${lines(n, (i, j) => `%q${j} = getelementptr i8, ptr %q${i}, i64 ${i % 2 === 0 ? 1 : -1}`)}
      store i64 %v0, ptr %q${n}\n%r = load i64, ptr %s\nret i64 %r`),
  "booleans.ll": (n) =>
    define(`%c0 = icmp eq i64 %v0, 0
      ${lines(n, (i, j) => `%d${i} = icmp ugt i64 %v0, ${i}\n%c${j} = ${i % 2 === 0 ? "and" : "or"} i1 %c${i}, %d${i}`)}
      br i1 %c${n}, label %yes, label %no\nyes:\nret i64 1\nno:\nret i64 %v0`),
  "aggregates.ll": (n) =>
    define(`%a0 = insertvalue { i64, i64 } undef, i64 %v0, 0
      ${lines(n, (i, j) => `%a${j} = insertvalue { i64, i64 } %a${i}, i64 ${i}, 1`)}
      %r = extractvalue { i64, i64 } %a${n}, 0\nret i64 %r`),
  "aliases.ll": (n) => `${lines(n, (i, j) => `@a${i} = alias i64, ptr @a${j}`)}\n@a${n} = global i64 1\n`,
  "pointers.ll": (n) => `${lines(n, (i, j) => `@a${i} = internal constant ptr @a${j}`)}\n@a${n} = global ptr @a0\n`,
  "metadata.ll": (n) => `${define("ret i64 0, !note !0")}${lines(n, (i, j) => `!${i} = !{!${j}}`)}\n!${n} = !{}\n`,
  "scopes.ll": (n) =>
    `${define(`ret i64 0, !dbg !${n + 2}`, `!dbg !${n}`)}
    ${lines(n, (i, j) => `!${i} = distinct !DILexicalBlock(scope: !${j}, file: !${n + 1}, line: 1)`)}
    !${n} = distinct !DISubprogram(name: "f", file: !${n + 1}, line: 1)
    !${n + 1} = !DIFile(filename: "f.c", directory: "")
    !${n + 2} = !DILocation(line: 2, scope: !0)\n`,
  "types.ll": (n) => `${lines(n, (i, j) => `%t${i} = type { %t${j} }`)}\n%t${n} = type { i8 }\n`,
  "fields.ll": (n) => `@g = global { ${list(n, () => "i8")} } { ${list(n, (i) => `i8 ${i % 100}`)} }\n`,
  "calls.ll": (n) =>
    `define i64 @f0(i64 %x) {\n%r = call i64 @f1(i64 %x)\nret i64 %r\n}
    ${lines(n, (_, j) => `define internal i64 @f${j}(i64 %x) {\n%r = call i64 @f${j + 1}(i64 %x)\n%s = mul i64 %r, %x\nret i64 %s\n}`)}
    declare i64 @f${n + 1}(i64)\n`,
  "callees.ll": (n) =>
    `${lines(n, (i) => `define internal i64 @g${i}(i64 %x) {\n%r = mul i64 %x, ${i}\nret i64 %r\n}`)}
    ${define(`${lines(n, (i, j) => `%v${j} = call i64 @g${i}(i64 %v${i})`)}\nret i64 %v${n}`)}`,
  "arguments.ll": (n) =>
    `declare i64 @g(...)\n${define(`%r = call i64 (...) @g(${list(n, () => "i64 %v0")})\nret i64 %r`)}`,
  "cases.ll": (n) =>
    define(`switch i64 %v0, label %b0 [ ${lines(n, (i) => `i64 ${3 * i}, label %b${i % 3}`)} ]
      ${lines(3, (i) => `b${i}:\nret i64 ${i}`)}`),
  "backward-types.rir": (n) =>
    func(`jump b0\nb${n}:\nreturn %v${n}
      ${lines(n, (i) => `b${n - i - 1}:\n%v${n - i} = add %v${n - i - 1}, 1\njump b${n - i}`)}`),
  "parameters.rir": (n) =>
    `func @f(${list(n, () => "i64")}) -> i64 {\nentry(${list(n, (i) => `%v${i}: i64`)}):
      jump next(${list(n, (i) => `%v${n - i - 1}`)})\nnext(${list(n, (i) => `%w${i}: i64`)}):\nreturn %w0\n}\n`,
  "cases.rir": (n) => func(`switch %v0, default: a, [${list(n, (i) => `${3 * i}`)}]: b\na:\nreturn 0\nb:\nreturn 1`),
  "blocks.mir": (n) => `mfunc @f {\nvirtual\n${lines(n, (i, j) => `b${i}:\nx64.jmp b${j}`)}\nb${n}:\nx64.ret\n}\n`,
  "statements.tree": (n) =>
    `PROC f 1 8\n${lines(n, (i) => `<STOREW, <BINOP Plus, <LOADW, <LOCAL 0>>, <CONST ${i}>>, <LOCAL 0>>`)}\nEND\n`,
  "arguments.tree": (n) => `PROC f 1 8\n<CALL ${n}, <GLOBAL g>, ${list(n, (i) => `<CONST ${i}>`)}>\nEND\n`,
};
