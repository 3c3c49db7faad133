import { FloatCond, IntCond, Opcode, Type as Width, type Value as Id } from "@rucc/ir";
import { bitsOf, laneCount, SHIFTS_OF_ALL, Trait, VectorBuilder } from "@rucc/ir/internal";
import type { Body } from "./body.ts";
import { ALL_KINDS, infoOf, INTEGERS, Kind, laneKind, maskType, NUMBERS, orLanes, VECTORS } from "./types.ts";
import type {
  FloatType,
  FloatVector,
  IntegerType,
  IntegerVector,
  MaskOf,
  NumberType,
  Type,
  VectorType,
} from "./types.ts";
import { type Literal, type Operand, Value } from "./values.ts";

/** The IR's choice for a signed integer, an unsigned one (and so a bool or a pointer), and a float. */
type ByKind<Int, Float = Int> = readonly [signed: Int, unsigned: Int, float?: Float];

export function pick(type: Type, choices: ByKind<number>): number {
  const kind = laneKind(type);
  return choices[kind === Kind.Signed ? 0 : kind === Kind.Float ? 2 : 1] as number;
}

const BITS: Kind = orLanes(INTEGERS | Kind.Bool);

export type Comparison = "eq" | "ne" | "lt" | "le" | "gt" | "ge";

export const CONDITIONS: Readonly<Record<Comparison, ByKind<IntCond, FloatCond>>> = {
  eq: [IntCond.Eq, IntCond.Eq, FloatCond.Oeq],
  ne: [IntCond.Ne, IntCond.Ne, FloatCond.Une],
  lt: [IntCond.Slt, IntCond.Ult, FloatCond.Olt],
  le: [IntCond.Sle, IntCond.Ule, FloatCond.Ole],
  gt: [IntCond.Sgt, IntCond.Ugt, FloatCond.Ogt],
  ge: [IntCond.Sge, IntCond.Uge, FloatCond.Oge],
};

type Numbers = NumberType | VectorType;
type Integers = IntegerType | IntegerVector;
type Floats = FloatType | FloatVector;

/**
 * Operations on values. Both operands have one type, and the right one may be a literal. Integers wrap, and their type
 * says whether they are signed. Vectors are worked on lane by lane.
 */
export class ArithmeticBuilder {
  /** @internal */
  protected readonly body: Body;

  /** @internal */
  constructor(body: Body) {
    this.body = body;
  }

  const<T extends Type>(type: T, literal: Literal<T>): Value<T> {
    this.body.begin("const");
    const id = this.body.operand(literal, type, "the constant");
    return this.body.builder.func.is(id, Trait.Constant)
      ? new Value(type, id, this.body.root)
      : this.body.value(type, id);
  }

  add<T extends Numbers>(left: Value<T>, right: Operand<NoInfer<T>>): Value<T> {
    return this.binary("add", orLanes(NUMBERS), [Opcode.Add, Opcode.Add, Opcode.FAdd], left, right);
  }

  sub<T extends Numbers>(left: Value<T>, right: Operand<NoInfer<T>>): Value<T> {
    return this.binary("sub", orLanes(NUMBERS), [Opcode.Sub, Opcode.Sub, Opcode.FSub], left, right);
  }

  mul<T extends Numbers>(left: Value<T>, right: Operand<NoInfer<T>>): Value<T> {
    return this.binary("mul", orLanes(NUMBERS), [Opcode.Mul, Opcode.Mul, Opcode.FMul], left, right);
  }

  /** Integers round toward zero. Dividing one by zero, or the most negative by -1, is undefined. */
  div<T extends Numbers>(left: Value<T>, right: Operand<NoInfer<T>>): Value<T> {
    return this.binary("div", orLanes(NUMBERS), [Opcode.SDiv, Opcode.UDiv, Opcode.FDiv], left, right);
  }

