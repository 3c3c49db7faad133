/**
 * Reductions in a fast loop. Each turn's *contribution* is what the loop would make of the operation's identity. Those of
 * all the lanes are gathered in one vector, whose lanes are combined after the loop.
 */
import { type Builder, Opcode, Type, type Value } from "@rucc/ir";
import { laneCount, sizeOf, type Vector, VECTOR_BYTES } from "@rucc/ir/internal";
import { identityOf } from "../analysis/identities.ts";
import { argsOf } from "../edit/blocks.ts";
import type { Lanes } from "./lanes.ts";
import type { Plan, Reduction } from "./plan.ts";

export class Reductions {
  private readonly plan: Plan;
  private readonly lanes: Lanes;
  private readonly builder: Builder;
  private readonly gathered = new Map<Value, Vector>();

  constructor(plan: Plan, lanes: Lanes, builder: Builder) {
    this.plan = plan;
    this.lanes = lanes;
    this.builder = builder;
  }

  /** At the end of the fast loop's body. */
  gather(): void {
    const { lanes, builder } = this;
    const { vectors } = lanes;
    const { func } = builder;
    for (const { param, opcode } of this.plan.reductions) {
      const identity = vectors.splat(identityOf(func, opcode, func.type(param)) as Value, lanes.width);
      const next = this.plan.counted.loop.next(param);
      const args = argsOf(func, next);
      lanes.define(param, identity);
      const isSum = func.opcode(next) === Opcode.Add && args.includes(param);
      const contribution = vectors.fold(
        opcode,
        isSum ? this.partialSums(args[args[0] === param ? 1 : 0]) : lanes.of(next),
      );
      lanes.carry(identity.parts[0], (own) => {
        const total = builder.binary(opcode, own, contribution.parts[0]);
        this.gathered.set(param, { ...contribution, parts: [total] });
        return total;
      });
    }
  }

  /** After it. */
  totals(before: ReadonlyMap<Value, Value>): Map<Value, Value> {
    const { builder, lanes } = this;
    const total = ({ param, opcode }: Reduction): Value =>
      builder.binary(
        opcode,
        before.get(param) as Value,
        lanes.vectors.reduce(opcode, this.gathered.get(param) as Vector),
      );
    return new Map(this.plan.reductions.map((reduction) => [reduction.param, total(reduction)]));
  }

  /** Lanes with the same sum as a value's. Narrow ones are added in pairs as they widen, so that they never take more room. */
  private partialSums(value: Value): Vector {
    const { lanes } = this;
    const { vectors, width } = lanes;
    const { func } = this.builder;
    const type = func.type(value);
    const isShortProduct =
      func.opcode(value) === Opcode.Mul && type === Type.I32 && lanes.holdsSigned(Type.I16, ...argsOf(func, value));
    if (isShortProduct && width >= laneCount(Type.I16x8))
      return {
        ...vectors.map(
          Opcode.Dot,
          argsOf(func, value).map((arg) => lanes.of(arg, Type.I16)),
        ),
        count: width / 2,
      };
    const { lane, signed } = lanes.fit(value);
    let sums = this.counts(value);
    if (sums === undefined && width * sizeOf(lane) < VECTOR_BYTES) return lanes.of(value);
    sums ??= lanes.of(value, lane);
    while (sums.lane !== type) {
      // The sum of two bytes has a sign bit to spare.
      const takesDot: boolean = sums.lane === Type.I16 && (signed || lane === Type.I8);
      sums = takesDot
        ? { ...vectors.map(Opcode.Dot, [sums, vectors.constant(Type.I16, sums.count, 1)]), count: sums.count / 2 }
        : vectors.addNeighbours(sums, signed);
    }
    return sums;
  }

  /** For an i1 that is extended: its masks, added as they are, and negated. So few cannot overflow even a byte. */
  private counts(value: Value): Vector | undefined {
    const { lanes } = this;
    const { vectors, width } = lanes;
    const { func } = this.builder;
    if (func.opcode(value) !== Opcode.ZExt || func.type(func.arg(value, 0)) !== Type.I1) return undefined;
    const mask = lanes.of(func.arg(value, 0));
    const lane = sizeOf(mask.lane) < sizeOf(func.type(value)) ? mask.lane : func.type(value);
    if (width * sizeOf(lane) < VECTOR_BYTES) return undefined;
    const negated = vectors.fold(Opcode.Add, vectors.resizeMask(mask, lane));
    return vectors.map(Opcode.Sub, [vectors.constant(lane, negated.count, 0), negated]);
  }
}
