/**
 * Variadic functions under lp64d. Unnamed arguments come in the integer registers. The function stores those directly below
 * the arguments on the stack, so that a `va_list` is one pointer.
 */
import { Address } from "@rucc/mir";
import { AddressKind } from "@rucc/mir/internal";
import type { Varargs } from "../backend.ts";
import { nextByPointer, STACK_SLOT } from "../expand/varargs.ts";

export const LP64D_VARARGS: Varargs = {
  next: nextByPointer,

  save({ convention: { intArgs } }, { intCount, stackSize }) {
    const at = (offset: number): Address => new Address().set(AddressKind.Incoming, 0, offset);
    const registers = intArgs.map((reg, index) => ({ reg, place: at((index - intArgs.length) * STACK_SLOT) }));
    const unnamed = stackSize > 0 ? [] : registers.slice(intCount);
    return { registers: unnamed, fields: [[0, unnamed.at(0)?.place ?? at(stackSize)]] };
  },
};
