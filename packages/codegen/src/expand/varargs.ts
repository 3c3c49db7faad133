/** Reads and copies a `va_list`, which is that of the function's own convention. */
import type { Layout, ScalarName } from "@rucc/base";
import { Opcode, Type, type Value } from "@rucc/ir";
import { scalarName } from "@rucc/ir/internal";
import type { Expand, Expander, Expansion } from "./expander.ts";

/** Where some bytes of an argument are. */
export interface Piece {
  readonly address: Value;
  readonly offset: number;
  readonly size: number;
}

/** Steps over one argument. The two halves of an i128 must be side by side. */
export type NextArgument = (b: Expander, list: Value, type: ScalarName | Layout) => Piece[];

export const STACK_SLOT = 8;

const copyList: Expand = (b, { args: [destination, source] }) => {
  b.bulk(Opcode.MemCopy, destination, source, b.int(Type.I64, b.convention.vaListSize));
  return [];
};

export function varargs(next: NextArgument): Expansion[] {
  const nextScalar: Expand = (b, { type, args: [list] }) => b.load(type, next(b, list, scalarName(type))[0].address);
  const nextStruct: Expand = (b, { inst, args: [list, destination] }) => {
    for (const { address, offset, size } of next(b, list, b.func.layout(inst)))
      b.bulk(Opcode.MemCopy, b.offset(destination, offset), address, b.int(Type.I64, size));
    return [];
  };
  return [
    { opcodes: [Opcode.VaCopy], expand: copyList },
    { opcodes: [Opcode.VaArg], expand: nextScalar },
    { opcodes: [Opcode.VaStruct], expand: nextStruct },
  ];
}

export function alignPointer(b: Expander, pointer: Value, align: number): Value {
  if (align <= STACK_SLOT) return pointer;
  const bits = b.convert(Opcode.Bitcast, Type.I64, b.offset(pointer, align - 1));
  return b.convert(Opcode.Bitcast, Type.Ptr, b.withConstant(Opcode.And, bits, -align));
}
