/** What x86-64 adds to calls: the x87 stack, and each convention's way with variadic functions. */
import { Policy, use } from "@rucc/base/internal";
import { bitsOf, type GlobalSymbol, type Inst, Type } from "@rucc/ir";
import { AddressKind, type VReg } from "@rucc/mir";
import type { Placement } from "@rucc/target";
import { type CallForms, Calls, type SavedRegister } from "../lower/calls.ts";
import type { Selection } from "../lower/selection.ts";
import { form, LEA, moveName, SET_STACK } from "./forms.ts";
import { SaveArea, VaList } from "./varargs.ts";
import { needsIndirectCall } from "./windows.ts";
import type { X87 } from "./x87.ts";

const FORMS: CallForms = {
  call: form("call"),
  callIndirect: form("call_r"),
  tailCall: form("tail_call"),
  tailCallIndirect: form("tail_call_r"),
  return: form("ret"),
  args: form("args"),
  setStack: SET_STACK,
  address: LEA,
  andImmediate: form("and_ri_64"),
  subtract: form("sub_rr_64"),
  copyBytes: form("copy_bytes"),
  load: (type) => form(moveName(type, "rm")),
  store: (type) => form(moveName(type, "mr")),
};

export class X64Calls extends Calls {
  private readonly x87: X87;
  private saveArea = 0;

  constructor(selection: Selection, x87: X87) {
    super(selection, FORMS);
    this.x87 = x87;
  }

  protected extend(vreg: VReg, type: Type, signed: boolean): VReg {
    const { selection } = this;
    if (type !== Type.I1)
      return selection.compute(form(signed ? `movsx_rr_${bitsOf(type)}_32` : `movzx_rr_${bitsOf(type)}`), vreg);
    const bit = selection.computeWithImmediate(form("and_ri_32"), vreg, 1);
    return signed ? selection.compute(form("neg_r_32"), bit) : bit;
  }

  /** All the float registers are saved whatever `al` says: reading one that holds nothing does no harm. */
  protected planSaveArea(named: Placement): SavedRegister[] {
    const { out } = this.selection;
    const { intArgs, floatArgs, positional } = out.convention;
    const slot = (this.saveArea = positional ? 0 : out.createSlot(SaveArea.Size, SaveArea.FloatStride));
    const area = positional ? AddressKind.Incoming : AddressKind.Slot;
    const ints = intArgs.map((reg, index) => ({ reg, area, slot, offset: index * SaveArea.IntStride }));
    if (positional) return ints.slice(named.places.length);
    const floats = floatArgs.map((reg, index) => ({
      reg,
      area,
      slot,
      offset: SaveArea.FloatStart + index * SaveArea.FloatStride,
    }));
    return [...ints.slice(named.intCount), ...floats.slice(named.floatCount)];
  }

  protected startList(list: VReg, named: Placement): void {
    const { address } = this;
    if (this.selection.out.convention.positional) {
      this.setPointer(list, 0, address.set(AddressKind.Incoming, 0, named.places.length * SaveArea.IntStride));
      return;
    }
    this.setOffset(list, VaList.IntOffset, named.intCount * SaveArea.IntStride);
    this.setOffset(list, VaList.FloatOffset, SaveArea.FloatStart + named.floatCount * SaveArea.FloatStride);
    this.setPointer(list, VaList.StackArea, address.set(AddressKind.Incoming, 0, named.stackSize));
    this.setPointer(list, VaList.SaveArea, address.set(AddressKind.Slot, this.saveArea));
  }

  /** A variadic callee cannot tell which arguments are floats. It is given their count, or each of them twice. */
  protected override announceUnnamed(call: Inst, { places, floatCount }: Placement): void {
    const { selection } = this;
    const convention = selection.machine.conventionOf(selection.func.callSignature(call));
    if (convention.floatCount !== undefined)
      this.add(selection.integer(floatCount), use(Policy.Fixed, convention.floatCount));
    if (!convention.positional) return;
    convention.floatArgs.forEach((reg, index) => {
      if (places.at(index)?.registers[0] !== reg) return;
      const bits = selection.compute(form("from_xmm_64"), selection.use(selection.func.arg(call, index + 1)));
      this.add(bits, use(Policy.Fixed, convention.intArgs[index]));
    });
  }

  /** Even a result that nothing wants must come off the x87 stack. */
  protected override afterCall(call: Inst): void {
    const { func } = this.selection;
    for (let index = 0; index < func.resultCount(call); index++)
      if (func.type(func.result(call, index)) === Type.F80) this.x87.pop(func.result(call, index));
  }

  protected override beforeReturn(ret: Inst): void {
    const { func } = this.selection;
    for (let index = func.argCount(ret) - 1; index >= 0; index--)
      if (func.type(func.arg(ret, index)) === Type.F80) this.x87.push(func.arg(ret, index));
  }

  protected override isOutOfReach(callee: GlobalSymbol): boolean {
    return needsIndirectCall(this.selection.out, callee);
  }
}
