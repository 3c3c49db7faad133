/** The rules for vectors: SSE2, and what later extensions do better. What has none is expanded. */
import { FloatCond, IntCond, Opcode, Type } from "@rucc/ir";
import { isInteger, laneCount, laneOf, maskOf, mnemonic, repeatLane, VECTOR_TYPES } from "@rucc/ir/internal";
import { type Feature, x86_64 } from "@rucc/target";
import type { Platform } from "../context/platform.ts";
import { immediate, type Input, lanes, literal, op, type Operation, type Pattern, register } from "../rules/rule.ts";
import type { Rule, Step } from "../rules/rule.ts";
import { collect, exact, type RuleList, Terms } from "../rules/rule-list.ts";
import { interleaving, type Shuffle, shuffleOf, shuffleRules } from "../rules/shuffle.ts";
import { ROUNDING_MODES, x64 } from "./forms.ts";

const { I8, I16, I32, F32, I8x16, I16x8, I32x4, I64x2, F32x4, F64x2 } = Type;
/** With the letter that ends their instructions. */
const INTEGERS = [
  [I8x16, "b"],
  [I16x8, "w"],
  [I32x4, "d"],
  [I64x2, "q"],
] as const;
const FLOATS = [
  [F32x4, "ps"],
  [F64x2, "pd"],
] as const;
const UNPACKINGS = ["bw", "wd", "dq", "qdq"];
const NEEDS: Readonly<Partial<Record<Feature, RegExp>>> = {
  ssse3: /^(pshufb|palignr|pabs)/,
  "sse4.1": /^(pmulld|pm(in|ax)(sb|sd|uw|ud)|pcmpeqq|packusdw|pmov[sz]x|pinsr[bdq]|insertps|pblendw|round)/,
  "sse4.2": /^pcmpgtq/,
  fma: /^vfmadd/,
};

/** The immediate of `pshufd` and its like: two bits for the source of each lane. */
const order = (...sources: number[]): number =>
  sources.reduce((bits, source, lane) => bits | (source << (2 * lane)), 0);
const dwords = (vector: Input, ...sources: number[]): Step => x64("pshufd", vector, order(...sources));
const lane = (index: number): Pattern => immediate(I32, index);

type Offers = (name: string) => boolean;

function offersOf({ features }: Platform): Offers {
  const lacking = Object.entries(NEEDS).filter(([feature]) => !features.includes(feature as Feature));
  return (name) => x86_64.INSTRUCTIONS.find(name) !== undefined && !lacking.some(([, names]) => names.test(name));
}

function integers({ rule }: RuleList, offers: Offers): void {
  const { Add, Sub, Mul, SMin, SMax, UMin, UMax, SAddSat, UAddSat, SSubSat, USubSat, UAvg } = Opcode;
  const sized = {
    ...{ padd: Add, psub: Sub, pmull: Mul, pmins: SMin, pmaxs: SMax, pminu: UMin, pmaxu: UMax, pavg: UAvg },
    ...{
      padds: SAddSat,
      paddus: UAddSat,
      psubs: SSubSat,
      psubus: USubSat,
      pmulh: Opcode.SMulHi,
      pmulhu: Opcode.UMulHi,
    },
  };
  for (const [type, s] of INTEGERS) {
    const { x, y, ir } = new Terms(type);
    const [k, n] = [immediate(I32, (low) => low >= 0 && low < 64), register(I32)];
    rule("and-not", ir(Opcode.And, ir(Opcode.Xor, x, lanes(type, [-1n])), y), x64("pandn", x, y));
    for (const [name, opcode] of Object.entries({ pand: Opcode.And, por: Opcode.Or, pxor: Opcode.Xor }))
      rule(name, ir(opcode, x, y), x64(name, x, y));
    if (offers(`pabs${s}`)) rule("abs", ir(SMax, x, ir(Sub, lanes(type, [0n]), x)), x64(`pabs${s}`, x));
    for (const [name, opcode] of Object.entries(sized))
      if (offers(name + s)) rule(name, ir(opcode, x, y), x64(name + s, x, y));
    for (const [name, cond] of Object.entries({ pcmpeq: IntCond.Eq, pcmpgt: IntCond.Sgt }))
      if (offers(name + s)) rule(name, op(Opcode.VIcmp, type, [x, y], cond), x64(name + s, x, y));
    for (const [name, opcode] of Object.entries({ psll: Opcode.VShl, psrl: Opcode.VLShr, psra: Opcode.VAShr })) {
      if (!offers(name + s)) continue;
      rule(`${name}-immediate`, ir(opcode, x, k), x64(`${name}${s}_i`, x, k));
      rule(name, ir(opcode, x, n), x64(name + s, x, x64("to_xmm_32", n)));
    }
    const signs = type === I16x8 ? x64("packsswb", x, x64("fzero")) : x;
    rule(
      "bitmask",
      ir(Opcode.BitMask, x),
      x64({ b: "pmovmskb", w: "pmovmskb", d: "movmskps", q: "movmskpd" }[s], signs),
    );
  }
  const [bytes, words] = [new Terms(I8x16), new Terms(I16x8)];
  rule("dot", words.ir(Opcode.Dot, words.x, words.y), x64("pmaddwd", words.x, words.y));
  if (!offers("pshufb")) return;
  // An index gives zero if its top bit is set.
  const indexes = x64("paddusb", bytes.y, x64("fmov_rm_128", literal(repeatLane(I8x16, 0x70))));
  rule("swizzle", bytes.ir(Opcode.Swizzle, bytes.x, bytes.y), x64("pshufb", bytes.x, indexes));
}

