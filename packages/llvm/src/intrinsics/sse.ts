/** What clang's headers for SSE to SSE4.2 leave as intrinsics. The rounding mode is taken to be the usual one. */
import { FloatCond, IntCond, Opcode, Ordering, Type, type Value } from "@rucc/ir";
import { bitsOf, integerType, type Vector, VECTOR_BYTES } from "@rucc/ir/internal";
import { resize, withConstant } from "../lower/integer.ts";
import type { Vectors } from "../lower/vectors.ts";
import type { Define, TargetTable, TargetUse } from "./intrinsic.ts";
import { stringIntrinsics } from "./sse-strings.ts";
import { checksum, distance, floatLike, lastImmediate, pairs, pairwise, PAUSE, same } from "./target-lanes.ts";
import { shiftEach, tableOf, widened, withEach } from "./target-lanes.ts";
import { inPairs } from "./vector.ts";

const { Oeq, Olt, Ole, Uno, Une, Uge, Ugt, Ord, Ogt, Oge } = FloatCond;
const PREDICATES = [Oeq, Olt, Ole, Uno, Une, Uge, Ugt, Ord];
/** By the immediate of `roundps`. */
const ROUNDINGS = [Opcode.Nearest, Opcode.Floor, Opcode.Ceil, Opcode.FTrunc];
/** For floats and for doubles: the extension that brought them, the letter of the type, and what ends a name. */
const FLOATS = [
  ["sse", "s", "s"],
  ["sse2", "f", "d"],
] as const;

/** The first operand, with its lowest lane from a result. */
function lowOnly({ v, vectors }: TargetUse, result: Vector): Vector {
  return v.pack(result.lane, v.unpack(vectors[0]).with(0, v.lane(result, 0)));
}

function isNegative(v: Vectors, vector: Vector): Vector {
  const bits = v.reinterpret(vector, integerType(bitsOf(vector.lane)));
  return v.compare(IntCond.Slt, bits, v.constant(bits.lane, bits.count, 0));
}

/** What does not fit becomes the least integer. */
function toInteger(use: TargetUse, floats: Vector, lane: Type): Vector {
  const { v } = use;
  const width = bitsOf(lane);
  const wide = bitsOf(floats.lane) < width ? v.resize(floats, Type.F64, true) : floats;
  const fits = v.compare(Olt, v.map(Opcode.FAbs, [wide]), floatLike(use, wide, 2 ** (width - 1)));
  return v.select(
    fits,
    v.convert(Opcode.FToSI, wide, lane) as Vector,
    v.constant(lane, wide.count, 1n << BigInt(width - 1)),
  );
}

function padded({ v, builder, result }: TargetUse, vector: Vector): Vector {
  const lanes = v.unpack(vector);
  return v.pack(
    vector.lane,
    Array.from({ length: result.count }, (_, index) => lanes.at(index) ?? builder.int(vector.lane, 0)),
  );
}

