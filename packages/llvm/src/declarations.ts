/** Notes where a body says something of a variable. What it says is read only if a debugger is to be told. */
import { NO_VALUE, type Value } from "@rucc/ir";
import type { Body } from "./context.ts";
import { pathAt } from "./debug-locations.ts";
import { Char } from "./scanner.ts";
import { Kind } from "./type.ts";

/** Consumes `ptr %name`, or as much as it takes to see that this is something else. */
export function acceptHolder(body: Body): Value {
  const { scanner } = body;
  if (scanner.at(Char.Bang)) return NO_VALUE;
  const type = body.types.read();
  return type.kind === Kind.Pointer && scanner.at(Char.Percent) ? body.locals.readScalar(body.func, type) : NO_VALUE;
}

/** Only `declare` gives an address that holds throughout. */
export function declareVariable(body: Body, position: number, address: Value): void {
  const holder = address !== NO_VALUE && pathAt(body.scanner.bytes, position) !== undefined ? address : NO_VALUE;
  body.func.declarations.push({ position, holder, isValue: false });
}

/** Consumes a record such as `#dbg_declare(...)`. */
export function readDebugRecord(body: Body): void {
  const { scanner } = body;
  const { position } = scanner;
  const [isDeclare, isLabel] = ["#dbg_declare(", "#dbg_label"].map((start) => scanner.startsWith(start));
  if (isDeclare) scanner.moveTo(position + "#dbg_declare(".length);
  if (!isLabel) declareVariable(body, position, isDeclare ? acceptHolder(body) : NO_VALUE);
  if (isDeclare) scanner.moveTo(position);
  scanner.skipDebugRecord();
}