/** `pmuludq` multiplies the even dwords, and the halves of a qword are compared apart. */
function wideIntegers({ rule }: RuleList, offers: Offers): void {
  const odd = (vector: Input): Step => dwords(vector, 1, 1, 3, 3);
  {
    const { x, y, ir } = new Terms(I32x4);
    const products = [x64("pmuludq", odd(x), odd(y)), x64("pmuludq", x, y)];
    const halves = (half: number): Step =>
      dwords(x64("shufps", ...products, order(half, half + 2, half, half + 2)), 2, 0, 3, 1);
    if (!offers("pmulld")) rule("mul", ir(Opcode.Mul, x, y), halves(0));
    rule("umulhi", ir(Opcode.UMulHi, x, y), halves(1));
  }
  const { x, y, ir } = new Terms(I64x2);
  const crossed = x64("paddq", x64("pmuludq", odd(x), y), x64("pmuludq", odd(y), x));
  rule("mul", ir(Opcode.Mul, x, y), x64("paddq", x64("psllq_i", crossed, 32), x64("pmuludq", x, y)));
  const equal = x64("pcmpeqd", x, y);
  if (!offers("pcmpeqq"))
    rule("eq", op(Opcode.VIcmp, I64x2, [x, y], IntCond.Eq), x64("pand", dwords(equal, 1, 0, 3, 2), equal));
  // Where the high halves are equal, the difference's is all ones just if the low halves borrow.
  const greater = x64("por", x64("pand", equal, x64("psubq", y, x)), x64("pcmpgtd", x, y));
  if (!offers("pcmpgtq")) rule("sgt", op(Opcode.VIcmp, I64x2, [x, y], IntCond.Sgt), odd(greater));
}

function resizing({ rule }: RuleList, offers: Offers): void {
  for (const [size, [type, s]] of INTEGERS.slice(0, 3).entries()) {
    const { x, ir } = new Terms(type);
    const pair = UNPACKINGS[size];
    for (const [half, zext, sext] of [
      ["l", Opcode.ZExtLow, Opcode.SExtLow],
      ["h", Opcode.ZExtHigh, Opcode.SExtHigh],
    ] as const) {
      const beside = (other: Input): Step => x64(`punpck${half}${pair}`, x, other);
      const signed =
        s === "d" ? beside(x64("pcmpgtd", x64("fzero"), x)) : x64(`psra${pair[1]}_i`, beside(x), 8 << size);
      const moves = half === "l" && offers("pmovzxbw");
      rule(`zext-${half}`, ir(zext, x), moves ? x64(`pmovzx${pair}`, x) : beside(x64("fzero")));
      rule(`sext-${half}`, ir(sext, x), moves ? x64(`pmovsx${pair}`, x) : signed);
    }
  }
  for (const [type, pair] of [
    [I16x8, "wb"],
    [I32x4, "dw"],
  ] as const) {
    const { x, y, ir } = new Terms(type);
    for (const [name, opcode] of Object.entries({ packss: Opcode.SNarrowSat, packus: Opcode.UNarrowSat }))
      if (offers(name + pair)) rule(name, ir(opcode, x, y), x64(name + pair, x, y));
  }
  const [words, longs, singles, doubles] = [I32x4, I64x2, F32x4, F64x2].map((type) => new Terms(type));
  const demoted = x64("cvtpd2ps", doubles.x);
  rule("narrow", longs.ir(Opcode.Narrow, longs.x, longs.y), x64("shufps", longs.x, longs.y, order(0, 2, 0, 2)));
  rule(
    "narrow",
    doubles.ir(Opcode.Narrow, doubles.x, doubles.y),
    x64("fconcat_rr", demoted, x64("cvtpd2ps", doubles.y)),
  );
  rule("promote-low", singles.ir(Opcode.FPromoteLow, singles.x), x64("cvtps2pd", singles.x));
  rule("promote-high", singles.ir(Opcode.FPromoteHigh, singles.x), x64("cvtps2pd", dwords(singles.x, 2, 3, 2, 3)));
  rule("sitof", singles.ir(Opcode.SIToF, words.x), x64("cvtdq2ps", words.x));
  rule("sitof-low", words.ir(Opcode.SIToFLow, words.x), x64("cvtdq2pd", words.x));
  rule("ftosi", words.ir(Opcode.FToSI, singles.x), x64("cvttps2dq", singles.x));
}

