/** Finds the addressing mode for a pointer: a base and a displacement, or a base and an index, but never all three. */
import { Opcode, Type, type Value } from "@rucc/ir";
import { type Address, AddressKind, IndexWidth } from "@rucc/mir";
import { a64 } from "@rucc/target/internal";
import type { Selection } from "../lower/selection.ts";

/** Keeps a long chain of additions from being walked by each of its users. */
const MAX_DEPTH = 6;
/** A displacement must still fit in 32 bits when a frame offset is added to it. */
const MAX_DISPLACEMENT = 2 ** 30 - 1;

export function hasSmallOffset({ func }: Selection, sum: Value): boolean {
  return func.isInt32(func.arg(sum, 1)) && Math.abs(func.constantLow(func.arg(sum, 1))) <= MAX_DISPLACEMENT;
}

/**
 * `size` is that of the access, or 0 for a `ptradd` of a small offset that is being computed. A displacement that no
 * instruction can hold is taken only from that, or from a slot, whose own offset is not known yet.
 */
export function selectAddress(selection: Selection, pointer: Value, into: Address, size: number): void {
  const { func } = selection;
  let base = pointer;
  let displacement = 0;
  for (
    let depth = 0;
    depth < MAX_DEPTH && func.opcode(base) === Opcode.PtrAdd && hasSmallOffset(selection, base);
    depth++
  ) {
    const total = displacement + func.constantLow(func.arg(base, 1));
    const fits = (size === 0 ? a64.encodeSum(total) : a64.encodeOffset(total, size)) !== undefined;
    const isOwn = size === 0 && depth === 0;
    if (
      !isOwn &&
      !(
        (fits || (isFrameSlot(selection, func.arg(base, 0)) && Math.abs(total) <= MAX_DISPLACEMENT)) &&
        selection.shouldRefold(base, true)
      )
    )
      break;
    displacement = total;
    base = func.arg(base, 0);
  }
  if (isFrameSlot(selection, base)) into.set(AddressKind.Slot, selection.slot(base), displacement);
  else if (base !== pointer || !selectIndexed(selection, pointer, into, size))
    into.set(AddressKind.Register, selection.operand(base), displacement);
}

function isFrameSlot({ func, out }: Selection, value: Value): boolean {
  return func.opcode(value) === Opcode.SlotAddr && func.slot(func.slotOf(value)).align <= out.convention.stackAlign;
}

/** An index is scaled by the size of the access or not at all. */
function selectIndexed(selection: Selection, pointer: Value, into: Address, size: number): boolean {
  const { func, survey } = selection;
  if (func.opcode(pointer) !== Opcode.PtrAdd || !selection.shouldRefold(pointer, false)) return false;
  // A sum that is computed anyway is a better base than its terms are.
  if (!survey.hasOneUse(pointer) && !(selection.optimises && survey.isOnlyAddress(pointer))) return false;
  let index = func.arg(pointer, 1);
  const isShift = func.opcode(index) === Opcode.Shl && func.isInt32(func.arg(index, 1));
  const isScaled = isShift && size <= 8 && 2 ** func.constantLow(func.arg(index, 1)) === size;
  if (isScaled) index = func.arg(index, 0);
  else if ((isShift || func.opcode(index) === Opcode.Mul) && survey.hasOneUse(index) && !survey.hasOneUse(pointer))
    return false;
  const opcode = func.opcode(index);
  const isExtended = (opcode === Opcode.SExt || opcode === Opcode.ZExt) && func.type(func.arg(index, 0)) === Type.I32;
  const width = !isExtended ? IndexWidth.Whole : opcode === Opcode.SExt ? IndexWidth.Signed32 : IndexWidth.Unsigned32;
  const vreg = selection.operand(isExtended ? func.arg(index, 0) : index);
  into.set(AddressKind.Register, selection.operand(func.arg(pointer, 0))).indexed(vreg, isScaled ? size : 1, width);
  return true;
}
