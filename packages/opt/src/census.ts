/** What one quick look at a body's nodes says of it, before any pass has run. */
import { CallFlag, type Func, type GlobalSymbol, type Inst, Opcode } from "@rucc/ir";

/** A front end's code loads or stores a slot in about one node of three, and optimised code in one of fifty. */
const RAW_SHARE = 1 / 6;

export class Census {
  nodes = 0;
  slotAccesses = 0;
  returnsTwice = false;

  /** Also tells `onCall` of each direct call. */
  constructor(func?: Func, onCall?: (callee: GlobalSymbol) => void) {
    if (func === undefined) return;
    this.nodes = func.nodeCount;
    for (let node = 0 as Inst; node < func.nodeCount; node++) {
      const opcode = func.opcode(node);
      if (opcode === Opcode.Load || opcode === Opcode.Store) {
        if (func.opcode(func.arg(node, func.argCount(node) - 1)) === Opcode.SlotAddr) this.slotAccesses++;
      } else if (opcode === Opcode.Call) {
        this.returnsTwice ||= (func.callFlags(node) & CallFlag.ReturnsTwice) !== 0;
        if (func.opcode(func.arg(node, 0)) === Opcode.SymbolAddr) onCall?.(func.symbolOf(func.arg(node, 0)));
      }
    }
  }

  add(other: Census): void {
    this.nodes += other.nodes;
    this.slotAccesses += other.slotAccesses;
  }

  looksRaw(): boolean {
    return this.slotAccesses > this.nodes * RAW_SHARE;
  }
}
