/**
 * Runs the allocation checker on the finished code, so that a fault in the rewrite is caught as one in the allocator is.
 *
 * Nothing is taken from the allocator's answer but its slots. Locations are read from the operands, and moves are
 * decoded from the instructions that `finish` added.
 */
import { type Inst, type MachineFunc } from "@rucc/mir";
import { AddressKind, NO_BLOCK, NO_INST, NO_REG, Role } from "@rucc/mir/internal";
import { Allocation, check, type Environment, type Location, NONE } from "@rucc/regalloc";
import type { TargetFrame } from "../backend.ts";
import type { Frame } from "./frame.ts";

export function checkRewrite(
  func: MachineFunc,
  frame: Frame,
  target: TargetFrame,
  original: Allocation,
  environment: Environment,
): void {
  const decoded = new Allocation().reset(func);
  const slots = new Map<number, Location>();
  for (let slot = 0; slot < original.slotCount; slot++) {
    slots.set(frame.baseDepth - frame.spillDepth(slot), decoded.createSlot(original.slotClass(slot)));
  }
  // A call's roots keep the numbers of their slots.
  for (let operand = 0; operand < func.operandTotal; operand++) decoded.setLocation(operand, func.reg(operand));

  const slotOf = (inst: Inst): Location =>
    (func.addressKind(inst) === AddressKind.Fixed && func.baseReg(inst) === frame.base
      ? slots.get(func.displacement(inst))
      : undefined) ?? NONE;

  for (let block = func.entry; block !== NO_BLOCK; block = func.nextBlock(block)) {
    for (let inst = func.firstInst(block); inst !== NO_INST; inst = func.nextInst(inst)) {
      if (func.hasFoldedReload(inst))
        decoded.setLocation(func.firstOperand(inst) + func.operandCount(inst) - 1, slotOf(inst));
      if (!wasAdded(func, inst)) continue;
      const form = func.form(inst);
      const first = func.firstOperand(inst);
      // The checker empties what an added instruction defines, so the move takes effect in front of the next.
      const next = func.nextInst(inst);
      if (target.copy.includes(form)) decoded.addEdit(next, func.reg(first + 1), func.reg(first), NONE);
      else if (target.load.includes(form)) decoded.addEdit(next, slotOf(inst), func.reg(first), NONE);
      else if (target.store.includes(form)) decoded.addEdit(next, func.reg(first), slotOf(inst), NONE);
    }
  }
  check(func, environment, decoded);
}

function wasAdded(func: MachineFunc, inst: Inst): boolean {
  return func.role(inst) === Role.Body && func.operandCount(inst) > 0 && func.vreg(func.firstOperand(inst)) === NO_REG;
}
