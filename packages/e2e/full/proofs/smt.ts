/** SMT-LIB terms over bit vectors. Equal terms are one object, so a formula is as large as its graph and not its tree. */

const terms = new Map();

/** A width of 0 is a Boolean. */
function term(width, head, ...args) {
  const text = args.length === 0 ? head : `(${head} ${args.map(({ name }) => name).join(" ")})`;
  if (!terms.has(text)) terms.set(text, new Term(width, text, head, args));
  return terms.get(text);
}

const sameWidth = (head) =>
  function (other) {
    return term(this.width, head, this, this.like(other));
  };
const predicate = (head) =>
  function (other) {
    return term(0, head, this, this.like(other));
  };

/** Wherever a method takes a second term, a number will do. */
class Term {
  constructor(width, text, head, args) {
    Object.assign(this, { width, text, head, args, name: args.length === 0 ? text : `t${terms.size}` });
  }

  like(other) {
    return other instanceof Term ? other : constant(this.width, other);
  }

  not() {
    return term(this.width, this.width === 0 ? "not" : "bvnot", this);
  }

  neg() {
    return term(this.width, "bvneg", this);
  }

  ne(other) {
    return this.eq(other).not();
  }

  implies(other) {
    return term(0, "=>", this, other);
  }

  choose(ifTrue, ifFalse) {
    return term(ifTrue.width, "ite", this, ifTrue, ifTrue.like(ifFalse));
  }

  /** A Boolean as 1 or 0. */
  toBits(width) {
    return this.choose(constant(width, 1), 0);
  }

  slice(lowest, width) {
    return width === this.width ? this : term(width, `(_ extract ${lowest + width - 1} ${lowest})`, this);
  }

  bit(index) {
    return this.slice(index, 1).eq(1);
  }

  sign() {
    return this.bit(this.width - 1);
  }

  /** To any width: a narrower one truncates. */
  zext(width) {
    return width <= this.width ? this.slice(0, width) : term(width, `(_ zero_extend ${width - this.width})`, this);
  }

  sext(width) {
    return width <= this.width ? this.slice(0, width) : term(width, `(_ sign_extend ${width - this.width})`, this);
  }

  withLow(low) {
    return low.width === this.width ? low : concat([low, this.slice(low.width, this.width - low.width)]);
  }

  pieces(width) {
    return Array.from({ length: this.width / width }, (_, index) => this.slice(index * width, width));
  }

  reverse(unit) {
    return concat(this.pieces(unit).reverse());
  }

  /** The width is a power of two, and the count is taken modulo it. */
  rotl(count) {
    const by = this.like(count).and(this.width - 1);
    return this.shl(by).or(this.lshr(this.like(this.width).sub(by)));
  }

  rotr(count) {
    return this.rotl(this.like(count).neg());
  }

  /** C's definition, which spares the solver from relating a divider to a multiplier. */
  urem(other) {
    return this.sub(this.udiv(other).mul(other));
  }

  srem(other) {
    return this.sub(this.sdiv(other).mul(other));
  }

  ctz() {
    const bits = this.pieces(1);
    return bits.reduceRight((above, bit, index) => bit.eq(1).choose(this.like(index), above), this.like(this.width));
  }

  clz() {
    return this.reverse(1).ctz();
  }

  popcnt() {
    if (this.width === 1) return this;
    const [low, high] = this.pieces(this.width / 2).map((half) => half.popcnt().zext(Math.log2(this.width) + 1));
    return low.add(high).zext(this.width);
  }
}

for (const name of ["add", "sub", "mul", "udiv", "sdiv", "and", "or", "xor", "shl", "lshr", "ashr"])
  Term.prototype[name] = sameWidth(`bv${name}`);
for (const name of ["ult", "ule", "ugt", "uge", "slt", "sle", "sgt", "sge"])
  Term.prototype[name] = predicate(`bv${name}`);
Term.prototype.eq = predicate("=");

export const TRUE = term(0, "true");
export const FALSE = term(0, "false");
export const all = (...claims) => (claims.length === 0 ? TRUE : term(0, "and", ...claims));
export const any = (...claims) => (claims.length === 0 ? FALSE : term(0, "or", ...claims));
export const constant = (width, value) => term(width, `(_ bv${BigInt.asUintN(width, BigInt(value))} ${width})`);
export const variable = (name, width) => Object.assign(term(width, `${name}.${width}`), { isVariable: true });

/** The lowest part comes first. */
export function concat(parts) {
  return parts.reduce((low, high) => term(low.width + high.width, "concat", high, low));
}

/** `known` maps variables to their values, and grows to hold every part. */
export function substitute(part, known) {
  if (!known.has(part)) known.set(part, term(part.width, part.head, ...part.args.map((arg) => substitute(arg, known))));
  return known.get(part);
}

/** How two floats, given as their bits, compare in the solver's own theory of IEEE 754. */
export function compareFloats(left, right) {
  const format = left.width === 32 ? "8 24" : "11 53";
  const [a, b] = [left, right].map((bits) => term(bits.width, `(_ to_fp ${format})`, bits));
  const [less, equal, greater] = ["fp.lt", "fp.eq", "fp.gt"].map((head) => term(0, head, a, b));
  return { less, equal, greater, unordered: any(term(0, "fp.isNaN", a), term(0, "fp.isNaN", b)) };
}

/** The commands that declare a formula's variables and assert it. */
export function assertion(formula) {
  const seen = new Set();
  const declarations = [];
  const bindings = [];
  const visit = (part) => {
    if (seen.has(part)) return;
    seen.add(part);
    part.args.forEach(visit);
    if (part.args.length > 0) bindings.push(`(let ((${part.name} ${part.text}))`);
    else if (part.isVariable)
      declarations.push(`(declare-const ${part.name} ${part.width === 0 ? "Bool" : `(_ BitVec ${part.width})`})`);
  };
  visit(formula);
  return `${declarations.join("")}(assert ${bindings.join("")} ${formula.name}${")".repeat(bindings.length)})`;
}
