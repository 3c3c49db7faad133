/** The operations that AArch64 selects by hand, because they are not a fixed shape of instructions. */
import { type Inst, IntCond, Opcode, type Value } from "@rucc/ir";
import { bitsOf, isEquality, Trait } from "@rucc/ir/internal";
import { Address } from "@rucc/mir";
import { AddressKind } from "@rucc/mir/internal";
import { a64 } from "@rucc/target/internal";
import type { SystemLowering, TargetSelection } from "../backend.ts";
import { type Selection, Selector } from "../context/selection.ts";
import { hasSmallOffset, selectAccess, selectSum } from "./addresses.ts";
import { A64Calls } from "./calls.ts";
import { A64Constants } from "./constants.ts";
import { form } from "./forms.ts";

/** In a frame record, it follows the caller's frame pointer. */
const RETURN_ADDRESS = 8;

export class A64Selection extends Selector implements TargetSelection {
  readonly calls: A64Calls;
  readonly constants: A64Constants;
  private readonly scratch = new Address();

  constructor(selection: Selection, system: SystemLowering) {
    super(selection);
    this.calls = new A64Calls(selection);
    this.constants = new A64Constants(selection, system, this.calls.forms);
  }

  /** A prefetch has no size, and is addressed as a word is. */
  address(pointer: Value, into: Address, size: number): void {
    selectAccess(this, pointer, into, size === 0 ? 8 : size);
  }

  select(inst: Inst): boolean {
    const { values, scratch } = this;
    const { func, out } = this.cursor;
    switch (func.opcode(inst)) {
      case Opcode.PtrAdd:
        if (!hasSmallOffset(func, func.result(inst))) return false;
        selectSum(this, func.result(inst), scratch);
        values.defineFrom(inst, form("lea"), scratch);
        return true;
      case Opcode.And:
        return this.extractField(inst);
      case Opcode.BrIf:
        return this.branchOnZero(inst);
      case Opcode.Switch:
        this.jumpThroughTable(inst);
        return true;
      case Opcode.ReturnAddress:
        out.framePointer = true;
        values.defineFrom(inst, form("ldr_64"), scratch.set(AddressKind.Frame, 0, RETURN_ADDRESS));
        return true;
      default:
        return false;
    }
  }

  /** The tests that need no flags, beyond what rules can see: of a bool, and of a compare that is elsewhere or shared. */
  private branchOnZero(inst: Inst): boolean {
    const { cursor, values } = this;
    const { func, out, rootBlock } = cursor;
    const compare = func.arg(inst, 0);
    // The second result of checked arithmetic may still be in the flags.
    if (func.opcode(compare) === Opcode.Result) return false;
    if (!func.is(compare, Trait.Compares)) {
      out.setImmediate(cursor.emitWith(form("tbnz"), values.use(compare)), 0);
      return true;
    }
    if (func.opcode(compare) !== Opcode.Icmp || !isEquality(func.intCond(compare))) return false;
    if (this.survey.hasOneUse(compare) && func.blockOf(compare) === rootBlock) return false;
    const zero = func.arg(compare, 1);
    if (bitsOf(func.type(zero)) < 32 || !func.isInt32(zero) || func.constantLow(zero) !== 0) return false;
    const name = `${func.intCond(compare) === IntCond.Eq ? "cbz" : "cbnz"}_${bitsOf(func.type(zero))}`;
    cursor.emitWith(form(name), values.use(func.arg(compare, 0)));
    return true;
  }

  /** A right shift and then a mask of low bits. It takes two constants, and a rule has room for one. */
  private extractField(inst: Inst): boolean {
    const { cursor, values } = this;
    const { func, out } = cursor;
    const shift = func.arg(inst, 0);
    const type = func.type(inst);
    if (func.opcode(shift) !== Opcode.LShr || bitsOf(type) < 32 || !this.survey.hasOneUse(shift)) return false;
    if (!func.isInt32(func.arg(inst, 1)) || !func.isInt32(func.arg(shift, 1))) return false;
    const mask = func.constantLow(func.arg(inst, 1));
    const lowest = func.constantLow(func.arg(shift, 1));
    const width = 32 - Math.clz32(mask);
    if (mask <= 0 || (mask & (mask + 1)) !== 0 || lowest < 0 || lowest + width > bitsOf(type)) return false;
    const source = values.use(func.arg(shift, 0));
    const extraction = cursor.emitWith(form(`ubfx_${bitsOf(type)}`), values.define(func.result(inst)), source);
    out.setImmediate(extraction, a64.bitField(lowest, width));
    return true;
  }

  /** An entry is the distance from the table to its block, so the table needs no relocation at load time. */
  private jumpThroughTable(inst: Inst): void {
    const { cursor, scratch } = this;
    cursor.addJumpTable(inst);
    const index = this.values.use(cursor.func.arg(inst, 0));
    const table = cursor.computeWithAddress(form("address"), scratch.set(AddressKind.Table));
    const distance = cursor.computeWithAddress(
      form("ldrs_32_64"),
      scratch.set(AddressKind.Register, table).indexed(index, 4),
    );
    cursor.emitWith(form("br"), cursor.compute(form("add_rr_64"), distance, table));
  }
}
