/** Each constant is one machine instruction until layout, so that the allocator can make it again. */
import { Opcode, Type, type Value } from "@rucc/ir";
import { bitsOf } from "@rucc/ir/internal";
import { Address, type VReg } from "@rucc/mir";
import { AddressKind, NO_REG } from "@rucc/mir/internal";
import { Constants } from "../lower/constants.ts";
import { hasSmallOffset, selectSum } from "./addresses.ts";
import { form } from "./forms.ts";

/** Beyond this an offset could take a symbol out of reach, though the symbol itself is within it. */
const MAX_SYMBOL_OFFSET = 2 ** 20;

export class A64Constants extends Constants {
  integer(low: number, high: number): VReg {
    return this.cursor.computeWithImmediate(
      form(high === 0 ? "mov_i_32" : "mov_i_64"),
      NO_REG,
      low,
      high === 0 ? low >> 31 : high,
    );
  }

  protected float(constant: Value): VReg {
    const { cursor } = this;
    const { func, out } = cursor;
    const type = func.type(constant);
    const low = func.constantLow(constant);
    const high = type === Type.F32 ? 0 : func.constantHigh(constant);
    if (low === 0 && high === 0) return cursor.compute(form("fzero"));
    const byte =
      type === Type.F32
        ? floatImmediate(low, 19)
        : type === Type.F64 && low === 0
          ? floatImmediate(high, 16)
          : undefined;
    if (byte !== undefined)
      return cursor.computeWithImmediate(form(type === Type.F32 ? "fmov_i_32" : "fmov_i_64"), NO_REG, byte);
    return cursor.computeWithAddress(
      form("ldr_literal"),
      this.address.set(AddressKind.Literal, out.createLiteral(func.constantBits(constant))),
    );
  }

  protected override whole(literal: Address): VReg {
    return this.cursor.computeWithAddress(form("ldr_vector"), literal);
  }

  protected sum(sum: Value): VReg {
    const { cursor } = this;
    const { func } = cursor;
    if (func.opcode(sum) === Opcode.PtrAdd && hasSmallOffset(func, sum)) {
      const address = new Address();
      selectSum(this, sum, address);
      return cursor.computeWithAddress(form("lea"), address);
    }
    return this.add(
      this.values.use(func.arg(sum, 0)),
      func.constantLow(func.arg(sum, 1)),
      bitsOf(func.type(sum)) <= 32 ? 32 : 64,
    );
  }

  private add(vreg: VReg, addend: number, bits: number): VReg {
    const { cursor } = this;
    if (Math.abs(addend) < 0x1000) return cursor.computeWithImmediate(form(`add_ri_${bits}`), vreg, addend);
    return cursor.compute(form(`add_rr_${bits}`), vreg, this.integer(addend, addend >> 31));
  }

  protected symbol(constant: Value): VReg {
    const { cursor, address } = this;
    const { func } = cursor;
    const symbol = func.symbolOf(constant);
    let offset = func.symbolOffset(constant);
    let start: VReg;
    if (symbol.threadLocal) {
      start = this.threadLocal(symbol);
    } else if (this.system.isNear(symbol)) {
      const folded = Math.abs(offset) <= MAX_SYMBOL_OFFSET ? offset : 0;
      start = cursor.computeWithAddress(form("address"), address.set(AddressKind.Symbol, symbol.name, folded));
      offset -= folded;
    } else {
      start = cursor.computeWithAddress(form("ldr_entry"), address.set(AddressKind.Got, symbol.name));
    }
    return offset === 0 ? start : this.add(start, offset, 64);
  }
}

/**
 * The eight bits of `fmov` for a float's top word, in which the last of them is bit `shift`. Above the lower six, the
 * exponent must be one bit and then copies of its opposite.
 */
function floatImmediate(word: number, shift: number): number | undefined {
  const exponent = (word & 0x7fff_ffff) >> (shift + 6);
  const middle = 1 << (30 - shift - 6);
  if ((word & ((1 << shift) - 1)) !== 0 || (exponent !== middle && exponent !== middle - 1)) return undefined;
  return ((word >>> 31) << 7) | ((word >> shift) & 0x7f);
}
