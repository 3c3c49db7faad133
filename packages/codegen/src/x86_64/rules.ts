/** The selection rules for x86-64. rules/rule.ts has the notation. */
import { FloatCond, IntCond, Opcode, Ordering, RmwOp, Type } from "@rucc/ir";
import { bitsOf, mnemonic, typeName } from "@rucc/ir/internal";
import type { Feature } from "@rucc/target";
import { Cond } from "@rucc/target/internal";
import type { Platform } from "../context/platform.ts";
import { address, derive, flags, type FlagsLeaf, immediate, type Input, literal, op } from "../rules/rule.ts";
import { type Operation, type Pattern, register, type Rules, second, type Step, Transform } from "../rules/rule.ts";
import { collect, conds, exact, type RuleList, Terms, wide } from "../rules/rule-list.ts";
import { family, form, moveName, ROUNDING_MODES, x64 } from "./forms.ts";

const { I1, I8, I16, I32, I64, F32, F64, F128, V128, Void } = Type;
const INTEGERS = [I8, I16, I32, I64];
const WORDS = [I32, I64];
const FLOATS = [F32, F64];

const onFlags = (name: string, cond: FlagsLeaf, ...inputs: Input[]): Step => ({
  kind: "step",
  forms: family(name),
  inputs: [cond, ...inputs],
});

const ALU = Object.entries({ add: Opcode.Add, sub: Opcode.Sub, and: Opcode.And, or: Opcode.Or, xor: Opcode.Xor });
const SHIFTS = Object.entries({
  shl: Opcode.Shl,
  shr: Opcode.LShr,
  sar: Opcode.AShr,
  rol: Opcode.Rotl,
  ror: Opcode.Rotr,
});

/** What later processors do better. They come first, since their patterns are the longer. */
function extended({ rule }: RuleList, features: readonly Feature[]): void {
  for (const type of WORDS) {
    const { x, y, ir } = new Terms(type);
    const w = exact(type);
    const ones = immediate(type, -1);
    if (features.includes("popcnt")) rule("popcnt", ir(Opcode.Popcnt, x), x64(`popcnt_rr_${w}`, x));
    for (const opcode of features.includes("lzcnt") ? [Opcode.Clz, Opcode.ClzNonzero] : [])
      rule(`lzcnt-${mnemonic(opcode)}`, ir(opcode, x), x64(`lzcnt_rr_${w}`, x));
    if (!features.includes("bmi")) continue;
    rule("tzcnt", ir(Opcode.Ctz, x), x64(`tzcnt_rr_${w}`, x));
    rule("clear-lowest", ir(Opcode.And, ir(Opcode.Add, x, ones), x), x64(`blsr_rr_${w}`, x));
    rule("and-not", ir(Opcode.And, ir(Opcode.Xor, x, ones), y), x64(`andn_rrr_${w}`, x, y));
  }
  for (const type of features.includes("sse4.2") ? INTEGERS : []) {
    const [sum, data] = [register(I32), register(type)];
    rule(`crc32c-${typeName(type)}`, op(Opcode.Crc32c, I32, [sum, data]), x64(`crc32_rr_${exact(type)}`, sum, data));
  }
  for (const [type, s] of [
    [F32, "ss"],
    [F64, "sd"],
  ] as const) {
    const { x, y, ir } = new Terms(type);
    const z = register(type);
    if (features.includes("fma")) rule("fma", ir(Opcode.Fma, x, y, z), x64(`vfmadd231${s}`, z, x, y));
    for (const [opcode, mode] of features.includes("sse4.1") ? ROUNDING_MODES : [])
      rule(mnemonic(opcode), ir(opcode, x), x64(`round${s}`, x, x, mode));
  }
}

