/**
 * The selection rules for AArch64. rules/rule.ts has the notation. There are no narrow operations, so those whose result
 * depends on the bits above a narrow operand have been widened by expansion.
 */
import { FloatCond, IntCond, Opcode, Ordering, RmwOp, Type } from "@rucc/ir";
import { bitsOf, isInteger, typeName } from "@rucc/ir/internal";
import type { Feature } from "@rucc/target";
import { a64 as isa } from "@rucc/target/internal";
import type { Platform } from "../context/platform.ts";
import { address, derive, flags, type FlagsLeaf, immediate, type ImmediateLeaf, type Input } from "../rules/rule.ts";
import { op, type Operation, type Pattern, register, type Rules, type Step, Transform } from "../rules/rule.ts";
import { collect, conds, exact, type RuleList, Terms, wide } from "../rules/rule-list.ts";
import { a64, accessName, family, form, widthLetter } from "./forms.ts";

const { I1, I8, I16, I32, I64, F32, F64, F128, V128, Void } = Type;
const { Cond } = isa;
const INTEGERS = [I8, I16, I32, I64];
const WORDS = [I32, I64];
const FLOATS = [F32, F64];
const SHIFTS = Object.entries({ lsl: Opcode.Shl, lsr: Opcode.LShr, asr: Opcode.AShr });
const EXTENSIONS = Object.entries({ s: Opcode.SExt, u: Opcode.ZExt });

const onFlags = (name: string, cond: FlagsLeaf, ...inputs: Input[]): Step => ({
  kind: "step",
  forms: family(name),
  inputs: [cond, ...inputs],
});

const arithmeticImmediate = (type: Type): ImmediateLeaf =>
  immediate(type, (low, high) => isa.encodeArithmetic(low, high) !== undefined);

/** A mask, and the immediate for it. That of a narrow type has no bits above the type. */
function logicalImmediate(type: Type): [ImmediateLeaf, Input] {
  const kept = bitsOf(type) < 32 ? (1 << bitsOf(type)) - 1 : -1;
  const leaf = immediate(type, (low, high) => isa.encodeLogical(low & kept, high, wide(type)) !== undefined);
  return [leaf, bitsOf(type) < 32 ? derive(Transform.Unsigned, leaf) : leaf];
}

/** The operations whose right operand may be shifted, each under a name for its rules. */
function shiftable(type: Type): [name: string, inst: string, opcode: Opcode][] {
  const all = Object.entries({ add: Opcode.Add, sub: Opcode.Sub, and: Opcode.And, orr: Opcode.Or, eor: Opcode.Xor });
  const named = all.map(([inst, opcode]): [string, string, Opcode] => [inst, inst, opcode]);
  return type === I64 ? [...named, ["ptradd", "add", Opcode.PtrAdd]] : named;
}

