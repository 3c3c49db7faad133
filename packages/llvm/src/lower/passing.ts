/** Converts between values as they are held and as they are passed to and returned from functions. */
import { Type, type Value } from "@rucc/ir";
import type { Body } from "../context.ts";
import { type Operand, operandOf, partsOf, type Tuple } from "../locals.ts";
import { carrierOf, Passing } from "../prototype.ts";
import { Kind, type LlvmType } from "../type.ts";
import { bitcast } from "./cast.ts";
import { spreadSign, wrap } from "./integer.ts";
import { packV128, unpackV128 } from "./memory.ts";

/** The values that carry an argument or a result. */
export function send(body: Body, type: LlvmType, passing: Passing, operand: Operand): Value[] {
  const parts = partsOf(operand);
  let taken = 0;
  return body.context.prototypes.piecesOf(type, body.builder.position).map((piece) => {
    if (piece.kind !== Kind.Vector) {
      const value = parts[taken++];
      return passing === Passing.SignExtended ? spreadSign(body.builder, piece, value) : value;
    }
    const lanes = parts.slice(taken, (taken += piece.count));
    if (carrierOf(piece) === Type.V128) return packV128(body, piece, lanes);
    return bitcast(body, piece, lanes, body.types.double) as Value;
  });
}

/** The parameter or result whose carriers `take` gives, one at a time. */
export function receive(body: Body, type: LlvmType, take: () => Value): Operand {
  const parts = body.context.prototypes.piecesOf(type, body.builder.position).flatMap((piece): Tuple => {
    // The other side may leave anything above an odd width.
    if (piece.kind !== Kind.Vector) return [wrap(body.builder, piece, take())];
    if (carrierOf(piece) === Type.V128) return partsOf(unpackV128(body, piece, take()));
    return partsOf(bitcast(body, body.types.double, take(), piece));
  });
  return operandOf(type, parts);
}
