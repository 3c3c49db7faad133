/** Finds the address for a pointer: a register or a slot plus twelve bits, or a symbol that is near. */
import { type Func, NO_BLOCK, Opcode, type Value } from "@rucc/ir";
import type { Address } from "@rucc/mir";
import { AddressKind } from "@rucc/mir/internal";
import { rv } from "@rucc/target/internal";
import type { SystemLowering } from "../backend.ts";
import type { Cursor } from "../context/cursor.ts";
import type { Selection } from "../context/selection.ts";

/** Keeps a long chain of additions from being walked by each of its users. */
const MAX_DEPTH = 6;
/** A displacement must still be in reach of `lui` when a frame offset is added to it. */
const MAX_DISPLACEMENT = 2 ** 29;
/** Beyond this an offset could take a symbol out of reach, though the symbol itself is within it. */
export const MAX_SYMBOL_OFFSET = 2 ** 20;

/** Whether it is a `ptradd` whose constant can join a displacement. A slot's own is not known yet, so anything may fit. */
export function hasOffset(cursor: Cursor, value: Value, displacement = 0): boolean {
  const { func } = cursor;
  if (func.opcode(value) !== Opcode.PtrAdd || !func.isInt32(func.arg(value, 1))) return false;
  const total = displacement + offsetOf(func, value);
  return Math.abs(total) <= MAX_DISPLACEMENT && (rv.isSmall(total) || cursor.isFrameSlot(func.arg(value, 0)));
}

/** For a load or a store. In a loop, a symbol's address is better kept in a register. */
export function selectAccess(selection: Selection, system: SystemLowering, pointer: Value, into: Address): void {
  const { func } = selection.cursor;
  const base = foldOffsets(selection, pointer, into.set(AddressKind.None));
  if (func.opcode(base) === Opcode.SymbolAddr && selection.folding.hoistingPlace(base) === NO_BLOCK) {
    const symbol = func.symbolOf(base);
    const offset = func.symbolOffset(base) + into.displacement;
    if (!symbol.threadLocal && system.isNear(symbol) && Math.abs(offset) <= MAX_SYMBOL_OFFSET) {
      into.set(AddressKind.Symbol, symbol.name, offset);
      return;
    }
  }
  selectBase(selection, base, into);
}

/** For a `ptradd` that has an offset. */
export function selectSum(selection: Selection, sum: Value, into: Address): void {
  const { func } = selection.cursor;
  into.set(AddressKind.None, 0, offsetOf(func, sum));
  selectBase(selection, foldOffsets(selection, func.arg(sum, 0), into), into);
}

/** Moves constants from a pointer to the displacement for as long as they fit, and returns what is left. */
function foldOffsets({ cursor, folding }: Selection, pointer: Value, into: Address): Value {
  let base = pointer;
  for (let depth = 0; depth < MAX_DEPTH; depth++) {
    if (!hasOffset(cursor, base, into.displacement) || !folding.takesApart(base, true)) break;
    into.displacement += offsetOf(cursor.func, base);
    base = cursor.func.arg(base, 0);
  }
  return base;
}

function selectBase({ cursor, values }: Selection, base: Value, into: Address): void {
  if (cursor.isFrameSlot(base)) into.set(AddressKind.Slot, values.slot(base), into.displacement);
  else into.set(AddressKind.Register, values.operand(base), into.displacement);
}

function offsetOf(func: Func, sum: Value): number {
  return func.constantLow(func.arg(sum, 1));
}
