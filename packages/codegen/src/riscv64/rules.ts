/**
 * The selection rules for RISC-V. rules/rule.ts has the notation.
 *
 * There are no flags, so a compare is an operand of the branch or the select that tests it. Expansion has widened every
 * compare to 64 bits. A bitwise rule does to a whole register what the same operation would at 64 bits.
 */
import { FloatCond, IntCond, Opcode, Ordering, RmwOp, Type } from "@rucc/ir";
import { bitsOf, isFloat, typeName } from "@rucc/ir/internal";
import { rv as isa } from "@rucc/target/internal";
import { derive, immediate, type ImmediateLeaf, type Input, op, type Operation, type Pattern } from "../rules/rule.ts";
import { register, type Rules, type Step, Transform } from "../rules/rule.ts";
import { collect, type RuleList, Terms } from "../rules/rule-list.ts";
import { loadName, rv, sizeLetter, storeName } from "./forms.ts";

const { I1, I8, I16, I32, I64, F32, F64, Void } = Type;
const INTEGERS = [I8, I16, I32, I64];
const WORDS = [I32, I64];
const FLOATS = [F32, F64];
const SHIFTS = Object.entries({ sll: Opcode.Shl, srl: Opcode.LShr, sra: Opcode.AShr });

/** What ends the name of an instruction that computes in 32 bits. Narrower types take either. */
const suffix = (type: Type): string => (type === I32 ? "w" : "");
const small = (type: Type): ImmediateLeaf => immediate(type, isa.isSmall);
const smallNegated = (type: Type): ImmediateLeaf =>
  immediate(type, (low, high) => high === low >> 31 && low > -2048 && low <= 2048);
const flipped = (bit: Step): Step => rv("xori", bit, 1);

function arithmetic({ rule }: RuleList): void {
  for (const type of [I1, ...INTEGERS]) {
    const { x, y, ir } = new Terms(type);
    const w = suffix(type);
    const [k, negated, power] = [small(type), smallNegated(type), immediate(type, "power-of-two")];
    rule("add-immediate", ir(Opcode.Add, x, k), rv(`addi${w}`, x, k));
    rule("add", ir(Opcode.Add, x, y), rv(`add${w}`, x, y));
    rule("negate", ir(Opcode.Sub, immediate(type, 0), x), rv(`neg${w}`, x));
    rule("sub-immediate", ir(Opcode.Sub, x, negated), rv(`addi${w}`, x, derive(Transform.Negate, negated)));
    rule("sub", ir(Opcode.Sub, x, y), rv(`sub${w}`, x, y));
    rule("mul-power", ir(Opcode.Mul, x, power), rv(`slli${w}`, x, derive(Transform.Log2, power)));
    for (const shift of type === I1 ? [] : [1, 2, 3])
      rule(
        `mul-${2 ** shift + 1}`,
        ir(Opcode.Mul, x, immediate(type, 2 ** shift + 1)),
        rv(`add${w}`, rv("slli", x, shift), x),
      );
    rule("mul", ir(Opcode.Mul, x, y), rv(`mul${w}`, x, y));
    for (const [name, opcode] of Object.entries({ and: Opcode.And, or: Opcode.Or, xor: Opcode.Xor })) {
      rule(`${name}-immediate`, ir(opcode, x, k), rv(`${name}i`, x, k));
      if (opcode === Opcode.And && bitsOf(type) >= 16) {
        const mask = immediate(type, "low-ones");
        const zeros = derive(Transform.LeadingZeros, mask);
        rule("and-low-ones", ir(opcode, x, mask), rv("srli", rv("slli", x, zeros), zeros));
      }
      rule(name, ir(opcode, x, y), rv(name, x, y));
    }
  }
  const { x, y, ir } = new Terms(I64);
  rule("ptradd", ir(Opcode.PtrAdd, x, y), rv("add", x, y));
  rule("smulhi", ir(Opcode.SMulHi, x, y), rv("mulh", x, y));
  rule("umulhi", ir(Opcode.UMulHi, x, y), rv("mulhu", x, y));
  for (const type of WORDS) {
    const terms = new Terms(type);
    for (const [name, opcode] of Object.entries({
      div: Opcode.SDiv,
      divu: Opcode.UDiv,
      rem: Opcode.SRem,
      remu: Opcode.URem,
    }))
      rule(name, terms.ir(opcode, terms.x, terms.y), rv(name + suffix(type), terms.x, terms.y));
  }
}

