/** SSE4.2's comparisons of strings. Each finds a bit for every character of the second string, and reports on those. */
import { IntCond, Opcode, Type, type Value } from "@rucc/ir";
import type { Vector } from "@rucc/ir/internal";
import { resize, shiftBy, withConstant } from "../lower/integer.ts";
import type { Define, TargetUse } from "./intrinsic.ts";
import { lastImmediate } from "./target-lanes.ts";

enum Control {
  Words = 1 << 0,
  Signed = 1 << 1,
  Negate = 1 << 4,
  OnlyWithin = 1 << 5,
  /** The highest index and not the lowest, or a mask of lanes and not of bits. */
  Alternative = 1 << 6,
}

/** By bits 2 and 3 of the control. */
enum Search {
  AnyOf,
  Ranges,
  Each,
  Substring,
}

class Comparison {
  readonly control: number;
  readonly strings: readonly Vector[];
  /** These and the result are i32. */
  readonly lengths: readonly Value[];
  readonly count: number;
  private readonly use: TargetUse;

  constructor(use: TargetUse, hasLengths: boolean) {
    const { v, builder, vectors, scalars } = use;
    this.use = use;
    this.control = lastImmediate(use);
    this.strings = vectors.map((vector) => v.reinterpret(vector, this.control & Control.Words ? Type.I16 : Type.I8));
    const { lane, count } = this.strings[0];
    this.count = count;
    this.lengths = this.strings.map((string, index) => {
      if (!hasLengths) {
        const zeros = v.bitMask(v.compare(IntCond.Eq, string, v.constant(lane, count, 0)));
        return builder.unary(Opcode.CtzNonzero, withConstant(builder, Opcode.Or, zeros, 1 << count));
      }
      const size = builder.binary(Opcode.SMax, scalars[index], builder.binary(Opcode.Sub, this.int(0), scalars[index]));
      return withConstant(builder, Opcode.UMin, size, count);
    });
  }

  int(value: number): Value {
    return this.use.builder.int(Type.I32, value);
  }

  result(): Value {
    const { builder } = this.use;
    const found = withConstant(builder, Opcode.And, this.search(), this.all);
    if ((this.control & Control.Negate) === 0) return found;
    return builder.binary(Opcode.Xor, found, this.control & Control.OnlyWithin ? this.within(1) : this.int(this.all));
  }

  private get all(): number {
    return 2 ** this.count - 1;
  }

  private within(string: number): Value {
    const { builder } = this.use;
    return withConstant(builder, Opcode.Sub, builder.binary(Opcode.Shl, this.int(1), this.lengths[string]), 1);
  }

  private search(): Value {
    const { use, count } = this;
    const { v, builder } = use;
    const [pattern, text] = this.strings;
    const both = (left: Value, right: Value): Value => builder.binary(Opcode.And, left, right);
    const either = (left: Value, right: Value): Value => builder.binary(Opcode.Or, left, right);
    const inText = this.within(1);
    const against = (cond: IntCond, index: number): Value =>
      both(inText, v.bitMask(v.compare(cond, text, v.splat(v.lane(pattern, index), count))));
    const ifInPattern = (index: number, bits: Value, otherwise: number): Value =>
      builder.select(builder.icmp(IntCond.Ugt, this.lengths[0], this.int(index)), bits, this.int(otherwise));
    const indexes = Array.from({ length: count }, (_, index) => index);
    const search: Search = (this.control >> 2) & 3;
    switch (search) {
      case Search.AnyOf:
        return indexes.map((index) => ifInPattern(index, against(IntCond.Eq, index), 0)).reduce(either);
      case Search.Ranges: {
        const [from, to] = this.control & Control.Signed ? [IntCond.Sge, IntCond.Sle] : [IntCond.Uge, IntCond.Ule];
        const ranges = indexes.filter((index) => index % 2 === 1);
        return ranges
          .map((index) => ifInPattern(index, both(against(from, index - 1), against(to, index)), 0))
          .reduce(either);
      }
      case Search.Each: {
        const equal = both(both(inText, this.within(0)), v.bitMask(v.compare(IntCond.Eq, pattern, text)));
        return either(equal, withConstant(builder, Opcode.Xor, either(inText, this.within(0)), -1));
      }
      case Search.Substring: {
        // What lies beyond the register matches.
        const at = (index: number): Value =>
          shiftBy(builder, Opcode.LShr, either(against(IntCond.Eq, index), this.int(~this.all)), index);
        return indexes.map((index) => ifInPattern(index, at(index), -1)).reduce(both);
      }
    }
  }
}

function toIndex({ builder }: TargetUse, comparison: Comparison): Value {
  const { control, count } = comparison;
  const bits = comparison.result();
  const highest = withConstant(builder, Opcode.Xor, builder.unary(Opcode.Clz, bits), 31);
  return withConstant(
    builder,
    Opcode.UMin,
    control & Control.Alternative ? highest : builder.unary(Opcode.Ctz, bits),
    count,
  );
}

function toMask({ v, builder }: TargetUse, comparison: Comparison): Vector {
  const { control, count, strings } = comparison;
  const bits = comparison.result();
  if ((control & Control.Alternative) === 0)
    return v.reinterpret(v.pack(Type.I32, [bits, ...[0, 0, 0].map((zero) => comparison.int(zero))]), Type.I8);
  const weights = v.pack(
    Type.I16,
    Array.from({ length: count }, (_, index) => builder.int(Type.I16, 1 << index)),
  );
  const isSet = v.compare(
    IntCond.Eq,
    v.map(Opcode.And, [v.splat(resize(builder, bits, Type.I16), count), weights]),
    weights,
  );
  return v.reinterpret(v.resizeMask(isSet, strings[0].lane), Type.I8);
}

function toFlag({ builder }: TargetUse, comparison: Comparison, flag: string): Value {
  const ends = (string: number): Value =>
    builder.icmp(IntCond.Ult, comparison.lengths[string], comparison.int(comparison.count));
  if (flag === "s" || flag === "z") return ends(Number(flag === "z"));
  if (flag === "o") return resize(builder, comparison.result(), Type.I1);
  const isFound = builder.icmp(IntCond.Ne, comparison.result(), comparison.int(0));
  return flag === "c" ? isFound : withConstant(builder, Opcode.Xor, builder.binary(Opcode.Or, isFound, ends(1)), 1);
}

export function stringIntrinsics(define: Define): void {
  for (const [kind, letters] of Object.entries({ i: "bbc", e: "bibic" })) {
    const compare = (use: TargetUse): Comparison => new Comparison(use, kind === "e");
    define(`sse42.pcmp${kind}stri128`, `i:${letters}`, (use) => toIndex(use, compare(use)));
    define(`sse42.pcmp${kind}strm128`, `b:${letters}`, (use) => toMask(use, compare(use)));
    for (const flag of "acosz")
      define(`sse42.pcmp${kind}stri${flag}128`, `i:${letters}`, (use) =>
        resize(use.builder, toFlag(use, compare(use), flag), Type.I32),
      );
  }
}
