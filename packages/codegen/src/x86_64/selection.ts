/** The operations that x86-64 selects by hand, because they are not a fixed shape of instructions. */
import { type Inst, Opcode, Type, type Value } from "@rucc/ir";
import { Address, AddressKind } from "@rucc/mir";
import type { Selection, TargetSelection } from "../lower/selection.ts";
import { selectAddress } from "./addresses.ts";
import { Arithmetic } from "./arithmetic.ts";
import { X64Calls } from "./calls.ts";
import { X64Constants } from "./constants.ts";
import { form, LEA, LOAD_WORD } from "./forms.ts";
import { X87 } from "./x87.ts";

/** Where Linux keeps the stack guard in a thread's control block: `%fs:0x28`. */
const GUARD_OFFSET = 0x28;

export class X64Selection implements TargetSelection {
  readonly calls: X64Calls;
  readonly constants: X64Constants;
  private readonly selection: Selection;
  private readonly x87: X87;
  private readonly arithmetic: Arithmetic;
  private readonly scratch = new Address();

  constructor(selection: Selection) {
    this.selection = selection;
    this.constants = new X64Constants(selection);
    this.x87 = new X87(selection);
    this.calls = new X64Calls(selection, this.x87);
    this.arithmetic = new Arithmetic(selection);
  }

  begin(): void {
    this.x87.begin();
  }

  selectUnmatched(inst: Inst): boolean {
    return this.x87.select(inst);
  }

  address(pointer: Value, into: Address): void {
    selectAddress(this.selection, pointer, into);
  }

  select(inst: Inst): boolean {
    const { selection, scratch } = this;
    const { func } = selection;
    switch (func.opcode(inst)) {
      case Opcode.Add:
        return selection.optimises && this.arithmetic.add(inst);
      case Opcode.Mul:
        return selection.optimises && this.arithmetic.multiply(inst);
      case Opcode.Shl:
        return selection.optimises && this.arithmetic.shift(inst);
      case Opcode.And:
        return func.type(inst) === Type.I64 && this.arithmetic.mask(inst);
      case Opcode.PtrAdd:
        selectAddress(selection, func.result(inst), scratch, true);
        selection.defineFrom(inst, LEA, scratch);
        return true;
      case Opcode.Switch:
        this.jumpThroughTable(inst);
        return true;
      case Opcode.ReturnAddress:
        selection.defineFrom(inst, LOAD_WORD, scratch.set(AddressKind.Incoming, 0, -8));
        return true;
      case Opcode.StackGuard: {
        const thread = selection.computeWithAddress(LOAD_WORD, scratch.set(AddressKind.Thread));
        selection.defineFrom(inst, LOAD_WORD, scratch.set(AddressKind.Register, thread, GUARD_OFFSET));
        return true;
      }
      default:
        return false;
    }
  }

  /** An entry is the distance from the table to its block, so the table needs no relocation at load time. */
  private jumpThroughTable(inst: Inst): void {
    const { selection, scratch } = this;
    const { func } = selection;
    selection.addJumpTable(inst);
    const index = selection.use(func.arg(inst, 0));
    const table = selection.computeWithAddress(LEA, scratch.set(AddressKind.Table));
    scratch.set(AddressKind.Register, table);
    scratch.index = index;
    scratch.scale = 4;
    const distance = selection.computeWithAddress(form("movsx_rm_32_64"), scratch);
    selection.emitWith(form("jmp_r"), selection.compute(form("add_rr_64"), distance, table));
  }
}
