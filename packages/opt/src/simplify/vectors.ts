/** Simplifies operations on vectors, which the rules do not speak of. */
import { isPowerOfTwo, lowestBit } from "@rucc/base/internal";
import { type Builder, type Func, type Inst, NO_VALUE, Opcode, Type, type Value } from "@rucc/ir";
import { laneOf, Trait, VectorBuilder, vectorOperation } from "@rucc/ir/internal";
import { identityOf } from "../analysis/identities.ts";
import { argsOf } from "../edit/blocks.ts";
import { isNumber } from "./evaluate.ts";

/** Its operands have been resolved. Returns what to replace it by, which may be new, or NO_VALUE. */
export function simplifyVector(builder: Builder, inst: Inst): Value {
  const { func } = builder;
  const [opcode, type, args] = [func.opcode(inst), func.type(inst), argsOf(func, inst)];
  const vectors = new VectorBuilder(builder);
  const [x, y] = args;
  builder.moveBefore(inst);
  if (args.every((arg) => isNumber(func, arg))) return fold(func, inst, args);
  switch (opcode) {
    case Opcode.Bitcast:
      return func.opcode(x) === Opcode.Bitcast ? vectors.cast(x, type) : NO_VALUE;
    case Opcode.ExtractLane: {
      const isMade = func.opcode(x) === Opcode.Splat || func.opcode(x) === Opcode.InsertLane;
      return isMade ? vectors.lane({ lane: type, count: 1, parts: [x] }, func.constantLow(y)) : NO_VALUE;
    }
    case Opcode.VShl:
    case Opcode.VLShr:
    case Opcode.VAShr:
      return y === builder.int(Type.I32, 0) ? x : NO_VALUE;
    case Opcode.BitSelect:
      return simplifySelect(builder, args);
    default:
  }
  if (!func.is(inst, Trait.Commutative) && opcode !== Opcode.Sub) return NO_VALUE;
  if (isNumber(func, x) && opcode !== Opcode.Sub) return builder.operation(opcode, [y, x]);
  const lane = isNumber(func, y) ? vectors.uniform(y) : NO_VALUE;
  if (lane === NO_VALUE) return NO_VALUE;
  if (lane === identityOf(func, opcode === Opcode.Sub ? Opcode.Add : opcode, laneOf(type))) return x;
  if (opcode === Opcode.Xor && func.opcode(x) === Opcode.Xor && func.arg(x, 1) === y) return func.arg(x, 0);
  const factor = opcode === Opcode.Mul && func.isInt32(lane) ? func.constantLow(lane) : 0;
  return factor > 0 && isPowerOfTwo(factor)
    ? builder.operation(Opcode.VShl, [x, builder.int(Type.I32, lowestBit(factor))])
    : NO_VALUE;
}

/** What is unspecified changes with the junk, and is left for the machine. */
function fold(func: Func, inst: Inst, args: readonly Value[]): Value {
  if (func.is(inst, Trait.Divides)) return NO_VALUE;
  const bits = args.map((arg) => func.constantBits(arg));
  const [first, second] = [0n, 2n ** 128n - 1n].map((junk) =>
    func.constantFromBits(
      func.type(inst),
      vectorOperation(func.opcode(inst), func.type(args[0]), func.type(inst), func.immediateA(inst), junk, bits),
    ),
  );
  return first === second || func.opcode(inst) === Opcode.Shuffle ? first : NO_VALUE;
}

function simplifySelect(builder: Builder, [mask, ifTrue, ifFalse]: readonly Value[]): Value {
  const { func } = builder;
  const type = func.type(mask);
  const [zero, ones] = [builder.int(type, 0), builder.int(type, -1)];
  if (ifTrue === ifFalse) return ifTrue;
  if (func.opcode(mask) === Opcode.Xor && func.arg(mask, 1) === ones)
    return builder.operation(Opcode.BitSelect, [func.arg(mask, 0), ifFalse, ifTrue]);
  if (func.type(ifTrue) !== type) {
    if (ifFalse !== builder.int(func.type(ifTrue), 0)) return NO_VALUE;
    const vectors = new VectorBuilder(builder);
    return vectors.cast(builder.binary(Opcode.And, mask, vectors.cast(ifTrue, type)), func.type(ifTrue));
  }
  if (ifFalse === zero) return builder.binary(Opcode.And, mask, ifTrue);
  return ifTrue === zero ? builder.binary(Opcode.And, builder.binary(Opcode.Xor, mask, ones), ifFalse) : NO_VALUE;
}
