/** z3 proves the optimiser's algebraic rewrites. docs/proofs.md says what that covers. */
import { expect, test } from "vitest";
import { listRules } from "../../../opt/src/simplify/rules.ts";
import { range } from "./choices.ts";
import { rewriteClaims } from "./rewrite-claims.ts";
import { all, substitute } from "./smt.ts";
import { findModel, prove } from "./solver.ts";

const WIDEST = process.env.RUCC_SHORT ? 32 : 128;

/** z3 is too slow for these above so many bits. */
const NARROW_ONLY = [
  [/^(mul-power|udiv-power|urem-power|udiv-shifted-one|shl-mul)/, 8],
  [/^(sdiv-unsigned|srem-unsigned|retag-)/, 16],
  [/^(within|outside)-.gt/, 64],
];
/** It joins two right shifts much more quickly if it is given the counts, `c` and `d`. */
const BY_COUNTS = ["lshr-lshr", "ashr-ashr"];

/** That the guard allows only counts whose sum is below the width, and that the claim holds for each such pair. */
function byCounts({ variables: { c, d }, applies, claim }) {
  const { width } = c;
  const at = (first, second) => substitute(claim, new Map().set(c, c.like(first)).set(d, d.like(second)));
  const rows = range(width).map((first) => all(...range(width - first).map((second) => at(first, second))));
  return [applies.implies(all(c.ult(width), d.ult(c.like(width).sub(c)))), ...rows];
}

function proveRewrite(rule, widest) {
  const [, narrow = widest] = NARROW_ONLY.find(([names]) => names.test(rule.name)) ?? [];
  const claims = rewriteClaims(rule, Math.min(narrow, widest));
  const partsOf = (typed) => (BY_COUNTS.includes(rule.name) ? byCounts(typed) : [typed.claim]);
  prove(claims.flatMap((typed) => partsOf(typed).map((part) => [typed.description, part])));
  // A guard that nothing passes would prove any rule.
  expect(claims.some(({ applies }) => findModel(applies) !== undefined)).toBe(true);
}

// A pointer's offset is always an i64.
test.each(listRules())("$name", (rule) => proveRewrite(rule, rule.pattern.includes("ptradd") ? 64 : WIDEST));

test.each([
  ["is wrong only where a sum wraps", "slt(x, add(x, 1))", "1"],
  ["is wrong only for an i1", "slt(0, or(x, 1))", "sge(x, 0)"],
  ["is wrong only above 32 bits", "lshr(x, c)", "0", "ugt(c, 31)"],
  ["rounds the wrong way", "sdiv(x, 2)", "ashr(x, 1)"],
  ["lacks a guard", "and(zext(x), c)", "zext(x)"],
  ["has a guard that is off by one", "lshr(zext(x), c)", "0", "uge(add(c, 1), width(x))"],
  ["makes a result unspecified", "shl(shl(x, c), d)", "shl(x, add(c, d))"],
  ["takes an unspecified value for poison", "and(lshr(x, c), 1)", "lshr(x, c)", "uge(c, add(width(c), -1))"],
  ["may divide by zero", "mul(x, 0)", "urem(0, x)"],
])("a rewrite that %s is refuted", (name, pattern, replacement, guard) => {
  expect(() => proveRewrite({ name, pattern, replacement, guard }, 64)).toThrow(/^refuted/);
});