  /** The remainder of `div`, with the sign of the left operand. */
  rem<T extends Numbers>(left: Value<T>, right: Operand<NoInfer<T>>): Value<T> {
    return this.binary("rem", orLanes(NUMBERS), [Opcode.SRem, Opcode.URem, Opcode.FRem], left, right);
  }

  min<T extends Integers>(left: Value<T>, right: Operand<NoInfer<T>>): Value<T> {
    return this.binary("min", orLanes(INTEGERS), [Opcode.SMin, Opcode.UMin], left, right);
  }

  max<T extends Integers>(left: Value<T>, right: Operand<NoInfer<T>>): Value<T> {
    return this.binary("max", orLanes(INTEGERS), [Opcode.SMax, Opcode.UMax], left, right);
  }

  /** Both operands are evaluated. `choose` gives the `&&` that is not. */
  and<T extends Integers | "bool">(left: Value<T>, right: Operand<NoInfer<T>>): Value<T> {
    return this.binary("and", BITS, [Opcode.And, Opcode.And], left, right);
  }

  or<T extends Integers | "bool">(left: Value<T>, right: Operand<NoInfer<T>>): Value<T> {
    return this.binary("or", BITS, [Opcode.Or, Opcode.Or], left, right);
  }

  xor<T extends Integers | "bool">(left: Value<T>, right: Operand<NoInfer<T>>): Value<T> {
    return this.binary("xor", BITS, [Opcode.Xor, Opcode.Xor], left, right);
  }

  /** A count may be any integer. One that is not below the width gives an unspecified value. */
  shl<T extends Integers>(value: Value<T>, count: Operand<IntegerType>): Value<T> {
    return this.shift("shl", [Opcode.Shl, Opcode.Shl], value, count);
  }

  /** It keeps the sign of a signed integer. */
  shr<T extends Integers>(value: Value<T>, count: Operand<IntegerType>): Value<T> {
    return this.shift("shr", [Opcode.AShr, Opcode.LShr], value, count);
  }

  rotl<T extends Integers>(value: Value<T>, count: Operand<IntegerType>): Value<T> {
    return this.shift("rotl", [Opcode.Rotl, Opcode.Rotl], value, count);
  }

  rotr<T extends Integers>(value: Value<T>, count: Operand<IntegerType>): Value<T> {
    return this.shift("rotr", [Opcode.Rotr, Opcode.Rotr], value, count);
  }

  /** The wrapped result, and whether the true one did not fit. */
  addOverflow<T extends IntegerType>(left: Value<T>, right: Operand<NoInfer<T>>): [Value<T>, Value<"bool">] {
    return this.checked("addOverflow", [Opcode.SAddOverflow, Opcode.UAddOverflow], left, right);
  }

  subOverflow<T extends IntegerType>(left: Value<T>, right: Operand<NoInfer<T>>): [Value<T>, Value<"bool">] {
    return this.checked("subOverflow", [Opcode.SSubOverflow, Opcode.USubOverflow], left, right);
  }

  mulOverflow<T extends IntegerType>(left: Value<T>, right: Operand<NoInfer<T>>): [Value<T>, Value<"bool">] {
    return this.checked("mulOverflow", [Opcode.SMulOverflow, Opcode.UMulOverflow], left, right);
  }

  neg<T extends Numbers>(value: Value<T>): Value<T> {
    const b = this.body.begin("neg");
    const id = this.body.typed(value, orLanes(NUMBERS), "the operand");
    const { ir } = infoOf(value.type);
    return this.body.value(
      value.type,
      laneKind(value.type) === Kind.Float ? b.unary(Opcode.FNeg, id) : b.binary(Opcode.Sub, b.int(ir, 0), id),
    );
  }

  abs<T extends Numbers>(value: Value<T>): Value<T> {
    this.body.begin("abs");
    this.body.typed(value, orLanes(NUMBERS), "the operand");
    const kind = laneKind(value.type);
    if (kind === Kind.Float) return this.unary("abs", ALL_KINDS, Opcode.FAbs, value);
    return kind === Kind.Unsigned
      ? value
      : this.binary("abs", ALL_KINDS, [Opcode.SMax, Opcode.SMax], value, this.neg(value));
  }

