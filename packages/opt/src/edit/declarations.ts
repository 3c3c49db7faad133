/** Variables for a debugger. Passes delay and drop stores, so only a parameter that is never assigned keeps a holder. */
import { type Declaration, type Func, NO_VALUE, Opcode, type Value } from "@rucc/ir";
import { mapUses, sizeOf, Trait } from "@rucc/ir/internal";

export function withoutHolder({ position }: Declaration): Declaration {
  return { position, holder: NO_VALUE, isValue: false };
}

export function releaseHolders(func: Func): void {
  if (func.declarations.length === 0) return;
  /** By slot, the parameter that is all it ever holds, or NO_VALUE. */
  const contents = new Map<Value, Value>();
  mapUses(func, (slot, user) => {
    if (func.opcode(slot) !== Opcode.SlotAddr || func.opcode(user) === Opcode.Load || func.is(user, Trait.Marker))
      return slot;
    const value = func.opcode(user) === Opcode.Store ? func.arg(user, 0) : slot;
    const isParam = func.opcode(value) === Opcode.Param && func.blockOf(value) === func.entry;
    const fills = sizeOf(func.type(value)) === func.slot(func.slotOf(slot)).size;
    contents.set(slot, isParam && fills && func.blockOf(user) === func.entry && !contents.has(slot) ? value : NO_VALUE);
    return slot;
  });
  func.declarations = func.declarations.map((declaration) => {
    const { position, holder, isValue } = declaration;
    if (isValue && func.opcode(holder) === Opcode.Param && func.blockOf(holder) === func.entry) return declaration;
    const param = contents.get(holder) ?? NO_VALUE;
    return isValue || param === NO_VALUE ? withoutHolder(declaration) : { position, holder: param, isValue: true };
  });
}
