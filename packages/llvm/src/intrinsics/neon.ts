/** What clang's header for NEON leaves as intrinsics, as far as common code goes. */
import { FloatCond, IntCond, Opcode } from "@rucc/ir";
import { bitsOf, integerType, sizeOf, type Vector, VECTOR_BYTES } from "@rucc/ir/internal";
import { resize } from "../lower/integer.ts";
import type { Vectors } from "../lower/vectors.ts";
import type { Define, TargetTable, TargetUse } from "./intrinsic.ts";
import { checksum, distance, type Emit, floatLike, lastImmediate, pairs, pairwise, PAUSE } from "./target-lanes.ts";
import { same, shiftEach, strided, tableOf, widened, withEach } from "./target-lanes.ts";

const YIELD = 1;
const SIGNS = [
  ["s", true],
  ["u", false],
] as const;

/** Adds the last bit that is shifted out, if it rounds. The count may be the whole width. */
function shiftRight(use: TargetUse, vector: Vector, count: number, signed: boolean, rounds: boolean): Vector {
  const { v } = use;
  if (count < 1 || count > bitsOf(vector.lane)) throw use.body.error("the count of this shift is out of range");
  const opcode = signed ? Opcode.VAShr : Opcode.VLShr;
  const nearly = shiftEach(use, opcode, vector, count - 1);
  const shifted = shiftEach(use, opcode, nearly, 1);
  return rounds ? v.map(Opcode.Add, [shifted, withEach(v, Opcode.And, nearly, 1)]) : shifted;
}

function narrowSaturating(v: Vectors, vector: Vector, fromSigned: boolean, toSigned: boolean): Vector {
  const half = bitsOf(vector.lane) / 2;
  if (fromSigned && half < 32) return v.halve(toSigned ? Opcode.SNarrowSat : Opcode.UNarrowSat, vector);
  const limit = 1n << BigInt(half - Number(toSigned));
  const raised = fromSigned ? withEach(v, Opcode.SMax, vector, toSigned ? -limit : 0) : vector;
  return v.halve(Opcode.Narrow, withEach(v, fromSigned ? Opcode.SMin : Opcode.UMin, raised, limit - 1n));
}

/** Each lane's count is its low byte, and goes right if that is negative. */
function shiftByLanes(use: TargetUse, signed: boolean, rounds: boolean): Vector {
  const {
    v,
    vectors: [x, y],
  } = use;
  const most = bitsOf(x.lane) - 1;
  const each = (bits: number): Vector => v.constant(x.lane, x.count, bits);
  const counts = shiftEach(use, Opcode.VAShr, shiftEach(use, Opcode.VShl, y, most - 7), most - 7);
  const by = (opcode: Opcode, amounts: Vector): Vector => {
    const shifted = v.map(opcode, [x, v.map(Opcode.UMin, [amounts, each(most)])]);
    return opcode === Opcode.AShr ? shifted : v.select(v.compare(IntCond.Ugt, amounts, each(most)), each(0), shifted);
  };
  const nearly = by(signed ? Opcode.AShr : Opcode.LShr, v.not(counts));
  return v.select(
    v.compare(IntCond.Slt, counts, each(0)),
    shiftRight(use, nearly, 1, signed, rounds),
    by(Opcode.Shl, counts),
  );
}

/** The sum, halved before it can overflow. */
function average(use: TargetUse, signed: boolean, rounds: boolean): Vector {
  const { v, vectors } = use;
  if (rounds && !signed && bitsOf(vectors[0].lane) <= 16) return v.map(Opcode.UAvg, vectors);
  const half = shiftEach(use, signed ? Opcode.VAShr : Opcode.VLShr, v.map(Opcode.Xor, vectors), 1);
  return v.map(rounds ? Opcode.Sub : Opcode.Add, [v.map(rounds ? Opcode.Or : Opcode.And, vectors), half]);
}