  /** Flips a bool, or every bit of an integer. */
  not<T extends Integers | "bool">(value: Value<T>): Value<T> {
    const b = this.body.begin("not");
    const id = this.body.typed(value, BITS, "the operand");
    return this.body.value(value.type, b.binary(Opcode.Xor, id, b.int(infoOf(value.type).ir, -1)));
  }

  /** How many zeros come before the highest set bit. For 0 it is the width. */
  clz<T extends Integers>(value: Value<T>): Value<T> {
    return this.unary("clz", orLanes(INTEGERS), Opcode.Clz, value);
  }

  ctz<T extends Integers>(value: Value<T>): Value<T> {
    return this.unary("ctz", orLanes(INTEGERS), Opcode.Ctz, value);
  }

  popcnt<T extends Integers>(value: Value<T>): Value<T> {
    return this.unary("popcnt", orLanes(INTEGERS), Opcode.Popcnt, value);
  }

  sqrt<T extends Floats>(value: Value<T>): Value<T> {
    return this.unary("sqrt", orLanes(Kind.Float), Opcode.Sqrt, value);
  }

  floor<T extends Floats>(value: Value<T>): Value<T> {
    return this.unary("floor", orLanes(Kind.Float), Opcode.Floor, value);
  }

  ceil<T extends Floats>(value: Value<T>): Value<T> {
    return this.unary("ceil", orLanes(Kind.Float), Opcode.Ceil, value);
  }

  trunc<T extends Floats>(value: Value<T>): Value<T> {
    return this.unary("trunc", orLanes(Kind.Float), Opcode.FTrunc, value);
  }

  /** `left * right + addend`, rounded once. */
  fma<T extends Floats>(left: Value<T>, right: Operand<NoInfer<T>>, addend: Operand<NoInfer<T>>): Value<T> {
    const b = this.body.begin("fma");
    const operands = [
      ...this.operands(orLanes(Kind.Float), left, right),
      this.body.operand(addend, left.type, "the addend"),
    ];
    return this.body.value(left.type, b.operation(Opcode.Fma, operands));
  }

  /** With a NaN, `ne` is true and every other comparison is false. Pointers and bools are ordered as unsigned. */
  eq<T extends Type>(left: Value<T>, right: Operand<NoInfer<T>>): Value<"bool"> {
    return this.compare("eq", left, right);
  }

  ne<T extends Type>(left: Value<T>, right: Operand<NoInfer<T>>): Value<"bool"> {
    return this.compare("ne", left, right);
  }

  lt<T extends Type>(left: Value<T>, right: Operand<NoInfer<T>>): Value<"bool"> {
    return this.compare("lt", left, right);
  }

  le<T extends Type>(left: Value<T>, right: Operand<NoInfer<T>>): Value<"bool"> {
    return this.compare("le", left, right);
  }

  gt<T extends Type>(left: Value<T>, right: Operand<NoInfer<T>>): Value<"bool"> {
    return this.compare("gt", left, right);
  }

  ge<T extends Type>(left: Value<T>, right: Operand<NoInfer<T>>): Value<"bool"> {
    return this.compare("ge", left, right);
  }

  /** One of two values that have both been computed, with no branch. A mask chooses between vectors bit by bit. */
  select<T extends Type>(
    condition: Operand<"bool"> | Value<MaskOf<NoInfer<T>>>,
    ifTrue: Value<T>,
    ifFalse: Operand<NoInfer<T>>,
  ): Value<T> {
    const { body } = this;
    const b = body.begin("select");
    if (!(condition instanceof Value) || infoOf(condition.type).lane === undefined) {
      const test = body.operand(condition, "bool", "the condition");
      const chosen = b.select(test, ...this.operands(ALL_KINDS, ifTrue, ifFalse));
      return body.value(ifTrue.type, chosen);
    }
    const operands = this.operands(VECTORS, ifTrue, ifFalse);
    const mask = body.operand(condition, maskType(ifTrue.type), "the mask");
    return body.value(ifTrue.type, b.operation(Opcode.BitSelect, [mask, ...operands]));
  }