function arithmetic({ rule }: RuleList, features: readonly Feature[]): void {
  for (const type of [I1, ...INTEGERS]) {
    const { x, y, k, at, loaded, ir } = new Terms(type);
    const w = wide(type);
    const power = immediate(type, "power-of-two");
    const positive = immediate(type, "positive");
    rule("negate", ir(Opcode.Sub, immediate(type, 0), x), x64(`neg_r_${w}`, x));
    if (type !== I1) {
      rule("increment", ir(Opcode.Add, x, immediate(type, 1)), x64(`inc_r_${w}`, x));
      rule("decrement", ir(Opcode.Add, x, immediate(type, -1)), x64(`dec_r_${w}`, x));
      rule("not", ir(Opcode.Xor, x, immediate(type, -1)), x64(`not_r_${w}`, x));
    }
    if (bitsOf(type) > 8) rule("low-byte", ir(Opcode.And, x, immediate(type, 0xff)), x64("movzx_rr_8", x));
    if (bitsOf(type) > 16) rule("low-word", ir(Opcode.And, x, immediate(type, 0xffff)), x64("movzx_rr_16", x));
    if (type === I64) rule("and-positive", ir(Opcode.And, x, positive), x64("and_ri_32", x, positive));
    for (const [name, opcode] of ALU) {
      rule(`${name}-immediate`, ir(opcode, x, k), x64(`${name}_ri_${w}`, x, k));
      if (bitsOf(type) >= 32) rule(`${name}-load`, ir(opcode, x, loaded), x64(`${name}_rm_${w}`, x, at));
      rule(name, ir(opcode, x, y), x64(`${name}_rr_${w}`, x, y));
    }
    rule("mul-power", ir(Opcode.Mul, x, power), x64(`shl_ri_${w}`, x, derive(Transform.Log2, power)));
    rule("mul-immediate", ir(Opcode.Mul, x, k), x64(`imul_rri_${w}`, x, k));
    if (bitsOf(type) >= 32) rule("mul-load", ir(Opcode.Mul, x, loaded), x64(`imul_rm_${w}`, x, at));
    rule("mul", ir(Opcode.Mul, x, y), x64(`imul_rr_${w}`, x, y));
  }

  for (const type of INTEGERS) {
    const { x, y, k, ir } = new Terms(type);
    const w = exact(type);
    const count = register(type, wide(type) - 1);
    for (const from of [8, 16, 32].filter((narrower) => narrower < w && bitsOf(type) >= 32)) {
      const spread = ir(Opcode.AShr, ir(Opcode.Shl, x, immediate(type, w - from)), immediate(type, w - from));
      rule(`spread-sign-${from}`, spread, x64(`movsx_rr_${from}_${w}`, x));
    }
    rule("double", ir(Opcode.Shl, x, immediate(type, 1)), x64(`add_rr_${wide(type)}`, x, x));
    for (const [name, opcode] of SHIFTS) {
      const width = opcode === Opcode.Shl ? wide(type) : w;
      rule(`${name}-immediate`, ir(opcode, x, k), x64(`${name}_ri_${width}`, x, derive(Transform.ShiftCount, k)));
      const takesAnyCount = features.includes("bmi2") && width >= 32 && name.startsWith("s");
      rule(name, ir(opcode, x, count), x64(takesAnyCount ? `${name}x_rrr_${width}` : `${name}_rr_${width}`, x, count));
    }
    for (const [name, opcode, cond] of [
      ["smin", Opcode.SMin, "g"],
      ["smax", Opcode.SMax, "l"],
      ["umin", Opcode.UMin, "a"],
      ["umax", Opcode.UMax, "b"],
    ] as const) {
      rule(name, ir(opcode, x, y), x64(`cmov_${cond}_${wide(type)}`, x64(`cmp_rr_${w}`, x, y), x, y));
    }
    for (const [opcode, name, set] of [
      [Opcode.SAddOverflow, "add", "set_o"],
      [Opcode.UAddOverflow, "add", "set_b"],
      [Opcode.SSubOverflow, "sub", "set_o"],
      [Opcode.USubOverflow, "sub", "set_b"],
    ] as const) {
      const stem = mnemonic(opcode).replace("_", "-");
      rule(`${stem}-immediate`, ir(opcode, x, k), x64(`${name}_ri_${w}`, x, k), x64(set));
      rule(stem, ir(opcode, x, y), x64(`${name}_rr_${w}`, x, y), x64(set));
    }
    rule("ctz", ir(Opcode.CtzNonzero, x), x64(`tzcnt_rr_${wide(type)}`, x));
    if (type !== I8) rule("bswap", ir(Opcode.Bswap, x), type === I16 ? x64("rol_ri_16", x, 8) : x64(`bswap_r_${w}`, x));
  }

  for (const type of WORDS) {
    const { x, y, ir } = new Terms(type);
    const w = exact(type);
    const power = immediate(type, "power-of-two");
    const signed = x64(`idiv_r_${w}`, x, x64(`sign_${w}`, x), y);
    const unsigned = x64(`div_r_${w}`, x, x64("zero"), y);
    rule("udiv-power", ir(Opcode.UDiv, x, power), x64(`shr_ri_${w}`, x, derive(Transform.Log2, power)));
    rule("urem-power", ir(Opcode.URem, x, power), x64(`and_ri_${w}`, x, derive(Transform.MinusOne, power)));
    rule("sdiv", ir(Opcode.SDiv, x, y), signed);
    rule("srem", ir(Opcode.SRem, x, y), second(signed));
    rule("udiv", ir(Opcode.UDiv, x, y), unsigned);
    rule("urem", ir(Opcode.URem, x, y), second(unsigned));
    rule("smulhi", ir(Opcode.SMulHi, x, y), second(x64(`imul_r_${w}`, x, y)));
    rule("umulhi", ir(Opcode.UMulHi, x, y), second(x64(`mul_r_${w}`, x, y)));
    rule("smul-overflow", ir(Opcode.SMulOverflow, x, y), x64(`imul_rr_${w}`, x, y), x64("set_o"));
    rule("umul-overflow", ir(Opcode.UMulOverflow, x, y), x64(`mul_r_${w}`, x, y), x64("set_o"));
    if (!features.includes("lzcnt"))
      rule("clz", ir(Opcode.ClzNonzero, x), x64("xor_ri_32", x64(`bsr_rr_${w}`, x), w - 1));
  }
}