function floats(define: Define): void {
  for (const [set, t, s] of FLOATS) {
    /** The form for all lanes, and that for the lowest. */
    const both = (name: string, letters: string, emit: (use: TargetUse) => Vector): void => {
      define(`${name}.p${s}`, letters, emit);
      define(`${name}.s${s}`, letters, (use) => lowOnly(use, emit(use)));
    };
    for (const [name, cond] of Object.entries({ min: Olt, max: Ogt }))
      both(`${set}.${name}`, `${t}:${t}${t}`, ({ v, vectors: [x, y] }) => v.select(v.compare(cond, x, y), x, y));
    both(`${set}.cmp`, `${t}:${t}${t}c`, (use) => {
      const {
        v,
        vectors: [x, y],
      } = use;
      if (lastImmediate(use) >>> 0 >= PREDICATES.length) throw use.body.refuse("a comparison that only AVX has");
      return v.reinterpret(v.compare(PREDICATES[lastImmediate(use)], x, y), x.lane);
    });
    for (const [name, cond] of Object.entries({ eq: Oeq, lt: Olt, le: Ole, gt: Ogt, ge: Oge, neq: Une })) {
      for (const stem of ["comi", "ucomi"])
        define(`${set}.${stem}${name}.s${s}`, `i:${t}${t}`, ({ v, builder, vectors: [x, y] }) =>
          resize(builder, builder.fcmp(cond, v.lane(x, 0), v.lane(y, 0)), Type.I32),
        );
    }
    for (const cut of ["", "t"]) {
      const whole = ({ v, vectors }: TargetUse): Vector => (cut === "" ? v.map(Opcode.Nearest, vectors) : vectors[0]);
      define(`sse2.cvt${cut}p${s}2dq`, `d:${t}`, (use) => padded(use, toInteger(use, whole(use), Type.I32)));
      for (const [width, letter] of Object.entries({ "": "i", 64: "l" }))
        define(`${set}.cvt${cut}s${s}2si${width}`, `${letter}:${t}`, (use) =>
          use.v.lane(toInteger(use, whole(use), use.result.scalar), 0),
        );
    }
    const rounded = (use: TargetUse): Vector =>
      use.v.map(ROUNDINGS[lastImmediate(use) & 4 ? 0 : lastImmediate(use) & 3], use.vectors.slice(-1));
    define(`sse41.round.p${s}`, `${t}:${t}i`, rounded);
    define(`sse41.round.s${s}`, `${t}:${t}${t}i`, (use) => lowOnly(use, rounded(use)));
    define(`${set}.movmsk.p${s}`, `i:${t}`, ({ v, vectors: [x] }) =>
      v.bitMask(v.reinterpret(x, integerType(bitsOf(x.lane)))),
    );
    define(`sse41.blendvp${s}`, `${t}:${t}${t}${t}`, ({ v, vectors: [x, y, mask] }) =>
      v.select(isNegative(v, mask), y, x),
    );
    define(`sse41.dpp${s}`, `${t}:${t}${t}c`, dotProduct);
    for (const [name, opcode] of Object.entries({ hadd: Opcode.FAdd, hsub: Opcode.FSub }))
      define(`sse3.${name}.p${s}`, `${t}:${t}${t}`, pairwise(opcode));
    define(`sse3.addsub.p${s}`, `${t}:${t}${t}`, ({ v, vectors }) => {
      const results = [Opcode.FSub, Opcode.FAdd].map((opcode) => v.unpack(v.map(opcode, vectors)));
      return v.pack(
        vectors[0].lane,
        results[0].map((_, index) => results[index % 2][index]),
      );
    });
    if (s === "d") continue;
    // The exact result is within what the instructions promise.
    const inverse = (use: TargetUse, of: Vector): Vector => use.v.map(Opcode.FDiv, [floatLike(use, of, 1), of]);
    both("sse.rcp", "s:s", (use) => inverse(use, use.vectors[0]));
    both("sse.rsqrt", "s:s", (use) => inverse(use, use.v.map(Opcode.Sqrt, use.vectors)));
  }
  define("sse2.cvtpd2ps", "s:f", (use) => padded(use, use.v.resize(use.vectors[0], Type.F32, true)));
  define("sse2.cvtsd2ss", "s:sf", (use) => lowOnly(use, use.v.resize(use.vectors[1], Type.F32, true)));
  define("sse41.insertps", "s:ssc", (use) => {
    const {
      v,
      builder,
      vectors: [x, y],
    } = use;
    const control = lastImmediate(use);
    const lanes = v.unpack(x).with((control >> 4) & 3, v.lane(y, (control >> 6) & 3));
    return v.pack(
      x.lane,
      lanes.map((lane, index) => ((control >> index) & 1 ? builder.int(x.lane, 0) : lane)),
    );
  });
}

function dotProduct(use: TargetUse): Vector {
  const { v, builder, vectors } = use;
  const { lane } = vectors[0];
  const chosen = (lanes: readonly Value[], bits: number): Value[] =>
    lanes.map((each, index) => ((bits >> index) & 1 ? each : builder.int(lane, 0)));
  const products = chosen(v.unpack(v.map(Opcode.FMul, vectors)), lastImmediate(use) >> 4);
  const sum = inPairs(products, (left, right) => builder.binary(Opcode.FAdd, left, right));
  return v.pack(
    lane,
    chosen(
      products.map(() => sum),
      lastImmediate(use),
    ),
  );
}