function arithmetic({ rule }: RuleList): void {
  for (const type of [I1, ...INTEGERS]) {
    const { x, y, ir } = new Terms(type);
    const w = wide(type);
    const z = register(type);
    const k = arithmeticImmediate(type);
    const count = immediate(type, "count");
    const not = (value: Pattern): Operation => ir(Opcode.Xor, value, immediate(type, -1));
    const [mask, maskBits] = logicalImmediate(type);
    const power = immediate(type, "power-of-two");
    rule("negate", ir(Opcode.Sub, immediate(type, 0), x), a64(`neg_r_${w}`, x));
    if (type !== I1) {
      rule("not", not(x), a64(`mvn_r_${w}`, x));
      rule("and-not", ir(Opcode.And, x, not(y)), a64(`bic_rr_${w}`, x, y));
      rule("or-not", ir(Opcode.Or, x, not(y)), a64(`orn_rr_${w}`, x, y));
    }
    for (const [name, inst, opcode] of shiftable(type)) {
      const isSum = inst === "add" || inst === "sub";
      // A `ptradd` of such a constant is selected as an address.
      if (opcode !== Opcode.PtrAdd)
        rule(`${name}-immediate`, ir(opcode, x, isSum ? k : mask), a64(`${inst}_ri_${w}`, x, isSum ? k : maskBits));
      if (isSum && bitsOf(type) >= 32) extendedOperands(rule, type, name, inst, opcode);
      for (const [shift, shiftOpcode] of type === I1 ? [] : bitsOf(type) < 32 ? SHIFTS.slice(0, 1) : SHIFTS)
        rule(`${name}-${shift}`, ir(opcode, x, ir(shiftOpcode, y, count)), a64(`${inst}_${shift}_${w}`, x, y, count));
      if (isSum && type !== I1) {
        rule(
          `${name}-power`,
          ir(opcode, x, ir(Opcode.Mul, y, power)),
          a64(`${inst}_lsl_${w}`, x, y, derive(Transform.Log2, power)),
        );
        rule(`${name}-product`, ir(opcode, x, ir(Opcode.Mul, y, z)), a64(`m${inst}_${w}`, y, z, x));
      }
      rule(name, ir(opcode, x, y), a64(`${inst}_rr_${w}`, x, y));
    }
    rule("mul-power", ir(Opcode.Mul, x, power), a64(`lsl_ri_${w}`, x, derive(Transform.Log2, power)));
    for (const shift of type === I1 ? [] : [1, 2, 3, 4])
      rule(
        `mul-${2 ** shift + 1}`,
        ir(Opcode.Mul, x, immediate(type, 2 ** shift + 1)),
        a64(`add_lsl_${w}`, x, x, shift),
      );
    for (const [sign, extend] of type === I64 ? EXTENSIONS : []) {
      const [left, right] = [register(I32), register(I32)];
      rule(`${sign}mull`, ir(Opcode.Mul, ir(extend, left), ir(extend, right)), a64(`${sign}mull`, left, right));
    }
    rule("mul", ir(Opcode.Mul, x, y), a64(`mul_rr_${w}`, x, y));
  }
}

/** A sum whose right operand is extended on the way, and shifted by up to 4. */
function extendedOperands(rule: RuleList["rule"], type: Type, name: string, inst: string, opcode: Opcode): void {
  const { x, ir } = new Terms(type);
  for (const [sign, extend] of EXTENSIONS) {
    for (const from of INTEGERS.filter((narrower) => bitsOf(narrower) < bitsOf(type))) {
      const y = register(from);
      const extension = `${sign}xt${widthLetter(from)}`;
      const sum = (shift: number): Step => a64(`${inst}_${extension}_${exact(type)}`, x, y, shift);
      rule(`${name}-${extension}`, ir(opcode, x, ir(extend, y)), sum(0));
      for (const shift of [1, 2, 3, 4])
        rule(
          `${name}-${extension}-${shift}`,
          ir(opcode, x, ir(Opcode.Shl, ir(extend, y), immediate(type, shift))),
          sum(shift),
        );
    }
  }
}

function bits({ rule }: RuleList): void {
  for (const type of INTEGERS) {
    const { x, ir } = new Terms(type);
    const w = wide(type);
    const k = immediate(type, "count");
    const count = register(type, w - 1);
    for (const from of INTEGERS.filter((narrower) => bitsOf(narrower) < bitsOf(type) && bitsOf(type) >= 32)) {
      const excess = (): ImmediateLeaf => immediate(type, w - exact(from));
      rule(
        `spread-sign-${exact(from)}`,
        ir(Opcode.AShr, ir(Opcode.Shl, x, excess()), excess()),
        a64(`sxt${widthLetter(from)}_${w}`, x),
      );
    }
    for (const [name, opcode] of bitsOf(type) < 32 ? SHIFTS.slice(0, 1) : SHIFTS) {
      rule(`${name}-immediate`, ir(opcode, x, k), a64(`${name}_ri_${w}`, x, k));
      rule(name, ir(opcode, x, count), a64(`${name}_rr_${w}`, x, count));
    }
    const trailing = a64(`clz_r_${w}`, a64(`rbit_r_${w}`, x));
    rule("ctz-nonzero", ir(Opcode.CtzNonzero, x), trailing);
    if (type === I16) rule("bswap", ir(Opcode.Bswap, x), a64("rev16_r_32", x));
    if (bitsOf(type) < 32) continue;
    rule("rotr-immediate", ir(Opcode.Rotr, x, k), a64(`extr_${w}`, x, x, k));
    rule("rotl-immediate", ir(Opcode.Rotl, x, k), a64(`extr_${w}`, x, x, derive(Transform.Complement, k)));
    rule("rotr", ir(Opcode.Rotr, x, count), a64(`ror_rr_${w}`, x, count));
    rule("rotl", ir(Opcode.Rotl, x, count), a64(`ror_rr_${w}`, x, a64(`neg_r_${w}`, count)));
    rule("ctz", ir(Opcode.Ctz, x), trailing);
    rule("clz", ir(Opcode.Clz, x), a64(`clz_r_${w}`, x));
    rule("clz-nonzero", ir(Opcode.ClzNonzero, x), a64(`clz_r_${w}`, x));
    rule("bswap", ir(Opcode.Bswap, x), a64(`rev_r_${w}`, x));
    rule("bitreverse", ir(Opcode.BitReverse, x), a64(`rbit_r_${w}`, x));
  }
}

