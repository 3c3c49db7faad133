/**
 * Which IR values are wanted in registers, and which registers and stack slots they have.
 *
 * Users are selected before definitions. Asking for a value's register is what marks it as wanted, so an instruction
 * that every user folded, or that has no user, is never emitted.
 */
import { EMPTY_TABLE, filled } from "@rucc/base/internal";
import { type Func, type Inst, NO_BLOCK, NO_VALUE, Opcode, Type, type Value } from "@rucc/ir";
import { sizeOf, Trait } from "@rucc/ir/internal";
import * as mir from "@rucc/mir/internal";
import { type InstForm } from "@rucc/target";
import { RegClass } from "@rucc/target/internal";
import type { Cursor } from "./cursor.ts";
import type { Folding } from "./folding.ts";
import { Hoisting } from "./hoisting.ts";
import { classOfType } from "./shapes.ts";

/** Puts constants in registers. The instructions may change the flags. */
export interface ConstantMaker {
  /** Makes a constant, or a value plus one, in a new register. */
  materialize(constant: Value): mir.VReg;
  integer(low: number, high: number): mir.VReg;
}

const MAX_LOOK_THROUGH = 4;
/** A register that is only reserved is stored as this minus its number. */
const RESERVED = mir.NO_REG - 1;

export class Values {
  /** An architecture's is made from this object, and so is given afterwards. */
  constants!: ConstantMaker;
  private func!: Func;
  private readonly cursor: Cursor;
  private readonly out: mir.MachineFunc;
  private readonly folding: Folding;
  private readonly hoisting = new Hoisting();
  /** By value: its register, or the first of two for an i128, or NO_REG while nothing wants it; or see `reserve`. */
  private vregs = EMPTY_TABLE;
  /** By IR stack slot, the machine function's, or -1. */
  private slots = EMPTY_TABLE;

  constructor(cursor: Cursor, folding: Folding) {
    this.cursor = cursor;
    this.out = cursor.out;
    this.folding = folding;
  }

  begin(): void {
    const func = (this.func = this.cursor.func);
    this.vregs = filled(this.vregs, func.nodeCount, mir.NO_REG);
    this.slots = filled(this.slots, func.slots.length, -1);
    if (this.folding.optimises) this.hoisting.begin(func);
    for (const address of func.guardedSlots)
      this.out.guardedCount = Math.max(this.out.guardedCount, this.slot(address) + 1);
  }

