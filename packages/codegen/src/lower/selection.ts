/**
 * What selection knows as it goes: which IR values are wanted in registers, and where instructions are emitted.
 *
 * Users are selected before definitions. Asking for a value's register is what marks it as wanted, so an instruction
 * that every user folded, or that has no user, is never emitted.
 */
import type { Interner } from "@rucc/base";
import { EMPTY_TABLE, filled, NO_POSITION, sized } from "@rucc/base/internal";
import { type Block, type Func, type Inst, NO_INST, Opcode, Type, typeName, type Value } from "@rucc/ir";
import { hasEffect, isConstant } from "@rucc/ir/internal";
import * as mir from "@rucc/mir";
import { type InstForm, RegClass } from "@rucc/target";
import { Unsupported } from "../errors.ts";

/** The parts of selection that an architecture writes by hand. */
export interface TargetSelection {
  /** Starts on a function. */
  begin(): void;
  /** Emits the instructions that put a constant in a new register. They may change the flags. */
  materialize(constant: Value): mir.VReg;
  /** Fills in the addressing mode that reaches a pointer. */
  address(pointer: Value, into: mir.Address): void;
  /** Selects an operation that has no rules, and says whether it could. */
  select(inst: Inst): boolean;
  /** Defines the function's parameters. It is called last, with the place at the start of the entry block. */
  receiveArguments(): void;
}

export class Selection {
  func!: Func;
  names!: Interner;
  readonly out: mir.MachineFunc;
  readonly target: TargetSelection;

  /** The IR instruction being selected, and its block. */
  root = NO_INST;
  rootBlock!: Block;
  /** Where instructions go. */
  block = mir.NO_BLOCK;
  before = mir.NO_INST;
  private position = NO_POSITION;

  /** By value: its register, or the first of two for an i128, or NO_REG while nothing wants it. */
  private vregs = EMPTY_TABLE;
  private useCounts = EMPTY_TABLE;
  /** By instruction: how many effects and block starts come before it. Memory cannot change within one epoch. */
  private epochs = EMPTY_TABLE;
  private epoch = 0;
  /** By IR stack slot, the machine function's, or -1. */
  private slots = EMPTY_TABLE;

  constructor(out: mir.MachineFunc, createTarget: (selection: Selection) => TargetSelection) {
    this.out = out;
    this.target = createTarget(this);
  }

  begin(func: Func, names: Interner): void {
    this.func = func;
    this.names = names;
    this.root = NO_INST;
    this.vregs = filled(this.vregs, func.nodeCount, mir.NO_REG);
    this.useCounts = filled(this.useCounts, func.nodeCount, 0);
    this.epochs = sized(this.epochs, func.nodeCount);
    this.slots = filled(this.slots, func.slots.length, -1);
    this.epoch = 0;
    this.target.begin();
  }

  /** Counts the uses in a block, and numbers its epochs. */
  survey(block: Block): void {
    const { func, useCounts, epochs } = this;
    let epoch = this.epoch + 1;
    for (let inst = func.firstInst(block); inst !== NO_INST; inst = func.nextInst(inst)) {
      epochs[inst] = epoch;
      if (hasEffect(func.opcode(inst))) epoch++;
      for (let index = func.argCount(inst) - 1; index >= 0; index--) useCounts[func.arg(inst, index)]++;
    }
    this.epoch = epoch;
    const terminator = func.lastInst(block);
    for (let index = 0; index < func.edgeCount(terminator); index++) {
      const edge = func.edge(terminator, index);
      for (let arg = 0; arg < func.edgeArgCount(edge); arg++) useCounts[func.edgeArg(edge, arg)]++;
    }
  }

  /** Starts on an IR instruction, whose code goes in front of all that its block has so far. */
  moveTo(root: Inst): void {
    this.root = root;
    this.before = this.out.firstInst(this.block);
    this.position = root === NO_INST ? NO_POSITION : this.func.position(root);
  }

  isWanted(value: Value): boolean {
    return this.vregs[value] !== mir.NO_REG;
  }

  /** The IR value that each register was made for, where there is one. */
  origins(): Map<mir.VReg, Value> {
    const origins = new Map<mir.VReg, Value>();
    for (let value = 0 as Value; value < this.func.nodeCount; value++) {
      if (!this.isWanted(value)) continue;
      origins.set(this.vregs[value], value);
      if (this.func.type(value) === Type.I128) origins.set(this.vregs[value] + 1, value);
    }
    return origins;
  }

  hasOneUse(value: Value): boolean {
    return this.useCounts[value] === 1;
  }

  /** Whether a load would read the same if it were done by the root. */
  canSinkLoad(load: Value): boolean {
    return this.epochs[load] === this.epochs[this.root];
  }

  /** The register that an instruction's result or a parameter is defined in. */
  define(value: Value): mir.VReg {
    if (this.vregs[value] === mir.NO_REG) {
      const type = this.func.type(value);
      this.vregs[value] = this.out.createVReg(this.classOfType(type));
      if (type === Type.I128) this.out.createVReg(RegClass.Int);
    }
    return this.vregs[value];
  }

  /**
   * A register that holds the value, or one half of an i128. A constant is made afresh for each use, and casts that
   * change no bits share the register of their operand.
   */
  use(value: Value, half = 0): mir.VReg {
    const { func } = this;
    for (let source = value, part = half; ;) {
      const opcode = func.opcode(source);
      if (isConstant(opcode)) {
        return this.target.materialize(func.type(source) === Type.I128 ? func.wideHalf(source, part) : source);
      }
      if (opcode === Opcode.Trunc || (opcode === Opcode.Bitcast && this.isPointerCast(source))) {
        source = func.arg(source, 0);
      } else if (opcode === Opcode.Concat) {
        source = func.arg(source, part);
        part = 0;
      } else if (opcode === Opcode.Split || (opcode === Opcode.Result && this.isHighHalf(source))) {
        source = func.arg(func.definition(source), 0);
        part = opcode === Opcode.Split ? 0 : 1;
      } else {
        return this.define(source) + part;
      }
    }
  }

  private isPointerCast(bitcast: Value): boolean {
    return this.func.type(bitcast) === Type.Ptr || this.func.type(this.func.arg(bitcast, 0)) === Type.Ptr;
  }

  private isHighHalf(result: Value): boolean {
    return this.func.opcode(this.func.definition(result)) === Opcode.Split;
  }

  classOfType(type: Type): RegClass {
    if (type <= Type.I128 || type === Type.Ptr) return RegClass.Int;
    if (type !== Type.F80 && type !== Type.F128) return RegClass.Float;
    throw this.unsupported(`the type ${typeName(type)}${type === Type.F80 ? " (long double)" : ""}`);
  }

  /** The machine function's slot for an IR slot. One aligned beyond the stack gets room to be aligned at run time. */
  slot(address: Value): number {
    const slot = this.func.slotOf(address);
    if (this.slots[slot] === -1) {
      const { size, align } = this.func.slot(slot);
      const given = Math.min(align, this.out.convention.stackAlign);
      this.slots[slot] = this.out.createSlot(size + align - given, given);
    }
    return this.slots[slot];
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

  unsupported(construct: string): Unsupported {
    return new Unsupported(this.names, this.func.symbol.name, construct, this.func.locate(this.root));
  }
}