function words({ rule }: RuleList): void {
  for (const type of WORDS) {
    const { x, y, ir } = new Terms(type);
    const w = exact(type);
    for (const [sign, quotient, remainder] of [
      ["s", Opcode.SDiv, Opcode.SRem],
      ["u", Opcode.UDiv, Opcode.URem],
    ] as const) {
      const division = a64(`${sign}div_rr_${w}`, x, y);
      rule(`${sign}div`, ir(quotient, x, y), division);
      rule(`${sign}rem`, ir(remainder, x, y), a64(`msub_${w}`, division, y, x));
    }
    for (const [name, opcode, cond] of [
      ["smin", Opcode.SMin, "lt"],
      ["smax", Opcode.SMax, "gt"],
      ["umin", Opcode.UMin, "lo"],
      ["umax", Opcode.UMax, "hi"],
    ] as const) {
      rule(name, ir(opcode, x, y), a64(`csel_rr_${cond}_${w}`, a64(`cmp_rr_${w}`, x, y), x, y));
    }
    rule("sadd-overflow", ir(Opcode.SAddOverflow, x, y), a64(`adds_rr_${w}`, x, y), a64("cset_vs"));
    rule("uadd-overflow", ir(Opcode.UAddOverflow, x, y), a64(`adds_rr_${w}`, x, y), a64("cset_hs"));
    rule("ssub-overflow", ir(Opcode.SSubOverflow, x, y), a64(`subs_rr_${w}`, x, y), a64("cset_vs"));
    rule("usub-overflow", ir(Opcode.USubOverflow, x, y), a64(`subs_rr_${w}`, x, y), a64("cset_lo"));
    if (type === I32) continue;
    rule("smulhi", ir(Opcode.SMulHi, x, y), a64("smulh", x, y));
    rule("umulhi", ir(Opcode.UMulHi, x, y), a64("umulh", x, y));
  }
}

function checksums({ rule }: RuleList, features: readonly Feature[]): void {
  for (const type of features.includes("crc") ? INTEGERS : []) {
    const [sum, data] = [register(I32), register(type)];
    for (const [name, opcode] of Object.entries({ crc32: Opcode.Crc32, crc32c: Opcode.Crc32c }))
      rule(`${name}-${typeName(type)}`, op(opcode, I32, [sum, data]), a64(`${name}_${exact(type)}`, sum, data));
  }
}

function extensions({ rule }: RuleList): void {
  for (const type of INTEGERS) {
    const w = wide(type);
    const bit = register(I1);
    const compare = flags(true);
    rule("zext-compare", op(Opcode.ZExt, type, [compare]), onFlags("cset_*", compare));
    rule("sext-compare", op(Opcode.SExt, type, [compare]), onFlags(`csetm_*_${w}`, compare));
    rule("zext-i1", op(Opcode.ZExt, type, [bit]), a64("and_ri_32", bit, 1));
    rule("sext-i1", op(Opcode.SExt, type, [bit]), a64(`sbfx_${w}`, bit, isa.bitField(0, 1)));
    for (const from of INTEGERS.filter((narrower) => bitsOf(narrower) < bitsOf(type))) {
      const { x, at, loaded } = new Terms(from);
      const [name, n] = [typeName(from), exact(from)];
      rule(`zext-load-${name}`, op(Opcode.ZExt, type, [loaded]), a64(`ldr_${n}`, at));
      rule(
        `zext-${name}`,
        op(Opcode.ZExt, type, [x]),
        a64(from === I32 ? "mov_r_32" : `uxt${widthLetter(from)}_32`, x),
      );
      rule(`sext-load-${name}`, op(Opcode.SExt, type, [loaded]), a64(`ldrs_${n}_${w}`, at));
      rule(`sext-${name}`, op(Opcode.SExt, type, [x]), a64(`sxt${widthLetter(from)}_${w}`, x));
    }
  }
}

