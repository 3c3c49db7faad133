/**
 * Lowers the edges of a terminator, and the arguments that are made for them. An edge out of a branch gets a block of
 * its own for those, so that the other edges do not pay for them.
 */
import { IntList } from "@rucc/base/internal";
import { type Block, type Inst, Type, type Value } from "@rucc/ir";
import * as mir from "@rucc/mir/internal";
import type { InstForm } from "@rucc/target";
import { type Selection, Selector } from "../context/selection.ts";
import { splitEdge } from "../split-edges.ts";

export const machineBlock = (block: Block): mir.Block => block as number as mir.Block;

export class Edges extends Selector {
  /** For the edges of one terminator: all their arguments, and the block that each needs, if any. */
  private readonly args = new IntList();
  private readonly edgeBlocks = new IntList<mir.Block>();
  private readonly jump: InstForm;
  /** A block that is still empty, on offer to the next edge. */
  protected spare = mir.NO_BLOCK;

  constructor(selection: Selection, jump: InstForm) {
    super(selection);
    this.jump = jump;
  }

  begin(): void {
    this.spare = this.cursor.out.createBlock();
  }

  /** The terminator has been selected. */
  run(terminator: Inst): void {
    const { args, edgeBlocks } = this;
    const { func, out, block } = this.cursor;
    const count = func.edgeCount(terminator);
    const isJump = out.form(out.lastInst(block)) === this.jump && count === 1;
    args.clear();
    edgeBlocks.clear();
    for (let index = 0; index < count; index++) {
      const edge = func.edge(terminator, index);
      if (func.edgeArgCount(edge) > 0) this.collectArguments(terminator, index, isJump);
      edgeBlocks.push(isJump || !this.needsBlock(index) ? mir.NO_BLOCK : this.takeSpare(index));
    }

    for (let index = 0, taken = 0; index < count; index++) {
      const target = machineBlock(func.edgeTarget(func.edge(terminator, index)));
      out.addEdge(block, target);
      for (let param = out.paramCount(target); param > 0; param--) out.addEdgeArg(args.get(taken++));
    }
    for (let index = count - 1; index >= 0; index--) {
      if (edgeBlocks.get(index) !== mir.NO_BLOCK) splitEdge(out, block, index, edgeBlocks.get(index), this.jump);
    }
  }

  protected needsBlock(_index: number): boolean {
    return this.cursor.out.firstInst(this.spare) !== mir.NO_INST;
  }

  protected takeSpare(_index: number): mir.Block {
    const { spare } = this;
    this.spare = this.cursor.out.createBlock();
    return spare;
  }

  protected collectArguments(terminator: Inst, index: number, isJump: boolean): void {
    const { func } = this.cursor;
    const edge = func.edge(terminator, index);
    for (let at = 0; at < func.edgeArgCount(edge); at++)
      this.collect(terminator, func.edgeArg(edge, at), isJump, false);
  }

  /** Makes an argument ahead of the terminator or on the edge, and if it is `fresh`, in a new register. */
  protected collect(terminator: Inst, arg: Value, isAhead: boolean, fresh: boolean): void {
    const { cursor, values } = this;
    const { block } = cursor;
    if (!isAhead) cursor.block = this.spare;
    cursor.moveTo(terminator);
    this.args.push(fresh ? values.constants.materialize(arg) : values.use(arg));
    if (cursor.func.type(arg) === Type.I128) this.args.push(values.use(arg, 1));
    cursor.block = block;
  }
}