function extensions({ rule }: RuleList): void {
  for (const type of INTEGERS) {
    const w = wide(type);
    const bit = register(I1);
    const compare = flags(true);
    const set = onFlags("set_low_*", compare, x64("zero"));
    rule("zext-compare", op(Opcode.ZExt, type, [compare]), set);
    rule("sext-compare", op(Opcode.SExt, type, [compare]), x64(`neg_r_${w}`, set));
    rule("zext-i1", op(Opcode.ZExt, type, [bit]), x64("and_ri_32", bit, 1));
    rule("sext-i1", op(Opcode.SExt, type, [bit]), x64(`neg_r_${w}`, x64("and_ri_32", bit, 1)));
    for (const from of INTEGERS.filter((narrower) => bitsOf(narrower) < bitsOf(type))) {
      const { x, at, loaded } = new Terms(from);
      const [name, n] = [typeName(from), exact(from)];
      const zero = from === I32 ? "mov" : "movzx";
      rule(`zext-load-${name}`, op(Opcode.ZExt, type, [loaded]), x64(`${zero}_rm_${n}`, at));
      rule(`zext-${name}`, op(Opcode.ZExt, type, [x]), x64(`${zero}_rr_${n}`, x));
      rule(`sext-load-${name}`, op(Opcode.SExt, type, [loaded]), x64(`movsx_rm_${n}_${w}`, at));
      rule(`sext-${name}`, op(Opcode.SExt, type, [x]), x64(`movsx_rr_${n}_${w}`, x));
    }
  }
}

