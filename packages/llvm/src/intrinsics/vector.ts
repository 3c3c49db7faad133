/** The intrinsics that work across the lanes of a vector: reductions, rearrangements and masked accesses. */
import { Opcode, Type, type Value } from "@rucc/ir";
import { partsOf, type Tuple } from "../locals.ts";
import { constant, integerBinary, resize, withConstant } from "../lower/integer.ts";
import { load, store } from "../lower/memory.ts";
import { isHeld, isMask } from "../lower/vectors.ts";
import { FLOAT_INTRINSICS } from "./float.ts";
import type { Intrinsic, VectorIntrinsic, VectorUse } from "./intrinsic.ts";
import { LIBRARY_INTRINSICS } from "./library.ts";

function lanesOf({ args }: VectorUse, index: number): Tuple {
  return args.at(index) as Tuple;
}

/** Combines neighbours until one value is left, so that the steps need not wait for each other. */
export function inPairs(lanes: Tuple, combine: (left: Value, right: Value) => Value): Value {
  if (lanes.length === 1) return lanes[0];
  const half = lanes.length >> 1;
  return combine(inPairs(lanes.slice(0, half), combine), inPairs(lanes.slice(half), combine));
}

function integerReduction(opcode: Opcode): VectorIntrinsic {
  return {
    shapes: ["x:I"],
    lowerVectors: ({ body, builder, vector, result, args: [lanes] }) =>
      isHeld(vector) && !isMask(vector)
        ? body.vectors.reduce(opcode, body.vectors.fromLanes(vector, lanes as Tuple))
        : inPairs(lanes as Tuple, (left, right) => integerBinary(builder, opcode, result, left, right)),
  };
}

/** Each step rounds, so the lanes go in order. */
function floatReduction(opcode: Opcode): VectorIntrinsic {
  return {
    shapes: ["x:xF"],
    lowerVectors: (use) =>
      lanesOf(use, 1).reduce((total, lane) => use.builder.binary(opcode, total, lane), use.args[0] as Value),
  };
}

function floatExtreme({ lower, routine }: Intrinsic): VectorIntrinsic {
  return {
    shapes: ["x:F"],
    routine,
    lowerVectors: (use) => inPairs(lanesOf(use, 0), (...args) => lower({ ...use, type: use.result, args }) as Value),
  };
}

/** The constant that ends the arguments, which must be from `least` to `most`. */
function laneIndex({ body, args }: VectorUse, least: number, most: number): number {
  const value = args.at(-1) as Value;
  const index = body.func.isInt32(value) ? body.func.constantLow(value) : NaN;
  if (index >= least && index <= most) return index;
  throw body.error("the index must be a constant that stays within the vector");
}

function splice(use: VectorUse): Tuple {
  const { count } = use.vector;
  const index = laneIndex(use, -count, count - 1);
  const start = index < 0 ? count + index : index;
  return [...lanesOf(use, 0).slice(start), ...lanesOf(use, 1).slice(0, start)];
}

function extract(use: VectorUse): Tuple {
  const start = laneIndex(use, 0, use.vector.count - use.result.count);
  return lanesOf(use, 0).slice(start, start + use.result.count);
}

function insert(use: VectorUse): Tuple {
  const part = lanesOf(use, 1);
  return lanesOf(use, 0).toSpliced(laneIndex(use, 0, use.vector.count - part.length), part.length, ...part);
}

function interleave(use: VectorUse): Tuple {
  return lanesOf(use, 0).flatMap((lane, index) => [lane, lanesOf(use, 1)[index]]);
}

function deinterleave(use: VectorUse): Tuple {
  return [0, 1].flatMap((parity) => lanesOf(use, 0).filter((_, index) => index % 2 === parity));
}

function steps({ builder, vector }: VectorUse): Tuple {
  return Array.from({ length: vector.count }, (_, lane) => constant(builder, vector.element, BigInt(lane)));
}

/** Gives the address of each lane. `pointers` is the intrinsic's pointer or vector of them. */
type Placement = (use: VectorUse, pointers: Tuple, mask: Tuple) => Tuple;

function laneSize({ body, vector }: VectorUse): number {
  if (vector.element.bits % 8 !== 0) throw body.refuse("a masked access to lanes that are not whole bytes");
  return vector.element.storeSize();
}