  isWanted(value: Value): boolean {
    return this.vregs[value] >= 0;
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

  /** The register that an instruction's result or a parameter is defined in. */
  define(value: Value): mir.VReg {
    if (this.vregs[value] === mir.NO_REG) {
      const type = this.func.type(value);
      this.vregs[value] = this.create(type);
      if (type === Type.I128) this.create(type);
      else if (type === Type.Ref) this.noteReference(this.vregs[value]);
    } else if (this.vregs[value] < 0) {
      this.vregs[value] = RESERVED - this.vregs[value];
    }
    return this.vregs[value];
  }

  /** Gives a block's parameter its register, but does not count as wanting it. */
  reserve(param: Value): mir.VReg {
    const vreg = this.define(param);
    this.vregs[param] = RESERVED - vreg;
    return vreg;
  }

  /** A register that holds the value, or one half of an i128. A constant is made afresh for each use. */
  use(value: Value, half = 0): mir.VReg {
    const { func } = this;
    for (let source = this.source(value), part = half; ; source = this.source(source)) {
      const opcode = func.opcode(source);
      if (func.is(source, Trait.Constant)) {
        return this.constants.materialize(func.type(source) === Type.I128 ? func.wideHalf(source, part) : source);
      }
      if (opcode === Opcode.Concat) {
        source = func.arg(source, part);
        part = 0;
      } else if (opcode === Opcode.Split || (opcode === Opcode.Result && this.isHighHalf(source))) {
        source = func.arg(func.definition(source), 0);
        part = opcode === Opcode.Split ? 0 : 1;
      } else if (opcode === Opcode.PtrAdd && this.folding.remakes(source)) {
        return this.constants.materialize(source);
      } else {
        return this.define(source) + part;
      }
    }
  }

  /** The value whose register this one shares, through casts that change no bits. */
  source(value: Value): Value {
    const { func } = this;
    for (let source = value; ; source = func.arg(source, 0)) {
      const opcode = func.opcode(source);
      if (!func.is(source, Trait.Converts)) return source;
      if (opcode === Opcode.Trunc || (opcode === Opcode.Bitcast && this.staysInPlace(source))) continue;
      if (opcode === Opcode.SExt && this.folding.isSignExtended(func.arg(source, 0))) continue;
      if (opcode !== Opcode.ZExt || !this.folding.isZeroExtended(func.arg(source, 0))) return source;
    }
  }

  /** As `use`, for an operand that can be in any register, so that in a loop a constant can wait in one. */
  operand(value: Value): mir.VReg {
    const { func, hoisting } = this;
    if (!func.is(value, Trait.Constant) || func.type(value) === Type.I128) return this.use(value);
    const isZero = func.isInt32(value) && func.constantLow(value) === 0;
    const block = isZero ? NO_BLOCK : this.folding.hoistingPlace(value);
    if (block === NO_BLOCK) return this.use(value);
    const known = hoisting.find(value, block);
    return known !== mir.NO_REG ? known : hoisting.add(value, block, this.create(func.type(value)));
  }

  /** Makes the constants that loops below the root's block have asked it for. */
  makeHoisted(): void {
    this.hoisting.forEach(this.cursor.rootBlock, this.makeIn);
  }

  private readonly makeIn = (constant: Value, vreg: mir.VReg): void => {
    this.constants.materialize(constant);
    this.out.setVReg(this.out.firstOperand((this.out.instCount - 1) as mir.Inst), vreg);
  };

  /** A value whose low bits, of which there are at most 8, are those of this one. */
  withLowBits(value: Value, mask: number): Value {
    const { func } = this;
    for (let source = value, depth = 0; ; source = func.arg(source, 0), depth++) {
      const opcode = func.opcode(source);
      const isCast = func.is(source, Trait.Resizes) && func.type(func.arg(source, 0)) !== Type.I1;
      const other = opcode === Opcode.And ? func.arg(source, 1) : NO_VALUE;
      const keeps =
        other !== NO_VALUE && func.opcode(other) === Opcode.Const && (func.constantLow(other) & mask) === mask;
      if (!(isCast || keeps) || depth === MAX_LOOK_THROUGH) return source;
    }
  }

  /** The bits above a narrow integer may be known, so all of its register counts. */
  private create(type: Type): mir.VReg {
    const regClass = classOfType(type);
    return this.out.createVReg(regClass, regClass === RegClass.Int ? 0 : sizeOf(type));
  }

  private noteReference(vreg: mir.VReg): void {
    this.out.markReference(vreg);
    this.cursor.roots.hasReferences = true;
  }

  /** Where a debugger finds a variable, going by what selection has needed anyway. */
  holderOf(holder: Value, isValue: boolean): mir.Declaration["holder"] {
    const { func } = this;
    if (func.opcode(holder) === Opcode.SlotAddr && !isValue) {
      const slot = this.slots[func.slotOf(holder)];
      return slot === -1 ? undefined : { kind: "slot", slot, align: func.slot(func.slotOf(holder)).align };
    }
    const isPlain = func.type(holder) !== Type.I128 && func.type(holder) !== Type.Ref;
    return isPlain && this.isWanted(holder)
      ? { kind: isValue ? "value" : "address", vreg: this.vregs[holder] }
      : undefined;
  }

  private staysInPlace(bitcast: Value): boolean {
    return classOfType(this.func.type(bitcast)) === classOfType(this.func.type(this.func.arg(bitcast, 0)));
  }

  private isHighHalf(result: Value): boolean {
    return this.func.opcode(this.func.definition(result)) === Opcode.Split;
  }

  /** The machine function's slot for an IR slot. One aligned beyond the stack gets room to be aligned at run time. */
  slot(address: Value): number {
    const { func, folding } = this;
    const slot = folding.representative(func.slotOf(address));
    if (this.slots[slot] === -1) {
      const { size, holdsRoots } = func.slot(slot);
      const align = folding.alignOf(slot);
      const given = Math.min(align, this.out.convention.stackAlign);
      this.slots[slot] = this.out.createSlot(size + align - given, given, holdsRoots);
      this.cursor.roots.hasReferences ||= holdsRoots;
    }
    return this.slots[slot];
  }

  /** A register that holds a 32-bit constant. */
  integer(value: number): mir.VReg {
    return this.constants.integer(value, 0);
  }

  /** Emits an instruction with an address, for the one result of an IR instruction. */
  defineFrom(inst: Inst, form: InstForm, address: mir.Address): void {
    this.cursor.emitWith(form, this.define(this.func.result(inst)));
    this.out.addAddress(address);
  }
}
