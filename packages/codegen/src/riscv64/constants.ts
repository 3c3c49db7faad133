/** Each constant is one machine instruction until layout, so that the allocator can make it again. */
import { joinHalves } from "@rucc/base/internal";
import { Type, type Value } from "@rucc/ir";
import { isFloat } from "@rucc/ir/internal";
import { Address, type VReg } from "@rucc/mir";
import { AddressKind, NO_REG } from "@rucc/mir/internal";
import { rv } from "@rucc/target/internal";
import { Constants } from "../lower/constants.ts";
import { hasOffset, MAX_SYMBOL_OFFSET, selectSum } from "./addresses.ts";
import { form, loadName } from "./forms.ts";
import { sequenceFor } from "./immediates.ts";

/** A constant that takes more instructions than this is loaded. */
const MAX_SEQUENCE = 3;

export class RvConstants extends Constants {
  private readonly li = form("li");

  /** A narrow one has its sign. */
  override materialize(constant: Value): VReg {
    const { func } = this.cursor;
    const isInteger = func.isInt32(constant) && !isFloat(func.type(constant));
    return isInteger
      ? this.integer(func.constantLow(constant), func.constantHigh(constant))
      : super.materialize(constant);
  }

  integer(low: number, high: number): VReg {
    if (high === low >> 31 || sequenceFor(low, high).length <= MAX_SEQUENCE)
      return this.cursor.computeWithImmediate(this.li, NO_REG, low, high);
    return this.load(Type.I64, BigInt.asUintN(64, joinHalves(low, high)));
  }

  protected float(constant: Value): VReg {
    const { func } = this.cursor;
    const bits = func.constantBits(constant);
    if (bits !== 0n) return this.load(func.type(constant), bits);
    return this.cursor.compute(form(func.type(constant) === Type.F32 ? "fzero_s" : "fzero_d"));
  }

  private load(type: Type, bits: bigint): VReg {
    const { cursor, address } = this;
    return cursor.computeWithAddress(
      form(loadName(type)),
      address.set(AddressKind.Literal, cursor.out.createLiteral(bits)),
    );
  }

  protected sum(sum: Value): VReg {
    const { cursor } = this;
    const { func } = cursor;
    if (hasOffset(cursor, sum)) {
      const address = new Address();
      selectSum(this, sum, address);
      return cursor.computeWithAddress(form("lea"), address);
    }
    const suffix = func.type(sum) === Type.I32 ? "w" : "";
    return this.add(this.values.use(func.arg(sum, 0)), func.constantLow(func.arg(sum, 1)), suffix);
  }

  private add(vreg: VReg, addend: number, suffix = ""): VReg {
    const { cursor } = this;
    if (rv.isSmall(addend)) return cursor.computeWithImmediate(form(`addi${suffix}`), vreg, addend);
    return cursor.compute(form(`add${suffix}`), vreg, this.integer(addend, addend >> 31));
  }

  protected symbol(constant: Value): VReg {
    const { cursor, address } = this;
    const symbol = cursor.func.symbolOf(constant);
    const offset = cursor.func.symbolOffset(constant);
    const isNear = !symbol.threadLocal && this.system.isNear(symbol);
    const folded = isNear && Math.abs(offset) <= MAX_SYMBOL_OFFSET ? offset : 0;
    let start: VReg;
    if (symbol.threadLocal) start = this.threadLocal(symbol);
    else if (isNear)
      start = cursor.computeWithAddress(form("lea"), address.set(AddressKind.Symbol, symbol.name, folded));
    else start = cursor.computeWithAddress(form("ld"), address.set(AddressKind.Got, symbol.name));
    return offset === folded ? start : this.add(start, offset);
  }
}