const scattered: Placement = (_, pointers) => pointers;

const adjacent: Placement = (use, [base], mask) =>
  mask.map((_, lane) => use.builder.offset(base, lane * laneSize(use)));

/** Only the lanes that are on take room. */
const compressed: Placement = (use, [base], mask) => {
  const { builder } = use;
  const addresses = [base];
  for (const [lane, isOn] of mask.slice(0, -1).entries()) {
    const size = withConstant(builder, Opcode.Mul, resize(builder, isOn, Type.I64), laneSize(use));
    addresses.push(builder.binary(Opcode.PtrAdd, addresses[lane], size));
  }
  return addresses;
};

/** A lane that is off must not touch its address, so it accesses a spare slot instead. That needs no branch. */
function safeAddresses(use: VectorUse, place: Placement, pointers: Tuple, mask: Tuple): Tuple {
  const spare = use.builder.slot(16, 16);
  return place(use, pointers, mask).map((address, lane) => use.builder.select(mask[lane], address, spare));
}

function maskedLoad(place: Placement, ...shapes: string[]): VectorIntrinsic {
  return {
    shapes,
    lowerVectors(use) {
      const mask = lanesOf(use, -2);
      const type = use.vector.element;
      return safeAddresses(use, place, partsOf(use.args[0]), mask).map((address, lane) =>
        use.builder.select(mask[lane], load(use.body, type, address, false) as Value, lanesOf(use, -1)[lane]),
      );
    },
  };
}

function maskedStore(place: Placement, ...shapes: string[]): VectorIntrinsic {
  return {
    shapes,
    lowerVectors(use) {
      for (const [lane, address] of safeAddresses(use, place, partsOf(use.args[1]), lanesOf(use, -1)).entries()) {
        store(use.body, use.vector.element, lanesOf(use, 0)[lane], address, false);
      }
      return undefined;
    },
  };
}

export const VECTOR_INTRINSICS: Readonly<Record<string, VectorIntrinsic>> = {
  "vector.reduce.add": integerReduction(Opcode.Add),
  "vector.reduce.mul": integerReduction(Opcode.Mul),
  "vector.reduce.and": integerReduction(Opcode.And),
  "vector.reduce.or": integerReduction(Opcode.Or),
  "vector.reduce.xor": integerReduction(Opcode.Xor),
  "vector.reduce.smin": integerReduction(Opcode.SMin),
  "vector.reduce.smax": integerReduction(Opcode.SMax),
  "vector.reduce.umin": integerReduction(Opcode.UMin),
  "vector.reduce.umax": integerReduction(Opcode.UMax),
  "vector.reduce.fadd": floatReduction(Opcode.FAdd),
  "vector.reduce.fmul": floatReduction(Opcode.FMul),
  "vector.reduce.fmin": floatExtreme(LIBRARY_INTRINSICS.minnum),
  "vector.reduce.fmax": floatExtreme(LIBRARY_INTRINSICS.maxnum),
  "vector.reduce.fminimum": floatExtreme(FLOAT_INTRINSICS.minimum),
  "vector.reduce.fmaximum": floatExtreme(FLOAT_INTRINSICS.maximum),

  "vector.reverse": { shapes: ["V:V"], lowerVectors: (use) => lanesOf(use, 0).toReversed() },
  "vector.splice": { shapes: ["V:VVw"], lowerVectors: splice },
  "vector.extract": { shapes: ["W:Vl"], lowerVectors: extract },
  "vector.insert": { shapes: ["V:VWl"], lowerVectors: insert },
  "vector.interleave2": { shapes: ["V:HH"], lowerVectors: interleave },
  "vector.deinterleave2": { shapes: ["D:V"], lowerVectors: deinterleave },
  stepvector: { shapes: ["I:"], lowerVectors: steps },

  // LLVM 22 has no operand for the alignment.
  "masked.load": maskedLoad(adjacent, "V:pwMV", "V:pMV"),
  "masked.gather": maskedLoad(scattered, "V:PwMV", "V:PMV"),
  "masked.expandload": maskedLoad(compressed, "V:pMV"),
  "masked.store": maskedStore(adjacent, "v:VpwM", "v:VpM"),
  "masked.scatter": maskedStore(scattered, "v:VPwM", "v:VPM"),
  "masked.compressstore": maskedStore(compressed, "v:VpM"),
};
