/** The rules for NEON. What has none is expanded. */
import { FloatCond, IntCond, Opcode, Type } from "@rucc/ir";
import { bitsOf, INT_CONDS, isInteger, laneCount, laneOf, maskOf, sizeOf, VECTOR_BYTES } from "@rucc/ir/internal";
import { VECTOR_TYPES } from "@rucc/ir/internal";
import { aarch64 } from "@rucc/target";
import { immediate, type Input, lanes, op, register, type Rule, type Step } from "../rules/rule.ts";
import { collect, exact, type RuleList, Terms } from "../rules/rule-list.ts";
import { interleaving, type Shuffle, shuffleOf, shuffleRules } from "../rules/shuffle.ts";
import { a64 } from "./forms.ts";

const { I32, I8x16, I16x8, I32x4, I64x2, F32x4, F64x2 } = Type;
/** By the logarithm of a lane's size, what ends the name of an instruction. */
const LANES = ["16b", "8h", "4s", "2d"];
const INTEGERS = [I8x16, I16x8, I32x4, I64x2];

const lanesName = (type: Type): string => LANES[Math.log2(sizeOf(laneOf(type)))];
const exists = (name: string): boolean => aarch64.instructions().find(name) !== undefined;

function integers({ rule }: RuleList): void {
  const { Add, Sub, Mul, SMin, SMax, UMin, UMax, SAddSat, UAddSat, SSubSat, USubSat, UAvg } = Opcode;
  const sized = {
    ...{ add: Add, sub: Sub, mul: Mul, smin: SMin, smax: SMax, umin: UMin, umax: UMax, urhadd: UAvg },
    ...{ sqadd: SAddSat, uqadd: UAddSat, sqsub: SSubSat, uqsub: USubSat },
  };
  for (const type of INTEGERS) {
    const { x, y, ir } = new Terms(type);
    const t = lanesName(type);
    const [not, negated] = [ir(Opcode.Xor, x, lanes(type, [-1n])), ir(Sub, lanes(type, [0n]), x)];
    rule("and-not", ir(Opcode.And, not, y), a64("bic_16b", y, x));
    rule("not", not, a64("mvn_16b", x));
    rule("negate", negated, a64(`neg_${t}`, x));
    if (type !== I64x2) rule("abs", ir(SMax, x, negated), a64(`abs_${t}`, x));
    for (const [name, opcode] of Object.entries({ and: Opcode.And, orr: Opcode.Or, eor: Opcode.Xor }))
      rule(name, ir(opcode, x, y), a64(`${name}_16b`, x, y));
    for (const [name, opcode] of Object.entries(sized))
      if (exists(`${name}_${t}`)) rule(name, ir(opcode, x, y), a64(`${name}_${t}`, x, y));
    for (const [name, opcode] of Object.entries({ clz: Opcode.Clz, cnt: Opcode.Popcnt }))
      if (exists(`${name}_${t}`)) rule(name, ir(opcode, x), a64(`${name}_${t}`, x));
    const { Eq, Sgt, Sge, Ugt, Uge } = IntCond;
    for (const [name, cond] of Object.entries({ cmeq: Eq, cmgt: Sgt, cmge: Sge, cmhi: Ugt, cmhs: Uge })) {
      rule(name, op(Opcode.VIcmp, type, [x, y], cond), a64(`${name}_${t}`, x, y));
      if (cond !== Eq)
        rule(`${name}-swapped`, op(Opcode.VIcmp, type, [x, y], INT_CONDS[cond].mirrored), a64(`${name}_${t}`, y, x));
    }
  }
  const [bytes, words] = [new Terms(I8x16), new Terms(I16x8)];
  const products = ["smull_8h", "smull2_8h"].map((name) => a64(name, words.x, words.y));
  rule("dot", words.ir(Opcode.Dot, words.x, words.y), a64("addp_4s", ...products));
  rule("swizzle", bytes.ir(Opcode.Swizzle, bytes.x, bytes.y), a64("tbl_16b", bytes.x, bytes.y));
}

