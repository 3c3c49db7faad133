import { Opcode, Type, type Value } from "@rucc/ir";
import { bitsOf } from "@rucc/ir/internal";
import { Address, type VReg } from "@rucc/mir";
import { AddressKind, NO_REG } from "@rucc/mir/internal";
import type { CallForms, SystemLowering } from "../backend.ts";
import type { Selection } from "../context/selection.ts";
import { Constants } from "../lower/constants.ts";
import { type Addresses, isRipRelative } from "./addresses.ts";
import { form, LEA, LEA_32, LOAD_WORD } from "./forms.ts";

const ZERO = form("zero");
const MOV_32 = form("mov_ri_32");
const MOV_64 = form("mov_ri_64");
const MOVABS = form("movabs_ri_64");

export class X64Constants extends Constants {
  private readonly addresses: Addresses;

  constructor(selection: Selection, system: SystemLowering, forms: CallForms, addresses: Addresses) {
    super(selection, system, forms);
    this.addresses = addresses;
  }

  integer(low: number, high: number): VReg {
    const { cursor } = this;
    const { func, root } = cursor;
    // A `mov` can be put off until its register is free, since it leaves the flags alone. It then becomes an `xor`.
    if (low === 0 && high === 0 && !(this.folding.optimises && func.opcode(root) === Opcode.Call))
      return cursor.compute(ZERO);
    if (high === 0) return cursor.computeWithImmediate(MOV_32, NO_REG, low);
    return cursor.computeWithImmediate(high === low >> 31 ? MOV_64 : MOVABS, NO_REG, low, high);
  }

  protected float(constant: Value): VReg {
    const { cursor } = this;
    const { func, out } = cursor;
    const low = func.constantLow(constant);
    const high = func.type(constant) === Type.F32 ? 0 : func.constantHigh(constant);
    if (low === 0 && high === 0) return cursor.compute(form("fzero"));
    this.address.set(AddressKind.Literal, out.createLiteral(func.constantBits(constant)));
    return cursor.computeWithAddress(form("fmov_rm_64"), this.address);
  }

  protected sum(sum: Value): VReg {
    const { cursor } = this;
    const { func } = cursor;
    const address = new Address();
    if (func.opcode(sum) === Opcode.PtrAdd) this.addresses.select(sum, address, true);
    else address.set(AddressKind.Register, this.values.use(func.arg(sum, 0)), func.constantLow(func.arg(sum, 1)));
    return cursor.computeWithAddress(bitsOf(func.type(sum)) <= 32 ? LEA_32 : LEA, address);
  }

  protected symbol(constant: Value): VReg {
    const { cursor, address } = this;
    const { func } = cursor;
    const symbol = func.symbolOf(constant);
    const offset = func.symbolOffset(constant);
    if (isRipRelative(this.system, symbol, offset)) {
      return cursor.computeWithAddress(LEA, address.set(AddressKind.Symbol, symbol.name, offset));
    }
    let start: VReg;
    if (symbol.threadLocal) {
      start = this.threadLocal(symbol);
    } else if (this.system.isNear(symbol)) {
      start = cursor.computeWithAddress(LEA, address.set(AddressKind.Symbol, symbol.name));
    } else {
      start = cursor.computeWithAddress(LOAD_WORD, address.set(AddressKind.Got, symbol.name));
    }
    return offset === 0 ? start : cursor.computeWithAddress(LEA, address.set(AddressKind.Register, start, offset));
  }
}