function floats({ rule }: RuleList): void {
  const { FAbs, FNeg, Sqrt, Ceil, Floor, FTrunc, Nearest } = Opcode;
  for (const type of FLOATS) {
    const { x, y, ir } = new Terms(type);
    const w = exact(type);
    const [int, other] = type === F32 ? [I32, F64] : [I64, F32];
    for (const [name, opcode] of Object.entries({
      fadd: Opcode.FAdd,
      fsub: Opcode.FSub,
      fmul: Opcode.FMul,
      fdiv: Opcode.FDiv,
    }))
      rule(name, ir(opcode, x, y), a64(`${name}_${w}`, x, y));
    for (const [name, opcode] of Object.entries({
      fabs: FAbs,
      fneg: FNeg,
      fsqrt: Sqrt,
      frintp: Ceil,
      frintm: Floor,
      frintz: FTrunc,
      frinti: Nearest,
    }))
      rule(name, ir(opcode, x), a64(`${name}_${w}`, x));
    const z = register(type);
    rule("fma", ir(Opcode.Fma, x, y, z), a64(`fmadd_${w}`, x, y, z));
    const magnitude = a64(`from_fpr_${w}`, a64(`fabs_${w}`, x));
    const sign = a64(`lsr_ri_${w}`, a64(`from_fpr_${w}`, y), w - 1);
    rule("copysign", ir(Opcode.CopySign, x, y), a64(`to_fpr_${w}`, a64(`orr_lsl_${w}`, magnitude, sign, w - 1)));
    const source = register(other);
    rule("convert", ir(type === F64 ? Opcode.FPromote : Opcode.FDemote, source), a64(`fcvt_${exact(other)}`, source));
    for (const word of WORDS) {
      const n = register(word);
      for (const [letter, toFloat, toInteger] of [
        ["s", Opcode.SIToF, Opcode.FToSI],
        ["u", Opcode.UIToF, Opcode.FToUI],
      ] as const) {
        rule(`${letter}itof-${typeName(word)}`, ir(toFloat, n), a64(`${letter}cvtf_${exact(word)}_${w}`, n));
        rule(`fto${letter}i-${typeName(type)}`, op(toInteger, word, [x]), a64(`fcvtz${letter}_${exact(word)}_${w}`, x));
      }
    }
    const pattern = register(int);
    rule("bitcast", ir(Opcode.Bitcast, pattern), a64(`to_fpr_${w}`, pattern));
    rule("bitcast", op(Opcode.Bitcast, int, [x]), a64(`from_fpr_${w}`, x));
  }
}

