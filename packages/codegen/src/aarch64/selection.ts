/** The operations that AArch64 selects by hand, because they are not a fixed shape of instructions. */
import { bitsOf, type Inst, IntCond, Opcode, Type, type Value } from "@rucc/ir";
import { Address, AddressKind } from "@rucc/mir";
import { a64 } from "@rucc/target/internal";
import type { Selection, TargetSelection } from "../lower/selection.ts";
import { hasSmallOffset, selectAddress } from "./addresses.ts";
import { A64Calls } from "./calls.ts";
import { A64Constants } from "./constants.ts";
import { form } from "./forms.ts";

/** In a frame record, it follows the caller's frame pointer. */
const RETURN_ADDRESS = 8;

export class A64Selection implements TargetSelection {
  readonly calls: A64Calls;
  readonly constants: A64Constants;
  private readonly selection: Selection;
  private readonly scratch = new Address();

  constructor(selection: Selection) {
    this.selection = selection;
    this.constants = new A64Constants(selection);
    this.calls = new A64Calls(selection);
  }

  /** A prefetch has no size, and is addressed as a word is. */
  address(pointer: Value, into: Address, size: number): void {
    selectAddress(this.selection, pointer, into, size === 0 ? 8 : size);
  }

  select(inst: Inst): boolean {
    const { selection, scratch } = this;
    const { func } = selection;
    switch (func.opcode(inst)) {
      case Opcode.PtrAdd:
        if (!hasSmallOffset(selection, func.result(inst))) return false;
        selectAddress(selection, func.result(inst), scratch, 0);
        selection.defineFrom(inst, form("lea"), scratch);
        return true;
      case Opcode.And:
        return this.extractField(inst);
      case Opcode.BrIf:
        return this.branchOnZero(inst);
      case Opcode.Switch:
        this.jumpThroughTable(inst);
        return true;
      case Opcode.ReturnAddress:
        selection.out.framePointer = true;
        selection.defineFrom(inst, form("ldr_64"), scratch.set(AddressKind.Frame, 0, RETURN_ADDRESS));
        return true;
      default:
        return false;
    }
  }

  /** The tests that need no flags, beyond what rules can see: of a bool, and of a compare that is elsewhere or shared. */
  private branchOnZero(inst: Inst): boolean {
    const { selection } = this;
    const { func } = selection;
    const compare = func.arg(inst, 0);
    if (func.opcode(compare) !== Opcode.Icmp && func.opcode(compare) !== Opcode.Fcmp) {
      selection.out.setImmediate(selection.emitWith(form("tbnz"), selection.use(compare)), 0);
      return true;
    }
    if (func.opcode(compare) !== Opcode.Icmp || func.intCond(compare) > IntCond.Ne) return false;
    if (selection.survey.hasOneUse(compare) && func.blockOf(compare) === selection.rootBlock) return false;
    const zero = func.arg(compare, 1);
    if (func.type(zero) < Type.I32 || !func.isInt32(zero) || func.constantLow(zero) !== 0) return false;
    const name = `${func.intCond(compare) === IntCond.Eq ? "cbz" : "cbnz"}_${bitsOf(func.type(zero))}`;
    selection.emitWith(form(name), selection.use(func.arg(compare, 0)));
    return true;
  }

  /** A right shift and then a mask of low bits. It takes two constants, and a rule has room for one. */
  private extractField(inst: Inst): boolean {
    const { selection } = this;
    const { func } = selection;
    const shift = func.arg(inst, 0);
    const type = func.type(inst);
    if (func.opcode(shift) !== Opcode.LShr || type < Type.I32 || !selection.survey.hasOneUse(shift)) return false;
    if (!func.isInt32(func.arg(inst, 1)) || !func.isInt32(func.arg(shift, 1))) return false;
    const mask = func.constantLow(func.arg(inst, 1));
    const lowest = func.constantLow(func.arg(shift, 1));
    const width = 32 - Math.clz32(mask);
    if (mask <= 0 || (mask & (mask + 1)) !== 0 || lowest < 0 || lowest + width > bitsOf(type)) return false;
    const source = selection.use(func.arg(shift, 0));
    const extraction = selection.emitWith(form(`ubfx_${bitsOf(type)}`), selection.define(func.result(inst)), source);
    selection.out.setImmediate(extraction, a64.bitField(lowest, width));
    return true;
  }

  /** An entry is the distance from the table to its block, so the table needs no relocation at load time. */
  private jumpThroughTable(inst: Inst): void {
    const { selection, scratch } = this;
    selection.addJumpTable(inst);
    const index = selection.use(selection.func.arg(inst, 0));
    const table = selection.computeWithAddress(form("address"), scratch.set(AddressKind.Table));
    const distance = selection.computeWithAddress(
      form("ldrs_32_64"),
      scratch.set(AddressKind.Register, table).indexed(index, 4),
    );
    selection.emitWith(form("br"), selection.compute(form("add_rr_64"), distance, table));
  }
}
