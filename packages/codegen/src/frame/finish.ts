/**
 * The `finish` pass: writes the allocation and the frame into the function. Afterwards every register is physical,
 * every place in the frame is a register plus a constant, and the prologue and epilogues are there.
 */
import { classOfReg, IntList, isDef } from "@rucc/base/internal";
import { type Block, type Inst, type MachineFunc, type VReg } from "@rucc/mir";
import { AddressKind, isInFrame, NO_BLOCK, NO_INST, NO_REG, Role } from "@rucc/mir/internal";
import { type Allocation, isSlot, RECOMPUTED, slotIndex } from "@rucc/regalloc";
import { type InstForm, type PhysReg } from "@rucc/target";
import { Flow } from "@rucc/target/internal";
import type { TargetFrame } from "../backend.ts";
import { FrameWriter } from "../context/frame-writer.ts";
import type { Frame } from "./frame.ts";

export class Finisher {
  private readonly func: MachineFunc;
  private readonly frame: Frame;
  private readonly target: TargetFrame;
  private readonly writer: FrameWriter;
  /** By recomputable value, the instruction that defines it. It is filled when first needed. */
  private readonly definitions = new IntList<Inst>();

  constructor(func: MachineFunc, frame: Frame, target: TargetFrame) {
    this.func = func;
    this.frame = frame;
    this.target = target;
    this.writer = new FrameWriter(func, frame);
  }

  run(allocation: Allocation): void {
    const { func, target, writer } = this;
    for (let operand = 0; operand < func.operandTotal; operand++) func.setReg(operand, allocation.location(operand));
    func.allocated = true;

    let edit = 0;
    for (let block = func.entry; block !== NO_BLOCK; block = func.nextBlock(block)) {
      writer.block = block;
      for (let inst = func.firstInst(block); inst !== NO_INST; inst = func.nextInst(inst)) {
        writer.before = inst;
        for (; edit < allocation.editCount && allocation.editBefore(edit) === inst; edit++) this.move(allocation, edit);
        if (func.operandCount(inst) === 1 && func.reg(func.firstOperand(inst)) === RECOMPUTED)
          func.removeInst(inst, block);
        if (isInFrame(func.addressKind(inst))) this.fixAddress(inst);
        const { memoryForm, pseudo } = func.form(inst);
        if (memoryForm !== undefined) this.foldReload(inst, memoryForm);
        if (!pseudo) continue;
        target.expandPseudo(writer, inst);
        func.removeInst(inst, block);
      }
      if (func.form(func.lastInst(block)).flow === Flow.Return) this.leave(block);
    }
    writer.moveTo(func.entry, func.firstInst(func.entry), Role.Prologue);
    target.prologue(writer);
  }

  private leave(block: Block): void {
    const { func, target, writer } = this;
    const exit = func.lastInst(block);
    const staged = func.stagedSizes.get(exit);
    writer.moveTo(block, exit, staged === undefined ? Role.Epilogue : Role.Handover);
    if (staged === undefined) target.epilogue(writer);
    else target.stagedEpilogue(writer, staged);
    writer.role = Role.Body;
  }

  private move(allocation: Allocation, edit: number): void {
    const { target, frame, writer } = this;
    const from = allocation.editFrom(edit);
    const to = allocation.editTo(edit);
    if (from === RECOMPUTED) this.recompute(allocation.editVReg(edit), to);
    else if (isSlot(from)) writer.accessFrame(target.load[classOfReg(to)], to, frame.spillDepth(slotIndex(from)));
    else if (isSlot(to)) writer.accessFrame(target.store[classOfReg(from)], from, frame.spillDepth(slotIndex(to)));
    else writer.emit(target.copy[classOfReg(to)], to, from);
  }

  private recompute(vreg: VReg, reg: PhysReg): void {
    const { func, definitions, writer } = this;
    if (definitions.length === 0) this.findDefinitions();
    const inst = func.cloneInst(definitions.get(vreg));
    func.setReg(func.firstOperand(inst), reg);
    func.insertInst(inst, writer.block, writer.before);
    if (isInFrame(func.addressKind(inst))) this.fixAddress(inst);
  }

  private findDefinitions(): void {
    const { func, definitions } = this;
    while (definitions.length < func.vregCount) definitions.push(NO_INST);
    for (let inst = 0 as Inst; inst < func.instCount; inst++) {
      const operand = func.firstOperand(inst);
      if (func.operandCount(inst) === 1 && isDef(func.constraint(operand)) && func.vreg(operand) !== NO_REG)
        definitions.set(func.vreg(operand), inst);
    }
  }

  private foldReload(inst: Inst, memoryForm: InstForm): void {
    const { func, frame, writer } = this;
    const location = func.reg(func.firstOperand(inst) + func.operandCount(inst) - 1);
    if (!isSlot(location)) return;
    func.setForm(inst, memoryForm);
    func.fixAddress(inst, frame.base, writer.displacement(frame.spillDepth(slotIndex(location))));
  }

  private fixAddress(inst: Inst): void {
    const { func, frame, target, writer } = this;
    const kind = func.addressKind(inst);
    if (kind === AddressKind.Slot)
      func.fixAddress(inst, frame.base, writer.displacement(frame.slotDepth(func.reference(inst))));
    else if (kind === AddressKind.Incoming) func.fixAddress(inst, frame.base, writer.displacement(0));
    else if (kind === AddressKind.Frame) func.fixAddress(inst, target.framePointer, 0);
    else func.fixAddress(inst, target.stackPointer, kind === AddressKind.Dynamic ? frame.outgoingSize : 0);
  }
}
