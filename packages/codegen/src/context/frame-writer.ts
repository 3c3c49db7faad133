/** Writes instructions on physical registers into a function whose frame is laid out. frame/frame.ts has the picture. */
import type { PhysReg } from "@rucc/base/internal";
import { Address, type Block, type Inst, type MachineFunc } from "@rucc/mir";
import { AddressKind, NO_BLOCK, NO_INST, Role } from "@rucc/mir/internal";
import type { InstForm } from "@rucc/target";

export interface SavedRegister {
  readonly reg: PhysReg;
  readonly depth: number;
}

export interface FrameLayout {
  /** The callee-saved registers in use, each with the depth that it is kept at, and the depth of the last. */
  readonly saved: readonly SavedRegister[];
  readonly savedDepth: number;
  /** The depth of the stack pointer after the prologue. In the red zone, slots are deeper than this. */
  readonly depth: number;
  /** The size of the outgoing area, rounded up so that the area of `alloca` is aligned. */
  readonly outgoingSize: number;
  /** The register that slots are reached from, and the depth that it points at. */
  readonly base: PhysReg;
  readonly baseDepth: number;
}

export class FrameWriter {
  readonly func: MachineFunc;
  readonly frame: FrameLayout;
  /** Where new instructions go, and their role. */
  block = NO_BLOCK;
  before = NO_INST;
  role = Role.Body;
  private readonly address = new Address();

  constructor(func: MachineFunc, frame: FrameLayout) {
    this.func = func;
    this.frame = frame;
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
    this.access(form, reg, this.frame.base, this.displacement(depth));
  }

  /** Copies the outgoing arguments up to where `destination` points. The two may overlap, so the top goes first. */
  raiseArguments(
    size: number,
    from: PhysReg,
    destination: PhysReg,
    via: PhysReg,
    load: InstForm,
    store: InstForm,
  ): void {
    for (let offset = size - 8; offset >= 0; offset -= 8) {
      this.access(load, via, from, offset);
      this.access(store, via, destination, offset);
    }
  }

  /** How far a depth is above the register that slots are reached from. */
  displacement(depth: number): number {
    return this.frame.baseDepth - depth;
  }

  /** Puts a new entry block in front of the old, for a prologue that has a loop, and moves there. */
  prependBlock(): void {
    const { func } = this;
    const body = func.entry;
    func.placeBlock(func.createBlock(), NO_BLOCK);
    func.setFrequency(func.entry, func.frequency(body));
    this.moveTo(func.entry, NO_INST, Role.Prologue);
  }

  /** Ends that block with a loop, whose `turn` ends in a branch back, and goes on at the start of the old entry. */
  loop(jump: InstForm, turn: () => void): void {
    const { func } = this;
    const body = func.nextBlock(func.entry);
    const loop = func.createBlock();
    func.placeBlock(loop, func.entry);
    this.emit(jump);
    func.addEdge(func.entry, loop);
    this.moveTo(loop, NO_INST, Role.Prologue);
    turn();
    func.addEdge(loop, loop);
    func.addEdge(loop, body);
    this.moveTo(body, func.firstInst(body), Role.Prologue);
  }
}
