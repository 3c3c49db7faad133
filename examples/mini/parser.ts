/** A recursive-descent parser for Mini. */
import { fault, type Token } from "./lexer.ts";
import type { Declaration, Expression, Scalar, Statement, Type } from "./syntax.ts";

const SCALARS = ["int", "float", "bool", "string"] as const;
/** The binary operators, the loosest first. */
const LEVELS = [["||"], ["&&"], ["==", "!=", "<", "<=", ">", ">="], ["+", "-"], ["*", "/", "%"]];

export class Parser {
  private readonly tokens: readonly Token[];
  private at = 0;

  constructor(tokens: readonly Token[]) {
    this.tokens = tokens;
  }

  program(): Declaration[] {
    const declarations: Declaration[] = [];
    while (this.next.kind !== "end") declarations.push(this.declaration());
    return declarations;
  }

  private declaration(): Declaration {
    const { place } = this.next;
    const isExtern = this.accept("extern");
    this.expect("fn");
    const name = this.name();
    const params = this.list(() => ({ name: this.name(), type: this.after(":", () => this.type()) }));
    const result = this.accept(":") ? this.type() : "void";
    return { place, name, params, result, body: isExtern ? this.ended(undefined) : this.block() };
  }

  private type(): Type {
    const scalar = this.scalar();
    return this.accept("[") ? this.ended(`${scalar}[]` as const, "]") : scalar;
  }

  private scalar(): Scalar {
    return SCALARS.find((name) => this.accept(name)) ?? this.expected("a type");
  }

  private block(): Statement[] {
    const statements: Statement[] = [];
    this.expect("{");
    while (!this.accept("}")) statements.push(this.statement());
    return statements;
  }

  private statement(): Statement {
    const { place } = this.next;
    const after = (text: string): Expression => this.after(text, () => this.expression());
    if (this.accept("let")) return this.ended({ place, kind: "let", name: this.name(), value: after("=") });
    if (this.accept("while")) return { place, kind: "while", condition: this.expression(), body: this.block() };
    if (this.accept("for"))
      return { place, kind: "for", name: this.name(), from: after("in"), to: after(".."), body: this.block() };
    if (this.accept("if")) {
      const [condition, then] = [this.expression(), this.block()];
      const otherwise = !this.accept("else") ? [] : this.next.text === "if" ? [this.statement()] : this.block();
      return { place, kind: "if", condition, then, otherwise };
    }
    if (this.accept("return"))
      return this.ended({ place, kind: "return", value: this.next.text === ";" ? undefined : this.expression() });
    for (const kind of ["break", "continue"] as const) if (this.accept(kind)) return this.ended({ place, kind });
    const value = this.expression();
    if (this.next.text === "=") return this.ended({ place, kind: "assign", target: value, value: after("=") });
    return this.ended({ place, kind: "expression", value });
  }

  private expression(level = 0): Expression {
    if (level === LEVELS.length) return this.unary();
    let left = this.expression(level + 1);
    while (LEVELS[level].includes(this.next.text)) {
      const { place, text: operator } = this.tokens[this.at++];
      left = { place, kind: "binary", operator, left, right: this.expression(level + 1) };
    }
    return left;
  }

  private unary(): Expression {
    const { place, text: operator } = this.next;
    if (this.accept("-") || this.accept("!")) return { place, kind: "unary", operator, operand: this.unary() };
    let array = this.primary();
    while (this.accept("[")) array = this.ended({ place, kind: "index", array, index: this.expression() }, "]");
    return array;
  }

  private primary(): Expression {
    const { place, kind, text } = this.next;
    if (this.accept("(")) return this.ended(this.expression(), ")");
    if (this.accept("true") || this.accept("false"))
      return { place, kind: "literal", type: "bool", value: text === "true" };
    if (this.accept("new"))
      return this.ended(
        { place, kind: "new", element: this.scalar(), length: this.after("[", () => this.expression()) },
        "]",
      );
    if (kind === "symbol" || kind === "end") return this.expected("an expression");
    this.at++;
    if (kind === "int") return { place, kind: "literal", type: kind, value: BigInt(text) };
    if (kind !== "name")
      return { place, kind: "literal", type: kind, value: kind === "float" ? Number(text) : text.slice(1, -1) };
    if (this.next.text !== "(") return { place, kind: "name", name: text };
    return { place, kind: "call", name: text, args: this.list(() => this.expression()) };
  }

  private list<T>(item: () => T): T[] {
    const items: T[] = [];
    this.expect("(");
    while (!this.accept(")")) items.push(items.length === 0 ? item() : this.after(",", item));
    return items;
  }

  private name(): string {
    return this.next.kind === "name" ? this.tokens[this.at++].text : this.expected("a name");
  }

  private after<T>(text: string, parse: () => T): T {
    this.expect(text);
    return parse();
  }

  private ended<const T>(parsed: T, text = ";"): T {
    this.expect(text);
    return parsed;
  }

  private get next(): Token {
    return this.tokens[this.at];
  }

  private accept(text: string): boolean {
    const matches = this.next.text === text;
    if (matches) this.at++;
    return matches;
  }

  private expect(text: string): void {
    if (!this.accept(text)) this.expected(`'${text}'`);
  }

  private expected(what: string): never {
    throw fault(this.next.place, `expected ${what}, found ${this.next.text}`);
  }
}