function floats({ rule }: RuleList): void {
  for (const type of FLOATS) {
    const { x, y, at, loaded, ir } = new Terms(type);
    const w = exact(type);
    const [int, other] = type === F32 ? [I32, F64] : [I64, F32];
    for (const [name, opcode] of Object.entries({
      fadd: Opcode.FAdd,
      fsub: Opcode.FSub,
      fmul: Opcode.FMul,
      fdiv: Opcode.FDiv,
    })) {
      rule(`${name}-load`, ir(opcode, x, loaded), x64(`${name}_rm_${w}`, x, at));
      rule(name, ir(opcode, x, y), x64(`${name}_rr_${w}`, x, y));
    }
    const signBit = 1n << BigInt(w - 1);
    const sign = x64(`fmov_rm_${w}`, literal(signBit));
    const magnitude = x64("fand_rr", x, x64(`fmov_rm_${w}`, literal(signBit - 1n)));
    rule("fneg", ir(Opcode.FNeg, x), x64("fxor_rr", x, sign));
    rule("fabs", ir(Opcode.FAbs, x), magnitude);
    rule("copysign", ir(Opcode.CopySign, x, y), x64("for_rr", magnitude, x64("fand_rr", y, sign)));
    rule("sqrt", ir(Opcode.Sqrt, x), x64(`sqrt_rr_${w}`, x, x));

    const source = register(other);
    const converted = x64(`fconvert_rr_${exact(other)}`, source, source);
    rule("convert", ir(type === F64 ? Opcode.FPromote : Opcode.FDemote, source), converted);
    for (const word of WORDS) {
      const n = register(word);
      rule(`sitof-${typeName(word)}`, ir(Opcode.SIToF, n), x64(`sitof_${exact(word)}_${w}`, x64("fzero"), n));
      rule(`ftosi-${typeName(type)}`, op(Opcode.FToSI, word, [x]), x64(`ftosi_${w}_${exact(word)}`, x));
    }
    const bits = register(int);
    rule("bitcast", ir(Opcode.Bitcast, bits), x64(`to_xmm_${w}`, bits));
    rule("bitcast", op(Opcode.Bitcast, int, [x]), x64(`from_xmm_${w}`, x));

    // No one condition code means equal and ordered, so these two get their value as a mask, and branch twice.
    for (const [name, cond, predicate, jump] of [
      ["oeq", FloatCond.Oeq, 0, "jcc_e_and_np"],
      ["une", FloatCond.Une, 4, "jcc_ne_or_p"],
    ] as const) {
      const compare = op(Opcode.Fcmp, type, [x, y], cond);
      rule(name, compare, x64("from_xmm_32", x64(`fcmp_rri_${w}`, x, y, predicate)));
      rule(`branch-${name}-${typeName(type)}`, op(Opcode.BrIf, Void, [compare]), x64(`ucomi_rr_${w}`, x, y), x64(jump));
    }
  }
}

