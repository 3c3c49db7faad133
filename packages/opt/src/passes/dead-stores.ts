/** The `dead-stores` pass: drops a store that a later one in its block overwrites before anything can read it. */
import { type Func, type Inst, NO_INST, Opcode } from "@rucc/ir";
import { bitsOf, sizeOf, Trait } from "@rucc/ir/internal";
import { type Aliases, typeOfAccess } from "../analysis/aliases.ts";
import type { ControlFlow } from "../analysis/control-flow.ts";

/** How many later stores are remembered. */
const MAX_PENDING = 8;

export function dropDeadStores(func: Func, flow: ControlFlow, aliases: Aliases): boolean {
  const { order } = flow.update(func);
  let changed = false;
  aliases.run(func, flow);
  const covers = (later: Inst, store: Inst): boolean => {
    const [outer, inner] = [func.arg(later, 1), func.arg(store, 1)];
    const start = aliases.offsetOf(inner) - aliases.offsetOf(outer);
    const room = (bitsOf(typeOfAccess(func, later)) >> 3) - sizeOf(typeOfAccess(func, store));
    return aliases.baseOf(outer) === aliases.baseOf(inner) && start >= 0 && start <= room;
  };
  for (let index = 0; index < order.length; index++) {
    let pending: Inst[] = [];
    for (let inst = func.lastInst(order.get(index)), previous; inst !== NO_INST; inst = previous) {
      const [here, opcode] = [inst, func.opcode(inst)];
      previous = func.prevInst(inst);
      if (opcode === Opcode.Store && pending.some((later) => covers(later, here))) {
        func.removeInst(inst);
        changed = true;
      } else if (opcode === Opcode.Store) {
        if (pending.push(inst) > MAX_PENDING) pending.shift();
      } else if (pending.length > 0 && opcode === Opcode.Load) {
        // The store that it reads may be in its region, though the later one is not.
        pending = pending.filter(
          (later) => !aliases.mayOverlap(func.arg(later, 1), sizeOf(typeOfAccess(func, later)), here),
        );
      } else if (pending.length > 0 && func.is(inst, Trait.Effect)) pending = [];
    }
  }
  return changed;
}
