/** Puts constants in registers. An architecture says how, for each kind. The instructions may change the flags. */
import { type GlobalSymbol, Opcode, Type, type Value } from "@rucc/ir";
import { sizeOf } from "@rucc/ir/internal";
import { Address, type VReg } from "@rucc/mir";
import { AddressKind } from "@rucc/mir/internal";
import { RegClass } from "@rucc/target/internal";
import type { CallForms, SystemLowering } from "../backend.ts";
import { type Selection, Selector } from "../context/selection.ts";
import { classOfType } from "../context/shapes.ts";
import type { ConstantMaker } from "../context/values.ts";

export abstract class Constants extends Selector implements ConstantMaker {
  protected readonly system: SystemLowering;
  protected readonly address = new Address();
  private readonly forms: CallForms;

  constructor(selection: Selection, system: SystemLowering, forms: CallForms) {
    super(selection);
    this.system = system;
    this.forms = forms;
  }

  abstract integer(low: number, high: number): VReg;
  /** Any constant of at most 64 bits, in the low half of a float register. The rest is cleared. */
  protected abstract float(constant: Value): VReg;
  protected abstract sum(sum: Value): VReg;
  protected abstract symbol(constant: Value): VReg;

  materialize(constant: Value): VReg {
    const { func } = this.cursor;
    const opcode = func.opcode(constant);
    if (opcode === Opcode.SymbolAddr) return this.symbol(constant);
    if (opcode === Opcode.SlotAddr) return this.slot(constant);
    if (opcode === Opcode.PtrAdd || opcode === Opcode.Add) return this.sum(constant);
    const type = func.type(constant);
    if (classOfType(type) === RegClass.Float) return sizeOf(type) > 8 ? this.vector(constant) : this.float(constant);
    return this.integer(func.constantLow(constant), sizeOf(type) < 8 ? 0 : func.constantHigh(constant));
  }

  /** Loads a whole vector register from a literal. */
  protected whole(literal: Address): VReg {
    return this.cursor.computeWithAddress(this.forms.load(Type.V128), literal);
  }

  protected threadLocal(symbol: GlobalSymbol): VReg {
    return this.system.threadLocal(this.cursor, symbol, symbol.initialExec || this.cursor.isInitialExec);
  }

  private vector(constant: Value): VReg {
    const { func, out } = this.cursor;
    const high = func.wideHalf(constant, 1);
    if (func.isInt32(high) && func.constantLow(high) === 0) return this.float(func.wideHalf(constant, 0));
    return this.whole(this.address.set(AddressKind.Literal, out.createLiteral(func.constantBits(constant))));
  }

  private slot(constant: Value): VReg {
    const { cursor, forms, address } = this;
    const { func, out } = cursor;
    const { align } = func.slot(func.slotOf(constant));
    const slack = Math.max(align - out.convention.stackAlign, 0);
    const start = cursor.computeWithAddress(
      forms.address,
      address.set(AddressKind.Slot, this.values.slot(constant), slack),
    );
    return slack === 0 ? start : cursor.computeWithImmediate(forms.andImmediate, start, -align);
  }
}
