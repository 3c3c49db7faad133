/** The operations that x86-64 selects by hand, because they are not a fixed shape of instructions. */
import { type Inst, Opcode, Type, type Value } from "@rucc/ir";
import { isVector } from "@rucc/ir/internal";
import { Address } from "@rucc/mir";
import { AddressKind } from "@rucc/mir/internal";
import type { SystemLowering, TargetSelection } from "../backend.ts";
import { type Selection, Selector } from "../context/selection.ts";
import { Addresses } from "./addresses.ts";
import { Arithmetic } from "./arithmetic.ts";
import { X64Calls } from "./calls.ts";
import { X64Constants } from "./constants.ts";
import { form, LEA, LOAD_WORD } from "./forms.ts";
import { X87 } from "./x87.ts";

export class X64Selection extends Selector implements TargetSelection {
  readonly calls: X64Calls;
  readonly constants: X64Constants;
  private readonly system: SystemLowering;
  private readonly addresses: Addresses;
  private readonly x87: X87;
  private readonly arithmetic: Arithmetic;
  private readonly scratch = new Address();

  constructor(selection: Selection, system: SystemLowering) {
    super(selection);
    this.system = system;
    this.addresses = new Addresses(selection, system);
    this.x87 = new X87(selection, this.addresses);
    this.calls = new X64Calls(selection, this.x87);
    this.constants = new X64Constants(selection, system, this.calls.forms, this.addresses);
    this.arithmetic = new Arithmetic(selection);
  }

  begin(): void {
    this.x87.begin();
  }

  selectUnmatched(inst: Inst): boolean {
    return this.x87.select(inst);
  }

  address(pointer: Value, into: Address): void {
    this.addresses.select(pointer, into);
  }

  select(inst: Inst): boolean {
    const { cursor, values, folding, scratch } = this;
    const { func } = cursor;
    switch (func.opcode(inst)) {
      case Opcode.Add:
        return folding.optimises && !isVector(func.type(inst)) && this.arithmetic.add(inst);
      case Opcode.Mul:
        return folding.optimises && this.arithmetic.multiply(inst);
      case Opcode.Shl:
        return folding.optimises && this.arithmetic.shift(inst);
      case Opcode.And:
        return func.type(inst) === Type.I64 && this.arithmetic.mask(inst);
      case Opcode.PtrAdd:
        this.addresses.select(func.result(inst), scratch, true);
        values.defineFrom(inst, LEA, scratch);
        return true;
      case Opcode.Switch:
        this.jumpThroughTable(inst);
        return true;
      case Opcode.ReturnAddress:
        values.defineFrom(inst, LOAD_WORD, scratch.set(AddressKind.Incoming, 0, -8));
        return true;
      case Opcode.StackGuard:
        this.system.stackGuard?.(cursor, values.define(func.result(inst)));
        return true;
      default:
        return false;
    }
  }

  /** An entry is the distance from the table to its block, so the table needs no relocation at load time. */
  private jumpThroughTable(inst: Inst): void {
    const { cursor, scratch } = this;
    cursor.addJumpTable(inst);
    const index = this.values.use(cursor.func.arg(inst, 0));
    const table = cursor.computeWithAddress(LEA, scratch.set(AddressKind.Table));
    scratch.set(AddressKind.Register, table);
    scratch.index = index;
    scratch.scale = 4;
    const distance = cursor.computeWithAddress(form("movsx_rm_32_64"), scratch);
    cursor.emitWith(form("jmp_r"), cursor.compute(form("add_rr_64"), distance, table));
  }
}