function memory({ rule }: RuleList): void {
  for (const type of [I1, ...INTEGERS, ...FLOATS, F128, V128]) {
    const { x, y, k, at, loaded, ir } = new Terms(type);
    const w = exact(type);
    const isInteger = INTEGERS.includes(type);
    const load = x64(moveName(type, "rm"), at);
    const store = x64(moveName(type, "mr"), type === I1 ? x64("and_ri_32", x, 1) : x, at);
    rule("load", loaded, load);
    rule("opaque", ir(Opcode.Opaque, x), x64(isInteger || type === I1 ? `mov_rr_${wide(type)}` : "fmov_rr", x));
    rule("volatile-load", ir(Opcode.VolatileLoad, at), load);
    for (const [name, step] of isInteger ? Object.entries({ inc: 1, dec: -1 }) : []) {
      rule(
        `${name}-memory`,
        ir(Opcode.Store, ir(Opcode.Add, loaded, immediate(type, step)), at),
        x64(`${name}_m_${w}`, at),
      );
    }
    for (const [name, opcode] of isInteger ? ALU : []) {
      rule(`${name}-memory-immediate`, ir(Opcode.Store, ir(opcode, loaded, k), at), x64(`${name}_mi_${w}`, at, k));
      rule(`${name}-memory`, ir(Opcode.Store, ir(opcode, loaded, x), at), x64(`${name}_mr_${w}`, x, at));
    }
    if (w < 128) rule("store-immediate", ir(Opcode.Store, k, at), x64(`mov_mi_${w}`, at, k));
    rule("store", ir(Opcode.Store, x, at), store);
    rule("volatile-store", ir(Opcode.VolatileStore, x, at), store);
    if (!isInteger) continue;

    // x86 orders everything but a store before a later load.
    const exchange = x64(`xchg_mr_${w}`, x, at);
    const rmw = (variant: RmwOp): Operation => op(Opcode.AtomicRmw, type, [at, x], variant);
    rule("atomic-load", ir(Opcode.AtomicLoad, at), load);
    rule("atomic-store-seq-cst", op(Opcode.AtomicStore, type, [x, at], Ordering.SeqCst), exchange);
    rule("atomic-store", ir(Opcode.AtomicStore, x, at), store);
    rule("atomic-xchg", rmw(RmwOp.Xchg), exchange);
    rule("atomic-add", rmw(RmwOp.Add), x64(`xadd_mr_${w}`, x, at));
    rule("atomic-sub", rmw(RmwOp.Sub), x64(`xadd_mr_${w}`, x64(`neg_r_${wide(type)}`, x), at));
    rule("cmpxchg", ir(Opcode.CmpXchg, at, x, y), x64(`cmpxchg_mr_${w}`, x, y, at), x64("set_e"));
  }
  const at = address();
  rule("fence-seq-cst", op(Opcode.Fence, Void, [], Ordering.SeqCst), x64("mfence"));
  rule("fence", op(Opcode.Fence, Void, []));
  rule("barrier", op(Opcode.Barrier, Void, []));
  rule("breakpoint", op(Opcode.Breakpoint, Void, []), x64("int3"));
  rule("pause", op(Opcode.Pause, Void, []), x64("pause"));
  rule("lifetime-start", op(Opcode.LifetimeStart, Void, []));
  rule("lifetime-end", op(Opcode.LifetimeEnd, Void, []));
  rule("prefetch", op(Opcode.Prefetch, Void, [at]), x64("prefetch", at));
}

function control({ rule }: RuleList): void {
  const cond = flags();
  const bits = new Terms(I1);
  rule("select-and", bits.ir(Opcode.Select, bits.x, bits.y, immediate(I1, 0)), x64("and_rr_32", bits.x, bits.y));
  rule("select-or", bits.ir(Opcode.Select, bits.x, immediate(I1, 1), bits.y), x64("or_rr_32", bits.x, bits.y));
  for (const type of [I1, ...INTEGERS]) {
    const { x, y, ir } = new Terms(type);
    rule("select", ir(Opcode.Select, cond, x, y), onFlags(`cmov_*_${wide(type)}`, cond, y, x));
  }
  for (const type of FLOATS) {
    const { x, y, ir } = new Terms(type);
    const w = exact(type);
    // These give their second operand unless the first is strictly beyond it, just as the select does.
    for (const [name, strict, mirrored] of [
      ["min", FloatCond.Olt, FloatCond.Ogt],
      ["max", FloatCond.Ogt, FloatCond.Olt],
    ] as const) {
      const extreme = x64(`f${name}_rr_${w}`, x, y);
      rule(name, ir(Opcode.Select, op(Opcode.Fcmp, type, [x, y], strict), x, y), extreme);
      rule(`${name}-mirrored`, ir(Opcode.Select, op(Opcode.Fcmp, type, [y, x], mirrored), x, y), extreme);
    }
    const chosen = onFlags(`cmov_*_${w}`, cond, x64(`from_xmm_${w}`, y), x64(`from_xmm_${w}`, x));
    rule("select", ir(Opcode.Select, cond, x, y), x64(`to_xmm_${w}`, chosen));
  }
  const target = register(I64);
  rule("branch", op(Opcode.BrIf, Void, [cond]), onFlags("jcc_*", cond));
  rule("branch-indirect", op(Opcode.BrIndirect, Void, [target]), x64("jmp_r", target));
  rule("jump", op(Opcode.Jump, Void, []), x64("jmp"));
  rule("trap", op(Opcode.Trap, Void, []), x64("ud2"));
  rule("unreachable", op(Opcode.Unreachable, Void, []), x64("unreachable"));
}

