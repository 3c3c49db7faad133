/**
 * For AArch64, clang passes a small struct as an array, which goes wholly in registers or wholly on the stack. One that
 * fits travels as its elements would. One that does not becomes a struct, which the back end places.
 */
import { structLayout } from "@rucc/base";
import { byValue, type Param, sizeOf, Type } from "@rucc/ir";
import { scalarName } from "@rucc/ir/internal";

const REGISTERS_IN_CLASS = 8;

export interface Argument {
  /** The values that it is passed as, which for an array are all of one type. */
  readonly carriers: readonly Type[];
  readonly isArray: boolean;
  /** Whether it has `alignstack(16)`. */
  readonly isAligned: boolean;
}

/** By the index of an argument, the struct that stands for it. */
export function arraysOnStack(args: readonly Argument[]): Map<number, Param> {
  const structs = new Map<number, Param>();
  let ints = 0;
  let floats = 0;
  for (const [index, { carriers, isArray, isAligned }] of args.entries()) {
    let used = 0;
    for (const type of carriers) {
      // A pair starts at an even register.
      if (type === Type.I128) used = ints += (ints & 1) + 2;
      else used = type < Type.I128 || type === Type.Ptr ? ++ints : ++floats;
    }
    if (!isArray || used <= REGISTERS_IN_CLASS) continue;
    const [type] = carriers;
    const elements = structLayout([{ type: scalarName(type), count: carriers.length }], {
      align: isAligned ? 16 : sizeOf(type),
    });
    // The convention goes by the alignment of a struct's members, and not by its own.
    structs.set(index, byValue(isAligned ? structLayout([elements]) : elements));
  }
  return structs;
}
