import type { Inst, MachineFunc } from "@rucc/mir";
import { riscv64 } from "@rucc/target";
import type { rv } from "@rucc/target/internal";

export function formOf(func: MachineFunc, inst: Inst): rv.RvForm {
  return riscv64.instructions().forms[func.form(inst).id];
}
