import { expect, test } from "vitest";
import { Interner, Source } from "../src/index.ts";
import { formatGlobal, formatOffset, Lexer, quote, Token } from "../src/internal.ts";

const lex = (text) => new Lexer(new Source("test", text));

test("text splits into tokens, without its comments", () => {
  const tokens = [];
  for (
    const lexer = lex("%a.1 = x64.add $rax, @f-8 ; note\n(...) -> -1.5e-3 0x1e+2 größe");
    !lexer.is(Token.End);
    lexer.advance()
  ) {
    tokens.push(`${lexer.startsLine ? "^" : ""}${Token[lexer.token][0]}:${lexer.text}`);
  }
  expect(tokens.join(" ")).toBe(
    "^L:a.1 P:= W:x64.add D:rax P:, G:f N:-8 ^P:( P:... P:) P:-> N:-1.5e-3 N:0x1e P:+ N:2 W:größe",
  );
});

test("every byte survives quoting, in strings and in symbols", () => {
  const bytes = Uint8Array.from({ length: 256 }, (_, byte) => byte);
  expect(lex(quote(bytes)).readString()).toEqual(bytes);
  const names = new Interner();
  for (const name of [
    names.internBytes(bytes, 1, 256),
    names.intern("a.b"),
    names.intern("\ufeffa"),
    names.intern("é"),
  ]) {
    expect(lex(formatGlobal(names, name)).readGlobal(names)).toBe(name);
  }
});

test("an offset is read only from the same line", () => {
  const offsetAfterWord = (text) => {
    const lexer = lex(text);
    lexer.advance();
    return lexer.readOffset(-100, 100);
  };
  const texts = [`x${formatOffset(8)}`, `x${formatOffset(-8)}`, `x${formatOffset(0)}`, "x - 0x10", "x\n-8"];
  expect(texts.map(offsetAfterWord)).toEqual([8, -8, 0, -16, 0]);
});

test("skipping braces minds nesting, strings and comments", () => {
  const lexer = lex('{ { "}" ; } "\n } } next');
  lexer.skipBraces();
  expect(lexer.text).toBe("next");
});

test.each([
  ["#", () => {}, "unexpected character '#'"],
  ["% a", () => {}, "expected a name after '%'"],
  ['"open\n"', () => {}, "this string is not closed"],
  ['"\\n"', () => {}, "an escape is two hexadecimal digits"],
  ['@"\\00"', (lexer) => lexer.readGlobal(new Interner()), "cannot be empty or hold a zero byte"],
  ["256", (lexer) => lexer.readInteger(0, 255), "expected an integer from 0 to 255"],
  ["1.5", (lexer) => lexer.readBigInt(), "expected an integer, found '1.5'"],
  ["", (lexer) => lexer.expect(","), "expected ',', but the file ends here"],
  ["{ {}", (lexer) => lexer.skipBraces(), "this '{' is never closed"],
  ["\x7fELF\0", () => {}, "this is a binary file"],
  [Uint8Array.of(0xff, 0xfe, 0x61, 0), () => {}, "the file is UTF-16"],
])("%j is refused", (text, action, message) => {
  expect(() => action(lex(text))).toThrow(message);
});
