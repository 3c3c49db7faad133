/**
 * The algebraic rewrites, as data.
 *
 * A term is written `operation(operand, ...)`, with the IR's names, and with `icmp`'s conditions as operations. `x`, `y`
 * and `z` match any value, `c`, `d` and `e` a number, and `p` and `q` an i1. A literal wraps to its type, and `width(x)` is
 * the number of bits in `x`. `add!` is an `add` that is `nsw`. A guard is a term of type i1 over the numbers that were matched.
 *
 * Types flow from operands to results, and else from the context. `zext:x(c)` converts to the type of `x`. Where nothing
 * else says, a conversion is to the type of the whole pattern and a width is an i32. Outside a pattern, a conversion
 * to the same type does nothing, and one to a narrower type truncates.
 *
 * A rule holds at every type for which its pattern is well typed. A literal matches only an integer, or the null
 * pointer, and a rule is passed over if it would do arithmetic on a `ptr`. Where the pattern's value is unspecified or undefined,
 * the replacement may give any that the pattern could. The first rule that applies is taken. Each must make progress, by
 * shortening the term or by moving it toward the normal form, which has constants outermost and on the right.
 */
export interface Rule {
  readonly name: string;
  readonly pattern: string;
  readonly replacement: string;
  readonly guard: string | undefined;
}

/** Each comparison, and its negation. */
const NEGATIONS = {
  eq: "ne",
  ne: "eq",
  slt: "sge",
  sge: "slt",
  sgt: "sle",
  sle: "sgt",
  ult: "uge",
  uge: "ult",
  ugt: "ule",
  ule: "ugt",
};
const BITWISE = ["and", "or", "xor"];

type Define = (name: string, pattern: string, replacement: string, guard?: string) => void;

export function listRules(): Rule[] {
  const rules: Rule[] = [];
  for (const group of [arithmetic, bitwise, shifts, tags, conversions, comparisons, ranges, selects, addresses]) {
    group((name, pattern, replacement, guard) => rules.push({ name, pattern, replacement, guard }));
  }
  return rules;
}

function arithmetic(rule: Define): void {
  rule("add-zero", "add(x, 0)", "x");
  const sumFits = "sge(and(xor(add(c, d), c), xor(add(c, d), d)), 0)";
  rule("add-add-exact", "add!(add!(x, c), d)", "add!(x, add(c, d))", sumFits);
  rule("add-add", "add(add(x, c), d)", "add(x, add(c, d))");
  rule("add-to-difference", "add(sub(c, x), d)", "sub(add(c, d), x)");
  rule("add-negated", "add(x, sub(0, y))", "sub(x, y)");
  rule("add-back", "add(sub(x, y), y)", "x");
  rule("sub-self", "sub(x, x)", "0");
  rule("sub-constant-exact", "sub!(x, c)", "add!(x, sub(0, c))", "ne(c, sub(0, c))");
  rule("sub-constant", "sub(x, c)", "add(x, sub(0, c))");
  rule("sub-from-constant", "sub(c, add(x, d))", "sub(sub(c, d), x)");
  rule("sub-difference", "sub(c, sub(d, x))", "add(x, sub(c, d))");
  rule("sub-negated", "sub(x, sub(0, y))", "add(x, y)");
  rule("sub-back", "sub(add(x, y), y)", "x");
  rule("sub-back-left", "sub(add(x, c), x)", "c");
  rule("sub-sub", "sub(x, sub(x, y))", "y");
  rule("mul-zero", "mul(x, 0)", "0");
  rule("mul-minus-one", "mul(x, -1)", "sub(0, x)");
  rule("mul-mul", "mul(mul(x, c), d)", "mul(x, mul(c, d))");
  rule("mul-power-exact", "mul!(x, c)", "shl!(x, ctz(c))", "and(eq(popcnt(c), 1), sgt(c, 0))");
  rule("mul-power", "mul(x, c)", "shl(x, ctz(c))", "eq(popcnt(c), 1)");
  rule("udiv-power", "udiv(x, c)", "lshr(x, ctz(c))", "eq(popcnt(c), 1)");
  rule("urem-power", "urem(x, c)", "and(x, add(c, -1))", "eq(popcnt(c), 1)");
  rule("udiv-shifted-one", "udiv(x, shl(1, y))", "lshr(x, y)");
  rule("sdiv-one", "sdiv(x, 1)", "x");
  rule("srem-one", "srem(x, 1)", "0");
  rule("sdiv-unsigned", "sdiv(zext(x), c)", "udiv(zext(x), c)", "sgt(c, 0)");
  rule("srem-unsigned", "srem(zext(x), c)", "urem(zext(x), c)", "sgt(c, 0)");
  for (const op of ["smin", "smax", "umin", "umax"]) {
    rule(`${op}-self`, `${op}(x, x)`, "x");
    rule(`${op}-${op}`, `${op}(${op}(x, c), d)`, `${op}(x, ${op}(c, d))`);
  }
  rule("fneg-fneg", "fneg(fneg(x))", "x");
}

