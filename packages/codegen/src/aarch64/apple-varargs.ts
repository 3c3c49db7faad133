/** Variadic functions under Apple's convention. Every unnamed argument is on the stack, and a `va_list` is one pointer. */
import { Address } from "@rucc/mir";
import { AddressKind } from "@rucc/mir/internal";
import type { Varargs } from "../backend.ts";
import { nextByPointer } from "../expand/varargs.ts";

export const APPLE_VARARGS: Varargs = {
  next: nextByPointer,
  save: (_, { stackSize }) => ({ registers: [], fields: [[0, new Address().set(AddressKind.Incoming, 0, stackSize)]] }),
};
