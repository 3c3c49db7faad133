/**
 * RISC-V's relocations come in pairs. The low part of a distance names a label at its high part, and not its target. A
 * difference is one relocation that adds a symbol and another that subtracts one.
 */
import { type ObjectFile, ObjectSymbol, type Section } from "../../object-file.ts";
import type { RelocationRow } from "../format.ts";

/** R_RISCV_PCREL_LO12_I and R_RISCV_PCREL_LO12_S. */
export const [LOW, LOW_IN_STORE] = [24, 25];
const [ADD64, SUB64] = [36, 40];
/** In the opcode of a load, a store or an `addi`, this bit is set just for a store. */
const STORES = 0x20;

export function spellInPairs(object: ObjectFile, section: Section, rows: readonly RelocationRow[]): RelocationRow[] {
  const name = object.names.intern(".Lpcrel_hi");
  const facts = { name, kind: "label", linkage: "internal", visibility: "default", threadLocal: false } as const;
  const spelled: RelocationRow[] = [];
  rows.forEach((row, index) => {
    const { offset, type } = row;
    if (type !== LOW) spelled.push(row);
    if (type === ADD64) spelled.push({ offset, type: SUB64, symbol: section.start, addend: offset });
    if (type !== LOW) return;
    const symbol = new ObjectSymbol(name);
    symbol.facts = facts;
    symbol.define(section, rows[index - 1].offset);
    const isStore = (section.contents.bytes[offset] & STORES) !== 0;
    spelled.push({ offset, type: isStore ? LOW_IN_STORE : LOW, symbol, addend: 0 });
  });
  return spelled;
}