function memory({ rule }: RuleList): void {
  for (const type of [I1, ...INTEGERS, ...FLOATS, F128, V128]) {
    const { x, y, at, loaded, ir } = new Terms(type);
    const name = accessName(type);
    const stored = type === I1 ? a64("and_ri_32", x, 1) : x;
    rule("load", loaded, a64(`ldr_${name}`, at));
    rule("volatile-load", ir(Opcode.VolatileLoad, at), a64(`ldr_volatile_${name}`, at));
    if (exact(type) < 128)
      rule("store-zero", ir(Opcode.Store, immediate(type, 0), at), a64(`str_z_${exact(type)}`, at));
    rule("store", ir(Opcode.Store, x, at), a64(`str_${name}`, stored, at));
    rule("volatile-store", ir(Opcode.VolatileStore, x, at), a64(`str_volatile_${name}`, stored, at));
    if (!INTEGERS.includes(type)) continue;

    // Whatever is not relaxed both acquires and releases, which is enough for every ordering.
    const p = register(I64);
    const rmw = (variant: RmwOp): Operation => op(Opcode.AtomicRmw, type, [p, x], variant);
    rule("atomic-load-relaxed", op(Opcode.AtomicLoad, type, [at], Ordering.Relaxed), a64(`ldr_volatile_${name}`, at));
    rule("atomic-load", ir(Opcode.AtomicLoad, p), a64(`ldar_${name}`, p));
    rule(
      "atomic-store-relaxed",
      op(Opcode.AtomicStore, type, [x, at], Ordering.Relaxed),
      a64(`str_volatile_${name}`, x, at),
    );
    rule("atomic-store", ir(Opcode.AtomicStore, x, p), a64(`stlr_${name}`, x, p));
    rule("atomic-xchg", rmw(RmwOp.Xchg), a64(`swap_${name}`, p, x));
    rule("atomic-add", rmw(RmwOp.Add), a64(`fetch_add_${name}`, p, x));
    rule("atomic-sub", rmw(RmwOp.Sub), a64(`fetch_add_${name}`, p, a64(`neg_r_${wide(type)}`, x)));
    rule("cmpxchg", ir(Opcode.CmpXchg, p, x, y), a64(`compare_swap_${name}`, p, x, y), a64("cset_eq"));
  }
  const at = address();
  rule("fence", op(Opcode.Fence, Void, []), a64("dmb"));
  rule("barrier", op(Opcode.Barrier, Void, []));
  // Most cores take no time over `yield`.
  rule("pause", op(Opcode.Pause, Void, []), a64("isb"));
  rule("breakpoint", op(Opcode.Breakpoint, Void, []), a64("brk"));
  for (const type of [I1, I8, I16, I32, I64, F32, F64, F128, V128]) {
    const { x, ir } = new Terms(type);
    rule("opaque", ir(Opcode.Opaque, x), a64(isInteger(type) ? `mov_r_${wide(type)}` : "fmov_r", x));
  }
  rule("lifetime-start", op(Opcode.LifetimeStart, Void, []));
  rule("lifetime-end", op(Opcode.LifetimeEnd, Void, []));
  rule("prefetch", op(Opcode.Prefetch, Void, [at]), a64("prfm", at));
}

function selects({ rule }: RuleList): void {
  const cond = flags();
  const bools = new Terms(I1);
  rule("select-and", bools.ir(Opcode.Select, bools.x, bools.y, immediate(I1, 0)), a64("and_rr_32", bools.x, bools.y));
  rule("select-or", bools.ir(Opcode.Select, bools.x, immediate(I1, 1), bools.y), a64("orr_rr_32", bools.x, bools.y));
  for (const type of [I1, ...INTEGERS, ...FLOATS]) {
    const { x, y, ir } = new Terms(type);
    const w = wide(type);
    if (INTEGERS.includes(type)) {
      rule("select-or-zero", ir(Opcode.Select, cond, x, immediate(type, 0)), onFlags(`csel_rz_*_${w}`, cond, x));
      rule("select-zero-or", ir(Opcode.Select, cond, immediate(type, 0), y), onFlags(`csel_zr_*_${w}`, cond, y));
    }
    rule(
      "select",
      ir(Opcode.Select, cond, x, y),
      onFlags(FLOATS.includes(type) ? `fcsel_*_${w}` : `csel_rr_*_${w}`, cond, x, y),
    );
  }
}

