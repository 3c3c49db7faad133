import { describe } from "@rucc/base/internal";
import { Opcode, Type as Width, type Value as Id } from "@rucc/ir";
import { bitsOf, laneCount, VectorBuilder, wholeVector } from "@rucc/ir/internal";
import { ArithmeticBuilder, type Comparison, CONDITIONS, pick } from "./arithmetic.ts";
import { infoOf, INTEGERS, type IntegerVector, Kind, laneKind, type LaneOf, lanesOf } from "./types.ts";
import { type MaskOf, maskType, type Type, VECTORS, type VectorType } from "./types.ts";
import type { Operand, Value } from "./values.ts";

/** For each vector, the one whose lanes are twice as wide. */
const WIDER = {
  i8x16: "i16x8",
  i16x8: "i32x4",
  i32x4: "i64x2",
  u8x16: "u16x8",
  u16x8: "u32x4",
  u32x4: "u64x2",
  f32x4: "f64x2",
} as const;
type Narrow = keyof typeof WIDER;

/** For signed integers, unsigned ones and floats. */
const REDUCTIONS = {
  add: [Opcode.Add, Opcode.Add, Opcode.FAdd],
  mul: [Opcode.Mul, Opcode.Mul, Opcode.FMul],
  min: [Opcode.SMin, Opcode.UMin],
  max: [Opcode.SMax, Opcode.UMax],
  and: [Opcode.And, Opcode.And],
  or: [Opcode.Or, Opcode.Or],
  xor: [Opcode.Xor, Opcode.Xor],
} as const;

/** What only vectors can do. Lanes are counted from 0, which is the one at the lowest address. */
export class LaneBuilder extends ArithmeticBuilder {
  /** The vector that has this value in every lane. */
  splat<T extends VectorType>(type: T, value: Operand<LaneOf<NoInfer<T>>>): Value<T> {
    const b = this.body.begin("splat");
    const lane = this.body.operand(value, this.laneType(type), "the value");
    return this.body.value(type, new VectorBuilder(b).splat(lane, 1).parts[0]);
  }

  vector<T extends VectorType>(type: T, lanes: readonly Operand<LaneOf<NoInfer<T>>>[]): Value<T> {
    this.body.begin("vector");
    this.laneType(type);
    return this.body.value(type, this.body.operand(lanes, type, "the vector"));
  }

  lane<T extends VectorType>(vector: Value<T>, index: number): Value<LaneOf<T>> {
    const b = this.body.begin("lane");
    const operands = [this.body.typed(vector, VECTORS, "the vector"), this.laneIndex(vector.type, index)];
    return this.body.value(this.laneType(vector.type) as LaneOf<T>, b.operation(Opcode.ExtractLane, operands));
  }

  /** A copy with one lane changed. */
  withLane<T extends VectorType>(vector: Value<T>, index: number, value: Operand<LaneOf<NoInfer<T>>>): Value<T> {
    const { body } = this;
    const b = body.begin("withLane");
    const id = body.typed(vector, VECTORS, "the vector");
    const operands = [
      id,
      body.operand(value, this.laneType(vector.type), "the value"),
      this.laneIndex(vector.type, index),
    ];
    return body.value(vector.type, b.operation(Opcode.InsertLane, operands));
  }

  /** The lanes that `indexes` names, counting through `first` and on through `second`. */
  shuffle<T extends VectorType>(first: Value<T>, second: Operand<NoInfer<T>>, indexes: readonly number[]): Value<T> {
    const { body } = this;
    const b = body.begin("shuffle");
    const operands = this.operands(VECTORS, first, second);
    const count = laneCount(infoOf(first.type).ir);
    const given: unknown[] = Array.isArray(indexes) ? Array.from(indexes) : [];
    if (given.length !== count || !given.every((index) => isBelow(index, 2 * count)))
      throw body.fault(`the indexes must be an array of ${count} numbers from 0 to ${2 * count - 1}`);
    return body.value(first.type, new VectorBuilder(b).shuffle(...operands, indexes));
  }

  /** For each index, that byte of the table, or 0 if it is over 15. */
  swizzle(table: Operand<"u8x16">, indexes: Operand<"u8x16">): Value<"u8x16"> {
    const { body } = this;
    const b = body.begin("swizzle");
    const operands = [body.operand(table, "u8x16", "the table"), body.operand(indexes, "u8x16", "the indexes")];
    return body.value("u8x16", b.operation(Opcode.Swizzle, operands));
  }

  /** Compares each pair of lanes. `select` takes the result. */
  mask<T extends VectorType>(comparison: Comparison, left: Value<T>, right: Operand<NoInfer<T>>): Value<MaskOf<T>> {
    const b = this.body.begin("mask");
    this.requireOneOf(comparison, Object.keys(CONDITIONS), "the comparison");
    const [first, second] = this.operands(VECTORS, left, right).map((id) => wholeVector(b.func, id));
    const { parts } = new VectorBuilder(b).compare(pick(left.type, CONDITIONS[comparison]), first, second);
    return this.body.value(maskType(left.type) as MaskOf<T>, parts[0]);
  }

  /** Bit `n` is the top bit of lane `n`. So it is 0 for a mask that is false everywhere. */
  bitmask(vector: Value<IntegerVector>): Value<"u32"> {
    const b = this.body.begin("bitmask");
    return this.body.value(
      "u32",
      b.operation(Opcode.BitMask, [this.body.typed(vector, lanesOf(INTEGERS), "the vector")]),
    );
  }