function shifts({ rule }: RuleList): void {
  // An index that is extended and scaled takes no more than one that is only extended.
  for (const from of [I16, I32]) {
    const index = register(from);
    const spare = 64 - bitsOf(from);
    for (const count of [1, 2, 3, 4]) {
      const scaled = op(Opcode.Shl, I64, [op(Opcode.ZExt, I64, [index]), immediate(I64, count)]);
      rule(`scale-${typeName(from)}-${count}`, scaled, rv("srli", rv("slli", index, spare), spare - count));
    }
  }
  for (const type of INTEGERS) {
    const { x, ir } = new Terms(type);
    const w = type === I64 ? "" : "w";
    const [k, count] = [immediate(type, "count"), register(type, type === I64 ? 63 : 31)];
    for (const [name, opcode] of bitsOf(type) < 32 ? SHIFTS.slice(0, 1) : SHIFTS) {
      rule(`${name}-immediate`, ir(opcode, x, k), rv(`${name}i${suffix(type)}`, x, k));
      rule(name, ir(opcode, x, count), rv(name + w, x, count));
    }
  }
}

/** Each fills the whole register, whatever type it extends to. */
function extensions({ rule }: RuleList): void {
  for (const type of INTEGERS) {
    const bit = register(I1);
    rule("zext-i1", op(Opcode.ZExt, type, [bit]), rv("andi", bit, 1));
    rule("sext-i1", op(Opcode.SExt, type, [bit]), rv("neg", rv("andi", bit, 1)));
    for (const from of INTEGERS.filter((narrower) => bitsOf(narrower) < bitsOf(type))) {
      const { x, at, loaded } = new Terms(from);
      const [name, spare] = [typeName(from), 64 - bitsOf(from)];
      const upAndDown = (shift: string): Step => rv(shift, rv("slli", x, spare), spare);
      rule(`zext-load-${name}`, op(Opcode.ZExt, type, [loaded]), rv(`l${sizeLetter(from)}u`, at));
      rule(`zext-${name}`, op(Opcode.ZExt, type, [x]), from === I8 ? rv("andi", x, 0xff) : upAndDown("srli"));
      rule(`sext-load-${name}`, op(Opcode.SExt, type, [loaded]), rv(`l${sizeLetter(from)}`, at));
      rule(`sext-${name}`, op(Opcode.SExt, type, [x]), from === I32 ? rv("sext_w", x) : upAndDown("srai"));
    }
  }
}

function compares({ rule }: RuleList): void {
  const { x, y } = new Terms(I64);
  const [k, negated, zero] = [small(I64), smallNegated(I64), immediate(I64, 0)];
  const compare = (name: string, cond: IntCond, right: Pattern, result: Step): void => {
    rule(name, op(Opcode.Icmp, I64, [x, right], cond), result);
  };
  for (const [name, cond, test] of [
    ["eq", IntCond.Eq, "seqz"],
    ["ne", IntCond.Ne, "snez"],
  ] as const) {
    compare(`${name}-zero`, cond, zero, rv(test, x));
    compare(`${name}-immediate`, cond, negated, rv(test, rv("addi", x, derive(Transform.Negate, negated))));
    compare(name, cond, y, rv(test, rv("xor", x, y)));
  }
  compare("positive", IntCond.Sgt, zero, rv("sgtz", x));
  for (const [sign, less, greater] of [
    ["", IntCond.Slt, IntCond.Sgt],
    ["u", IntCond.Ult, IntCond.Ugt],
  ] as const) {
    compare(`lt${sign}-immediate`, less, k, rv(`slti${sign}`, x, k));
    compare(`lt${sign}`, less, y, rv(`slt${sign}`, x, y));
    compare(`ge${sign}-immediate`, less ^ 1, k, flipped(rv(`slti${sign}`, x, k)));
    compare(`ge${sign}`, less ^ 1, y, flipped(rv(`slt${sign}`, x, y)));
    compare(`gt${sign}`, greater, y, rv(`slt${sign}`, y, x));
    compare(`le${sign}`, greater ^ 1, y, flipped(rv(`slt${sign}`, y, x)));
  }
}