  /**
   * Converts as a C cast does. A float that does not fit in an integer gives an unspecified value.
   * A `ref` gives the word that it has now, which a later collection does not update.
   */
  convert<T extends Type>(value: Value<Type>, type: T): Value<T> {
    const { body } = this;
    const b = body.begin("convert");
    const id = body.typed(value, ALL_KINDS, "the operand");
    const [from, to] = [infoOf(value.type), infoOf(type)];

    const kinds = from.kind | to.kind;
    if ((kinds & Kind.Reference) !== 0 ? (kinds & (Kind.Float | VECTORS)) !== 0 : kinds === (Kind.Float | Kind.Pointer))
      throw body.fault(`${value.type} cannot become ${type}`);
    if (from.ir === to.ir) return body.value(type, id);
    if (from.kind === Kind.Reference) return this.convert(body.value("u64", b.snapshot(id)), type);
    if (to.kind === Kind.Reference) return body.value(type, b.snapshot(this.convert(value, "i64").id));
    if (((from.kind | to.kind) & VECTORS) !== 0) return body.value(type, this.convertLanes(id, value.type, type));
    if (to.kind === Kind.Bool) return this.ne(value, from.kind === Kind.Pointer ? null : 0) as Value<T>;
    if (from.kind === Kind.Float && to.kind === Kind.Float)
      return body.value(type, b.convert(bitsOf(from.ir) < bitsOf(to.ir) ? Opcode.FPromote : Opcode.FDemote, to.ir, id));
    if (to.kind === Kind.Float)
      return body.value(type, b.convert(pick(value.type, [Opcode.SIToF, Opcode.UIToF]), to.ir, id));
    if (from.kind === Kind.Float)
      return body.value(type, b.convert(pick(type, [Opcode.FToSI, Opcode.FToUI]), to.ir, id));
    const bits = from.kind === Kind.Pointer ? b.convert(Opcode.Bitcast, Width.I64, id) : id;
    if (to.kind !== Kind.Pointer) return body.value(type, this.resize(bits, value.type, to.ir));
    return body.value(type, b.convert(Opcode.Bitcast, Width.Ptr, this.resize(bits, value.type, Width.I64)));
  }

  /** The same bits as another type of the same size. */
  bitcast<T extends Numbers>(value: Value<Numbers>, type: T): Value<T> {
    const b = this.body.begin("bitcast");
    const id = this.body.typed(value, orLanes(NUMBERS), "the operand");
    const [from, to] = [infoOf(value.type), infoOf(type)];
    if ((to.kind & (from.lane === undefined ? NUMBERS : VECTORS)) === 0 || bitsOf(from.ir) !== bitsOf(to.ir))
      throw this.body.fault(
        `${type} is not a ${from.lane === undefined ? "number" : "vector"} of the same size as ${value.type}`,
      );
    return this.body.value(type, from.ir === to.ir ? id : b.convert(Opcode.Bitcast, to.ir, id));
  }

  /** @internal */
  protected resize(id: Id, from: Type, to: Width): Id {
    const { builder } = this.body;
    const width = builder.func.type(id);
    if (width === to) return id;
    return builder.convert(bitsOf(width) > bitsOf(to) ? Opcode.Trunc : pick(from, [Opcode.SExt, Opcode.ZExt]), to, id);
  }