function conditions({ condition }: RuleList): void {
  const { Eq, Slt, Sgt, Ult, Ugt } = IntCond;
  const direct = conds([[Eq, Cond.E], [Slt, Cond.L], [Sgt, Cond.G], [Ult, Cond.B], [Ugt, Cond.A]]); // prettier-ignore
  const swapped = conds([[Eq, Cond.E], [Slt, Cond.G], [Sgt, Cond.L], [Ult, Cond.A], [Ugt, Cond.B]]); // prettier-ignore
  const isClear = conds([[Eq, Cond.Ae]]);
  for (const type of INTEGERS) {
    const { x, y, k, at, loaded, ir } = new Terms(type);
    const w = exact(type);
    // `test` leaves the flags as a compare of its result with zero would.
    const isZero = (value: Pattern): Operation => ir(Opcode.Icmp, value, immediate(type, 0));
    if (bitsOf(type) >= 32) {
      const one = immediate(type, 1);
      const index = register(type, w - 1);
      const bit = x64(`bt_rr_${w}`, x, index);
      condition("test-shifted", isZero(ir(Opcode.And, ir(Opcode.LShr, x, index), one)), isClear, bit);
      condition("test-bit", isZero(ir(Opcode.And, ir(Opcode.Shl, one, index), x)), isClear, bit);
    }
    condition("test-load-immediate", isZero(ir(Opcode.And, loaded, k)), direct, x64(`test_mi_${w}`, at, k));
    condition("test-immediate", isZero(ir(Opcode.And, x, k)), direct, x64(`test_ri_${w}`, x, k));
    condition("test", isZero(ir(Opcode.And, x, y)), direct, x64(`test_rr_${w}`, x, y));
    condition("compare-load-immediate", ir(Opcode.Icmp, loaded, k), direct, x64(`cmp_mi_${w}`, at, k));
    condition("compare-zero", isZero(x), direct, x64(`test_rr_${w}`, x, x));
    condition("compare-immediate", ir(Opcode.Icmp, x, k), direct, x64(`cmp_ri_${w}`, x, k));
    condition("compare-immediate-first", ir(Opcode.Icmp, k, x), swapped, x64(`cmp_ri_${w}`, x, k));
    condition("compare-load", ir(Opcode.Icmp, x, loaded), direct, x64(`cmp_rm_${w}`, x, at));
    condition("compare-load-first", ir(Opcode.Icmp, loaded, x), direct, x64(`cmp_mr_${w}`, x, at));
    condition("compare", ir(Opcode.Icmp, x, y), direct, x64(`cmp_rr_${w}`, x, y));
  }

  // A NaN sets the zero, parity and carry flags, so "above" is ordered and "below" is not.
  const { Ogt, Oge, Olt, Ole, One, Ord } = FloatCond;
  const above = conds([[Ogt, Cond.A], [Oge, Cond.Ae], [One, Cond.Ne], [Ord, Cond.Np]]); // prettier-ignore
  const below = conds([[Olt, Cond.A], [Ole, Cond.Ae]]); // prettier-ignore
  for (const type of FLOATS) {
    const { x, y, at, loaded, ir } = new Terms(type);
    const w = exact(type);
    condition("compare-load", ir(Opcode.Fcmp, x, loaded), above, x64(`ucomi_rm_${w}`, x, at));
    condition("compare", ir(Opcode.Fcmp, x, y), above, x64(`ucomi_rr_${w}`, x, y));
    condition("compare-swapped", ir(Opcode.Fcmp, x, y), below, x64(`ucomi_rr_${w}`, y, x));
  }
}

export function createRules({ features }: Pick<Platform, "features">): Rules {
  return {
    values: collect([extended, arithmetic, extensions, floats, memory, control], features),
    flags: {
      conditions: collect([conditions], features),
      test: { form: form("test_ri_8"), immediate: 1, cond: Cond.Ne },
      setFromFlags: family("set_*"),
    },
  };
}