/** A shift by a register goes right if its count is negative, and reads only the low byte of each lane. */
function shifts({ rule }: RuleList): void {
  for (const type of INTEGERS) {
    const { x, y, ir } = new Terms(type);
    const t = lanesName(type);
    const [k, n] = [immediate(I32, (low) => low >= 1 && low < bitsOf(laneOf(type))), register(I32)];
    for (const [name, ofAll, ofEach, byRegister] of [
      ["shl", Opcode.VShl, Opcode.Shl, "ushl"],
      ["ushr", Opcode.VLShr, Opcode.LShr, "ushl"],
      ["sshr", Opcode.VAShr, Opcode.AShr, "sshl"],
    ] as const) {
      const by = (counts: Input): Step =>
        a64(`${byRegister}_${t}`, x, name === "shl" ? counts : a64("neg_16b", counts));
      rule(`${name}-immediate`, ir(ofAll, x, k), a64(`${name}_${t}`, x, k));
      rule(`${name}-all`, ir(ofAll, x, n), by(a64("dup_r_16b", n)));
      rule(name, ir(ofEach, x, y), by(y));
    }
  }
}

function resizing({ rule }: RuleList): void {
  for (const [size, type] of INTEGERS.slice(0, 3).entries()) {
    const { x, y, ir } = new Terms(type);
    const [t, wide] = [LANES[size], new Terms(INTEGERS[size + 1])];
    for (const [sign, high, ...halves] of [
      ["s", Opcode.SMulHi, Opcode.SExtLow, Opcode.SExtHigh],
      ["u", Opcode.UMulHi, Opcode.ZExtLow, Opcode.ZExtHigh],
    ] as const) {
      const products = ["", "2"].map((two) => a64(`${sign}mull${two}_${t}`, x, y));
      rule(`${sign}mulhi`, ir(high, x, y), a64(`uzp2_${t}`, ...products));
      for (const [half, two] of ["", "2"].entries()) {
        rule(`${sign}xtl${two}`, ir(halves[half], x), a64(`${sign}xtl${two}_${t}`, x));
        rule(`${sign}mull${two}`, wide.ir(Opcode.Mul, ir(halves[half], x), ir(halves[half], y)), products[half]);
      }
    }
    rule("narrow", wide.ir(Opcode.Narrow, wide.x, wide.y), a64(`uzp1_${t}`, wide.x, wide.y));
    for (const [name, opcode] of size < 2
      ? Object.entries({ sqxtn: Opcode.SNarrowSat, sqxtun: Opcode.UNarrowSat })
      : [])
      rule(
        name,
        wide.ir(opcode, wide.x, wide.y),
        a64(`${name}2_${LANES[size + 1]}`, a64(`${name}_${LANES[size + 1]}`, wide.x), wide.y),
      );
  }
  // There is no product of qwords, so it is made from those of their halves.
  const longs = new Terms(I64x2);
  const [[xLow, xHigh], [yLow, yHigh]] = [longs.x, longs.y].map((each) =>
    ["uzp1_4s", "uzp2_4s"].map((name) => a64(name, each, each)),
  );
  const crossed = a64("add_2d", a64("umull_4s", xLow, yHigh), a64("umull_4s", xHigh, yLow));
  rule(
    "mul",
    longs.ir(Opcode.Mul, longs.x, longs.y),
    a64("add_2d", a64("shl_2d", crossed, 32), a64("umull_4s", xLow, yLow)),
  );
  const [singles, doubles] = [new Terms(F32x4), new Terms(F64x2)];
  rule("promote-low", singles.ir(Opcode.FPromoteLow, singles.x), a64("fcvtl_4s", singles.x));
  rule("promote-high", singles.ir(Opcode.FPromoteHigh, singles.x), a64("fcvtl2_4s", singles.x));
  rule(
    "narrow",
    doubles.ir(Opcode.Narrow, doubles.x, doubles.y),
    a64("fcvtn2_2d", a64("fcvtn_2d", doubles.x), doubles.y),
  );
}