/** A count beyond the width shifts everything out. */
function shift(use: TargetUse, opcode: Opcode, count: Value): Vector {
  const {
    v,
    builder,
    body,
    vectors: [x],
  } = use;
  const most = bitsOf(x.lane) - 1;
  const zero = v.constant(x.lane, x.count, 0);
  if (body.func.isInt32(count)) {
    const known = body.func.constantLow(count) >>> 0;
    return known > most && opcode !== Opcode.VAShr ? zero : shiftEach(use, opcode, x, Math.min(known, most));
  }
  const limited = withConstant(builder, Opcode.UMin, count, most);
  const shifted = v.shift(opcode, x, resize(builder, limited, Type.I32));
  if (opcode === Opcode.VAShr) return shifted;
  return { ...x, parts: [builder.select(builder.icmp(IntCond.Eq, limited, count), shifted.parts[0], zero.parts[0])] };
}

function integers(define: Define): void {
  const row = (name: string, letters: string, opcode: Opcode): void => {
    define(name, letters, same(opcode));
  };
  row("sse2.packsswb.128", "b:ww", Opcode.SNarrowSat);
  row("sse2.packssdw.128", "w:dd", Opcode.SNarrowSat);
  row("sse2.packuswb.128", "b:ww", Opcode.UNarrowSat);
  row("sse41.packusdw", "w:dd", Opcode.UNarrowSat);
  row("sse2.pavg.b", "b:bb", Opcode.UAvg);
  row("sse2.pavg.w", "w:ww", Opcode.UAvg);
  row("sse2.pmulh.w", "w:ww", Opcode.SMulHi);
  row("sse2.pmulhu.w", "w:ww", Opcode.UMulHi);
  row("sse2.pmadd.wd", "d:ww", Opcode.Dot);
  for (const t of "wdq") {
    for (const [name, opcode] of Object.entries({ psll: Opcode.VShl, psrl: Opcode.VLShr, psra: Opcode.VAShr })) {
      define(`sse2.${name}i.${t}`, `${t}:${t}i`, (use) => shift(use, opcode, use.scalars[0]));
      define(`sse2.${name}.${t}`, `${t}:${t}${t}`, (use) =>
        shift(use, opcode, use.v.lane(use.v.reinterpret(use.vectors[1], Type.I64), 0)),
      );
    }
  }
  for (const [name, opcode] of Object.entries({
    "add.w": Opcode.Add,
    "add.d": Opcode.Add,
    "add.sw": Opcode.SAddSat,
    "sub.w": Opcode.Sub,
    "sub.d": Opcode.Sub,
    "sub.sw": Opcode.SSubSat,
  }))
    define(`ssse3.ph${name}.128`, name.endsWith("w") ? "w:ww" : "d:dd", pairwise(opcode));
  for (const t of "bwd") {
    define(`ssse3.psign.${t}.128`, `${t}:${t}${t}`, ({ v, vectors: [x, y] }) => {
      const zero = v.constant(x.lane, x.count, 0);
      return v.select(
        v.compare(IntCond.Eq, y, zero),
        zero,
        v.select(isNegative(v, y), v.map(Opcode.Sub, [zero, x]), x),
      );
    });
  }
  define("sse2.pmovmskb.128", "i:b", ({ v, vectors }) => v.bitMask(vectors[0]));
  define("sse2.psad.bw", "q:bb", (use) =>
    [0, 1, 2].reduce((sums) => use.v.addNeighbours(sums, false), distance(use.v, use.vectors, false)),
  );
  define("sse41.pblendvb", "b:bbb", ({ v, vectors: [x, y, mask] }) => v.select(isNegative(v, mask), y, x));
  define("ssse3.pshuf.b.128", "b:bb", ({ v, vectors: [x, y] }) =>
    v.map(Opcode.Swizzle, [x, withEach(v, Opcode.And, y, 0x8f)]),
  );
  define("ssse3.pmadd.ub.sw.128", "w:bb", ({ v, vectors: [x, y] }) =>
    v.map(Opcode.SAddSat, pairs(v, [v.map(Opcode.Mul, [widened(v, x, false), widened(v, y, true)])])),
  );
  define("ssse3.pmul.hr.sw.128", "w:ww", (use) => {
    const { v, vectors } = use;
    const products = v.map(
      Opcode.Mul,
      vectors.map((vector) => widened(v, vector, true)),
    );
    return v.resize(shiftEach(use, Opcode.VLShr, withEach(v, Opcode.Add, products, 1 << 14), 15), Type.I16, false);
  });
  define("sse41.mpsadbw", "w:bbc", (use) => {
    const {
      v,
      vectors: [x, y],
    } = use;
    const control = lastImmediate(use);
    const distances = [0, 1, 2, 3].map((at) => {
      const window = v.pack(
        Type.I8,
        v
          .unpack(x)
          .slice((control & 4) + at)
          .slice(0, 8),
      );
      return widened(v, distance(v, [window, v.splat(v.lane(y, 4 * (control & 3) + at), 8)], false), false);
    });
    return distances.reduce((sum, more) => v.map(Opcode.Add, [sum, more]));
  });
  define("sse41.phminposuw", "w:w", (use) => {
    const {
      v,
      builder,
      vectors: [x],
    } = use;
    const least = v.reduce(Opcode.UMin, x);
    const first = builder.unary(Opcode.CtzNonzero, v.bitMask(v.compare(IntCond.Eq, x, v.splat(least, x.count))));
    return padded(use, v.pack(Type.I16, [least, resize(builder, first, Type.I16)]));
  });
  for (const name of ["z", "c", "nzc"]) define(`sse41.ptest${name}`, "i:qq", (use) => test(use, name));
  for (const [name, letters, data] of [
    ["32.8", "i:ic", Type.I8],
    ["32.16", "i:ih", Type.I16],
    ["32.32", "i:ii", Type.I32],
    ["64.64", "l:ll", Type.I64],
  ] as const)
    define(`sse42.crc32.${name}`, letters, checksum(Opcode.Crc32c, data));
}

