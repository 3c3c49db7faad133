/**
 * Inline assembly that is one of AArch64's CRC instructions. Checksum libraries write it wherever the target is known to
 * have them, as every Apple one is.
 */
import { Opcode, Type } from "@rucc/ir";
import { integerType } from "@rucc/ir/internal";
import type { Body } from "../context.ts";
import { type Operand, partsOf } from "../locals.ts";
import { resize } from "../lower/integer.ts";
import type { Prototype } from "../prototype.ts";
import { Kind } from "../type.ts";
import { SEPARATE_ASSEMBLY } from "../ways-out.ts";

const INSTRUCTION = /^crc32(c?)([bhwx])\s+\$\{0:w\},\s*\$\{([012]):w\},\s*\$\{([012]):[wx]\}$/;
const DATA_BITS: Readonly<Record<string, number>> = { b: 8, h: 16, w: 32, x: 64 };

export interface CrcInstruction {
  readonly opcode: Opcode;
  readonly bits: number;
  /** The numbers of the operands that hold the sum so far, and the data. */
  readonly operands: readonly number[];
}

export function crcInstruction(text: string): CrcInstruction | undefined {
  const match = INSTRUCTION.exec(text);
  if (match === null) return undefined;
  const [, variant, size, ...operands] = match;
  return {
    opcode: variant === "c" ? Opcode.Crc32c : Opcode.Crc32,
    bits: DATA_BITS[size],
    operands: operands.map(Number),
  };
}

export function emitCrc(
  body: Body,
  { opcode, bits, operands }: CrcInstruction,
  constraints: readonly string[],
  { result, types }: Prototype,
  args: readonly Operand[],
): void {
  const { builder } = body;
  const [output, ...inputs] = constraints;
  const indices = operands.map((operand) => (operand === 0 ? inputs.indexOf("0") : operand - 1));
  const isPlain =
    /^=&?r$/.test(output) &&
    inputs.length === args.length &&
    inputs.every((input) => input === "r" || input === "0") &&
    indices.every((index) => index >= 0 && index < args.length) &&
    [result, ...types].every((type) => type.kind === Kind.Integer && !type.odd && type.bits <= 64);
  if (!isPlain) throw body.refuse("a CRC instruction whose operands are not integers in registers", SEPARATE_ASSEMBLY);

  const inputsAs = [Type.I32, integerType(bits)].map((type, at) =>
    resize(builder, partsOf(args[indices[at]])[0], type),
  );
  body.define(result, resize(builder, builder.operation(opcode, inputsAs), result.scalar));
}
