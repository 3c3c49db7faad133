import { Type } from "@rucc/ir";
import { AddressKind, type VReg } from "@rucc/mir";
import type { PhysReg, Placement } from "@rucc/target";
import { a64 } from "@rucc/target/internal";
import { Calls, type SavedRegister } from "../lower/calls.ts";
import type { Selection } from "../lower/selection.ts";
import { accessName, form, widthLetter } from "./forms.ts";
import { SAVE_AREAS, STACK_FIELD } from "./varargs.ts";

export class A64Calls extends Calls {
  /** The slot of each save area. */
  private saveSlots: number[] = [];

  constructor(selection: Selection) {
    super(selection, {
      call: form("bl"),
      callIndirect: form("blr"),
      tailCall: form("tail_call"),
      tailCallIndirect: form("tail_call_r"),
      return: form("ret"),
      args: form("args"),
      setStack: form("set_stack"),
      address: form("lea"),
      andImmediate: form("and_ri_64"),
      subtract: form("sub_rr_64"),
      copyBytes: form("copy_bytes"),
      load: (type) => form(`ldr_${accessName(type)}`),
      store: (type) => form(`str_${accessName(type)}`),
    });
  }

  protected extend(vreg: VReg, type: Type, signed: boolean): VReg {
    const { selection } = this;
    if (type === Type.I1)
      return selection.computeWithImmediate(form(signed ? "sbfx_32" : "ubfx_32"), vreg, a64.bitField(0, 1));
    return selection.compute(form(`${signed ? "s" : "u"}xt${widthLetter(type)}_32`), vreg);
  }

  /** An area has room for every register, so that its end is aligned as `va_arg` expects. */
  protected planSaveArea(named: Placement): SavedRegister[] {
    const { out } = this.selection;
    this.saveSlots = [];
    return this.unnamed(named).flatMap(({ all, first }, index) => {
      const { stride } = SAVE_AREAS[index];
      const slot = out.createSlot(all.length * stride, out.convention.stackAlign);
      this.saveSlots.push(slot);
      return all.map((reg, at) => ({ reg, area: AddressKind.Slot, slot, offset: at * stride })).slice(first);
    });
  }

  protected startList(list: VReg, named: Placement): void {
    const { address } = this;
    this.setPointer(list, STACK_FIELD, address.set(AddressKind.Incoming, 0, named.stackSize));
    this.unnamed(named).forEach(({ all, first }, index) => {
      const { topField, offsetField, stride } = SAVE_AREAS[index];
      this.setPointer(list, topField, address.set(AddressKind.Slot, this.saveSlots[index], all.length * stride));
      this.setOffset(list, offsetField, (first - all.length) * stride);
    });
  }

  private unnamed({ intCount, floatCount }: Placement): { all: readonly PhysReg[]; first: number }[] {
    const { intArgs, floatArgs } = this.selection.out.convention;
    return [
      { all: intArgs, first: intCount },
      { all: floatArgs, first: floatCount },
    ];
  }
}
