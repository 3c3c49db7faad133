/** Converts between values as they are held and as they are passed to and returned from functions. */
import { Type, type Value } from "@rucc/ir";
import type { Body } from "../context.ts";
import { type Operand, operandOf, partsOf, type Tuple } from "../locals.ts";
import { carrierOf, Passing, type Prototype } from "../prototype.ts";
import { Kind, type LlvmType } from "../type.ts";
import { bitcast } from "./cast.ts";
import { spreadSign, wrap } from "./integer.ts";
import { load, packV128, store, unpackV128 } from "./memory.ts";

/** Targets differ over vectors of one lane or of under 8 bytes, and `carrierOf` gives what x86-64 does. */
function checkTarget(body: Body, type: LlvmType): void {
  const { triple = "x86_64" } = body.context.module;
  if ((type.count > 1 && type.bits >= 64) || /^(x86_64|amd64)/.test(triple)) return;
  throw body.refuse(`${type.text()} as an argument or a result on this target`, "pass it through a pointer");
}

/** The values that carry an argument or a result. */
export function send(body: Body, type: LlvmType, passing: Passing, operand: Operand, carriers = carrierOf): Value[] {
  const parts = partsOf(operand);
  let taken = 0;
  return body.context.prototypes.piecesOf(type, body.builder.position).map((piece) => {
    if (piece.kind !== Kind.Vector) {
      const value = parts[taken++];
      return passing === Passing.SignExtended ? spreadSign(body.builder, piece, value) : value;
    }
    const lanes = parts.slice(taken, (taken += piece.count));
    checkTarget(body, piece);
    if (piece.count === 1) return lanes[0];
    if (carriers(piece) === Type.V128) return packV128(body, piece, lanes);
    return bitcast(body, piece, lanes, body.types.double) as Value;
  });
}

/** The parameter or result whose carriers `take` gives, one at a time. */
export function receive(body: Body, type: LlvmType, take: () => Value): Operand {
  const parts = body.context.prototypes.piecesOf(type, body.builder.position).flatMap((piece): Tuple => {
    // The other side may leave anything above an odd width.
    if (piece.kind !== Kind.Vector) return [wrap(body.builder, piece, take())];
    checkTarget(body, piece);
    const value = take();
    if (piece.count === 1) return [value];
    if (body.func.type(value) === Type.V128) return partsOf(unpackV128(body, piece, value));
    return partsOf(bitcast(body, body.types.double, value, piece));
  });
  return operandOf(type, parts);
}

/** The values that carry an argument of a call whose signature is known. */
export function sendArgument(body: Body, prototype: Prototype, index: number, operand: Operand): Value[] {
  const type = prototype.types[index];
  const struct = prototype.structs?.get(index);
  if (struct?.kind !== "struct") return send(body, type, prototype.passings[index], operand, prototype.carrierOf);
  const copy = body.builder.slot(struct.layout.size, struct.layout.align);
  store(body, type, operand, copy, false);
  return [copy];
}

export function receiveParameter(body: Body, index: number, take: () => Value): Operand {
  const { types, structs } = body.prototype;
  return structs?.has(index) === true ? load(body, types[index], take(), false) : receive(body, types[index], take);
}
