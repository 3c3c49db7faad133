import type { Inst, MachineFunc } from "@rucc/mir";
import { aarch64 } from "@rucc/target";
import type { a64 } from "@rucc/target/internal";

export function formOf(func: MachineFunc, inst: Inst): a64.A64Form {
  return aarch64.instructions().forms[func.form(inst).id];
}
