/** A collector sees a slot of roots at every call, so the function starts by emptying those that it uses. */
import { NO_POSITION } from "@rucc/base/internal";
import { Opcode, Type } from "@rucc/ir";
import { countUses } from "@rucc/ir/internal";
import type { Rewriter } from "../context/rewriter.ts";

export function clearRootSlots(b: Rewriter): void {
  const { func } = b;
  let useCounts: Int32Array | undefined;
  for (const { address, size, holdsRoots } of func.slots) {
    if (!holdsRoots || (useCounts ??= countUses(func))[address] === 0) continue;
    b.moveBefore(func.firstInst(func.entry));
    b.position = NO_POSITION;
    b.bulk(Opcode.MemSet, address, b.int(Type.I8, 0), b.int(Type.I64, size));
  }
}