function branches({ rule }: RuleList): void {
  for (const type of INTEGERS) {
    const { x, ir } = new Terms(type);
    const bit = immediate(type, "one-bit");
    const branch = (name: string, cond: IntCond, value: Pattern, constant: number, step: Step): void => {
      const compare = op(Opcode.Icmp, type, [value, immediate(type, constant)], cond);
      rule(`branch-${name}-${typeName(type)}`, op(Opcode.BrIf, Void, [compare]), step);
    };
    branch("bit-clear", IntCond.Eq, ir(Opcode.And, x, bit), 0, a64("tbz", x, derive(Transform.Log2, bit)));
    branch("bit-set", IntCond.Ne, ir(Opcode.And, x, bit), 0, a64("tbnz", x, derive(Transform.Log2, bit)));
    branch("negative", IntCond.Slt, x, 0, a64("tbnz", x, exact(type) - 1));
    branch("not-negative", IntCond.Sgt, x, -1, a64("tbz", x, exact(type) - 1));
    if (bitsOf(type) < 32) continue;
    branch("zero", IntCond.Eq, x, 0, a64(`cbz_${exact(type)}`, x));
    branch("not-zero", IntCond.Ne, x, 0, a64(`cbnz_${exact(type)}`, x));
  }
  const [compare, target] = [flags(), register(I64)];
  rule("branch", op(Opcode.BrIf, Void, [compare]), onFlags("b_*", compare));
  rule("branch-indirect", op(Opcode.BrIndirect, Void, [target]), a64("br", target));
  rule("jump", op(Opcode.Jump, Void, []), a64("b"));
  rule("trap", op(Opcode.Trap, Void, []), a64("udf"));
  rule("unreachable", op(Opcode.Unreachable, Void, []), a64("unreachable"));
}

function conditions({ condition }: RuleList): void {
  const { Eq, Slt, Sgt, Ult, Ugt } = IntCond;
  const direct = conds([[Eq, Cond.Eq], [Slt, Cond.Lt], [Sgt, Cond.Gt], [Ult, Cond.Lo], [Ugt, Cond.Hi]]); // prettier-ignore
  const swapped = conds([[Eq, Cond.Eq], [Slt, Cond.Gt], [Sgt, Cond.Lt], [Ult, Cond.Hi], [Ugt, Cond.Lo]]); // prettier-ignore
  const equality = conds([[Eq, Cond.Eq]]);
  for (const type of INTEGERS) {
    const { x, y, ir } = new Terms(type);
    const w = wide(type);
    const k = arithmeticImmediate(type);
    const [mask, maskBits] = logicalImmediate(type);
    const against = (value: Pattern, constant: number): Operation => ir(Opcode.Icmp, value, immediate(type, constant));
    condition("test-immediate", against(ir(Opcode.And, x, mask), 0), equality, a64(`tst_ri_${w}`, x, maskBits));
    if (bitsOf(type) < 32) {
      const [sign, all] = [a64("tst_ri_32", x, 2 ** (exact(type) - 1)), a64("tst_ri_32", x, 2 ** exact(type) - 1)];
      condition("zero", against(x, 0), equality, all);
      condition("negative", against(x, 0), conds([[Slt, Cond.Ne]]), sign);
      condition("not-negative", against(x, -1), conds([[Sgt, Cond.Eq]]), sign);
      continue;
    }
    condition("test", against(ir(Opcode.And, x, y), 0), equality, a64(`tst_rr_${w}`, x, y));
    condition("compare-immediate", ir(Opcode.Icmp, x, k), direct, a64(`cmp_ri_${w}`, x, k));
    condition("compare-immediate-first", ir(Opcode.Icmp, k, x), swapped, a64(`cmp_ri_${w}`, x, k));
    condition("compare", ir(Opcode.Icmp, x, y), direct, a64(`cmp_rr_${w}`, x, y));
  }

  // A NaN sets the carry and overflow flags.
  const { Oeq, Olt, Ogt, Ole, Oge, Ord } = FloatCond;
  const ordered = conds([[Oeq, Cond.Eq], [Olt, Cond.Mi], [Ogt, Cond.Gt], [Ole, Cond.Ls], [Oge, Cond.Ge], [Ord, Cond.Vc]]); // prettier-ignore
  for (const type of FLOATS) {
    const { x, y, ir } = new Terms(type);
    condition("compare-zero", ir(Opcode.Fcmp, x, immediate(type, 0)), ordered, a64(`fcmp_rz_${exact(type)}`, x));
    condition("compare", ir(Opcode.Fcmp, x, y), ordered, a64(`fcmp_rr_${exact(type)}`, x, y));
  }
}

export function createRules({ features }: Pick<Platform, "features">): Rules {
  return {
    values: collect([arithmetic, bits, words, checksums, extensions, floats, memory, selects, branches], features),
    flags: {
      conditions: collect([conditions], features),
      test: { form: form("tst_ri_32"), immediate: 1, cond: Cond.Ne },
      setFromFlags: family("cset_*"),
    },
  };
}
