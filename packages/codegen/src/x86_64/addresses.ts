/** Finds the addressing mode for a pointer: base + index * scale + displacement, a stack slot, or a symbol. */
import { type GlobalSymbol, NO_VALUE, Opcode, type Value } from "@rucc/ir";
import { type Address, AddressKind } from "@rucc/mir";
import type { Selection } from "../lower/selection.ts";

/** Keeps a long chain of additions from being walked by each of its users. */
const MAX_DEPTH = 6;
/** A displacement must still fit in 32 bits when a frame offset is added to it. */
const MAX_DISPLACEMENT = 2 ** 30 - 1;
/** Beyond this an offset could take a symbol out of reach of rip, though the symbol itself is within it. */
const MAX_SYMBOL_OFFSET = 2 ** 24;

export function isRipRelative(symbol: GlobalSymbol, offset: number): boolean {
  return !symbol.threadLocal && symbol.isNear() && Math.abs(offset) <= MAX_SYMBOL_OFFSET;
}

export function selectAddress(selection: Selection, pointer: Value, into: Address): void {
  const { func, rootBlock } = selection;
  let base = pointer;
  let index = NO_VALUE;
  let displacement = 0;
  for (let depth = 0; depth < MAX_DEPTH && func.opcode(base) === Opcode.PtrAdd; depth++) {
    const offset = func.arg(base, 1);
    if (func.isInt32(offset) && Math.abs(displacement + func.constantLow(offset)) <= MAX_DISPLACEMENT) {
      displacement += func.constantLow(offset);
    } else if (index === NO_VALUE && func.blockOf(base) === rootBlock) {
      // From another block, a sum is one value to keep and its terms are two.
      index = offset;
    } else {
      break;
    }
    base = func.arg(base, 0);
  }

  const opcode = func.opcode(base);
  if (opcode === Opcode.SlotAddr && func.slot(func.slotOf(base)).align <= selection.out.convention.stackAlign) {
    into.set(AddressKind.Slot, selection.slot(base), displacement);
  } else if (
    opcode === Opcode.SymbolAddr &&
    index === NO_VALUE &&
    isRipRelative(func.symbolOf(base), func.symbolOffset(base) + displacement)
  ) {
    into.set(AddressKind.Symbol, func.symbolOf(base).name, func.symbolOffset(base) + displacement);
  } else {
    into.set(AddressKind.Register, selection.use(base), displacement);
  }
  if (index === NO_VALUE) return;

  const count = func.opcode(index) === Opcode.Shl ? func.arg(index, 1) : NO_VALUE;
  const shift = count !== NO_VALUE && func.isInt32(count) ? func.constantLow(count) : 0;
  const scaled = shift >= 1 && shift <= 3;
  into.scale = scaled ? 1 << shift : 1;
  into.index = selection.use(scaled ? func.arg(index, 0) : index);
}
