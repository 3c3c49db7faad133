/** The operations whose operands may be regrouped, and the value that each leaves the other operand alone with. */
import { type Func, Opcode, type Type, type Value } from "@rucc/ir";
import { bitsOf } from "@rucc/ir/internal";

const IDENTITIES: Readonly<Partial<Record<Opcode, (signBit: bigint) => bigint>>> = {
  [Opcode.Add]: () => 0n,
  [Opcode.Mul]: () => 1n,
  [Opcode.And]: () => -1n,
  [Opcode.Or]: () => 0n,
  [Opcode.Xor]: () => 0n,
  [Opcode.SMin]: (signBit) => signBit - 1n,
  [Opcode.SMax]: (signBit) => signBit,
  [Opcode.UMin]: () => -1n,
  [Opcode.UMax]: () => 0n,
  // These two may be regrouped only with leave. The sum's is -0.
  [Opcode.FAdd]: (signBit) => signBit,
  [Opcode.FMul]: (signBit) => (signBit >> 32n === 0n ? 0x3f80_0000n : 0x3ffn << 52n),
};

/** For an integer, an f32 or an f64. */
export function identityOf(func: Func, opcode: Opcode, type: Type): Value | undefined {
  const bits = IDENTITIES[opcode]?.(1n << BigInt(bitsOf(type) - 1));
  return bits === undefined ? undefined : func.constantFromBits(type, bits);
}
