/** Float operations for a machine whose only conversions are signed, to and from i32 and i64. */
import { FloatCond, IntCond, Opcode, Type } from "@rucc/ir";
import type { Expand, Expansion } from "./expander.ts";

const LIBM = new Map([
  [Opcode.FRem, "fmod"],
  [Opcode.Floor, "floor"],
  [Opcode.Ceil, "ceil"],
  [Opcode.FTrunc, "trunc"],
  [Opcode.Nearest, "nearbyint"],
]);

const callLibm: Expand = (b, { opcode, type, args }) =>
  b.callLibrary(`${LIBM.get(opcode) as string}${type === Type.F32 ? "f" : ""}`, type, args);

/** The runtime's name for a float type. */
const mode = (type: Type): string => (type === Type.F32 ? "sf" : "df");

const toFloat: Expand = (b, { opcode, type, args: [value] }) => {
  const from = b.typeOf(value);
  const signed = opcode === Opcode.SIToF;
  if (from === Type.I128) return b.callLibrary(`__float${signed ? "" : "un"}ti${mode(type)}`, type, [value]);
  if (signed && from >= Type.I32) return undefined;
  if (from < Type.I64) {
    const wider = b.convert(signed ? Opcode.SExt : Opcode.ZExt, from === Type.I32 ? Type.I64 : Type.I32, value);
    return b.convert(Opcode.SIToF, type, wider);
  }
  // A value with its top bit set is halved first. Its lowest bit is kept, so that the one rounding is still right.
  const large = b.icmp(IntCond.Slt, value, b.int(from, 0));
  const halved = b.binary(Opcode.Or, b.withConstant(Opcode.LShr, value, 1), b.withConstant(Opcode.And, value, 1));
  const converted = b.convert(Opcode.SIToF, type, b.select(large, halved, value));
  return b.select(large, b.binary(Opcode.FAdd, converted, converted), converted);
};

const toInteger: Expand = (b, { opcode, type, args: [value] }) => {
  const from = b.typeOf(value) === Type.F32 ? Type.F32 : Type.F64;
  const signed = opcode === Opcode.FToSI;
  if (type === Type.I128) return b.callLibrary(`__fix${signed ? "" : "uns"}${mode(from)}ti`, type, [value]);
  if (signed && type >= Type.I32) return undefined;
  if (type < Type.I64) {
    return b.convert(Opcode.Trunc, type, b.convert(Opcode.FToSI, type === Type.I32 ? Type.I64 : Type.I32, value));
  }
  const half = b.float(from, 2 ** 63);
  const small = b.convert(Opcode.FToSI, type, value);
  const large = b.withConstant(
    Opcode.Xor,
    b.convert(Opcode.FToSI, type, b.binary(Opcode.FSub, value, half)),
    1n << 63n,
  );
  return b.select(b.fcmp(FloatCond.Olt, value, half), small, large);
};

const types = [Type.F32, Type.F64];

export const FLOATS: readonly Expansion[] = [
  { opcodes: [...LIBM.keys()], types, expand: callLibm },
  { opcodes: [Opcode.SIToF, Opcode.UIToF], types, expand: toFloat },
  { opcodes: [Opcode.FToSI, Opcode.FToUI], types, expand: toInteger },
];