  private convertLanes(id: Id, from: Type, to: Type): Id {
    const [source, result] = [infoOf(from), infoOf(to)];
    if (source.lane === undefined || result.lane === undefined || laneCount(source.ir) !== laneCount(result.ir))
      throw this.body.fault(
        `${from} cannot become ${to}; splat(), lane(), widen() and narrow() change the count of lanes`,
      );
    const opcode =
      result.kind === Kind.FloatLanes
        ? pick(from, [Opcode.SIToF, Opcode.UIToF])
        : pick(to, [Opcode.FToSI, Opcode.FToUI]);
    return this.body.builder.convert(opcode, result.ir, id);
  }

  /** @internal */
  protected operands(kinds: Kind, left: Value<Type>, right: unknown): [Id, Id] {
    return [this.body.typed(left, kinds, "the left operand"), this.body.operand(right, left.type, "the right operand")];
  }

  private unary<T extends Type>(name: string, kinds: Kind, opcode: Opcode, value: Value<T>): Value<T> {
    const result = this.body.begin(name).unary(opcode, this.body.typed(value, kinds, "the operand"));
    return this.body.value(value.type, result);
  }

  /** @internal */
  protected binary<T extends Type>(
    name: string,
    kinds: Kind,
    opcodes: ByKind<Opcode>,
    left: Value<T>,
    right: unknown,
  ): Value<T> {
    const b = this.body.begin(name);
    const operands = this.operands(kinds, left, right);
    const opcode: Opcode = pick(left.type, opcodes);
    const result = b.binary(opcode, ...operands);
    if (opcode === Opcode.FAdd || opcode === Opcode.FMul) b.func.setFacts(result, this.body.floatFacts);
    return this.body.value(left.type, result);
  }

  private shift<T extends Type>(
    name: string,
    opcodes: ByKind<Opcode>,
    value: Value<T>,
    count: Operand<IntegerType>,
  ): Value<T> {
    const { body } = this;
    const b = body.begin(name);
    const id = body.typed(value, orLanes(INTEGERS), "the operand");
    const { lane = value.type } = infoOf(value.type);
    const opcode: Opcode = pick(lane, opcodes);
    if (!(count instanceof Value) && (count < 0 || count >= bitsOf(infoOf(lane).ir)))
      throw body.fault(`${count} is not a count for ${value.type}`);
    const countAs = (type: Type): Id =>
      count instanceof Value
        ? this.resize(body.typed(count, INTEGERS, "the count"), count.type, infoOf(type).ir)
        : body.operand(count, type, "the count");
    if (lane === value.type) return body.value(value.type, b.binary(opcode, id, countAs(lane)));
    const ofAll = SHIFTS_OF_ALL.get(opcode);
    const by = ofAll === undefined ? new VectorBuilder(b).splat(countAs(lane), 1).parts[0] : countAs("u32");
    return body.value(value.type, b.operation(ofAll ?? opcode, [id, by]));
  }

  private checked<T extends Type>(
    name: string,
    opcodes: ByKind<Opcode>,
    left: Value<T>,
    right: unknown,
  ): [Value<T>, Value<"bool">] {
    const b = this.body.begin(name);
    const operands = this.operands(INTEGERS, left, right);
    const [result, overflowed] = b.withOverflow(pick(left.type, opcodes), ...operands);
    return [this.body.value(left.type, result), this.body.value("bool", overflowed)];
  }

  private compare(name: Comparison, left: Value<Type>, right: unknown): Value<"bool"> {
    const b = this.body.begin(name);
    const operands = this.operands(ALL_KINDS, left, right);
    const { kind } = infoOf(left.type);
    if ((kind & VECTORS) !== 0) throw this.body.fault(`the operands are ${left.type}; mask() compares vectors`);
    const cond = pick(left.type, CONDITIONS[name]);
    if (kind === Kind.Reference)
      return this.body.value("bool", b.icmp(cond, b.snapshot(operands[0]), b.snapshot(operands[1])));
    return this.body.value("bool", kind === Kind.Float ? b.fcmp(cond, ...operands) : b.icmp(cond, ...operands));
  }
}
