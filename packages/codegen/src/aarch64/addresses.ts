/** Finds the addressing mode for a pointer: a base and a displacement, or a base and an index, but never all three. */
import { type Func, Opcode, Type, type Value } from "@rucc/ir";
import { type Address } from "@rucc/mir";
import { AddressKind, IndexWidth } from "@rucc/mir/internal";
import { a64 } from "@rucc/target/internal";
import type { Selection } from "../context/selection.ts";

/** Keeps a long chain of additions from being walked by each of its users. */
const MAX_DEPTH = 6;
/** A displacement must still fit in 32 bits when a frame offset is added to it. */
const MAX_DISPLACEMENT = 2 ** 30 - 1;

/** In place of the size of an access, for an address that is only computed. */
const COMPUTED = 0;

/** Whether it is a `ptradd` of a constant that a displacement can hold. */
export function hasSmallOffset(func: Func, value: Value): boolean {
  return (
    func.opcode(value) === Opcode.PtrAdd &&
    func.isInt32(func.arg(value, 1)) &&
    Math.abs(constantOf(func, value)) <= MAX_DISPLACEMENT
  );
}

/** For a load or a store of `size` bytes. */
export function selectAccess(selection: Selection, pointer: Value, into: Address, size: number): void {
  const base = foldOffsets(selection, pointer, into.set(AddressKind.None), size, MAX_DEPTH);
  if (base === pointer && hasIndex(selection, pointer, size)) selectIndexed(selection, pointer, into, size);
  else selectBase(selection, base, into);
}

/** For a `ptradd` that has a small offset. That one is taken even if it fits no instruction, which is then split. */
export function selectSum(selection: Selection, sum: Value, into: Address): void {
  const { func } = selection.cursor;
  into.set(AddressKind.None, 0, constantOf(func, sum));
  selectBase(selection, foldOffsets(selection, func.arg(sum, 0), into, COMPUTED, MAX_DEPTH - 1), into);
}

/** Moves constants from a pointer to the displacement for as long as they fit, and returns what is left. */
function foldOffsets({ cursor, folding }: Selection, pointer: Value, into: Address, size: number, most: number): Value {
  const { func } = cursor;
  let base = pointer;
  for (let count = 0; count < most && hasSmallOffset(func, base); count++) {
    const total = into.displacement + constantOf(func, base);
    // A slot's own offset is not known yet, so there is no telling what will fit.
    const mayFit = fits(total, size) || (cursor.isFrameSlot(func.arg(base, 0)) && Math.abs(total) <= MAX_DISPLACEMENT);
    if (!mayFit || !folding.takesApart(base, true)) break;
    into.displacement = total;
    base = func.arg(base, 0);
  }
  return base;
}

function selectBase({ cursor, values }: Selection, base: Value, into: Address): void {
  if (cursor.isFrameSlot(base)) into.set(AddressKind.Slot, values.slot(base), into.displacement);
  else into.set(AddressKind.Register, values.operand(base), into.displacement);
}

/** Whether the pointer is a sum that is better done by the access than before it. */
function hasIndex({ cursor: { func }, folding, survey }: Selection, pointer: Value, size: number): boolean {
  if (func.opcode(pointer) !== Opcode.PtrAdd || !folding.takesApart(pointer, false)) return false;
  if (survey.hasOneUse(pointer)) return true;
  // A sum that is computed anyway is a better base than its terms are.
  if (!folding.optimises || !survey.isOnlyAddress(pointer)) return false;
  // So is one that can take in its product, as a shifted add or a multiply-add, when the access cannot.
  const offset = func.arg(pointer, 1);
  const isProduct = isConstantShift(func, offset) || func.opcode(offset) === Opcode.Mul;
  return isScaledBy(func, offset, size) || !isProduct || !survey.hasOneUse(offset);
}

/** An index is scaled by the size of the access or not at all, and may be extended from 32 bits. */
function selectIndexed({ cursor: { func }, values }: Selection, pointer: Value, into: Address, size: number): void {
  const offset = func.arg(pointer, 1);
  const isScaled = isScaledBy(func, offset, size);
  const index = isScaled ? func.arg(offset, 0) : offset;
  const width = widthOf(func, index);
  const vreg = values.operand(width === IndexWidth.Whole ? index : func.arg(index, 0));
  into.set(AddressKind.Register, values.operand(func.arg(pointer, 0))).indexed(vreg, isScaled ? size : 1, width);
}

function widthOf(func: Func, index: Value): IndexWidth {
  const opcode = func.opcode(index);
  if ((opcode !== Opcode.SExt && opcode !== Opcode.ZExt) || func.type(func.arg(index, 0)) !== Type.I32)
    return IndexWidth.Whole;
  return opcode === Opcode.SExt ? IndexWidth.Signed32 : IndexWidth.Unsigned32;
}

function fits(displacement: number, size: number): boolean {
  return (size === COMPUTED ? a64.encodeSum(displacement) : a64.encodeOffset(displacement, size)) !== undefined;
}

function isScaledBy(func: Func, offset: Value, size: number): boolean {
  return size <= 8 && isConstantShift(func, offset) && 2 ** constantOf(func, offset) === size;
}

function isConstantShift(func: Func, value: Value): boolean {
  return func.opcode(value) === Opcode.Shl && func.isInt32(func.arg(value, 1));
}

/** The constant right operand. */
function constantOf(func: Func, value: Value): number {
  return func.constantLow(func.arg(value, 1));
}
