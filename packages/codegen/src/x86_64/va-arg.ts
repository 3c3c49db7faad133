/** Reads and copies a `va_list`, which is that of the function's own convention. varargs.ts says what is in one. */
import type { Layout, ScalarName } from "@rucc/base";
import { alignOfMember, alignUp, sizeOfMember } from "@rucc/base/internal";
import { IntCond, Opcode, Type, type Value } from "@rucc/ir";
import { scalarName } from "@rucc/ir/internal";
import type { Expand, Expander } from "../expand/expander.ts";
import { SaveArea, VaList } from "./varargs.ts";

/** Where some bytes of an argument are. */
interface Piece {
  readonly address: Value;
  readonly offset: number;
  readonly size: number;
}

const WORD = 8;

const FILES = [
  { isInt: true, field: VaList.IntOffset, stride: SaveArea.IntStride, end: SaveArea.FloatStart },
  { isInt: false, field: VaList.FloatOffset, stride: SaveArea.FloatStride, end: SaveArea.Size },
];

export const copyVaList: Expand = (b, { args: [destination, source] }) => {
  b.bulk(Opcode.MemCopy, destination, source, b.int(Type.I64, b.convention.vaListSize));
  return [];
};

/** The two halves of an i128 are side by side wherever they are. */
export const nextVararg: Expand = (b, { type, args: [list] }) =>
  b.load(type, next(b, list, scalarName(type))[0].address);

export const nextStruct: Expand = (b, { inst, args: [list, destination] }) => {
  for (const { address, offset, size } of next(b, list, b.func.layout(inst)))
    b.bulk(Opcode.MemCopy, b.offset(destination, offset), address, b.int(Type.I64, size));
  return [];
};

/** Steps over one argument. */
function next(b: Expander, list: Value, type: ScalarName | Layout): Piece[] {
  const size = sizeOfMember(type);
  const passing = b.convention.classify(type, "argument");
  if (b.convention.positional) {
    const word = b.load(Type.Ptr, list);
    b.store(b.offset(word, WORD), list);
    return [{ address: passing === "reference" ? b.load(Type.Ptr, word) : word, offset: 0, size }];
  }

  const stackArea = b.offset(list, VaList.StackArea);
  const top = b.load(Type.Ptr, stackArea);
  const onStack = alignPointer(b, top, alignOfMember(type));
  const beyond = b.offset(onStack, alignUp(size, WORD));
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
}

function alignPointer(b: Expander, pointer: Value, align: number): Value {
  if (align <= WORD) return pointer;
  const bits = b.convert(Opcode.Bitcast, Type.I64, b.offset(pointer, align - 1));
  return b.convert(Opcode.Bitcast, Type.Ptr, b.withConstant(Opcode.And, bits, -align));
}
