/** `alloca`, `load`, `store` and `va_arg`. */
import { Fact, NO_VALUE, Opcode, Type, type Value } from "@rucc/ir";
import { PLACE } from "@rucc/ir/internal";
import type { Body } from "../context.ts";
import { Keyword } from "../keyword.ts";
import { resize, withConstant } from "../lower/integer.ts";
import { clearLarge, isLarge, MAX_SLOT_SIZE } from "../lower/large.ts";
import { load, store } from "../lower/memory.ts";
import { receive } from "../lower/passing.ts";
import { isHeld, isMask } from "../lower/vectors.ts";
import { Char } from "../scanner.ts";
import { readAtomicLoad, readAtomicStore } from "./atomic.ts";
import { readIntegerType, readOperand, readScalar, readTyped, readVector } from "./operand.ts";

export function readAlloca(body: Body): void {
  const { scanner, types, builder, func } = body;
  const type = types.read();
  const elementSize = types.sizeOf(type, builder.position);
  let { align } = type;
  let count: Value | undefined;
  for (let first = true; scanner.continues(); first = false) {
    if (scanner.acceptKeyword(Keyword.Align)) align = scanner.readAlignment();
    else if (first) count = readScalar(body, readIntegerType(body));
    else throw scanner.keyword() === Keyword.AddrSpace ? scanner.refuseAddressSpace() : scanner.expected("'align'");
  }
  if (body.labelled === func.entry && (count === undefined || func.opcode(count) === Opcode.Const)) {
    const size = count === undefined ? elementSize : elementSize * Number(func.constantBits(count));
    if (size > MAX_SLOT_SIZE) throw body.refuse("a local variable of 2 GiB or more", "put it on the heap");
    body.define(types.ptr, builder.slot(size, align));
    return;
  }
  let size = count === undefined ? builder.int(Type.I64, elementSize) : resize(builder, count, Type.I64);
  if (count !== undefined && elementSize !== 1) size = withConstant(builder, Opcode.Mul, size, elementSize);
  body.define(types.ptr, builder.alloca(size, align));
}

export function readLoad(body: Body): void {
  const { scanner, types } = body;
  if (scanner.acceptKeyword(Keyword.Atomic)) {
    readAtomicLoad(body);
    return;
  }
  const volatile = scanner.acceptKeyword(Keyword.Volatile);
  const type = types.read();
  scanner.expect(Char.Comma);
  const address = readTyped(body, types.ptr);
  scanner.readTrailingAlignment();
  const facts = scanner.next === Char.Comma ? body.context.regions.readAttachments() : Fact.None;
  if (volatile) body.define(type, load(body, type, address, true));
  else if (type.legal) {
    const value = body.builder.load(type.scalar, address);
    body.func.setFacts(value, facts);
    body.define(type, value);
  } else if (isHeld(type) && !isMask(type))
    body.defineVector(type, body.vectors.load(type.heldAs, type.count, address, facts));
  else body.define(type, load(body, type, address, false));
}

export function readStore(body: Body): void {
  const { scanner, types } = body;
  if (scanner.acceptKeyword(Keyword.Atomic)) {
    readAtomicStore(body);
    return;
  }
  const volatile = scanner.acceptKeyword(Keyword.Volatile);
  const type = types.read();
  const vector = isHeld(type) && !isMask(type) && !volatile ? readVector(body, type) : undefined;
  // Zeros for a large aggregate need no slot to come from.
  const clears = !type.legal && isLarge(body, type) && scanner.acceptKeyword(Keyword.Zero);
  const operand = clears || vector !== undefined ? NO_VALUE : readOperand(body, type);
  scanner.expect(Char.Comma);
  const address = readTyped(body, types.ptr);
  scanner.readTrailingAlignment();
  const facts = scanner.next === Char.Comma ? body.context.regions.readAttachments() & PLACE : Fact.None;
  if (type.legal && !volatile) body.func.setFacts(body.builder.store(operand as Value, address), facts);
  else if (vector !== undefined) body.vectors.store(vector, address, facts);
  else if (clears) clearLarge(body, type, address, volatile);
  else store(body, type, operand, address, volatile);
}

export function readVaArg(body: Body): void {
  const { scanner, types } = body;
  const list = readTyped(body, types.ptr);
  scanner.expect(Char.Comma);
  const type = types.read();
  const carriers = body.context.signatures.unnamedCarriers(body.prototype, type, body.builder.position);
  body.define(
    type,
    receive(body, type, carriers, (carrier) => body.builder.convert(Opcode.VaArg, carrier, list)),
  );
}
