import { Type } from "@rucc/ir";
import { bitsOf } from "@rucc/ir/internal";
import type { VReg } from "@rucc/mir";
import type { CallForms, CallLowering } from "../backend.ts";
import { Selector } from "../context/selection.ts";
import { form, loadName, storeName } from "./forms.ts";

/** What RISC-V adds to calls. */
export class RvCalls extends Selector implements CallLowering {
  readonly forms: CallForms = {
    call: form("call"),
    callIndirect: form("jalr"),
    tailCall: form("tail"),
    tailCallIndirect: form("tail_r"),
    return: form("ret"),
    args: form("args"),
    setStack: form("set_stack"),
    address: form("lea"),
    andImmediate: form("andi"),
    subtract: form("sub"),
    copy: form("mv"),
    copyBytes: form("copy_bytes"),
    load: (type) => form(loadName(type)),
    store: (type) => form(storeName(type)),
  };
  private readonly extendWord = form("sext_w");

  extend(vreg: VReg, type: Type, signed: boolean): VReg {
    const { cursor } = this;
    if (type === Type.I32) return cursor.compute(this.extendWord, vreg);
    if (!signed && type !== Type.I16) return cursor.computeWithImmediate(form("andi"), vreg, 2 ** bitsOf(type) - 1);
    const raised = cursor.computeWithImmediate(form("slli"), vreg, 64 - bitsOf(type));
    return cursor.computeWithImmediate(form(signed ? "srai" : "srli"), raised, 64 - bitsOf(type));
  }
}
