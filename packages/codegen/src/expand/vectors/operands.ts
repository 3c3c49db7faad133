/** One vector operation that is being expanded, with shorthands for writing what replaces it. */
import { NO_VALUE, Opcode, Type, type Value } from "@rucc/ir";
import { bitsOf, isFloat, laneCount, laneOf, repeatLane, Trait, VectorBuilder } from "@rucc/ir/internal";
import type { Rewriter, Site } from "../../context/rewriter.ts";
import { patternType } from "../../rules/rule-table.ts";
import type { VectorUnit } from "./unit.ts";

export class Operands {
  readonly b: Rewriter;
  readonly vectors: VectorBuilder;
  readonly unit: VectorUnit;
  readonly opcode: Opcode;
  readonly cond: number;
  readonly args: readonly Value[];
  /** That of its pattern, and the width of those lanes. */
  readonly type: Type;
  readonly width: number;
  readonly result: Type;

  constructor(b: Rewriter, { inst, opcode, type, args }: Site, unit: VectorUnit) {
    this.b = b;
    this.vectors = new VectorBuilder(b);
    this.unit = unit;
    this.opcode = opcode;
    this.cond = b.func.immediateA(inst);
    this.args = args;
    this.type = patternType(b.func, inst);
    this.width = bitsOf(laneOf(this.type));
    this.result = type;
  }

  op(opcode: Opcode, ...args: Value[]): Value {
    return this.b.operation(opcode, args);
  }

  /** The constant with these bits in every lane. */
  each(bits: number | bigint, type = this.type): Value {
    return this.b.int(type, repeatLane(type, bits));
  }

  /** An operation whose right operand is such a constant. */
  with(opcode: Opcode, vector: Value, bits: number | bigint): Value {
    return this.op(opcode, vector, this.each(bits, this.b.typeOf(vector)));
  }

  shift(opcode: Opcode, vector: Value, count: number): Value {
    return count === 0 ? vector : this.op(opcode, vector, this.b.int(Type.I32, count));
  }

  compare(cond: number, left: Value, right: Value): Value {
    return this.b.operation(isFloat(laneOf(this.b.typeOf(left))) ? Opcode.VFcmp : Opcode.VIcmp, [left, right], cond);
  }

  cast(vector: Value, type: Type): Value {
    return this.vectors.cast(vector, type);
  }

  get signBit(): bigint {
    return 1n << BigInt(this.width - 1);
  }

  /** The number that every lane of an operand is known to be. */
  uniformBits(vector: Value): bigint | undefined {
    const lane = this.vectors.uniform(vector);
    return lane !== NO_VALUE && this.b.func.is(lane, Trait.Number) ? this.b.func.constantBits(lane) : undefined;
  }

  lanesOf(part: Value): Value[] {
    const type = this.b.typeOf(part);
    return this.vectors.unpack({ lane: laneOf(type), count: laneCount(type), parts: [part] });
  }

  /** Inserts each lane in turn, and so makes no shuffle that might lead back here. */
  fromLanes(type: Type, lanes: readonly Value[]): Value {
    const { b } = this;
    return lanes.reduce(
      (vector, lane, index) =>
        lane === NO_VALUE ? vector : this.op(Opcode.InsertLane, vector, lane, b.int(Type.I32, index)),
      b.int(type, 0),
    );
  }
}
