/** Splits an ML module into tokens. */
import { CompileError, type Place } from "rucc";

export interface Token {
  readonly kind: "name" | "constructor" | "int" | "string" | "symbol" | "end";
  readonly text: string;
  readonly place: Place;
}

const PATTERNS = [
  [undefined, /\s+|--.*/y],
  ["int", /\d+/y],
  ["symbol", /(and|else|end|exception|fn|fun|if|import|in|let|match|raise|then|try|type|with)\b/y],
  ["name", /[a-z_]\w*/y],
  ["constructor", /[A-Z]\w*/y],
  ["string", /"[^"]*"/y],
  ["symbol", /->|[=!<>]=|&&|\|\||[-+*/%<>=(),;|]/y],
] as const;

export function fault(place: Place, message: string): CompileError {
  return new CompileError(message, { ...place, column: place.column ?? 1, excerpt: "" });
}

export function tokenize(file: string, text: string): Token[] {
  const tokens: Token[] = [];
  const lines = text.split("\n");
  lines.forEach((line, index) => {
    for (let at = 0; at < line.length;) {
      const place = { file, line: index + 1, column: at + 1 };
      const found = PATTERNS.find(([, pattern]) => ((pattern.lastIndex = at), pattern.test(line)));
      if (found === undefined) throw fault(place, `'${line[at]}' cannot start a token`);
      const [kind, { lastIndex }] = found;
      if (kind !== undefined) tokens.push({ kind, text: line.slice(at, lastIndex), place });
      at = lastIndex;
    }
  });
  return [...tokens, { kind: "end", text: "the end of the file", place: { file, line: lines.length } }];
}