  /** A sum that does not fit becomes the nearest that does. */
  addSat<T extends IntegerVector>(left: Value<T>, right: Operand<NoInfer<T>>): Value<T> {
    return this.binary("addSat", lanesOf(INTEGERS), [Opcode.SAddSat, Opcode.UAddSat], left, right);
  }

  subSat<T extends IntegerVector>(left: Value<T>, right: Operand<NoInfer<T>>): Value<T> {
    return this.binary("subSat", lanesOf(INTEGERS), [Opcode.SSubSat, Opcode.USubSat], left, right);
  }

  /** Half of the exact sum, rounded up. */
  average<T extends "u8x16" | "u16x8">(left: Value<T>, right: Operand<NoInfer<T>>): Value<T> {
    const b = this.body.begin("average");
    const operands = this.operands(VECTORS, left, right);
    this.requireOneOf(left.type, ["u8x16", "u16x8"]);
    return this.body.value(left.type, b.operation(Opcode.UAvg, operands));
  }

  /** The sums of the products of neighbouring lanes. */
  dot(left: Operand<"i16x8">, right: Operand<"i16x8">): Value<"i32x4"> {
    const { body } = this;
    const b = body.begin("dot");
    const operands = [
      body.operand(left, "i16x8", "the left operand"),
      body.operand(right, "i16x8", "the right operand"),
    ];
    return body.value("i32x4", b.operation(Opcode.Dot, operands));
  }

  /** The low half of the lanes and the high half, each at twice the width. */
  widen<T extends Narrow>(vector: Value<T>): [Value<(typeof WIDER)[T]>, Value<(typeof WIDER)[T]>] {
    const { body } = this;
    const b = body.begin("widen");
    const id = body.typed(vector, VECTORS, "the vector");
    this.requireOneOf(vector.type, Object.keys(WIDER));
    const type = WIDER[vector.type];
    const lane = infoOf(this.laneType(type)).ir;
    const { parts } = new VectorBuilder(b).resize(wholeVector(b.func, id), lane, laneKind(type) === Kind.Signed);
    return [body.value(type, parts[0]), body.value(type, parts[1])];
  }

  /** The lanes of two vectors, converted to half the width. */
  narrow<T extends Narrow>(type: T, low: Value<VectorType>, high: Value<VectorType>): Value<T> {
    const b = this.body.begin("narrow");
    return this.body.value(type, b.operation(Opcode.Narrow, this.halves(type, low, high)));
  }

  /** As `narrow`, but a lane that does not fit becomes the nearest value that does. */
  narrowSat<T extends "i8x16" | "u8x16" | "i16x8" | "u16x8">(
    type: T,
    low: Value<IntegerVector>,
    high: Value<IntegerVector>,
  ): Value<T> {
    const b = this.body.begin("narrowSat");
    this.requireOneOf(type, ["i8x16", "u8x16", "i16x8", "u16x8"], "the type");
    const halves = this.halves(type, low, high);
    if (laneKind(low.type) === Kind.Signed)
      return this.body.value(type, b.operation(pick(type, [Opcode.SNarrowSat, Opcode.UNarrowSat]), halves));
    const bits = bitsOf(infoOf(this.laneType(type)).ir) - Number(laneKind(type) === Kind.Signed);
    const most = this.body.operand(2 ** bits - 1, low.type, "the limit");
    return this.body.value(
      type,
      b.operation(
        Opcode.Narrow,
        halves.map((half) => b.binary(Opcode.UMin, half, most)),
      ),
    );
  }

  /** Combines the upper half of the lanes with the lower, until one is left. */
  reduce<T extends VectorType>(operation: keyof typeof REDUCTIONS, vector: Value<T>): Value<LaneOf<T>> {
    const { body } = this;
    const b = body.begin("reduce");
    this.requireOneOf(operation, Object.keys(REDUCTIONS), "the operation");
    const opcodes = REDUCTIONS[operation];
    const id = body.typed(vector, opcodes.length > 2 ? VECTORS : lanesOf(INTEGERS), "the vector");
    const result = new VectorBuilder(b).reduce(pick(vector.type, opcodes), wholeVector(b.func, id));
    return body.value(this.laneType(vector.type) as LaneOf<T>, result);
  }

  private halves(type: Narrow, low: Value<VectorType>, high: unknown): Id[] {
    this.requireOneOf(type, Object.keys(WIDER), "the type");
    const operands = this.operands(VECTORS, low, high);
    if (infoOf(low.type).ir === infoOf(WIDER[type]).ir) return operands;
    throw this.body.fault(`${low.type} cannot become ${type}, whose lanes are not of its kind and half as wide`);
  }

  private laneType(type: Type): Type {
    const { lane } = infoOf(type);
    if (lane === undefined) throw this.body.fault(`${type} is not a vector`);
    return lane;
  }

  private laneIndex(type: Type, index: number): Id {
    const count = laneCount(infoOf(type).ir);
    if (!isBelow(index, count))
      throw this.body.fault(`the index is ${describe(index)}, and must be a number from 0 to ${count - 1}`);
    return this.body.builder.int(Width.I32, index);
  }

  private requireOneOf(name: string, names: readonly string[], role = "the operand"): void {
    if (!names.includes(name))
      throw this.body.fault(`${role} is ${describe(name)}, and must be one of ${names.join(", ")}`);
  }
}

function isBelow(index: unknown, limit: number): boolean {
  return typeof index === "number" && Number.isInteger(index) && index >= 0 && index < limit;
}
