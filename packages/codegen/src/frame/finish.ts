/**
 * The `finish` pass: writes the allocation and the frame into the function. Afterwards every register is physical,
 * every place in the frame is a register plus a constant, and the prologue and epilogues are there.
 */
import { classOfReg, IntList, isDef } from "@rucc/base/internal";
import {
  Address,
  AddressKind,
  type Block,
  type Inst,
  type MachineFunc,
  NO_BLOCK,
  NO_INST,
  NO_REG,
  Role,
  type VReg,
} from "@rucc/mir";
import { isInFrame } from "@rucc/mir/internal";
import { type Allocation, isSlot, RECOMPUTED, slotIndex } from "@rucc/regalloc";
import { Flow, type InstForm, type PhysReg } from "@rucc/target";
import type { Frame, FrameShape } from "./frame.ts";

/** What an architecture adds to this pass. */
export interface TargetFrame extends FrameShape {
  readonly stackPointer: PhysReg;
  readonly framePointer: PhysReg;
  /** For each register class, the instructions that move a whole register. None may change the flags. */
  readonly copy: readonly InstForm[];
  readonly load: readonly InstForm[];
  readonly store: readonly InstForm[];
  /** The depth that the frame pointer points at. */
  framePointerDepth(func: MachineFunc, frame: Frame): number;
  maxSpillsWithoutFramePointer(func: MachineFunc): number;
  /** Each of these writes at the place where the finisher is. */
  prologue(finisher: Finisher): void;
  epilogue(finisher: Finisher): void;
  expandPseudo(finisher: Finisher, inst: Inst): void;
}

export class Finisher {
  readonly func: MachineFunc;
  readonly frame: Frame;
  /** Where new instructions go, and their role. */
  block = NO_BLOCK;
  before = NO_INST;
  role = Role.Body;

  private readonly target: TargetFrame;
  private readonly address = new Address();
  /** The register that slots are reached from, and the depth that it points at. */
  readonly base: PhysReg;
  private readonly baseDepth: number;
  /** By recomputable value, the instruction that defines it. It is filled when first needed. */
  private readonly definitions = new IntList<Inst>();

  constructor(func: MachineFunc, frame: Frame, target: TargetFrame) {
    this.func = func;
    this.frame = frame;
    this.target = target;
    this.base = frame.byFramePointer ? target.framePointer : target.stackPointer;
    this.baseDepth = frame.byFramePointer ? target.framePointerDepth(func, frame) : frame.depth;
  }

  run(allocation: Allocation): void {
    const { func, target } = this;
    for (let operand = 0; operand < func.operandTotal; operand++) func.setReg(operand, allocation.location(operand));
    func.allocated = true;

    let edit = 0;
    for (let block = func.entry; block !== NO_BLOCK; block = func.nextBlock(block)) {
      this.block = block;
      for (let inst = func.firstInst(block); inst !== NO_INST; inst = func.nextInst(inst)) {
        this.before = inst;
        for (; edit < allocation.editCount && allocation.editBefore(edit) === inst; edit++) this.move(allocation, edit);
        if (func.operandCount(inst) === 1 && func.reg(func.firstOperand(inst)) === RECOMPUTED)
          func.removeInst(inst, block);
        if (isInFrame(func.addressKind(inst))) this.fixAddress(inst);
        const { memoryForm, pseudo } = func.form(inst);
        if (memoryForm !== undefined) this.foldReload(inst, memoryForm);
        if (!pseudo) continue;
        target.expandPseudo(this, inst);
        func.removeInst(inst, block);
      }
      if (func.form(func.lastInst(block)).flow === Flow.Return) {
        this.moveTo(block, func.lastInst(block), Role.Epilogue);
        target.epilogue(this);
        this.role = Role.Body;
      }
    }
    this.moveTo(func.entry, func.firstInst(func.entry), Role.Prologue);
    target.prologue(this);
  }

  moveTo(block: Block, before: Inst, role: Role): void {
    this.block = block;
    this.before = before;
    this.role = role;
  }

  /** Emits an instruction on physical registers. An operand beyond those given repeats the last, as `sub rsp` needs. */
  emit(form: InstForm, first: PhysReg = 0, second: PhysReg = first): Inst {
    const { func } = this;
    const inst = func.createInst(form);
    for (let index = 0; index < form.operands.length; index++) {
      func.addOperand(index === 0 ? first : second, form.operands[index].constraint);
    }
    func.setRole(inst, this.role);
    func.insertInst(inst, this.block, this.before);
    return inst;
  }

  /** Emits an instruction with one register, or a pair, and an address. */
  access(form: InstForm, reg: PhysReg, base: PhysReg, displacement: number, second?: PhysReg): void {
    this.emit(form, reg, second);
    this.func.addAddress(this.address.set(AddressKind.Fixed, base, displacement));
  }

  /** The same, for the place at a depth in the frame. */
  accessFrame(form: InstForm, reg: PhysReg, depth: number): void {
    this.access(form, reg, this.base, this.displacement(depth));
  }

  /** How far a depth is above the register that slots are reached from. */
  displacement(depth: number): number {
    return this.baseDepth - depth;
  }

  private move(allocation: Allocation, edit: number): void {
    const { target, frame } = this;
    const from = allocation.editFrom(edit);
    const to = allocation.editTo(edit);
    if (from === RECOMPUTED) this.recompute(allocation.editVReg(edit), to);
    else if (isSlot(from)) this.accessFrame(target.load[classOfReg(to)], to, frame.spillDepth(slotIndex(from)));
    else if (isSlot(to)) this.accessFrame(target.store[classOfReg(from)], from, frame.spillDepth(slotIndex(to)));
    else this.emit(target.copy[classOfReg(to)], to, from);
  }

  private recompute(vreg: VReg, reg: PhysReg): void {
    const { func, definitions } = this;
    if (definitions.length === 0) this.findDefinitions();
    const inst = func.cloneInst(definitions.get(vreg));
    func.setReg(func.firstOperand(inst), reg);
    func.insertInst(inst, this.block, this.before);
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
    const { func } = this;
    const location = func.reg(func.firstOperand(inst) + func.operandCount(inst) - 1);
    if (!isSlot(location)) return;
    func.setForm(inst, memoryForm);
    func.fixAddress(inst, this.base, this.displacement(this.frame.spillDepth(slotIndex(location))));
  }

  private fixAddress(inst: Inst): void {
    const { func, frame, target } = this;
    const kind = func.addressKind(inst);
    if (kind === AddressKind.Slot)
      func.fixAddress(inst, this.base, this.displacement(frame.slotDepth(func.reference(inst))));
    else if (kind === AddressKind.Incoming) func.fixAddress(inst, this.base, this.displacement(0));
    else if (kind === AddressKind.Frame) func.fixAddress(inst, target.framePointer, 0);
    else func.fixAddress(inst, target.stackPointer, kind === AddressKind.Dynamic ? frame.outgoingSize : 0);
  }
}
