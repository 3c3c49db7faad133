/** A recursive-descent parser for ML. */
import type { Place } from "rucc";
import { fault, type Token } from "./lexer.ts";
import type { Arm, Declaration, Expression, Fun, ModuleSyntax, Pattern, TypeName, Variant } from "./syntax.ts";

/** From the loosest. */
const OPERATORS = [["||"], ["&&"], ["==", "!=", "<", "<=", ">", ">="], ["+", "-"], ["*", "/", "%"]];

export class Parser {
  private readonly tokens: readonly Token[];
  private at = 0;

  constructor(tokens: readonly Token[]) {
    this.tokens = tokens;
  }

  module(): ModuleSyntax {
    const imports = [];
    while (this.accept("import")) imports.push({ place: this.next.place, name: this.take("name") });
    const declarations = [];
    while (this.next.kind !== "end") declarations.push(this.declaration());
    return { imports, declarations };
  }

  private declaration(): Declaration {
    if (this.accept("exception")) return { kind: "exception", variant: this.variant() };
    if (this.accept("fun")) return { kind: "group", funs: this.separated("and", () => this.fun()) };
    this.expect("type", "fun, type or exception");
    const [name, params] = [this.take("name"), this.optionalList(() => this.take("name"))];
    this.expect("=");
    this.accept("|");
    return { kind: "type", name, params, variants: this.separated("|", () => this.variant()) };
  }

  private variant(): Variant {
    return { place: this.next.place, name: this.take("constructor"), fields: this.optionalList(() => this.type()) };
  }

  private type(): TypeName {
    const { place } = this.next;
    if (!this.accept("fn")) return { place, name: this.take("name"), args: this.optionalList(() => this.type()) };
    const params = this.list(() => this.type());
    this.expect("->");
    return { place, name: "fn", args: [...params, this.type()] };
  }

  private fun(): Fun {
    const { place } = this.next;
    const [name, params] = [this.take("name"), this.list(() => this.take("name"))];
    return { place, name, params, body: this.after("=") };
  }

  private expression(): Expression {
    const first = this.binary(0);
    const { place } = first;
    if (!this.accept(";")) return first;
    const pattern: Pattern = { kind: "construct", place, name: "Unit", args: [] };
    return { kind: "match", place, subject: first, arms: [{ pattern, body: this.expression() }] };
  }

  private binary(level: number): Expression {
    if (level === OPERATORS.length) return this.call();
    let left = this.binary(level + 1);
    for (let { text, place } = this.next; OPERATORS[level].includes(text); { text, place } = this.next) {
      this.expect(text);
      const right = this.binary(level + 1);
      if (text === "&&") left = { kind: "if", place, condition: left, then: right, otherwise: bare("False", place) };
      else if (text === "||")
        left = { kind: "if", place, condition: left, then: bare("True", place), otherwise: right };
      else left = { kind: "binary", place, operator: text, left, right };
    }
    return left;
  }

  private call(): Expression {
    let callee = this.primary();
    while (this.next.text === "(")
      callee = { kind: "call", place: callee.place, callee, args: this.list(() => this.expression()) };
    return callee;
  }

  private primary(): Expression {
    const { kind, place } = this.next;
    if (kind === "int") return { kind, place, value: this.integer() };
    if (kind === "string") return { kind, place, text: this.take(kind).slice(1, -1).replaceAll("\\n", "\n") };
    if (kind === "name") return { kind, place, name: this.take(kind) };
    if (kind === "constructor")
      return { kind: "construct", place, name: this.take(kind), args: this.optionalList(() => this.expression()) };
    if (this.accept("-"))
      return { kind: "binary", place, operator: "-", left: { kind: "int", place, value: 0n }, right: this.call() };
    if (this.accept("raise")) return { kind: "raise", place, exception: this.call() };
    if (this.accept("fn"))
      return { kind: "fn", place, params: this.list(() => this.take("name")), body: this.after("->") };
    if (this.accept("match")) return { kind: "match", place, subject: this.expression(), arms: this.arms() };
    if (this.accept("try")) return { kind: "try", place, subject: this.expression(), arms: this.arms() };
    if (this.accept("if"))
      return {
        kind: "if",
        place,
        condition: this.expression(),
        then: this.after("then"),
        otherwise: this.after("else"),
      };
    if (this.accept("let")) {
      const pattern = this.pattern();
      return { kind: "match", place, subject: this.after("="), arms: [{ pattern, body: this.after("in") }] };
    }
    this.expect("(", "an expression");
    const inner = this.expression();
    this.expect(")");
    return inner;
  }

  private arms(): Arm[] {
    this.expect("with");
    this.accept("|");
    const arms = this.separated("|", () => ({ pattern: this.pattern(), body: this.after("->") }));
    this.expect("end");
    return arms;
  }

  private pattern(): Pattern {
    const { kind, place } = this.next;
    if (kind === "int") return { kind, place, value: this.integer() };
    if (kind === "name") return { kind, place, name: this.take(kind) };
    return { kind: "construct", place, name: this.take("constructor"), args: this.optionalList(() => this.pattern()) };
  }

  private integer(): bigint {
    const { place } = this.next;
    const value = BigInt(this.take("int"));
    if (value >= 2n ** 62n) throw fault(place, "an integer has 63 bits");
    return value;
  }

  private after(symbol: string): Expression {
    this.expect(symbol);
    return this.expression();
  }

  private list<T>(item: () => T): T[] {
    this.expect("(");
    const items = this.next.text === ")" ? [] : this.separated(",", item);
    this.expect(")");
    return items;
  }

  private optionalList<T>(item: () => T): T[] {
    return this.next.text === "(" ? this.list(item) : [];
  }

  private separated<T>(separator: string, item: () => T): T[] {
    const items = [item()];
    while (this.accept(separator)) items.push(item());
    return items;
  }

  private get next(): Token {
    return this.tokens[this.at];
  }

  private accept(symbol: string): boolean {
    const isNext = this.next.text === symbol;
    if (isNext) this.at++;
    return isNext;
  }

  private expect(symbol: string, wanted = `'${symbol}'`): void {
    if (!this.accept(symbol)) throw fault(this.next.place, `expected ${wanted}, found ${this.next.text}`);
  }

  private take(kind: Token["kind"]): string {
    if (this.next.kind !== kind) throw fault(this.next.place, `expected a ${kind}, found ${this.next.text}`);
    return this.tokens[this.at++].text;
  }
}

function bare(name: string, place: Place): Expression {
  return { kind: "construct", place, name, args: [] };
}
