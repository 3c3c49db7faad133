/**
 * On a machine with no registers of 16 bytes, an f128 or a vector is held as an i128 is, in two integer registers.
 *
 * Expansion leaves nothing that computes on one. They are only passed about, and cast to i128 and back, which the IR does not
 * otherwise allow. `holdInPairs` then makes them all i128, and the casts go.
 */
import { type Func, type Inst, NO_BLOCK, NO_INST, Opcode, Type, type Value } from "@rucc/ir";
import { TYPES, VECTOR_TYPES } from "@rucc/ir/internal";
import type { Expansion, Rewriter } from "../context/rewriter.ts";

const PAIRED = [Type.F128, Type.V128, ...VECTOR_TYPES];
const HELD_TYPES = TYPES.map((type) => (PAIRED.includes(type) ? Type.I128 : type));
const held = (type: Type): Type => HELD_TYPES[type];

/** Between any two types of 16 bytes. A constant stays a constant. */
export function castPair(b: Rewriter, value: Value, type: Type): Value {
  if (b.typeOf(value) === type) return value;
  if (b.func.opcode(value) === Opcode.WideConst) return b.int(type, b.func.constantBits(value));
  return b.convert(Opcode.Bitcast, type, value);
}

/** The operations that are the same on any 16 bytes. */
export const AS_PAIRS: Expansion = {
  opcodes: [
    ...[Opcode.Load, Opcode.VolatileLoad, Opcode.Store, Opcode.VolatileStore],
    ...[Opcode.Select, Opcode.Opaque, Opcode.And, Opcode.Or, Opcode.Xor],
  ],
  types: PAIRED,
  expand(b, { opcode, type, args }) {
    const pairs = args.map((arg) => castPair(b, arg, held(b.typeOf(arg))));
    return b.resultsOf(b.inst(opcode, held(type), pairs)).map((result) => castPair(b, result, type));
  },
};

export function holdInPairs(func: Func): void {
  if (!func.retype(HELD_TYPES)) return;
  for (let block = func.entry; block !== NO_BLOCK; block = func.nextBlock(block)) {
    for (let inst = func.firstInst(block), next: Inst; inst !== NO_INST; inst = next) {
      next = func.nextInst(inst);
      if (func.opcode(inst) !== Opcode.Bitcast || func.type(inst) !== Type.I128) continue;
      func.removeInst(inst);
      func.replace(func.result(inst), func.arg(inst, 0));
    }
  }
}