function test({ v, builder, vectors: [x, y] }: TargetUse, flag: string): Value {
  const isClear = (kept: Vector): Value =>
    builder.icmp(IntCond.Eq, v.reduce(Opcode.Or, v.map(Opcode.And, [kept, y])), builder.int(Type.I64, 0));
  if (flag !== "nzc") return resize(builder, isClear(flag === "z" ? x : v.not(x)), Type.I32);
  return resize(
    builder,
    withConstant(builder, Opcode.Xor, builder.binary(Opcode.Or, isClear(x), isClear(v.not(x))), 1),
    Type.I32,
  );
}

function memory(define: Define): void {
  define("sse2.pause", "v:", PAUSE);
  for (const name of ["sse.sfence", "sse2.lfence", "sse2.mfence"]) {
    define(name, "v:", ({ builder }) => {
      builder.fence(Ordering.SeqCst);
      return undefined;
    });
  }
  define("sse3.ldu.dq", "b:p", ({ v, scalars }) => v.load(Type.I8, VECTOR_BYTES, scalars[0]));
  define("sse2.maskmov.dqu", "v:bbp", ({ v, builder, vectors: [x, mask], scalars: [address] }) => {
    const spare = builder.slot(1, 1);
    for (const [index, sign] of v.unpack(mask).entries()) {
      const isOn = builder.icmp(IntCond.Slt, sign, builder.int(Type.I8, 0));
      builder.store(v.lane(x, index), builder.select(isOn, builder.offset(address, index), spare));
    }
    return undefined;
  });
}

export function sseIntrinsics(): TargetTable {
  return tableOf("x86", [floats, integers, memory, stringIntrinsics]);
}
