/**
 * Variadic functions under AAPCS64. The function saves the argument registers that no named parameter took, in an area for each
 * class. A `va_list` has the end of each area, a negative offset from it, and a pointer to the next argument on the stack.
 */
import { alignUp, sizeOfMember } from "@rucc/base/internal";
import { IntCond, Opcode, Type } from "@rucc/ir";
import { Address } from "@rucc/mir";
import { AddressKind } from "@rucc/mir/internal";
import type { SaveArea, Varargs } from "../backend.ts";
import { alignPointer, listConvention, STACK_SLOT } from "../expand/varargs.ts";

const STACK_FIELD = 0;

/** For integers and for floats: the fields of a `va_list`, and the size of a saved register. */
const SAVE_AREAS = [
  { topField: 8, offsetField: 24, stride: 8 },
  { topField: 16, offsetField: 28, stride: 16 },
] as const;

const nextArgument: Varargs["next"] = (b, list, type) => {
  const passing = listConvention(b).classify(type, "argument");
  if (typeof passing === "string") {
    const pointer = b.load(Type.Ptr, nextArgument(b, list, "ptr")[0].address);
    return [{ address: pointer, offset: 0, size: sizeOfMember(type) }];
  }
  const isPair = passing[0].type === "i128";
  const { topField, offsetField, stride } = SAVE_AREAS[isPair || passing[0].type === "i64" ? 0 : 1];
  let offset = b.load(Type.I32, b.offset(list, offsetField));
  if (isPair) offset = b.withConstant(Opcode.And, b.withConstant(Opcode.Add, offset, stride), -2 * stride);
  const next = b.withConstant(Opcode.Add, offset, (isPair ? 2 : passing.length) * stride);
  const fits = b.icmp(IntCond.Sle, next, b.int(Type.I32, 0));
  // Once an argument has missed the registers of its class, so do all that follow.
  b.store(b.select(fits, next, b.int(Type.I32, 0)), b.offset(list, offsetField));
  const saved = b.binary(Opcode.PtrAdd, b.load(Type.Ptr, b.offset(list, topField)), b.extend(offset, Type.I64, true));

  const top = b.load(Type.Ptr, b.offset(list, STACK_FIELD));
  const onStack = alignPointer(
    b,
    top,
    typeof type === "string" ? sizeOfMember(type) : listConvention(b).argumentAlign(type, false),
  );
  b.store(b.select(fits, top, b.offset(onStack, alignUp(sizeOfMember(type), STACK_SLOT))), b.offset(list, STACK_FIELD));
  return passing.map((part, index) => ({
    ...part,
    address: b.select(fits, b.offset(saved, index * stride), b.offset(onStack, part.offset)),
  }));
};

export const AAPCS64_VARARGS: Varargs = {
  next: nextArgument,

  /** An area has room for every register, so that its end is aligned as `va_arg` expects. */
  save(out, { intCount, floatCount, stackSize }) {
    const { intArgs, floatArgs, stackAlign } = out.convention;
    const registers: SaveArea["registers"][number][] = [];
    const fields: SaveArea["fields"][number][] = [[STACK_FIELD, new Address().set(AddressKind.Incoming, 0, stackSize)]];
    SAVE_AREAS.forEach(({ topField, offsetField, stride }, index) => {
      const [all, taken] = index === 0 ? [intArgs, intCount] : [floatArgs, floatCount];
      const slot = out.createSlot(all.length * stride, stackAlign);
      const at = (position: number): Address => new Address().set(AddressKind.Slot, slot, position * stride);
      registers.push(...all.map((reg, position) => ({ reg, place: at(position) })).slice(taken));
      fields.push([topField, at(all.length)], [offsetField, (taken - all.length) * stride]);
    });
    return { registers, fields };
  },
};
