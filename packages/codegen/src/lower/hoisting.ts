/**
 * Makes a loop's constants once, ahead of it. The allocator makes them again inside if it is short of registers.
 *
 * A block is lowered after all that it dominates, so by its turn the constants that it must make are known.
 */
import { EMPTY_TABLE, filled, IntList, sized } from "@rucc/base/internal";
import { type Block, type Func, NO_BLOCK, type Value } from "@rucc/ir";
import type { VReg } from "@rucc/mir";
import type { ControlFlow } from "../analysis/control-flow.ts";

const NONE = -1;
/** A constant is worth a register for a whole loop if it is used in one of this many iterations. */
const HOT_SHARE = 8;

export class Hoisting {
  private readonly flow: ControlFlow;
  /** By block, a chain of the constants that it must make; and by constant, the newest entry for it. */
  private firstEntries = EMPTY_TABLE;
  private newest = EMPTY_TABLE;
  private readonly constants = new IntList<Value>();
  private readonly vregs = new IntList();
  private readonly blocks = new IntList<Block>();
  private readonly nextEntries = new IntList();

  constructor(flow: ControlFlow) {
    this.flow = flow;
  }

  begin(func: Func): void {
    this.firstEntries = filled(this.firstEntries, func.blockCount, NONE);
    this.newest = sized(this.newest, func.nodeCount);
    this.constants.length = this.vregs.length = this.blocks.length = this.nextEntries.length = 0;
  }

  /** The block in which to make a constant for this one, or NO_BLOCK if it is best made where it is used. */
  placeFor(user: Block): Block {
    const { loops, dominators, frequencies } = this.flow;
    const header = loops.headerOf(user);
    if (header === NO_BLOCK || frequencies.block(user) < frequencies.block(header) / HOT_SHARE) return NO_BLOCK;
    const above = dominators.parent(header);
    return frequencies.block(above) * 2 <= frequencies.block(user) ? above : NO_BLOCK;
  }

  /** The register that the block is already to make the constant in, or -1. */
  find(constant: Value, block: Block): VReg {
    const entry = this.newest[constant];
    const isKnown = entry < this.constants.length && this.constants.get(entry) === constant;
    return isKnown && this.blocks.get(entry) === block ? this.vregs.get(entry) : NONE;
  }

  add(constant: Value, block: Block, vreg: VReg): VReg {
    this.nextEntries.push(this.firstEntries[block]);
    this.firstEntries[block] = this.newest[constant] = this.constants.length;
    this.constants.push(constant);
    this.vregs.push(vreg);
    this.blocks.push(block);
    return vreg;
  }

  forEach(block: Block, make: (constant: Value, vreg: VReg) => void): void {
    for (let entry = this.firstEntries[block]; entry !== NONE; entry = this.nextEntries.get(entry)) {
      make(this.constants.get(entry), this.vregs.get(entry));
    }
  }
}
