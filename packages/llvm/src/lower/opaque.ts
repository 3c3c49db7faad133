/** Takes values of at most 8 bytes out of the optimiser's sight, through volatile accesses to one slot. */
import { NO_VALUE, type Value } from "@rucc/ir";
import type { Body } from "../context.ts";

/** Keeps a value from being dropped. If it is a pointer, what it points to has escaped. */
export function publish(body: Body, value: Value): void {
  if (body.hidingPlace === NO_VALUE) body.hidingPlace = body.builder.slot(8, 8);
  body.builder.store(value, body.hidingPlace, true);
}

/** A copy of a value, about which nothing is known. */
export function hide(body: Body, value: Value): Value {
  publish(body, value);
  return body.builder.load(body.func.type(value), body.hidingPlace, true);
}