/** Each condition that a branch can test: a name, its pattern, the instruction's own name for it, and its operands. */
function tests(): (readonly [string, Pattern, string, ...Input[]])[] {
  const { x, y } = new Terms(I64);
  const bit = register(I1);
  const { Eq, Ne, Slt, Sge, Sgt, Sle, Ult, Uge, Ugt, Ule } = IntCond;
  const against = (cond: IntCond, right: Pattern): Operation => op(Opcode.Icmp, I64, [x, right], cond);
  const ofZero = Object.entries({ eqz: Eq, nez: Ne, ltz: Slt, gez: Sge, gtz: Sgt, lez: Sle });
  const direct = Object.entries({ eq: Eq, ne: Ne, lt: Slt, ge: Sge, ltu: Ult, geu: Uge });
  const swapped = Object.entries({ lt: Sgt, ge: Sle, ltu: Ugt, geu: Ule });
  return [
    ...ofZero.map(([name, cond]) => [name, against(cond, immediate(I64, 0)), name, x] as const),
    ["above-minus-one", against(Sgt, immediate(I64, -1)), "gez", x],
    ["below-one", against(Slt, immediate(I64, 1)), "lez", x],
    ...direct.map(([name, cond]) => [name, against(cond, y), name, x, y] as const),
    ...swapped.map(([name, cond]) => [`${name}-swapped`, against(cond, y), name, y, x] as const),
    ["bit", bit, "nez", rv("andi", bit, 1)],
  ];
}

function branches({ rule }: RuleList): void {
  for (const [name, condition, test, ...operands] of tests()) {
    rule(`branch-${name}`, op(Opcode.BrIf, Void, [condition]), rv(`b${test}`, ...operands));
    for (const type of [I1, ...INTEGERS, ...FLOATS]) {
      const { x, y, ir } = new Terms(type);
      rule(
        `select-${name}`,
        ir(Opcode.Select, condition, x, y),
        rv(`${isFloat(type) ? "f" : ""}keep_${test}`, x, y, ...operands),
      );
    }
  }
  const target = register(I64);
  rule("branch-indirect", op(Opcode.BrIndirect, Void, [target]), rv("jr", target));
  rule("jump", op(Opcode.Jump, Void, []), rv("j"));
  rule("trap", op(Opcode.Trap, Void, []), rv("unimp"));
  rule("unreachable", op(Opcode.Unreachable, Void, []), rv("unreachable"));
}

function floats({ rule }: RuleList): void {
  for (const type of FLOATS) {
    const { x, y, ir } = new Terms(type);
    const z = register(type);
    const [f, int, other] = type === F32 ? (["s", I32, F64] as const) : (["d", I64, F32] as const);
    const binary = {
      fadd: Opcode.FAdd,
      fsub: Opcode.FSub,
      fmul: Opcode.FMul,
      fdiv: Opcode.FDiv,
      fsgnj: Opcode.CopySign,
    };
    for (const [name, opcode] of Object.entries(binary)) rule(name, ir(opcode, x, y), rv(`${name}_${f}`, x, y));
    rule("fneg", ir(Opcode.FNeg, x), rv(`fsgnjn_${f}`, x, x));
    rule("fabs", ir(Opcode.FAbs, x), rv(`fsgnjx_${f}`, x, x));
    rule("fsqrt", ir(Opcode.Sqrt, x), rv(`fsqrt_${f}`, x));
    rule("fma", ir(Opcode.Fma, x, y, z), rv(`fmadd_${f}`, x, y, z));
    const [source, pattern] = [register(other), register(int)];
    rule(
      "convert",
      ir(type === F64 ? Opcode.FPromote : Opcode.FDemote, source),
      rv(type === F64 ? "fcvt_d_s" : "fcvt_s_d", source),
    );
    rule("bitcast", ir(Opcode.Bitcast, pattern), rv(`fmv_${sizeLetter(type)}_x`, pattern));
    rule("bitcast", op(Opcode.Bitcast, int, [x]), rv(`fmv_x_${sizeLetter(type)}`, x));
    for (const word of WORDS) {
      const n = register(word);
      for (const [sign, toFloat, toInteger] of [
        ["", Opcode.SIToF, Opcode.FToSI],
        ["u", Opcode.UIToF, Opcode.FToUI],
      ] as const) {
        const name = (word === I32 ? "w" : "l") + sign;
        rule(`from-${name}`, ir(toFloat, n), rv(`fcvt_${f}_${name}`, n));
        rule(`${typeName(type)}-to-${name}`, op(toInteger, word, [x]), rv(`fcvt_${name}_${f}`, x));
      }
    }

    // Each instruction gives 0 for a NaN, so the unordered conditions are the negations of these.
    const [equal, less, atMost] = ["feq", "flt", "fle"].map((name) => (a: Input, b: Input) => rv(`${name}_${f}`, a, b));
    for (const [name, cond, holds] of [
      ["oeq", FloatCond.Oeq, equal(x, y)],
      ["olt", FloatCond.Olt, less(x, y)],
      ["ogt", FloatCond.Ogt, less(y, x)],
      ["ole", FloatCond.Ole, atMost(x, y)],
      ["oge", FloatCond.Oge, atMost(y, x)],
      ["one", FloatCond.One, rv("or", less(x, y), less(y, x))],
      ["ord", FloatCond.Ord, rv("and", equal(x, x), equal(y, y))],
    ] as const) {
      rule(name, op(Opcode.Fcmp, type, [x, y], cond), holds);
      rule(`not-${name}`, op(Opcode.Fcmp, type, [x, y], cond ^ 1), flipped(holds));
    }
  }
}