function integers(define: Define): void {
  for (const [s, signed] of SIGNS) {
    const across =
      (opcode: Opcode, widens = false): Emit =>
      ({ v, builder, vectors: [x], result }) =>
        resize(
          builder,
          v.reduce(opcode, widens ? widened(v, x, signed) : x),
          result.scalar,
          signed ? Opcode.SExt : Opcode.ZExt,
        );
    const extremes = signed ? { min: Opcode.SMin, max: Opcode.SMax } : { min: Opcode.UMin, max: Opcode.UMax };
    for (const [name, opcode] of Object.entries(extremes)) {
      define(s + name, "I:II", same(opcode));
      define(`${s}${name}p`, "I:II", pairwise(opcode));
      define(`${s}${name}v`, "n:I", across(opcode));
    }
    define(`${s}qadd`, "I:II", same(signed ? Opcode.SAddSat : Opcode.UAddSat));
    define(`${s}qsub`, "I:II", same(signed ? Opcode.SSubSat : Opcode.USubSat));
    define(`${s}abd`, "I:II", ({ v, vectors }) => distance(v, vectors, signed));
    define(`${s}mull`, "I:NN", ({ v, vectors }) =>
      v.map(
        Opcode.Mul,
        vectors.map((vector) => widened(v, vector, signed)),
      ),
    );
    define(`${s}addv`, "n:I", across(Opcode.Add));
    define(`${s}addlv`, "n:H", across(Opcode.Add, true));
    define(`${s}addlp`, "L:I", (use) => use.v.addNeighbours(use.vectors[0], signed));
    for (const [r, rounds] of [
      ["", false],
      ["r", true],
    ] as const) {
      define(`${s}${r}hadd`, "I:II", (use) => average(use, signed, rounds));
      define(`${s}${r}shl`, "I:II", (use) => shiftByLanes(use, signed, rounds));
    }
  }
  for (const [s, u, fromSigned] of [
    ["s", "", true],
    ["s", "u", true],
    ["u", "", false],
  ] as const) {
    const narrow = (v: Vectors, vector: Vector): Vector =>
      narrowSaturating(v, vector, fromSigned, fromSigned && u === "");
    define(`${s}qxt${u}n`, "N:I", ({ v, vectors }) => narrow(v, vectors[0]));
    for (const r of ["", "r"])
      define(`${s}q${r}shr${u}n`, "N:Ii", (use) =>
        narrow(use.v, shiftRight(use, use.vectors[0], lastImmediate(use), fromSigned, r === "r")),
      );
  }
  for (const r of ["", "r"]) {
    define(`sq${r}dmulh`, "H:HH", (use) => {
      const { v, vectors } = use;
      const products = v.map(
        Opcode.Mul,
        vectors.map((vector) => widened(v, vector, true)),
      );
      return narrowSaturating(v, shiftRight(use, products, bitsOf(vectors[0].lane) - 1, true, r === "r"), true, true);
    });
  }
  const negated = (v: Vectors, x: Vector): Vector => v.map(Opcode.SSubSat, [v.constant(x.lane, x.count, 0), x]);
  define("abs", "I:I", ({ v, vectors }) => v.abs(vectors[0]));
  define("sqneg", "I:I", ({ v, vectors }) => negated(v, vectors[0]));
  define("sqabs", "I:I", ({ v, vectors: [x] }) => v.map(Opcode.SMax, [x, negated(v, x)]));
  define("addp", "I:II", pairwise(Opcode.Add));
  define("rshrn", "N:Ii", (use) =>
    use.v.halve(Opcode.Narrow, shiftRight(use, use.vectors[0], lastImmediate(use), false, true)),
  );
  for (const name of ["vsli", "vsri"]) {
    define(name, "I:IIi", (use) => {
      const {
        v,
        vectors: [kept, x],
      } = use;
      const shifted = (of: Vector): Vector =>
        name === "vsli"
          ? shiftEach(use, Opcode.VShl, of, lastImmediate(use))
          : shiftRight(use, of, lastImmediate(use), false, false);
      return v.select(shifted(v.constant(x.lane, x.count, -1)), shifted(x), kept);
    });
  }
}

/** -0 is below +0. A NaN wins, or with `ignoresNan` loses. */
function extreme(v: Vectors, [x, y]: readonly Vector[], wins: FloatCond, ignoresNan: boolean): Vector {
  const bits = [x, y].map((vector) => v.reinterpret(vector, integerType(bitsOf(x.lane))));
  const tied = v.reinterpret(v.map(wins === FloatCond.Olt ? Opcode.Or : Opcode.And, bits), x.lane);
  const ordered = v.select(v.compare(FloatCond.Oeq, x, y), tied, v.select(v.compare(wins, x, y), x, y));
  if (ignoresNan) return v.select(v.compare(FloatCond.Uno, y, y), x, ordered);
  return v.select(v.compare(FloatCond.Uno, x, y), v.map(Opcode.FAdd, [x, y]), ordered);
}

/** What does not fit becomes the nearest that does, and a NaN zero. */
function toInteger(use: TargetUse, x: Vector, signed: boolean): Vector {
  const { v, result } = use;
  const each = (bits: bigint): Vector => v.constant(result.heldAs, x.count, bits);
  const above = 1n << BigInt(bitsOf(x.lane) - Number(signed));
  const least = signed ? -above : 0n;
  let whole = v.convert(signed ? Opcode.FToSI : Opcode.FToUI, x, result.heldAs) as Vector;
  whole = v.select(v.compare(FloatCond.Ole, x, floatLike(use, x, Number(least))), each(least), whole);
  whole = v.select(v.compare(FloatCond.Oge, x, floatLike(use, x, Number(above))), each(above - 1n), whole);
  return v.select(v.compare(FloatCond.Uno, x, x), each(0n), whole);
}

