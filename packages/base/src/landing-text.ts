/** A landing as `.rir` and `.mir` spell it: `catch`, or `catch @personality(cleanup, @type, any, [@first, @second])`. */
import type { ClauseOf, LandingOf } from "./definitions.ts";
import { type Lexer, Token } from "./lexer.ts";

export function formatLanding<Symbol>(
  { personality, cleanup, clauses }: LandingOf<Symbol>,
  spell: (symbol: Symbol) => string,
): string {
  if (personality === undefined) return "catch";
  const items = clauses.map((clause) => {
    if (clause.kind === "filter") return `[${clause.types.map(spell).join(", ")}]`;
    return clause.type === undefined ? "any" : spell(clause.type);
  });
  return `catch ${spell(personality)}(${[...(cleanup ? ["cleanup"] : []), ...items].join(", ")})`;
}

/** Consumes what follows `catch`. */
export function readLanding<Symbol>(lexer: Lexer, readSymbol: () => Symbol): LandingOf<Symbol> {
  if (lexer.startsLine || !lexer.is(Token.Global)) return { personality: undefined, cleanup: false, clauses: [] };
  const personality = readSymbol();
  const clauses: ClauseOf<Symbol>[] = [];
  lexer.expect("(");
  const cleanup = lexer.accept("cleanup");
  for (let more = !cleanup || lexer.accept(","); more; more = lexer.accept(",")) {
    if (!lexer.accept("[")) {
      clauses.push({ kind: "catch", type: lexer.accept("any") ? undefined : readSymbol() });
      continue;
    }
    const types: Symbol[] = [];
    for (let hasType = !lexer.at("]"); hasType; hasType = lexer.accept(",")) types.push(readSymbol());
    lexer.expect("]");
    clauses.push({ kind: "filter", types });
  }
  lexer.expect(")");
  return { personality, cleanup, clauses };
}
