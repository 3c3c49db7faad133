/** The operations that RISC-V selects by hand, because they are not a fixed shape of instructions. */
import { type Inst, Opcode, type Value } from "@rucc/ir";
import { Address } from "@rucc/mir";
import { AddressKind } from "@rucc/mir/internal";
import type { SystemLowering, TargetSelection } from "../backend.ts";
import { type Selection, Selector } from "../context/selection.ts";
import { hasOffset, selectAccess, selectSum } from "./addresses.ts";
import { RvCalls } from "./calls.ts";
import { RvConstants } from "./constants.ts";
import { form } from "./forms.ts";

/** The frame pointer points just above it. */
const RETURN_ADDRESS = -8;

export class RvSelection extends Selector implements TargetSelection {
  readonly calls: RvCalls;
  readonly constants: RvConstants;
  private readonly system: SystemLowering;
  private readonly scratch = new Address();

  constructor(selection: Selection, system: SystemLowering) {
    super(selection);
    this.system = system;
    this.calls = new RvCalls(selection);
    this.constants = new RvConstants(selection, system, this.calls.forms);
  }

  address(pointer: Value, into: Address): void {
    selectAccess(this, this.system, pointer, into);
  }

  select(inst: Inst): boolean {
    const { cursor, values, scratch } = this;
    const { func, out } = cursor;
    switch (func.opcode(inst)) {
      case Opcode.PtrAdd:
        if (!hasOffset(cursor, func.result(inst))) return false;
        selectSum(this, func.result(inst), scratch);
        values.defineFrom(inst, this.calls.forms.address, scratch);
        return true;
      case Opcode.Switch:
        this.jumpThroughTable(inst);
        return true;
      case Opcode.ReturnAddress:
        out.framePointer = true;
        values.defineFrom(inst, form("ld"), scratch.set(AddressKind.Frame, 0, RETURN_ADDRESS));
        return true;
      case Opcode.Prefetch:
        return true;
      default:
        return false;
    }
  }

  /** An entry is the distance from the table to its block, so the table needs no relocation at load time. */
  private jumpThroughTable(inst: Inst): void {
    const { cursor, scratch } = this;
    cursor.addJumpTable(inst);
    const offset = cursor.computeWithImmediate(form("slli"), this.values.use(cursor.func.arg(inst, 0)), 2);
    const table = cursor.computeWithAddress(form("lea"), scratch.set(AddressKind.Table));
    const entry = cursor.compute(form("add"), offset, table);
    const distance = cursor.computeWithAddress(form("lw"), scratch.set(AddressKind.Register, entry));
    cursor.emitWith(form("jr"), cursor.compute(form("add"), distance, table));
  }
}