function floats({ rule }: RuleList): void {
  const { FAbs, FNeg, Sqrt, Ceil, Floor, FTrunc, Nearest } = Opcode;
  const unary = { fabs: FAbs, fneg: FNeg, fsqrt: Sqrt, frintp: Ceil, frintm: Floor, frintz: FTrunc, frinti: Nearest };
  const { Oeq, Ogt, Oge, Olt, Ole } = FloatCond;
  for (const type of [F32x4, F64x2]) {
    const { x, y, ir } = new Terms(type);
    const [t, z, whole] = [lanesName(type), register(type), new Terms(maskOf(type))];
    for (const [name, opcode] of Object.entries({
      fadd: Opcode.FAdd,
      fsub: Opcode.FSub,
      fmul: Opcode.FMul,
      fdiv: Opcode.FDiv,
    }))
      rule(name, ir(opcode, x, y), a64(`${name}_${t}`, x, y));
    for (const [name, opcode] of Object.entries(unary)) rule(name, ir(opcode, x), a64(`${name}_${t}`, x));
    rule("fma", ir(Opcode.Fma, x, y, z), a64(`fmla_${t}`, z, x, y));
    for (const [name, cond] of Object.entries({ fcmeq: Oeq, fcmgt: Ogt, fcmge: Oge }))
      rule(name, op(Opcode.VFcmp, type, [x, y], cond), a64(`${name}_${t}`, x, y));
    for (const [name, cond] of Object.entries({ fcmgt: Olt, fcmge: Ole }))
      rule(`${name}-swapped`, op(Opcode.VFcmp, type, [x, y], cond), a64(`${name}_${t}`, y, x));
    for (const [sign, toFloat, toInteger] of [
      ["s", Opcode.SIToF, Opcode.FToSI],
      ["u", Opcode.UIToF, Opcode.FToUI],
    ] as const) {
      rule(`${sign}itof`, ir(toFloat, whole.x), a64(`${sign}cvtf_${t}`, whole.x));
      rule(`fto${sign}i`, whole.ir(toInteger, x), a64(`fcvtz${sign}_${t}`, x));
    }
  }
}

function moves({ rule }: RuleList): void {
  for (const type of VECTOR_TYPES) {
    const { x, y, at, loaded, ir } = new Terms(type);
    const [t, mask, scalar] = [lanesName(type), register(maskOf(type)), new Terms(laneOf(type))];
    const k = immediate(I32, (low) => low >= 0 && low < laneCount(type));
    const isInt = isInteger(scalar.type);
    rule("load", loaded, a64("ldr_128", at));
    rule("volatile-load", ir(Opcode.VolatileLoad, at), a64("ldr_volatile_128", at));
    rule("store", ir(Opcode.Store, x, at), a64("str_128", x, at));
    rule("volatile-store", ir(Opcode.VolatileStore, x, at), a64("str_volatile_128", x, at));
    rule("opaque", ir(Opcode.Opaque, x), a64("fmov_r", x));
    rule("bitselect", ir(Opcode.BitSelect, mask, x, y), a64("bsl_16b", mask, x, y));
    rule("splat", ir(Opcode.Splat, scalar.x), isInt ? a64(`dup_r_${t}`, scalar.x) : a64(`dup_${t}`, scalar.x, 0));
    rule("extract", ir(Opcode.ExtractLane, x, k), a64(`${isInt ? "umov" : "dup_scalar"}_${t}`, x, k));
    const alone = ir(Opcode.InsertLane, lanes(type, [0n]), scalar.loaded, immediate(I32, 0));
    if (exact(scalar.type) >= 32) rule("load-alone", alone, a64(`ldr_f${exact(scalar.type)}`, scalar.at));
    rule("insert", ir(Opcode.InsertLane, x, scalar.x, k), a64(`${isInt ? "ins_r" : "ins"}_${t}`, x, scalar.x, k));
  }
}

export function shuffles(): Shuffle[] {
  const all = LANES.flatMap((t, log) => {
    const [size, count] = [1 << log, VECTOR_BYTES >> log];
    return [
      shuffleOf(`dup_${t}`, "one", size, (_, choice) => choice, count),
      ...[16, 32, 64].map((bits) => shuffleOf(`rev${bits}_${t}`, "one", size, (lane) => lane ^ (bits / 8 / size - 1))),
      ...[0, 1].flatMap((odd) => [
        interleaving(`zip${odd + 1}_${t}`, size, odd),
        shuffleOf(`uzp${odd + 1}_${t}`, "two", size, (lane) => 2 * lane + odd),
        shuffleOf(`trn${odd + 1}_${t}`, "two", size, (lane) => (lane % 2) * count + (lane & ~1) + odd),
      ]),
    ];
  });
  return [
    ...all.filter(({ name }) => exists(name)),
    shuffleOf("ext_16b", "two", 1, (lane, choice) => lane + choice, 16),
  ];
}

export function vectorRules(): Rule[] {
  return [...collect([resizing, integers, shifts, floats, moves], undefined), ...shuffleRules(shuffles(), a64)];
}