function floats({ rule }: RuleList, offers: Offers): void {
  const { Oeq, Olt, Ole, Uno, Une, Uge, Ugt, Ord, Ogt, Oge, Ule, Ult } = FloatCond;
  for (const [type, s] of FLOATS) {
    const { x, y, ir } = new Terms(type);
    const z = register(type);
    const compare = (cond: FloatCond, ...args: Pattern[]): Operation => op(Opcode.VFcmp, type, args, cond);
    for (const [name, opcode] of Object.entries({
      add: Opcode.FAdd,
      sub: Opcode.FSub,
      mul: Opcode.FMul,
      div: Opcode.FDiv,
    }))
      rule(name, ir(opcode, x, y), x64(name + s, x, y));
    rule("sqrt", ir(Opcode.Sqrt, x), x64(`sqrt${s}`, x));
    if (offers(`vfmadd231${s}`)) rule("fma", ir(Opcode.Fma, x, y, z), x64(`vfmadd231${s}`, z, x, y));
    for (const [opcode, mode] of offers(`round${s}`) ? ROUNDING_MODES : [])
      rule(mnemonic(opcode), ir(opcode, x), x64(`round${s}`, x, mode));
    const predicates = [Oeq, Olt, Ole, Uno, Une, Uge, Ugt, Ord];
    for (const [predicate, cond] of predicates.entries())
      rule(`compare-${predicate}`, compare(cond, x, y), x64(`cmp${s}`, x, y, predicate));
    for (const [cond, mirrored] of [
      [Ogt, Olt],
      [Oge, Ole],
      [Ule, Uge],
      [Ult, Ugt],
    ]) {
      const predicate = predicates.indexOf(mirrored);
      rule(`compare-swapped-${predicate}`, compare(cond, x, y), x64(`cmp${s}`, y, x, predicate));
    }
    for (const [name, strict, mirrored] of [
      ["min", Olt, Ogt],
      ["max", Ogt, Olt],
    ] as const) {
      rule(name, ir(Opcode.BitSelect, compare(strict, x, y), x, y), x64(name + s, x, y));
      rule(`${name}-mirrored`, ir(Opcode.BitSelect, compare(mirrored, y, x), x, y), x64(name + s, x, y));
    }
  }
}

function wholes({ rule }: RuleList): void {
  for (const type of VECTOR_TYPES) {
    const { x, y, at, loaded, ir } = new Terms(type);
    const mask = register(maskOf(type));
    rule("load", loaded, x64("fmov_rm_128", at));
    rule("volatile-load", ir(Opcode.VolatileLoad, at), x64("fmov_rm_128", at));
    rule("store", ir(Opcode.Store, x, at), x64("fmov_mr_128", x, at));
    rule("volatile-store", ir(Opcode.VolatileStore, x, at), x64("fmov_mr_128", x, at));
    rule("opaque", ir(Opcode.Opaque, x), x64("fmov_rr", x));
    rule("bitselect", ir(Opcode.BitSelect, mask, x, y), x64("por", x64("pand", x, mask), x64("pandn", mask, y)));
  }
}

/** Lanes of 32 and 64 bits. A float is already in the low lane of a register. */
function wideLanes({ rule }: RuleList, offers: Offers): void {
  for (const type of [I32x4, I64x2, F32x4, F64x2]) {
    const { x, ir } = new Terms(type);
    const scalar = new Terms(laneOf(type));
    const w = exact(scalar.type);
    const isInt = isInteger(scalar.type);
    const low = isInt ? x64(`to_xmm_${w}`, scalar.x) : scalar.x;
    const [zero, merge] = [lanes(type, [0n]), w === 32 ? "movss_low" : "movsd_low"];
    const spread = (from: Input, index: number): Step =>
      w === 32
        ? dwords(from, index, index, index, index)
        : dwords(from, 2 * index, 2 * index + 1, 2 * index, 2 * index + 1);
    rule("splat", ir(Opcode.Splat, scalar.x), spread(low, 0));
    rule("load-alone", ir(Opcode.InsertLane, zero, scalar.loaded, lane(0)), x64(`fmov_rm_${w}`, scalar.at));
    if (isInt) rule("alone", ir(Opcode.InsertLane, zero, scalar.x, lane(0)), low as Step);
    for (let index = 0; index < laneCount(type); index++) {
      const first = index === 0 ? x : spread(x, index);
      const extracted = isInt ? x64(`from_xmm_${w}`, first) : index === 0 ? x64("fmov_rr", x) : (first as Step);
      rule(`extract-${index}`, ir(Opcode.ExtractLane, x, lane(index)), extracted);
      let inserted =
        index === 0 ? x64(merge, x, low) : w === 64 ? x64("fconcat_rr", x, low) : insertDword(x, low, index);
      if (isInt && offers("pinsrd")) inserted = x64(w === 32 ? "pinsrd" : "pinsrq", x, scalar.x, index);
      else if (scalar.type === F32 && offers("insertps")) inserted = x64("insertps", x, low, index << 4);
      rule(`insert-${index}`, ir(Opcode.InsertLane, x, scalar.x, lane(index)), inserted);
    }
  }
}

