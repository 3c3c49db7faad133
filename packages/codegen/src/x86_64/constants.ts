/** Puts constants in registers. */
import { Opcode, Type, type Value } from "@rucc/ir";
import { Address, AddressKind, NO_REG, type VReg } from "@rucc/mir";
import { RegClass } from "@rucc/target";
import type { Selection } from "../lower/selection.ts";
import { isNear, isRipRelative, selectAddress } from "./addresses.ts";
import { form, LEA, LEA_32, LOAD_WORD } from "./forms.ts";
import { isWindows, threadBlock } from "./windows.ts";

const ZERO = form("zero");
const MOV_32 = form("mov_ri_32");
const MOV_64 = form("mov_ri_64");
const MOVABS = form("movabs_ri_64");

export class Constants {
  private readonly selection: Selection;
  private readonly address = new Address();

  constructor(selection: Selection) {
    this.selection = selection;
  }

  materialize(constant: Value): VReg {
    const { func } = this.selection;
    const opcode = func.opcode(constant);
    if (opcode === Opcode.SymbolAddr) return this.symbol(constant);
    if (opcode === Opcode.SlotAddr) return this.slot(constant);
    if (opcode === Opcode.PtrAdd || opcode === Opcode.Add) return this.sum(constant);
    const type = func.type(constant);
    if (this.selection.classOfType(type) === RegClass.Float) {
      return type >= Type.F80 ? this.vector(constant) : this.float(constant);
    }
    return this.integer(func.constantLow(constant), type < Type.I64 ? 0 : func.constantHigh(constant));
  }

  integer(low: number, high: number): VReg {
    const { func, root, optimises } = this.selection;
    // A `mov` can be put off until its register is free, since it leaves the flags alone. It then becomes an `xor`.
    if (low === 0 && high === 0 && !(optimises && func.opcode(root) === Opcode.Call))
      return this.selection.compute(ZERO);
    if (high === 0) return this.selection.computeWithImmediate(MOV_32, NO_REG, low);
    return this.selection.computeWithImmediate(high === low >> 31 ? MOV_64 : MOVABS, NO_REG, low, high);
  }

  /** Any constant of at most 64 bits, in the low half of an xmm register. */
  private float(constant: Value): VReg {
    const { selection } = this;
    const { func } = selection;
    const low = func.constantLow(constant);
    const high = func.type(constant) === Type.F32 ? 0 : func.constantHigh(constant);
    if (low === 0 && high === 0) return selection.compute(form("fzero"));
    this.address.set(AddressKind.Literal, selection.out.createLiteral(low, high));
    return selection.computeWithAddress(form("fmov_rm_64"), this.address);
  }

  private vector(constant: Value): VReg {
    const { func } = this.selection;
    const low = this.float(func.wideHalf(constant, 0));
    const high = func.wideHalf(constant, 1);
    // Making the low half cleared the high one.
    if (func.isInt32(high) && func.constantLow(high) === 0) return low;
    return this.selection.compute(form("fconcat_rr"), low, this.float(high));
  }

  private sum(sum: Value): VReg {
    const { selection } = this;
    const { func } = selection;
    const address = new Address();
    if (func.opcode(sum) === Opcode.PtrAdd) selectAddress(selection, sum, address, true);
    else address.set(AddressKind.Register, selection.use(func.arg(sum, 0)), func.constantLow(func.arg(sum, 1)));
    return selection.computeWithAddress(func.type(sum) <= Type.I32 ? LEA_32 : LEA, address);
  }

  private slot(constant: Value): VReg {
    const { selection, address } = this;
    const { align } = selection.func.slot(selection.func.slotOf(constant));
    const slack = Math.max(align - selection.out.convention.stackAlign, 0);
    const start = selection.computeWithAddress(LEA, address.set(AddressKind.Slot, selection.slot(constant), slack));
    return slack === 0 ? start : selection.computeWithImmediate(form("and_ri_64"), start, -align);
  }

  private symbol(constant: Value): VReg {
    const { selection, address } = this;
    const symbol = selection.func.symbolOf(constant);
    const offset = selection.func.symbolOffset(constant);
    if (isRipRelative(selection, symbol, offset)) {
      return selection.computeWithAddress(LEA, address.set(AddressKind.Symbol, symbol.name, offset));
    }
    let start: VReg;
    if (symbol.threadLocal) {
      // On ELF this is the initial-exec model, which the linker shortens in an executable.
      let thread = selection.computeWithAddress(LOAD_WORD, address.set(AddressKind.Thread));
      if (isWindows(selection.out)) thread = threadBlock(selection, symbol, thread);
      start = selection.computeWithAddress(form("add_rm_64"), address.set(AddressKind.Tls, symbol.name), thread);
    } else if (isNear(selection, symbol)) {
      start = selection.computeWithAddress(LEA, address.set(AddressKind.Symbol, symbol.name));
    } else {
      start = selection.computeWithAddress(LOAD_WORD, address.set(AddressKind.Got, symbol.name));
    }
    return offset === 0 ? start : selection.computeWithAddress(LEA, address.set(AddressKind.Register, start, offset));
  }
}
