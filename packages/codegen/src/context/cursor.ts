/** Where selection is, in the IR and in the machine function, and the emitting of instructions there. */
import type { Interner } from "@rucc/base";
import { def, NO_POSITION, Policy } from "@rucc/base/internal";
import { type Block, type Func, type GlobalSymbol, type Inst, NO_INST, Opcode, type Value } from "@rucc/ir";
import * as mir from "@rucc/mir/internal";
import { type InstForm } from "@rucc/target";
import { RegClass } from "@rucc/target/internal";
import { Unsupported } from "../errors.ts";
import { RootNotes } from "./root-notes.ts";

export class Cursor {
  func!: Func;
  names!: Interner;
  /** Whether every thread-local is at a fixed distance from the thread pointer. */
  isInitialExec = false;
  readonly out: mir.MachineFunc;
  readonly roots = new RootNotes();
  /** The IR instruction being selected, and its block. */
  root = NO_INST;
  rootBlock!: Block;
  /** Where instructions go. */
  block = mir.NO_BLOCK;
  private before = mir.NO_INST;
  private position = NO_POSITION;

  constructor(out: mir.MachineFunc) {
    this.out = out;
  }

  begin(func: Func, names: Interner, isInitialExec: boolean): void {
    this.isInitialExec = isInitialExec;
    this.func = func;
    this.names = names;
    this.root = NO_INST;
    this.roots.clear();
  }

  /** Starts on an IR instruction, whose code goes in front of all that its block has so far. */
  moveTo(root: Inst): void {
    this.root = root;
    this.before = this.out.firstInst(this.block);
    this.position = root === NO_INST ? NO_POSITION : this.func.position(root);
  }

  /** Emits an instruction with no operands yet. */
  emit(form: InstForm): mir.Inst {
    const inst = this.out.createInst(form, this.position);
    this.out.insertInst(inst, this.block, this.before);
    return inst;
  }

  /** Emits an instruction with these registers for its operands, definitions first. */
  emitWith(form: InstForm, first: mir.VReg, second: mir.VReg = mir.NO_REG, third: mir.VReg = mir.NO_REG): mir.Inst {
    const inst = this.emit(form);
    this.out.addOperand(first, form.operands[0].constraint);
    if (second !== mir.NO_REG) this.out.addOperand(second, form.operands[1].constraint);
    if (third !== mir.NO_REG) this.out.addOperand(third, form.operands[2].constraint);
    return inst;
  }

  /** Emits an instruction with one result, in a new register, and returns that. */
  compute(form: InstForm, first: mir.VReg = mir.NO_REG, second: mir.VReg = mir.NO_REG): mir.VReg {
    const result = this.out.createVReg(form.operands[0].regClass);
    this.emitWith(form, result, first, second);
    return result;
  }

  /** The same for an instruction with an immediate. */
  computeWithImmediate(form: InstForm, input: mir.VReg, low: number, high: number = low >> 31): mir.VReg {
    const result = this.out.createVReg(form.operands[0].regClass);
    this.out.setImmediate(this.emitWith(form, result, input), low, high);
    return result;
  }

  /** The same for an instruction with an address. */
  computeWithAddress(form: InstForm, address: mir.Address, input: mir.VReg = mir.NO_REG): mir.VReg {
    const result = this.compute(form, input);
    this.out.addAddress(address);
    return result;
  }

  /** Calls the loader about a thread-local that may be in a library which it loads late. */
  askLoader(call: InstForm, symbol: GlobalSymbol): mir.VReg {
    const { out } = this;
    const answer = out.createVReg(RegClass.Int);
    out.setSymbol(this.emit(call), symbol.name);
    out.addOperand(answer, def(Policy.Fixed, out.platform.intResults[0]));
    return answer;
  }

  /** Gives the block the table for a switch, which expansion has left dense and in range. */
  addJumpTable(inst: Inst): void {
    const cases = this.func.cases(inst);
    const entries = new Array<number>(Number(cases[cases.length - 1].value) + 1).fill(0);
    for (const { value, edge } of cases) entries[Number(value)] = edge;
    this.out.tables.set(this.block, entries);
  }

  /** Whether the value is the address of a slot that needs no aligning at run time. */
  isFrameSlot(value: Value): boolean {
    const { func, out } = this;
    return func.opcode(value) === Opcode.SlotAddr && func.slot(func.slotOf(value)).align <= out.convention.stackAlign;
  }

  unsupported(construct: string): Unsupported {
    return new Unsupported(this.names, this.func.symbol.name, construct, this.func.locate(this.root));
  }
}