function bitwise(rule: Define): void {
  rule("and-zero", "and(x, 0)", "0");
  rule("and-ones", "and(x, -1)", "x");
  rule("and-self", "and(x, x)", "x");
  rule("or-zero", "or(x, 0)", "x");
  rule("or-ones", "or(x, -1)", "-1");
  rule("or-self", "or(x, x)", "x");
  rule("xor-zero", "xor(x, 0)", "x");
  rule("xor-self", "xor(x, x)", "0");
  rule("xor-back", "xor(xor(x, y), y)", "x");
  for (const op of BITWISE) {
    rule(`${op}-${op}`, `${op}(${op}(x, c), d)`, `${op}(x, ${op}(c, d))`);
    rule(`${op}-booleans`, `${op}(zext(p), zext(q))`, `zext(${op}(p, q))`);
  }
  rule("not-boolean", "xor(zext(p), 1)", "zext(xor(p, 1))");
  rule("and-or-apart", "and(or(x, c), d)", "and(x, d)", "eq(and(c, d), 0)");
  rule("and-or-within", "and(or(x, c), d)", "d", "eq(and(c, d), d)");
  rule("mask-below-shl", "and(shl(x, c), d)", "0", "eq(and(shl(-1, c), d), 0)");
  rule("mask-below-sum", "and(add(shl(x, c), d), e)", "and(d, e)", "eq(and(shl(-1, c), e), 0)");
  rule("mask-zext", "and(zext(x), c)", "zext(x)", "eq(trunc:x(c), -1)");
  rule("mask-sext", "and(sext(x), c)", "zext(x)", "eq(c, zext:c(trunc:x(or(c, -1))))");
  rule("mask-lshr", "and(lshr(x, c), d)", "lshr(x, c)", "eq(and(lshr(-1, c), d), lshr(-1, c))");
  rule("mask-shl", "and(shl(x, c), d)", "shl(x, c)", "eq(and(shl(-1, c), d), shl(-1, c))");
}

function shifts(rule: Define): void {
  const inRange = "and(ult(c, width(c)), ult(d, width(c)))";
  for (const op of ["shl", "lshr", "ashr", "rotl", "rotr"]) {
    rule(`${op}-by-zero`, `${op}(x, 0)`, "x");
    rule(`${op}-zero`, `${op}(0, x)`, "0");
  }
  for (const op of ["shl", "lshr", "ashr"]) {
    rule(`${op}-${op}`, `${op}(${op}(x, c), d)`, `${op}(x, add(c, d))`, `and(${inRange}, ult(add(c, d), width(c)))`);
  }
  rule("lshr-shl", "lshr(shl(x, c), c)", "and(x, lshr(-1, c))", "ult(c, width(c))");
  for (const op of ["lshr", "ashr"]) rule(`shl-${op}`, `shl(${op}(x, c), c)`, "and(x, shl(-1, c))", "ult(c, width(c))");
  rule("ashr-shl-exact", "ashr(shl!(x, c), c)", "x", "ult(c, width(c))");
  rule("shl-mul", "shl(mul(x, c), d)", "mul(x, shl(c, d))", "ult(d, width(d))");
  rule("ashr-zext", "ashr(zext(x), y)", "lshr(zext(x), y)");
  rule("ashr-masked", "ashr(and(x, c), y)", "lshr(and(x, c), y)", "sge(c, 0)");
  rule("lshr-zext-away", "lshr(zext(x), c)", "0", "uge(c, width(x))");
  rule(
    "upper-part",
    "lshr(or(zext(x), shl(y, c)), c)",
    "and(y, lshr(-1, c))",
    "and(uge(c, width(x)), ult(c, width(c)))",
  );
  for (const op of ["or", "add", "xor"]) {
    rule(`rotate-${op}`, `${op}(shl(x, c), lshr(x, d))`, "rotl(x, c)", `and(${inRange}, eq(add(c, d), width(c)))`);
  }
  for (const [rotate, toward, back] of [
    ["rotl", "shl", "lshr"],
    ["rotr", "lshr", "shl"],
  ]) {
    rule(`${rotate}-variable`, `or(${toward}(x, y), ${back}(x, sub(c, y)))`, `${rotate}(x, y)`, "eq(c, width(c))");
    const masked = `or(${toward}(x, and(y, c)), ${back}(x, and(sub(0, y), c)))`;
    rule(`${rotate}-masked`, masked, `${rotate}(x, y)`, "eq(c, add(width(c), -1))");
  }
}

