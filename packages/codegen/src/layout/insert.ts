import type { Block, Inst, MachineFunc } from "@rucc/mir";
import type { InstForm, PhysReg } from "@rucc/target";

/** Adds an instruction to finished code, with the place and the role of the one that it goes in front of. */
export function insertBefore(
  func: MachineFunc,
  block: Block,
  before: Inst,
  form: InstForm,
  registers: readonly PhysReg[],
): Inst {
  const inst = func.createInst(form, func.position(before));
  registers.forEach((reg, index) => {
    func.addOperand(reg, form.operands[index].constraint);
  });
  func.setRole(inst, func.role(before));
  func.insertInst(inst, block, before);
  return inst;
}