function memory({ rule }: RuleList): void {
  for (const type of [I1, ...INTEGERS, ...FLOATS]) {
    const { x, at, loaded, ir } = new Terms(type);
    const stored = type === I1 ? rv("andi", x, 1) : x;
    rule("load", loaded, rv(loadName(type), at));
    rule("volatile-load", ir(Opcode.VolatileLoad, at), rv(loadName(type), at));
    rule("store-zero", ir(Opcode.Store, immediate(type, 0), at), rv(`s${sizeLetter(type)}_zero`, at));
    rule("store", ir(Opcode.Store, x, at), rv(storeName(type), stored, at));
    rule("volatile-store", ir(Opcode.VolatileStore, x, at), rv(storeName(type), stored, at));
    rule("opaque", ir(Opcode.Opaque, x), rv(isFloat(type) ? "fmv" : "mv", x));
  }
  rule("barrier", op(Opcode.Barrier, Void, []));
  rule("pause", op(Opcode.Pause, Void, []), rv("pause"));
  rule("breakpoint", op(Opcode.Breakpoint, Void, []), rv("ebreak"));
  rule("lifetime-start", op(Opcode.LifetimeStart, Void, []));
  rule("lifetime-end", op(Opcode.LifetimeEnd, Void, []));
}

function atomics({ rule }: RuleList): void {
  const { Xchg, Add, And, Or, Xor, SMin, SMax, UMin, UMax } = RmwOp;
  const operations = { swap: Xchg, add: Add, and: And, or: Or, xor: Xor, min: SMin, max: SMax, minu: UMin, maxu: UMax };
  for (const type of INTEGERS) {
    const { x, y, at, ir } = new Terms(type);
    const [p, size] = [register(I64), sizeLetter(type)];
    rule("atomic-load-relaxed", op(Opcode.AtomicLoad, type, [at], Ordering.Relaxed), rv(loadName(type), at));
    rule("atomic-load", ir(Opcode.AtomicLoad, p), rv(`l${size}_atomic`, p));
    rule("atomic-store-relaxed", op(Opcode.AtomicStore, type, [x, at], Ordering.Relaxed), rv(storeName(type), x, at));
    rule("atomic-store", ir(Opcode.AtomicStore, x, p), rv(`s${size}_atomic`, p, x));
    if (!WORDS.includes(type)) continue;
    const rmw = (variant: RmwOp): Operation => op(Opcode.AtomicRmw, type, [p, x], variant);
    for (const [name, variant] of Object.entries(operations))
      rule(`atomic-${name}`, rmw(variant), rv(`amo${name}_${size}`, p, x));
    rule("atomic-sub", rmw(RmwOp.Sub), rv(`amoadd_${size}`, p, rv("neg", x)));
    const expected = type === I32 ? rv("sext_w", x) : x;
    const old = rv(`compare_swap_${size}`, p, expected, y);
    rule("cmpxchg", ir(Opcode.CmpXchg, p, x, y), old, rv("seqz", rv("xor", old, expected)));
  }
  rule("fence", op(Opcode.Fence, Void, []), rv("fence"));
}

export function createRules(): Rules {
  return { values: collect([arithmetic, shifts, extensions, compares, branches, floats, memory, atomics], undefined) };
}
