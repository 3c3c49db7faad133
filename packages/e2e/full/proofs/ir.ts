/** What the IR's operations mean, after spec/01-ir.md. A value is a bit vector of its type's width. */
import { Fact, FloatCond, IntCond, Opcode, RmwOp, Type } from "@rucc/ir";
import { bitsOf, mnemonic, sizeOf } from "@rucc/ir/internal";
import { all, any, compareFloats, constant, variable } from "./smt.ts";

/** The code that is proved reaches memory through one address. These are the bytes there beforehand. */
export const CELL = variable("memory", 128);
export const SLOT = variable("slot", 64);
export const SYMBOL = variable("symbol", 64);

function extended(extend, operation, a, b) {
  const width = operation === "mul" ? 2 * a.width : a.width + 1;
  return a[extend](width)[operation](b[extend](width));
}

export const highProduct = (extend, a, b) => extended(extend, "mul", a, b).slice(a.width, a.width);

/** Whether the exact result differs from the wrapped one. */
export function overflows(extend, operation, a, b) {
  const exact = extended(extend, operation, a, b);
  const upper = exact.slice(a.width, exact.width - a.width);
  return upper.ne(extend === "zext" ? 0 : exact.slice(a.width - 1, 1).sext(upper.width));
}

/** What `nsw` promises. A rewrite may assume it of its pattern, and must show it of its replacement. */
function keepsSign(opcode, a, b) {
  return opcode === Opcode.Shl
    ? any(b.uge(b.width), a.shl(b).ashr(b).eq(a))
    : overflows("sext", mnemonic(opcode), a, b).not();
}

const signBit = ({ width }) => 1n << BigInt(width - 1);

/** By name, the operations that always have one definite result. */
const TOTAL = {
  ptradd: (a, b) => a.add(b),
  smulhi: (a, b) => highProduct("sext", a, b),
  umulhi: (a, b) => highProduct("zext", a, b),
  smin: (a, b) => a.slt(b).choose(a, b),
  smax: (a, b) => a.sgt(b).choose(a, b),
  umin: (a, b) => a.ult(b).choose(a, b),
  umax: (a, b) => a.ugt(b).choose(a, b),
  bswap: (a) => a.reverse(8),
  bitreverse: (a) => a.reverse(1),
  fneg: (a) => a.xor(signBit(a)),
  fabs: (a) => a.and(signBit(a) - 1n),
  copysign: (a, b) => b.withLow(a.slice(0, a.width - 1)),
  bitcast: (a) => a,
  select: (condition, a, b) => condition.eq(1).choose(a, b),
};
for (const name of ["add", "sub", "mul", "and", "or", "xor", "rotl", "rotr", "clz", "ctz", "popcnt"])
  TOTAL[name] = (a, b) => a[name](b);

function floatCondition(cond, a, b) {
  const { less, equal, greater, unordered } = compareFloats(a, b);
  const name = FloatCond[cond];
  if (name === "Ord" || name === "Uno") return name === "Ord" ? unordered.not() : unordered;
  const outcomes = {
    eq: [equal],
    ne: [less, greater],
    lt: [less],
    le: [less, equal],
    gt: [greater],
    ge: [greater, equal],
  }[name.slice(1)];
  return any(...outcomes, ...(name.startsWith("U") ? [unordered] : []));
}

/** Whether an operation rounds. Those have no meaning here, and are only tested. */
export function rounds(opcode) {
  const within = (first, last) => opcode >= first && opcode <= last;
  return (
    opcode === Opcode.Fma ||
    within(Opcode.FAdd, Opcode.FRem) ||
    within(Opcode.Sqrt, Opcode.Nearest) ||
    within(Opcode.FPromote, Opcode.FToUI)
  );
}

/** One run of some operations. */
export class Evaluation {
  /** What must hold for the behaviour to be defined, and for every result to be specified. */
  defined = [];
  specified = [];
  memory = CELL;
  accesses = [];
  /** For a `br_if` whether it takes its first edge, and for a `br_indirect` where it goes. */
  branch = undefined;

  /** `choose` gives the value of a width that an unspecified result takes. */
  constructor(choose) {
    this.choose = choose;
  }

