/**
 * Places in a front end's source, as text: `at "a.ml":4:2 in !5 from !7 is !8` gives a scope, the call that the code was
 * inlined at, and a variable. Each `!n` is defined once in the module, as a record with the fields of base's debug.ts.
 */
import type { DebugVariable, Location, Locator, Place, Source } from "@rucc/base";
import { DebugChecker, decodeUtf8, encodeUtf8, type Lexer, NO_POSITION, quote, Token } from "@rucc/base/internal";
import { MAX_INT32 } from "./signature.ts";

/** A record, a list in it, and a record in that. */
const MAX_DEPTH = 3;

export class PlacePrinter {
  private readonly numbers = new Map<object, number>();

  /** With a space in front, or nothing if there is no such place. */
  format(source: Locator | undefined, position: number, withVariable = false): string {
    const place = source?.hasOwnSource === true && position !== NO_POSITION ? source.origin(position) : undefined;
    if (place === undefined) return "";
    const { file, line, column, scope, inlinedAt } = place;
    const links = { in: scope, from: inlinedAt, is: withVariable ? source?.variable?.(position) : undefined };
    const tail = Object.entries(links).map(([word, node]) => (node === undefined ? "" : ` ${word} ${this.name(node)}`));
    return ` at ${this.value(file)}:${line}${column === undefined ? "" : `:${column}`}${tail.join("")}`;
  }

  /** A line for each node that has been named, and for those that they name in turn. */
  definitions(): string[] {
    const lines: string[] = [];
    for (const [node, number] of this.numbers) lines.push(`!${number} = ${this.record(node)}`);
    return lines;
  }

  private name(node: object): string {
    if (!this.numbers.has(node)) this.numbers.set(node, this.numbers.size);
    return `!${this.numbers.get(node) as number}`;
  }

  private record(node: object): string {
    const fields = Object.entries(node).filter(([, value]) => value !== undefined);
    return `{ ${fields.map(([name, value]) => `${name}: ${this.value(value)}`).join(", ")} }`;
  }

  private value(value: unknown): string {
    if (typeof value === "string") return quote(encodeUtf8(value));
    if (typeof value !== "object" || value === null) return String(value);
    if (Array.isArray(value)) return `[${value.map((each) => this.value(each)).join(", ")}]`;
    return "kind" in value || "file" in value ? this.name(value) : this.record(value);
  }
}

/** The locator of a text. If the text has any places, they are the origins, and a line without one has none. */
export class PlaceReader implements Locator {
  private readonly lexer: Lexer;
  private readonly source: Source;
  private readonly places = new Map<number, Place>();
  private readonly variables = new Map<number, DebugVariable>();
  /** A node is made when it is first named, and filled where it is defined. */
  private readonly nodes = new Map<number, object>();
  private readonly undefinedAt = new Map<object, number>();

  constructor(lexer: Lexer) {
    this.lexer = lexer;
    this.source = lexer.source;
  }

  get hasOwnSource(): boolean {
    return this.places.size > 0;
  }

  locate(position: number): Location {
    return this.source.locate(position);
  }

  origin(position: number): Place | undefined {
    return this.hasOwnSource ? this.places.get(position) : this.source.origin(position);
  }

  variable(position: number): DebugVariable | undefined {
    return this.variables.get(position);
  }

  /** Consumes the place, if there is one, of what was written at `position`. */
  accept(position: number): void {
    const { lexer } = this;
    const accept = (word: string): boolean => !lexer.startsLine && lexer.accept(word);
    if (!accept("at")) return;
    const file = decodeUtf8(lexer.readString());
    lexer.expect(":");
    const line = lexer.readInteger(1, MAX_INT32);
    const column = accept(":") ? lexer.readInteger(1, MAX_INT32) : undefined;
    const [scope, inlinedAt, variable] = ["in", "from", "is"].map((word) =>
      accept(word) ? this.readNode() : undefined,
    );
    this.places.set(position, { file, line, column, scope, inlinedAt } as Place);
    if (variable !== undefined) this.variables.set(position, variable as DebugVariable);
  }

  readDefinition(): void {
    const { lexer } = this;
    const { position } = lexer;
    const node = this.readNode();
    if (!this.undefinedAt.delete(node)) throw lexer.error("this node is defined twice", position);
    lexer.expect("=");
    if (!lexer.at("{")) throw lexer.expected("'{'");
    Object.assign(node, this.readValue(0));
  }

  /** Once all is read. */
  check(): void {
    for (const position of this.undefinedAt.values()) throw this.source.error(position, "this node is never defined");
    const checker = new DebugChecker();
    for (const [position, place] of this.places) {
      const variable = this.variables.get(position);
      const fault = checker.fault(place, "place") ?? (variable && checker.fault(variable, "variable"));
      if (fault !== undefined) throw this.source.error(position, `in what this line says for a debugger, ${fault}`);
    }
  }

  private readNode(): object {
    const { lexer, nodes } = this;
    const { position } = lexer;
    lexer.expect("!");
    const number = lexer.readInteger(0, MAX_INT32);
    const node = nodes.get(number) ?? {};
    if (!nodes.has(number)) this.undefinedAt.set(node, position);
    nodes.set(number, node);
    return node;
  }

  private readValue(depth: number): unknown {
    const { lexer } = this;
    if (lexer.is(Token.String)) return decodeUtf8(lexer.readString());
    if (lexer.at("!")) return this.readNode();
    if (depth === MAX_DEPTH || !(lexer.at("[") || lexer.at("{"))) {
      const value = lexer.readBigInt();
      return Number.isSafeInteger(Number(value)) ? Number(value) : value;
    }
    const close = lexer.at("[") ? "]" : "}";
    const entries: [string, unknown][] = [];
    lexer.advance();
    for (let more = !lexer.at(close); more; more = lexer.accept(",")) {
      if (close === "}" && !/^[a-z]+$/i.test(lexer.text)) throw lexer.expected("the name of a field");
      const name = close === "}" ? lexer.read(Token.Word, "the name of a field") : "";
      if (close === "}") lexer.expect(":");
      entries.push([name, this.readValue(depth + 1)]);
    }
    lexer.expect(close);
    return close === "]" ? entries.map(([, value]) => value) : Object.fromEntries(entries);
  }
}