/** `shufps` takes its low half from one operand and its high half from the other. */
function insertDword(vector: Input, low: Input, index: number): Step {
  const both = x64("shufps", low, vector, order(0, 0, index ^ 1, index ^ 1));
  return index === 1
    ? x64("shufps", both, vector, order(2, 0, 2, 3))
    : x64("shufps", vector, both, index === 2 ? order(0, 1, 0, 2) : order(0, 1, 2, 0));
}

function narrowLanes({ rule }: RuleList, offers: Offers): void {
  const [bytes, words] = [new Terms(I8x16), new Terms(I16x8)];
  const [byte, word, k] = [register(I8), register(I16), immediate(I32, (low) => low >= 0 && low < 8)];
  const spread = (low: Step): Step => dwords(x64("pshuflw", low, 0), 0, 0, 0, 0);
  const alone = x64("to_xmm_32", byte);
  rule("splat", bytes.ir(Opcode.Splat, byte), spread(x64("punpcklbw", alone, alone)));
  rule("splat", words.ir(Opcode.Splat, word), spread(x64("to_xmm_32", word)));
  rule("extract", words.ir(Opcode.ExtractLane, words.x, k), x64("pextrw", words.x, k));
  rule("insert", words.ir(Opcode.InsertLane, words.x, word, k), x64("pinsrw", words.x, word, k));
  for (let index = 0; index < laneCount(I8x16); index++) {
    const { x, ir } = bytes;
    const pair = x64("pextrw", x, index >> 1);
    const [kept, added] =
      index % 2 === 0
        ? [x64("and_ri_32", pair, 0xff00), x64("movzx_rr_8", byte)]
        : [x64("movzx_rr_8", pair), x64("shl_ri_32", byte, 8)];
    const inserted = offers("pinsrb")
      ? x64("pinsrb", x, byte, index)
      : x64("pinsrw", x, x64("or_rr_32", kept, added), index >> 1);
    rule(
      `extract-${index}`,
      ir(Opcode.ExtractLane, x, lane(index)),
      index % 2 === 0 ? pair : x64("shr_ri_32", pair, 8),
    );
    rule(`insert-${index}`, ir(Opcode.InsertLane, x, byte, lane(index)), inserted);
  }
}

/** Those that overwrite nothing come first. */
export function shuffles(platform: Platform): Shuffle[] {
  const field = (choice: number, index: number): number => (choice >> (2 * index)) & 3;
  const all = [
    shuffleOf("pshufd", "one", 4, (index, choice) => field(choice, index), 256),
    shuffleOf("pshuflw", "one", 2, (index, choice) => (index < 4 ? field(choice, index) : index), 256),
    shuffleOf("pshufhw", "one", 2, (index, choice) => (index < 4 ? index : 4 + field(choice, index - 4)), 256),
    shuffleOf("psrldq_i", "one", 1, (index, choice) => (index + choice < 16 ? index + choice : -1), 16),
    shuffleOf("pslldq_i", "one", 1, (index, choice) => Math.max(index - choice, -1), 16),
    ...UNPACKINGS.flatMap((pair, size) =>
      ["l", "h"].map((half, high) => interleaving(`punpck${half}${pair}`, 1 << size, high)),
    ),
    shuffleOf("movss_low", "two", 4, (index) => index || 4),
    shuffleOf("shufps", "two", 4, (index, choice) => field(choice, index) + (index < 2 ? 0 : 4), 256),
    shuffleOf("palignr", "swapped", 1, (index, choice) => index + choice, 16),
    shuffleOf("pblendw", "two", 2, (index, choice) => index + 8 * ((choice >> index) & 1), 256),
  ];
  const offers = offersOf(platform);
  return all.filter(({ name }) => offers(name));
}

export function vectorRules(platform: Platform): Rule[] {
  const groups = [integers, wideIntegers, resizing, floats, wholes, wideLanes, narrowLanes];
  return [...collect(groups, offersOf(platform)), ...shuffleRules(shuffles(platform), x64)];
}