  /** Returns the results. `type` is that of the first. */
  apply(opcode, type, variant, args) {
    const name = mnemonic(opcode);
    const [a, b] = args;
    if (name in TOTAL) return [TOTAL[name](...args)];
    if (opcode >= Opcode.Load) return this.effect(opcode, type, variant, args);
    if (name.endsWith("_overflow")) {
      const operation = name.slice(1, 4);
      return [a[operation](b), overflows(name[0] === "s" ? "sext" : "zext", operation, a, b).toBits(1)];
    }
    switch (name) {
      case "sdiv":
      case "srem":
        this.defined.push(b.ne(0), any(a.ne(signBit(a)), b.ne(-1)));
        return [a[name](b)];
      case "udiv":
      case "urem":
        this.defined.push(b.ne(0));
        return [a[name](b)];
      case "shl":
      case "lshr":
      case "ashr":
        return [this.onlyIf(b.ult(b.width), a[name](b))];
      case "clz_nonzero":
      case "ctz_nonzero":
        return [this.onlyIf(a.ne(0), a[name.slice(0, 3)]())];
      case "trunc":
      case "zext":
        return [a.zext(bitsOf(type))];
      case "sext":
        return [a.sext(bitsOf(type))];
      case "icmp":
        return [a[IntCond[variant].toLowerCase()](b).toBits(1)];
      case "fcmp":
        return [floatCondition(variant, a, b).toBits(1)];
      default:
        throw new Error(`${name} has no semantics`);
    }
  }

  onlyIf(isSpecified, value) {
    this.specified.push(isSpecified);
    return isSpecified.choose(value, this.choose(value.width));
  }

  effect(opcode, type, variant, [a, b, c]) {
    switch (mnemonic(opcode).replace(/^(volatile|atomic)_/, "")) {
      case "opaque":
        return [a];
      case "load":
        return [this.load(type, a)];
      case "store":
        this.store(a.zext(Math.max(a.width, 8)), b);
        return [];
      case "rmw": {
        const old = this.load(type, a);
        this.store(variant === RmwOp.Xchg ? b : TOTAL[RmwOp[variant].toLowerCase()](old, b), a);
        return [old];
      }
      case "cmpxchg": {
        const old = this.load(type, a);
        this.store(old.eq(b).choose(c, old), a);
        return [old, old.eq(b).toBits(1)];
      }
      case "br_if":
        this.branch = a.eq(1);
        return [];
      case "br_indirect":
        this.branch = a;
        return [];
      default:
        throw new Error(`${mnemonic(opcode)} has no semantics`);
    }
  }

  load(type, address) {
    const bytes = this.memory.slice(0, 8 * sizeOf(type));
    this.accesses.push({ kind: "load", address, width: bytes.width });
    if (type === Type.I1) this.defined.push(bytes.ule(1));
    return bytes.slice(0, bitsOf(type));
  }

  store(value, address) {
    this.accesses.push({ kind: "store", address, width: value.width });
    this.memory = this.memory.withLow(value);
  }

  /** A value of a function with one block, worked out from the parameters. */
  valueOf(func, value, known = new Map()) {
    if (!known.has(value)) known.set(value, this.compute(func, value, known));
    return known.get(value);
  }

  compute(func, value, known) {
    const [opcode, type] = [func.opcode(value), func.type(value)];
    if (opcode <= Opcode.WideConst) return constant(bitsOf(type), func.constantBits(value));
    if (opcode === Opcode.SymbolAddr) return SYMBOL.add(func.symbolOffset(value));
    if (opcode === Opcode.SlotAddr) return SLOT;
    if (opcode === Opcode.Param) return parameter(func, value);
    const args = Array.from({ length: func.argCount(value) }, (_, at) =>
      this.valueOf(func, func.arg(value, at), known),
    );
    if (opcode !== Opcode.Load && (func.facts(value) & Fact.NoSignedWrap) !== 0)
      this.defined.push(keepsSign(opcode, ...args));
    return this.apply(opcode, type, func.immediateA(value), args)[0];
  }

  /** Runs a function with one block, and returns its results. */
  run(func) {
    const known = new Map();
    const last = func.lastInst(func.entry);
    for (let inst = func.firstInst(func.entry); inst !== last; inst = func.nextInst(inst))
      this.valueOf(func, inst, known);
    return Array.from({ length: func.argCount(last) }, (_, at) => this.valueOf(func, func.arg(last, at), known));
  }
}

export function parameter(func, value) {
  return variable(`param${func.params(func.entry).indexOf(value)}`, bitsOf(func.type(value)));
}

/**
 * That a replacement does something that the original may do. There is no poison, so an unspecified result excuses only
 * what some value in its place would give. The claim tries a few such values: 0, 1, -1 and the `witnesses`.
 *
 * `agrees` runs the original in an evaluation, and returns the claim that the replacement did the same.
 */
export function refines(witnesses, agrees) {
  const cases = [...[0, 1, -1].map((value) => constant(128, value)), ...witnesses].map((witness) => {
    const original = new Evaluation((width) => witness.zext(width));
    const claim = agrees(original);
    return all(...original.defined).implies(claim);
  });
  return any(...new Set(cases));
}