/** A tagged integer is shifted down to be worked on, and up again to be kept. */
function tags(rule: Define): void {
  const inRange = "ult(c, width(c))";
  const cleared = (value: string): string => `and(${value}, shl(-1, c))`;
  for (const op of ["lshr", "ashr"]) rule(`${op}-tag`, `${op}(or(x, c), d)`, `${op}(x, d)`, "eq(lshr(c, d), 0)");
  rule("ashr-added-tag", "ashr(add(shl!(x, c), d), c)", "x", `and(${inRange}, eq(lshr(d, c), 0))`);
  rule("retag-constant", "shl(add(ashr(x, c), d), c)", `add(${cleared("x")}, shl(d, c))`, inRange);
  for (const op of ["add", "sub"])
    rule(`retag-${op}`, `shl(${op}(ashr(x, c), ashr(y, c)), c)`, `${op}(${cleared("x")}, ${cleared("y")})`, inRange);
  rule("tag-sum", "or(add(and(x, -2), c), 1)", "add(and(x, -2), add(c, 1))", "eq(and(c, 1), 0)");
  for (const cond of ["eq", "ne"])
    rule(
      `${cond}-narrowed-tag`,
      `${cond}(trunc(and(x, c)), d)`,
      `${cond}(and(x, c), zext:c(d))`,
      "eq(zext:c(trunc:d(c)), c)",
    );
}

function conversions(rule: Define): void {
  rule("zext-zext", "zext(zext(x))", "zext(x)");
  rule("sext-sext", "sext(sext(x))", "sext(x)");
  rule("sext-zext", "sext(zext(x))", "zext(x)");
  rule("sext-masked", "sext(and(x, c))", "zext(and(x, c))", "sge(c, 0)");
  rule("sext-lshr", "sext(lshr(x, c))", "zext(lshr(x, c))", "and(ne(c, 0), ult(c, width(c)))");
  rule("trunc-trunc", "trunc(trunc(x))", "trunc(x)");
  for (const extend of ["zext", "sext"]) {
    rule(`trunc-${extend}`, `trunc(${extend}(x))`, `${extend}(x)`);
    for (const op of ["add", ...BITWISE]) {
      rule(`narrow-${op}-${extend}-constant`, `trunc(${op}(${extend}(x), c))`, `${op}(${extend}(x), trunc(c))`);
      rule(`narrow-${op}-${extend}`, `trunc(${op}(${extend}(x), y))`, `${op}(${extend}(x), trunc(y))`);
    }
  }
  rule("trunc-shl-away", "trunc(shl(x, c))", "0", "and(ult(c, width(c)), eq(trunc(shl(1, c)), 0))");
  rule("trunc-mask", "trunc(and(x, c))", "trunc(x)", "eq(trunc(c), -1)");
}

function comparisons(rule: Define): void {
  for (const [cond, negation] of Object.entries(NEGATIONS)) {
    rule(`${cond}-self`, `${cond}(x, x)`, /eq|le|ge/.test(cond) ? "1" : "0");
    rule(`not-${cond}`, `xor(${cond}(x, y), 1)`, `${negation}(x, y)`);
  }
  rule("ne-false", "ne(p, 0)", "p");
  rule("eq-true", "eq(p, 1)", "p");
  rule("eq-false", "eq(p, 0)", "xor(p, 1)");
  rule("ne-true", "ne(p, 1)", "xor(p, 1)");
  rule("ult-zero", "ult(x, 0)", "0");
  rule("uge-zero", "uge(x, 0)", "1");
  rule("ugt-ones", "ugt(x, -1)", "0");
  rule("ule-ones", "ule(x, -1)", "1");
  rule("ult-one", "ult(x, 1)", "eq(x, 0)");
  rule("uge-one", "uge(x, 1)", "ne(x, 0)");
  rule("ugt-zero", "ugt(x, 0)", "ne(x, 0)");
  rule("ule-zero", "ule(x, 0)", "eq(x, 0)");

  for (const cond of Object.keys(NEGATIONS)) {
    const unsigned = cond.replace(/^s/, "u");
    rule(`${cond}-zext-constant`, `${cond}(zext(x), c)`, `${unsigned}(x, trunc(c))`, "eq(zext:c(trunc:x(c)), c)");
    rule(`${cond}-sext-constant`, `${cond}(sext(x), c)`, `${cond}(x, trunc(c))`, "eq(sext:c(trunc:x(c)), c)");
    // Every value of x is on the same side of a constant that it cannot reach.
    rule(`${cond}-zext-apart`, `${cond}(zext(x), c)`, `${cond}(0, c)`, "ne(zext:c(trunc:x(c)), c)");
    rule(`${cond}-zexts`, `${cond}(zext(x), zext(y))`, `${unsigned}(x, y)`, "eq(width(x), width(y))");
    rule(`${cond}-sexts`, `${cond}(sext(x), sext(y))`, `${cond}(x, y)`, "eq(width(x), width(y))");
    rule(`${cond}-select`, `${cond}(select(p, c, d), e)`, `select(p, ${cond}(c, e), ${cond}(d, e))`);
  }
  for (const cond of ["eq", "ne"]) {
    rule(`${cond}-difference`, `${cond}(sub(x, y), 0)`, `${cond}(x, y)`);
    rule(`${cond}-xor`, `${cond}(xor(x, c), d)`, `${cond}(x, xor(c, d))`);
    rule(`${cond}-masked-zext`, `${cond}(and(zext(x), c), 0)`, `${cond}(and(x, trunc(c)), 0)`);
    rule(
      `${cond}-one-bit`,
      `${cond}(and(x, c), c)`,
      `${cond === "eq" ? "ne" : "eq"}(and(x, c), 0)`,
      "eq(popcnt(c), 1)",
    );
  }
}

