/** Reads and copies a `va_list`, which is that of the function's own convention. */
import { alignUp, sizeOfMember } from "@rucc/base/internal";
import { Opcode, Type, type Value } from "@rucc/ir";
import { scalarName } from "@rucc/ir/internal";
import type { Convention } from "@rucc/target";
import type { Backend, Varargs } from "../backend.ts";
import type { Expand, Expansion, Rewriter } from "../context/rewriter.ts";

export const STACK_SLOT = 8;

/** One that pops its arguments has no variadic functions, and so no list of its own. */
export function listConvention({ convention, platform }: Rewriter): Convention {
  return convention.calleePops ? platform.convention : convention;
}

const copyList: Expand = (b, { args: [destination, source] }) => {
  b.bulk(Opcode.MemCopy, destination, source, b.int(Type.I64, listConvention(b).vaListSize));
  return [];
};

export function varargs(lists: Backend["varargs"]): Expansion[] {
  const next: Varargs["next"] = (b, list, type) => lists[listConvention(b).name].next(b, list, type);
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

export function alignPointer(b: Rewriter, pointer: Value, align: number): Value {
  if (align <= STACK_SLOT) return pointer;
  const bits = b.convert(Opcode.Bitcast, Type.I64, b.offset(pointer, align - 1));
  return b.convert(Opcode.Bitcast, Type.Ptr, b.withConstant(Opcode.And, bits, -align));
}

/** For a list that is one pointer, into arguments that each take whole words. */
export const nextByPointer: Varargs["next"] = (b, list, type) => {
  const { asIntegers, classify, argumentAlign } = listConvention(b);
  const size = sizeOfMember(type);
  const isReference = (asIntegers?.(type) ?? classify(type, "argument")) === "reference";
  const align = typeof type === "string" ? size : argumentAlign(type, false);
  const start = alignPointer(b, b.load(Type.Ptr, list), isReference ? STACK_SLOT : align);
  b.store(b.offset(start, isReference ? STACK_SLOT : alignUp(size, STACK_SLOT)), list);
  return [{ address: isReference ? b.load(Type.Ptr, start) : start, offset: 0, size }];
};
