/**
 * LLVM's vectors as the IR's.
 *
 * Any vector can be seen as a tuple of its lanes, and the rarer operations go lane by lane. One with a power of two lanes
 * of a machine type is *held* in vectors of the IR, so this converts between the two views. Lanes that nothing uses cost
 * no code, and lanes that were only moved about become a shuffle.
 *
 * A vector of i1 is a mask. A name holds it at the one width that its type gives, but an operation takes it at the width
 * at which it was computed, if that is known.
 */
import { type Builder, NO_VALUE, Opcode, Type, type Value } from "@rucc/ir";
import { type Vector, VECTOR_BYTES, VectorBuilder, vectorOf } from "@rucc/ir/internal";
import type { Tuple } from "../locals.ts";
import { Kind, type LlvmType } from "../type.ts";
import { resize, shiftBy } from "./integer.ts";

export function isMask({ kind, element }: LlvmType): boolean {
  return kind === Kind.Vector && element.scalar === Type.I1;
}

export function isHeld(type: LlvmType): boolean {
  return type.heldAs !== Type.Void;
}

export class Vectors extends VectorBuilder {
  /** What each tuple of lanes was taken from, and the lane of a mask that each i1 was. */
  private readonly wholes = new Map<Tuple, Vector>();
  private readonly maskLanes = new Map<Value, Value>();
  /** By the parts that a name holds. */
  private readonly computedMasks = new Map<string, Vector>();

  constructor(builder: Builder) {
    super(builder);
    builder.func.hasSplitVectors = true;
  }

  /** The parts for a name to hold. */
  hold(type: LlvmType, vector: Vector): Tuple {
    if (vector.lane === type.heldAs) return vector.parts;
    const { parts } = this.resizeMask(vector, type.heldAs);
    this.computedMasks.set(parts.join(), vector);
    return parts;
  }

  held(type: LlvmType, parts: Tuple): Vector {
    const computed = isMask(type) ? this.computedMasks.get(parts.join()) : undefined;
    return computed?.count === type.count ? computed : { lane: type.heldAs, count: type.count, parts };
  }

  toLanes(type: LlvmType, vector: Vector): Tuple {
    const lanes = this.unpack(vector).map((lane) => (isMask(type) ? this.toBit(lane) : lane));
    this.wholes.set(lanes, vector);
    return lanes;
  }

  /** A lane that is NO_VALUE may be anything. */
  fromLanes(type: LlvmType, lanes: Tuple): Vector {
    const whole = this.wholes.get(lanes);
    if (whole !== undefined) return whole;
    if (!isMask(type)) return this.pack(type.heldAs, lanes);
    const { func } = this;
    const known = lanes.map((bit) => this.maskLanes.get(bit)).find((lane) => lane !== undefined);
    const width = known === undefined ? type.heldAs : func.type(known);
    const widened = new Map([...new Set(lanes)].map((bit) => [bit, this.fromBit(bit, width)]));
    return this.pack(
      width,
      lanes.map((bit) => widened.get(bit) as Value),
    );
  }

  /** The same bits as a scalar, or as a vector that is held. Undefined for what must go lane by lane. */
  bitcast(from: LlvmType, source: Vector | Value, to: LlvmType): Vector | Value | undefined {
    const { builder } = this;
    if (isMask(from))
      return to.kind === Kind.Integer && to.bits <= 64 ? this.signs(source as Vector, to.scalar) : undefined;
    if (isMask(to) || to.odd) return undefined;
    if (typeof source === "number") {
      const lanes = from.scalar === Type.I128 ? builder.split(source) : [source];
      const lane = this.func.type(lanes[0]);
      return vectorOf(lane) === Type.Void ? undefined : this.reinterpret(this.pack(lane, lanes), to.heldAs);
    }
    if (isHeld(to)) return this.reinterpret(source, to.heldAs);
    if (to.scalar === Type.I128)
      return builder.concat(...(this.unpack(this.reinterpret(source, Type.I64)) as [Value, Value]));
    return vectorOf(to.scalar) === Type.Void ? undefined : this.lane(this.reinterpret(source, to.scalar), 0);
  }

  /** An integer with a bit for each lane of a mask. */
  signs(mask: Vector, type: Type): Value {
    const { builder } = this;
    if (mask.count <= VECTOR_BYTES) return resize(builder, this.bitMask(mask), type);
    return this.resizeMask(mask, Type.I8)
      .parts.map((part, index) =>
        shiftBy(
          builder,
          Opcode.Shl,
          resize(builder, builder.operation(Opcode.BitMask, [part]), type),
          index * VECTOR_BYTES,
        ),
      )
      .reduce((low, high) => builder.binary(Opcode.Or, low, high));
  }

  private toBit(lane: Value): Value {
    const { builder, func } = this;
    if (func.opcode(lane) === Opcode.Const) return builder.int(Type.I1, func.constantLow(lane));
    const bit = builder.convert(Opcode.Trunc, Type.I1, lane);
    this.maskLanes.set(bit, lane);
    return bit;
  }

  /** A mask's lanes are all ones or all zeros even where they may be anything. */
  private fromBit(bit: Value, type: Type): Value {
    const { builder, func } = this;
    if (bit === NO_VALUE) return builder.int(type, 0);
    if (func.opcode(bit) === Opcode.Const) return builder.int(type, -func.constantLow(bit));
    const lane = this.maskLanes.get(bit);
    return lane !== undefined && func.type(lane) === type ? lane : builder.convert(Opcode.SExt, type, bit);
  }
}
