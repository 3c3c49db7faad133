import { Type } from "@rucc/ir";
import type { VReg } from "@rucc/mir";
import { a64 } from "@rucc/target/internal";
import type { CallForms, CallLowering } from "../backend.ts";
import { Selector } from "../context/selection.ts";
import { accessName, form, widthLetter } from "./forms.ts";

/** What AArch64 adds to calls. */
export class A64Calls extends Selector implements CallLowering {
  readonly forms: CallForms = {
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
    copy: form("mov_r_64"),
    copyBytes: form("copy_bytes"),
    load: (type) => form(`ldr_${accessName(type)}`),
    store: (type) => form(`str_${accessName(type)}`),
  };

  extend(vreg: VReg, type: Type, signed: boolean): VReg {
    const { cursor } = this;
    if (type === Type.I1)
      return cursor.computeWithImmediate(form(signed ? "sbfx_32" : "ubfx_32"), vreg, a64.bitField(0, 1));
    return cursor.compute(form(`${signed ? "s" : "u"}xt${widthLetter(type)}_32`), vreg);
  }
}
