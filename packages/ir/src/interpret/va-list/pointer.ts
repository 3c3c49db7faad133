/** A `va_list` that is a pointer into the unnamed arguments, each of which takes whole words at its own alignment. */
import type { Field } from "@rucc/base";
import { alignOfMember, alignUp, sizeOfMember } from "@rucc/base/internal";
import { copiedExtent } from "../../signature.ts";
import { scalarName, Type } from "../../type.ts";
import { bytesOf } from "../memory.ts";
import { bytesOfArgument, type VaListLayout } from "./layout.ts";

const WORD = 8;

export function pointerList(goesByReference: (type: Field["type"]) => boolean): VaListLayout {
  const slotOf = (type: Field["type"]): { size: number; align: number; isReference: boolean } => {
    if (goesByReference(type)) return { size: WORD, align: WORD, isReference: true };
    return { size: alignUp(sizeOfMember(type), WORD), align: Math.max(alignOfMember(type), WORD), isReference: false };
  };

  return {
    size: WORD,
    isPassedByValue: true,

    spill(memory, { params, namedCount = 0 }, args, allocate) {
      const slots = params.slice(namedCount).map((param) => {
        if (param.kind !== "memory") return slotOf(param.kind === "struct" ? param.layout : scalarName(param.type));
        return { size: alignUp(param.size, WORD), align: Math.max(param.align, WORD), isReference: false };
      });
      let end = 0;
      const offsets = slots.map(({ size, align }) => (end = alignUp(end, align) + size) - size);
      const area = allocate(end, Math.max(16, ...slots.map(({ align }) => align)));
      slots.forEach(({ isReference }, index) => {
        const param = params[namedCount + index];
        let bytes = bytesOfArgument(param, args[namedCount + index]);
        if (isReference) {
          const copy = allocate(bytes.length, copiedExtent(param)?.align ?? 1);
          memory.write(copy, bytes);
          bytes = bytesOf(Type.Ptr, copy);
        }
        memory.write(area + BigInt(offsets[index]), bytes);
      });
      return [area];
    },

    next(memory, list, type) {
      const { size, align, isReference } = slotOf(type);
      const slot = BigInt(alignUp(Number(memory.loadBits(Type.Ptr, list)), align));
      memory.storeBits(Type.Ptr, list, slot + BigInt(size));
      return [{ address: isReference ? memory.loadBits(Type.Ptr, slot) : slot, offset: 0, size: sizeOfMember(type) }];
    },
  };
}
