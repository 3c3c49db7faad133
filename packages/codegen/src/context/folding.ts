/**
 * Selection's judgement: what to fold into a user, to make again, to share or to hoist. None of it decides whether code
 * is right. This is level 0's, which looks no further than one block. lower/careful-folding.ts is that of the others.
 */
import { DepthFirst } from "@rucc/base/internal";
import { type Block, NO_BLOCK, type Slot, type Value } from "@rucc/ir";
import type { Cursor } from "./cursor.ts";

export class Folding {
  /** Whether it is worth looking for shorter code than the rules give. */
  readonly optimises: boolean = false;
  protected readonly cursor: Cursor;
  private readonly search = new DepthFirst<Block>();

  constructor(cursor: Cursor) {
    this.cursor = cursor;
  }

  /** Starts on the cursor's function, and returns the order of its blocks. */
  begin(): DepthFirst<Block> {
    return this.search.run(this.cursor.func);
  }

  /** Whether an address should take a `ptradd` apart, which keeps its operands live as far as the root. */
  takesApart(sum: Value, addsConstant: boolean): boolean {
    return addsConstant || this.cursor.func.blockOf(sum) === this.cursor.rootBlock;
  }

  /** Whether a `ptradd` is better made again for this use than kept in a register. */
  remakes(_sum: Value): boolean {
    return false;
  }

  /** Whether a narrow integer is known to have zeros above it in its register. */
  isZeroExtended(_value: Value): boolean {
    return false;
  }

  /** The same for copies of its sign. */
  isSignExtended(_value: Value): boolean {
    return false;
  }

  /** Whether a two-address instruction should overwrite this operand, and not the other. */
  prefers(_value: Value, _other: Value): boolean {
    return false;
  }

  /** Whether the root can overwrite it at no cost. */
  mayOverwrite(_value: Value): boolean {
    return true;
  }

  /** The block in which to make a constant that the root needs, or NO_BLOCK to make it on the spot. */
  hoistingPlace(_constant: Value): Block {
    return NO_BLOCK;
  }

  /** The slot whose memory this one shares, and the alignment of all that share it. */
  representative(slot: Slot): Slot {
    return slot;
  }

  alignOf(representative: Slot): number {
    return this.cursor.func.slot(representative).align;
  }
}
