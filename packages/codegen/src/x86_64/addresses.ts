/** Finds the addressing mode for a pointer: base + index * scale + displacement, a stack slot, or a symbol. */
import { type Func, type GlobalSymbol, NO_VALUE, Opcode, type Value } from "@rucc/ir";
import { type Address } from "@rucc/mir";
import { AddressKind } from "@rucc/mir/internal";
import type { SystemLowering } from "../backend.ts";
import { type Selection, Selector } from "../context/selection.ts";

/** Keeps a long chain of additions from being walked by each of its users. */
const MAX_DEPTH = 6;
/** A displacement must still fit in 32 bits when a frame offset is added to it. */
const MAX_DISPLACEMENT = 2 ** 30 - 1;
/** Beyond this an offset could take a symbol out of reach of rip, though the symbol itself is within it. */
const MAX_SYMBOL_OFFSET = 2 ** 24;

export function isRipRelative(system: SystemLowering, symbol: GlobalSymbol, offset: number): boolean {
  return !symbol.threadLocal && system.isNear(symbol) && Math.abs(offset) <= MAX_SYMBOL_OFFSET;
}

/** The constant right operand of an operation, or 0 if it is another operation or has none. */
export function constantOperand(func: Func, value: Value, opcode: Opcode): number {
  return func.opcode(value) === opcode && func.isInt32(func.arg(value, 1)) ? func.constantLow(func.arg(value, 1)) : 0;
}

export class Addresses extends Selector {
  private readonly system: SystemLowering;

  constructor(selection: Selection, system: SystemLowering) {
    super(selection);
    this.system = system;
  }

  /** A `ptradd` that is being computed has at least its own terms taken apart. */
  select(pointer: Value, into: Address, isComputed = false): void {
    const { values } = this;
    const { func } = this.cursor;
    let base = pointer;
    let index = NO_VALUE;
    let displacement = 0;
    for (let depth = 0; depth < MAX_DEPTH && func.opcode(base) === Opcode.PtrAdd; depth++) {
      const offset = func.arg(base, 1);
      const isConstant = func.isInt32(offset) && Math.abs(displacement + func.constantLow(offset)) <= MAX_DISPLACEMENT;
      if (
        !(isConstant || index === NO_VALUE) ||
        !((isComputed && depth === 0) || this.folding.takesApart(base, isConstant))
      )
        break;
      if (isConstant) displacement += func.constantLow(offset);
      else index = offset;
      base = func.arg(base, 0);
    }

    const opcode = func.opcode(base);
    if (index === NO_VALUE && opcode === Opcode.SymbolAddr) {
      const offset = func.symbolOffset(base) + displacement;
      if (isRipRelative(this.system, func.symbolOf(base), offset)) {
        into.set(AddressKind.Symbol, func.symbolOf(base).name, offset);
        return;
      }
    }
    into.set(AddressKind.Register, 0, displacement);
    if (index !== NO_VALUE) this.selectIndex(index, into);
    if (this.cursor.isFrameSlot(base)) {
      into.kind = AddressKind.Slot;
      into.reference = values.slot(base);
    } else {
      into.reference = values.operand(base);
    }
  }

  private selectIndex(offset: Value, into: Address): void {
    const { func, rootBlock } = this.cursor;
    const shift = constantOperand(func, offset, Opcode.Shl);
    const isScaled = shift >= 1 && shift <= 3;
    const scale = isScaled ? 1 << shift : 1;
    let index = isScaled ? func.arg(offset, 0) : offset;
    const addend = this.folding.optimises ? constantOperand(func, index, Opcode.Add) * scale : 0;
    const isPart = addend !== 0 && !this.survey.isArgument(index) && func.blockOf(index) === rootBlock;
    if (isPart && Math.abs(into.displacement + addend) <= MAX_DISPLACEMENT) {
      into.displacement += addend;
      index = func.arg(index, 0);
    }
    into.indexed(this.values.use(index), scale);
  }
}