/** Two bounds on one value are one bound on its distance from the lower. */
function ranges(rule: Define): void {
  for (const s of ["s", "u"]) {
    for (const [above, low] of [
      ["ge", "c"],
      ["gt", "add(c, 1)"],
    ]) {
      for (const below of ["le", "lt"]) {
        const [lower, upper] = [`${s}${above}`, `${s}${below}`] as (keyof typeof NEGATIONS)[];
        const distance = `(sub(x, ${low}), sub(d, ${low}))`;
        rule(`within-${lower}-${upper}`, `and(${lower}(x, c), ${upper}(x, d))`, `u${below}${distance}`, `${s}lt(c, d)`);
        const outside = `or(${NEGATIONS[lower]}(x, c), ${NEGATIONS[upper]}(x, d))`;
        rule(
          `outside-${lower}-${upper}`,
          outside,
          `${NEGATIONS[below === "le" ? "ule" : "ult"]}${distance}`,
          `${s}lt(c, d)`,
        );
      }
    }
  }
}

function selects(rule: Define): void {
  rule("select-true", "select(1, x, y)", "x");
  rule("select-false", "select(0, x, y)", "y");
  rule("select-same", "select(p, x, x)", "x");
  rule("select-not", "select(xor(p, 1), x, y)", "select(p, y, x)");
  rule("select-one-zero", "select(p, 1, 0)", "zext(p)");
  rule("select-zero-one", "select(p, 0, 1)", "zext(xor(p, 1))");
  rule("select-ones-zero", "select(p, -1, 0)", "sext(p)");
  rule("select-and", "select(p, q, 0)", "and(p, q)");
  rule("select-or", "select(p, 1, q)", "or(p, q)");
  rule("select-and-not", "select(p, 0, q)", "and(xor(p, 1), q)");
  rule("select-or-not", "select(p, q, 1)", "or(xor(p, 1), q)");
  rule("select-increment", "select(p, add(x, 1), x)", "add(x, zext(p))");
  for (const sign of ["s", "u"]) {
    for (const less of [`${sign}lt`, `${sign}le`]) {
      rule(`min-${less}`, `select(${less}(x, y), x, y)`, `${sign}min(x, y)`);
      rule(`max-${less}`, `select(${less}(x, y), y, x)`, `${sign}max(x, y)`);
    }
  }
}

function addresses(rule: Define): void {
  rule("ptradd-zero", "ptradd(x, 0)", "x");
  rule("ptradd-ptradd", "ptradd(ptradd(x, c), d)", "ptradd(x, add(c, d))");
  rule("ptradd-offset-last", "ptradd(ptradd(x, c), y)", "ptradd(ptradd(x, y), c)");
  rule("ptradd-sum", "ptradd(x, add(y, c))", "ptradd(ptradd(x, y), c)");
  rule("ptradd-scaled-sum", "ptradd(x, shl(add(y, c), d))", "ptradd(ptradd(x, shl(y, d)), shl(c, d))", "ult(d, 4)");
  rule("ptradd-narrow-sum", "ptradd(x, sext(add!(y, c)))", "ptradd(x, add(sext(y), sext(c)))");
  rule(
    "ptradd-scaled-narrow-sum",
    "ptradd(x, shl(sext(add!(y, c)), d))",
    "ptradd(x, shl(add(sext:d(y), sext:d(c)), d))",
    "ult(d, 4)",
  );
  rule("ptradd-distance", "sub(bitcast(ptradd(x, y)), bitcast(x))", "y");
}
