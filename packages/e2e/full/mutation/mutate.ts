/**
 * Damages a text at random.
 *
 * Damage to bytes seldom gets past a lexer, so most mutations put a token or a line of the same sort in another's
 * place. Those often parse, and so reach the verifier and the compiler.
 */
import type { Random } from "@rucc/base/internal";

const TOKEN = /[%@$!#]?"[^"\n]*"|[%@$!#-]?[\w.]+|\s+|[^]/g;

/** Each side of the places where a number stops fitting something. */
const EDGES = [0, 1, 2, 3, 7, 8, 15, 16, 24, 30, 31, 32, 40, 47, 53, 63, 64, 128]
  .flatMap((bits) => [-1n, 0n, 1n].map((step) => (1n << BigInt(bits)) + step))
  .flatMap((value) => [`${value}`, `${-value}`]);

const SORTS = [
  /^-?\d/,
  /^(i\d+|f\d+|ptr|float|double|x86_fp80|fp128|void)$/,
  /^x64\./,
  /^%/,
  /^@/,
  /^\$/,
  /^!./,
  /^\w/,
  /^\S/,
];
const NUMBER = 0;
const sortOf = (token: string): number => SORTS.findIndex((sort) => sort.test(token));

/** Texts in one format, whose tokens and lines are the stuff of each other's mutations. */
export class Mutator {
  private readonly seeds: readonly string[];
  private readonly lines: readonly string[];
  /** By sort, every token of the seeds once. */
  private readonly vocabulary: readonly string[][];

  /** Each character of a seed or a mutant stands for one byte. */
  constructor(seeds: readonly string[]) {
    this.seeds = seeds;
    this.lines = seeds.flatMap((seed) => seed.split("\n"));
    const tokens = [...new Set(seeds.flatMap((seed) => seed.match(TOKEN) ?? []))];
    this.vocabulary = SORTS.map((_, sort) => tokens.filter((token) => sortOf(token) === sort));
  }

  mutant(random: Random): string {
    let text = random.pick(this.seeds);
    do {
      const kind = random.below(10);
      if (kind < 6) text = this.changeToken(text, random);
      else text = kind < 9 ? this.changeLine(text, random) : changeBytes(text, random);
    } while (random.chance(0.3));
    return text;
  }

  private changeToken(text: string, random: Random): string {
    const tokens: string[] = text.match(TOKEN) ?? [];
    // Punctuation is common, and there is little to learn from changing it.
    const wanted = random.chance(0.9) ? /\w/ : /\S/;
    const candidates = tokens.filter((token) => wanted.test(token));
    if (candidates.length === 0) return text;
    const old = random.pick(candidates);
    const sort = sortOf(old);
    const replacement = this.replacementFor(old, sort, candidates, random);
    // Changing every `i32` at once keeps the types in agreement.
    if (random.chance(0.25)) return tokens.map((token) => (token === old ? replacement : token)).join("");
    tokens[random.pick(tokens.flatMap((token, index) => (token === old ? [index] : [])))] = replacement;
    return tokens.join("");
  }

  private replacementFor(old: string, sort: number, nearby: readonly string[], random: Random): string {
    const anything = (): string => random.pick([old, ...random.pick(this.vocabulary)]);
    if (random.chance(0.15)) return random.pick(["", anything(), `${old} ${anything()}`]);
    if (sort === NUMBER && random.chance(0.7)) return random.pick(EDGES);
    const isName = /^[%@$!]/.test(old);
    if (isName || random.chance(0.3)) return random.pick(nearby.filter((token) => sortOf(token) === sort));
    return random.pick([old, ...this.vocabulary[sort]]);
  }

  private changeLine(text: string, random: Random): string {
    const lines = text.split("\n");
    const place = (): number => random.below(lines.length);
    const kind = random.below(4);
    if (kind === 0) lines.splice(place(), 1);
    else if (kind === 1) lines.splice(place(), 0, random.pick(lines));
    else if (kind === 2) lines.splice(place(), 0, ...lines.splice(place(), 1));
    else lines.splice(place(), random.below(2), random.pick(this.lines));
    return lines.join("\n");
  }
}

function changeBytes(text: string, random: Random): string {
  const at = random.below(text.length + 1);
  if (random.chance(0.3)) return text.slice(0, at);
  const inserted = random.chance(0.7) ? String.fromCharCode(random.below(256)) : "";
  return text.slice(0, at) + inserted + text.slice(at + random.below(4));
}