function floats(define: Define): void {
  /** Combines neighbours until one lane is left. */
  const across =
    (combine: (v: Vectors, both: readonly Vector[]) => Vector): Emit =>
    ({ v, vectors: [x] }) => {
      let rest = x;
      while (rest.count > 1) rest = combine(v, pairs(v, [rest]));
      return v.lane(rest, 0);
    };
  for (const [name, wins] of Object.entries({ fmin: FloatCond.Olt, fmax: FloatCond.Ogt })) {
    for (const nm of ["", "nm"]) {
      const combine = (v: Vectors, both: readonly Vector[]): Vector => extreme(v, both, wins, nm === "nm");
      define(name + nm, "F:FF", ({ v, vectors }) => combine(v, vectors));
      define(`${name}${nm}p`, "F:FF", ({ v, vectors }) => combine(v, pairs(v, vectors)));
      define(`${name}${nm}v`, "x:F", across(combine));
    }
  }
  define("faddp", "F:FF", pairwise(Opcode.FAdd));
  define(
    "faddv",
    "x:F",
    across((v, both) => v.map(Opcode.FAdd, both)),
  );
  define("fabd", "F:FF", ({ v, vectors }) => v.map(Opcode.FAbs, [v.map(Opcode.FSub, vectors)]));
  for (const [s, signed] of SIGNS) {
    define(`fcvtz${s}`, "M:F", (use) => toInteger(use, use.vectors[0], signed));
    for (const [mode, opcode] of Object.entries({ n: Opcode.Nearest, m: Opcode.Floor, p: Opcode.Ceil }))
      define(`fcvt${mode}${s}`, "M:F", (use) => toInteger(use, use.v.map(opcode, use.vectors), signed));
  }
}

function memory(define: Define): void {
  for (const ways of [2, 3, 4]) {
    const each = <T>(make: (way: number) => T): T[] => Array.from({ length: ways }, (_, way) => make(way));
    const loadAll = ({
      v,
      builder,
      scalars,
      result: {
        fields: [type],
      },
    }: TargetUse): Vector[] =>
      each((way) => v.load(type.heldAs, type.count, builder.offset(scalars[0], way * type.storeSize())));
    const storeAll = ({ v, builder, scalars }: TargetUse, vectors: readonly Vector[]): void => {
      for (const [way, vector] of vectors.entries())
        v.store(vector, builder.offset(scalars[0], way * vector.count * sizeOf(vector.lane)));
    };
    define(`ld1x${ways}`, `${ways}:p`, loadAll);
    define(`st1x${ways}`, `v:${"A".repeat(ways)}p`, (use) => {
      storeAll(use, use.vectors);
    });
    define(`ld${ways}`, `${ways}:p`, (use) => {
      const loaded = loadAll(use);
      return each((way) => strided(use.v, loaded, ways, way));
    });
    define(`st${ways}`, `v:${"A".repeat(ways)}p`, (use) => {
      const { v, vectors } = use;
      const [{ lane, count }] = vectors;
      const rows = vectors.map((vector) => v.unpack(vector));
      const woven = rows[0].flatMap((_, index) => rows.map((row) => row[index]));
      storeAll(
        use,
        each((way) => v.pack(lane, woven.slice(way * count, (way + 1) * count))),
      );
    });
  }
  for (const tables of [1, 2, 3, 4]) {
    define(`tbl${tables}`, `B:${"b".repeat(tables)}B`, ({ v, vectors }) => {
      const indexes = vectors[tables];
      const found = vectors
        .slice(0, tables)
        .map((table, at) =>
          v.map(Opcode.Swizzle, [table, at === 0 ? indexes : withEach(v, Opcode.Sub, indexes, at * VECTOR_BYTES)]),
        );
      return { ...found.reduce((some, more) => v.map(Opcode.Or, [some, more])), count: indexes.count };
    });
  }
}

function scalars(define: Define): void {
  for (const [size, letter] of Array.from("bhwx").entries()) {
    for (const [name, opcode] of Object.entries({ crc32: Opcode.Crc32, crc32c: Opcode.Crc32c }))
      define(name + letter, letter === "x" ? "i:il" : "i:ii", checksum(opcode, integerType(8 << size)));
  }
  define("isb", "v:i", PAUSE);
  define("hint", "v:i", (use) => {
    if (lastImmediate(use) > YIELD) throw use.body.refuse("a hint other than nop and yield");
    return PAUSE(use);
  });
}

export function neonIntrinsics(): TargetTable {
  return { ...tableOf("aarch64.neon", [integers, floats, memory]), ...tableOf("aarch64", [scalars]) };
}
