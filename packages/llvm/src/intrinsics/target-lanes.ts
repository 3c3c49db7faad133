/** What the intrinsics of several processors are made of. */
import { Opcode, Type } from "@rucc/ir";
import { bitsOf, integerType, type Vector } from "@rucc/ir/internal";
import { resize } from "../lower/integer.ts";
import type { Vectors } from "../lower/vectors.ts";
import type { Define, TargetIntrinsic, TargetTable, TargetUse } from "./intrinsic.ts";

export type Emit = TargetIntrinsic["emit"];

export function tableOf(prefix: string, groups: readonly ((define: Define) => void)[]): TargetTable {
  const table: TargetTable = {};
  for (const group of groups) {
    group((name, letters, emit) => {
      table[`${prefix}.${name}`] = { letters, emit };
    });
  }
  return table;
}

export function same(opcode: Opcode): Emit {
  return ({ v, vectors, result }) => ({ ...v.map(opcode, vectors), count: result.count });
}

export const PAUSE: Emit = ({ builder }) => {
  builder.inst(Opcode.Pause, Type.Void);
  return undefined;
};

/** The last argument, which must be a constant. */
export function lastImmediate({ body, scalars }: TargetUse): number {
  const value = scalars[scalars.length - 1];
  if (!body.func.isInt32(value)) throw body.error("the last argument of this intrinsic must be a constant");
  return body.func.constantLow(value);
}

/** An operation whose right operand has these bits in every lane. */
export function withEach(v: Vectors, opcode: Opcode, vector: Vector, bits: number | bigint): Vector {
  return v.map(opcode, [vector, v.constant(vector.lane, vector.count, bits)]);
}

export function floatLike({ v, builder }: TargetUse, { lane, count }: Vector, value: number): Vector {
  return v.splat(builder.float(lane as Type.F32 | Type.F64, value), count);
}

export function shiftEach({ v, builder }: TargetUse, opcode: Opcode, vector: Vector, count: number): Vector {
  return count === 0 ? vector : v.shift(opcode, vector, builder.int(Type.I32, count));
}

export function widened(v: Vectors, vector: Vector, signed: boolean): Vector {
  return v.resize(vector, integerType(2 * bitsOf(vector.lane)), signed);
}

/** Every `stride`th lane of some vectors laid end to end. */
export function strided(v: Vectors, vectors: readonly Vector[], stride: number, first: number): Vector {
  const lanes = vectors.flatMap((vector) => v.unpack(vector));
  return v.pack(
    vectors[0].lane,
    lanes.filter((_, index) => index % stride === first),
  );
}

/** The even lanes and the odd ones. */
export function pairs(v: Vectors, vectors: readonly Vector[]): [Vector, Vector] {
  return [strided(v, vectors, 2, 0), strided(v, vectors, 2, 1)];
}

export function pairwise(opcode: Opcode): Emit {
  return ({ v, vectors }) => v.map(opcode, pairs(v, vectors));
}

export function distance(v: Vectors, operands: readonly Vector[], signed: boolean): Vector {
  const extremes = signed ? [Opcode.SMax, Opcode.SMin] : [Opcode.UMax, Opcode.UMin];
  return v.map(
    Opcode.Sub,
    extremes.map((opcode) => v.map(opcode, operands)),
  );
}

export function checksum(opcode: Opcode, data: Type): Emit {
  return ({ builder, scalars, result }) => {
    const operands = [Type.I32, data].map((type, index) => resize(builder, scalars[index], type));
    return resize(builder, builder.operation(opcode, operands), result.scalar);
  };
}
