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
  return rows.flatMap((row, index) => {
    const { offset, type } = row;
    if (type === ADD64) return [row, { offset, type: SUB64, symbol: section.start, addend: offset }];
    if (type !== LOW) return row;
    const symbol = Object.assign(new ObjectSymbol(name), { facts });
    symbol.define(section, rows[index - 1].offset);
    return { offset, type: (section.contents.bytes[offset] & STORES) === 0 ? LOW : LOW_IN_STORE, symbol, addend: 0 };
  });
}
