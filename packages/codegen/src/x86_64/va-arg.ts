/** Finds the next argument in a `va_list`. varargs.ts says what is in one. */
import { alignOfMember, alignUp, sizeOfMember } from "@rucc/base/internal";
import { IntCond, Opcode, Type } from "@rucc/ir";
import { alignPointer, type NextArgument, STACK_SLOT } from "../expand/varargs.ts";
import { SaveArea, VaList } from "./varargs.ts";

const FILES = [
  { isInt: true, field: VaList.IntOffset, stride: SaveArea.IntStride, end: SaveArea.FloatStart },
  { isInt: false, field: VaList.FloatOffset, stride: SaveArea.FloatStride, end: SaveArea.Size },
];

export const nextArgument: NextArgument = (b, list, type) => {
  const size = sizeOfMember(type);
  const passing = b.convention.classify(type, "argument");
  if (b.convention.positional) {
    const word = b.load(Type.Ptr, list);
    b.store(b.offset(word, STACK_SLOT), list);
    return [{ address: passing === "reference" ? b.load(Type.Ptr, word) : word, offset: 0, size }];
  }

  const stackArea = b.offset(list, VaList.StackArea);
  const top = b.load(Type.Ptr, stackArea);
  const onStack = alignPointer(b, top, alignOfMember(type));
  const beyond = b.offset(onStack, alignUp(size, STACK_SLOT));
  if (typeof passing === "string") {
    b.store(beyond, stackArea);
    return [{ address: onStack, offset: 0, size }];
  }
  const files = FILES.map((file) => ({
    ...file,
    parts: passing.filter((part) => (part.type === "i64") === file.isInt),
  }))
    .filter(({ parts }) => parts.length > 0)
    .map((file) => ({ ...file, used: b.load(Type.I32, b.offset(list, file.field)) }));
  if (files.length === 0) return [];
  const fits = files
    .map(({ used, parts, stride, end }) => b.icmp(IntCond.Ule, used, b.int(Type.I32, end - parts.length * stride)))
    .reduce((left, right) => b.binary(Opcode.And, left, right));
  b.store(b.select(fits, top, beyond), stackArea);
  const saveArea = b.load(Type.Ptr, b.offset(list, VaList.SaveArea));
  return files.flatMap(({ field, stride, parts, used }) => {
    b.store(b.select(fits, b.withConstant(Opcode.Add, used, parts.length * stride), used), b.offset(list, field));
    const saved = b.binary(Opcode.PtrAdd, saveArea, b.convert(Opcode.ZExt, Type.I64, used));
    return parts.map((part, index) => ({
      ...part,
      address: b.select(fits, b.offset(saved, index * stride), b.offset(onStack, part.offset)),
    }));
  });
};
