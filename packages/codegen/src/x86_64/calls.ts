/** What x86-64 adds to calls: their instructions, and the x87 stack. */
import { type Inst, Type } from "@rucc/ir";
import { bitsOf } from "@rucc/ir/internal";
import type { VReg } from "@rucc/mir";
import type { CallForms, CallLowering } from "../backend.ts";
import { type Selection, Selector } from "../context/selection.ts";
import { form, LEA, moveName, SET_STACK } from "./forms.ts";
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
  copy: form("mov_rr_64"),
  copyBytes: form("copy_bytes"),
  load: (type) => form(moveName(type, "rm")),
  store: (type) => form(moveName(type, "mr")),
};

export class X64Calls extends Selector implements CallLowering {
  readonly forms = FORMS;
  private readonly x87: X87;

  constructor(selection: Selection, x87: X87) {
    super(selection);
    this.x87 = x87;
  }

  extend(vreg: VReg, type: Type, signed: boolean): VReg {
    const { cursor } = this;
    if (type !== Type.I1)
      return cursor.compute(form(signed ? `movsx_rr_${bitsOf(type)}_32` : `movzx_rr_${bitsOf(type)}`), vreg);
    const bit = cursor.computeWithImmediate(form("and_ri_32"), vreg, 1);
    return signed ? cursor.compute(form("neg_r_32"), bit) : bit;
  }

  /** Even a result that nothing wants must come off the x87 stack. */
  afterCall(call: Inst): void {
    const { func } = this.cursor;
    for (let index = 0; index < func.resultCount(call); index++)
      if (func.type(func.result(call, index)) === Type.F80) this.x87.pop(func.result(call, index));
  }

  beforeReturn(ret: Inst): void {
    const { func } = this.cursor;
    for (let index = func.argCount(ret) - 1; index >= 0; index--)
      if (func.type(func.arg(ret, index)) === Type.F80) this.x87.push(func.arg(ret, index));
  }
}
