/** LLVM's twelve casts. */
import { type Builder, Opcode, Type, type Value } from "@rucc/ir";
import type { Body } from "../context.ts";
import { Keyword, spelling } from "../keyword.ts";
import { type Operand, operandOf, partsOf, type Tuple } from "../locals.ts";
import { Kind, type LlvmType } from "../type.ts";
import { reinterpret, resize, spreadSign, wrap } from "./integer.ts";
import { regroup } from "./lanes.ts";
import { load, store } from "./memory.ts";
import { isHeld } from "./vectors.ts";
import { wideCast } from "./wide.ts";

export function cast(body: Body, keyword: Keyword, from: LlvmType, operand: Operand, to: LlvmType): Operand {
  if (to.scalar === Type.Void) body.types.leavesOf(to, body.builder.position);
  if (!isValid(keyword, from, to)) throw body.error(`cannot ${spelling(keyword)} ${from.text()} to ${to.text()}`);
  if (from.wide || to.wide) return wideCast(body, keyword, from, operand, to);
  if (keyword === Keyword.Bitcast) return bitcast(body, from, operand, to);
  if (typeof operand === "number") return castScalar(body.builder, keyword, from, operand, to);
  return castLanes(body.builder, keyword, from, operand, to);
}

export function isValid(keyword: Keyword, fromType: LlvmType, toType: LlvmType): boolean {
  const from = fromType.lane();
  const to = toType.lane();
  if (keyword === Keyword.Bitcast) {
    return (
      fromType.bits > 0 && fromType.bits === toType.bits && (from.kind === Kind.Pointer) === (to.kind === Kind.Pointer)
    );
  }
  if (fromType.count !== toType.count) return false;
  switch (keyword) {
    case Keyword.Trunc:
      return from.kind === Kind.Integer && to.kind === Kind.Integer && from.bits > to.bits;
    case Keyword.ZExt:
    case Keyword.SExt:
      return from.kind === Kind.Integer && to.kind === Kind.Integer && from.bits < to.bits;
    case Keyword.FpTrunc:
      return from.kind === Kind.Float && to.kind === Kind.Float && from.bits > to.bits;
    case Keyword.FpExt:
      return from.kind === Kind.Float && to.kind === Kind.Float && from.bits < to.bits;
    case Keyword.FpToUI:
    case Keyword.FpToSI:
      return from.kind === Kind.Float && to.kind === Kind.Integer;
    case Keyword.UIToFp:
    case Keyword.SIToFp:
      return from.kind === Kind.Integer && to.kind === Kind.Float;
    case Keyword.PtrToInt:
      return from.kind === Kind.Pointer && to.kind === Kind.Integer;
    default:
      return from.kind === Kind.Integer && to.kind === Kind.Pointer;
  }
}

function castLanes(builder: Builder, keyword: Keyword, from: LlvmType, lanes: Tuple, to: LlvmType): Tuple {
  return lanes.map((lane) => castScalar(builder, keyword, from.element, lane, to.element));
}

export function castScalar(builder: Builder, keyword: Keyword, from: LlvmType, value: Value, to: LlvmType): Value {
  switch (keyword) {
    case Keyword.Trunc:
      return wrap(builder, to, resize(builder, value, to.scalar));
    case Keyword.ZExt:
      return resize(builder, value, to.scalar);
    case Keyword.SExt:
      return wrap(builder, to, resize(builder, spreadSign(builder, from, value), to.scalar, Opcode.SExt));
    case Keyword.FpTrunc:
      return builder.convert(Opcode.FDemote, to.scalar, value);
    case Keyword.FpExt:
      return builder.convert(Opcode.FPromote, to.scalar, value);
    case Keyword.FpToUI:
      return wrap(builder, to, builder.convert(Opcode.FToUI, to.scalar, value));
    case Keyword.FpToSI:
      return wrap(builder, to, builder.convert(Opcode.FToSI, to.scalar, value));
    case Keyword.UIToFp:
      return builder.convert(Opcode.UIToF, to.scalar, value);
    case Keyword.SIToFp:
      return builder.convert(Opcode.SIToF, to.scalar, spreadSign(builder, from, value));
    case Keyword.PtrToInt:
      return wrap(builder, to, resize(builder, reinterpret(builder, value, Type.I64), to.scalar));
    default:
      return reinterpret(builder, resize(builder, value, Type.I64), Type.Ptr);
  }
}

/** Reads the bits of a scalar or a vector as another of the same width. Lane 0 is the lowest. */
export function bitcast(body: Body, from: LlvmType, operand: Operand, to: LlvmType): Operand {
  const { builder, types } = body;
  if (from === to) return operand;
  if ((isHeld(from) || from.legal) && (isHeld(to) || to.legal) && (isHeld(from) || isHeld(to))) {
    const { vectors } = body;
    const whole = vectors.bitcast(from, typeof operand === "number" ? operand : vectors.fromLanes(from, operand), to);
    if (whole !== undefined) return typeof whole === "number" ? whole : vectors.toLanes(to, whole);
  }
  if (from.lane().scalar !== Type.F80 && to.lane().scalar !== Type.F80) {
    return operandOf(to, regroup(builder, from.lane(), partsOf(operand), to.lane(), to.bits / to.lane().bits));
  }
  // No integer type of the IR is as wide as an f80.
  const slot = builder.slot(types.sizeOf(from, builder.position), 16);
  store(body, from, operand, slot, false);
  return load(body, to, slot, false);
}
