/** What Linux asks of RISC-V code. */
import { Address } from "@rucc/mir";
import { AddressKind } from "@rucc/mir/internal";
import type { SystemLowering } from "../backend.ts";
import { form } from "./forms.ts";
import { createFrame } from "./frame.ts";

export function createLinux(): SystemLowering {
  return {
    isNear: (symbol) => symbol.isNear(),
    isOutOfReach: () => false,
    threadLocal(cursor, symbol, isInitialExec) {
      if (!isInitialExec) return cursor.askLoader(form("call_tls"), symbol);
      const distance = cursor.computeWithAddress(form("ld"), new Address().set(AddressKind.Tls, symbol.name));
      return cursor.compute(form("add_tp"), distance);
    },
    frame: createFrame(),
  };
}
