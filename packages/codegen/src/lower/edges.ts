/**
 * Lowers the edges of a terminator, and the arguments that are made for them.
 *
 * An edge out of a branch gets a block of its own for those, so that the other edges do not pay for them. Where
 * frequencies are known a critical edge gets one too, since only a block can have a frequency.
 */
import { IntList } from "@rucc/base/internal";
import { type Block, type Edge, type Inst, NO_VALUE, Opcode, Type, type Value } from "@rucc/ir";
import * as mir from "@rucc/mir";
import type { InstForm } from "@rucc/target";
import { splitEdge } from "../split-edges.ts";
import type { Selection } from "./selection.ts";

/** One integer for an edge that is taken this often is made ahead of the branch, which saves a block and its jump. */
const LIKELY_SHARE = 8;

export const machineBlock = (block: Block): mir.Block => block as number as mir.Block;

export class Edges {
  private readonly selection: Selection;
  private readonly jump: InstForm;
  /** For the edges of one terminator: all their arguments, and the block that each needs, if any. */
  private readonly args = new IntList();
  private readonly edgeBlocks = new IntList<mir.Block>();
  /** A block that is still empty, on offer to the next edge. */
  private spare = mir.NO_BLOCK;

  constructor(selection: Selection, jump: InstForm) {
    this.selection = selection;
    this.jump = jump;
  }

  begin(): void {
    this.spare = this.selection.out.createBlock();
  }

  /** The terminator has been selected. */
  run(terminator: Inst): void {
    const { selection, args, edgeBlocks } = this;
    const { func, out, block } = selection;
    const count = func.edgeCount(terminator);
    const isJump = out.form(out.lastInst(block)) === this.jump;
    args.clear();
    edgeBlocks.clear();
    for (let index = 0; index < count; index++) {
      const edge = func.edge(terminator, index);
      if (func.edgeArgCount(edge) > 0) this.collectArguments(terminator, index, isJump);
      edgeBlocks.push(isJump ? mir.NO_BLOCK : this.takeSpare(index));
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

  private takeSpare(index: number): mir.Block {
    const { func, out, flow, rootBlock, optimises } = this.selection;
    const { spare } = this;
    const isCritical = optimises && flow.predecessors.count(func.successor(rootBlock, index)) > 1;
    if (!isCritical && out.firstInst(spare) === mir.NO_INST) return mir.NO_BLOCK;
    if (optimises) out.setFrequency(spare, flow.frequencies.edge(rootBlock, index));
    this.spare = out.createBlock();
    return spare;
  }

  private collectArguments(terminator: Inst, index: number, isJump: boolean): void {
    const { selection } = this;
    const { func, flow, block, rootBlock, optimises } = selection;
    const edge = func.edge(terminator, index);
    const target = func.edgeTarget(edge);
    const closesLoop = optimises && flow.loops.headerOf(target) === target && flow.loops.contains(target, rootBlock);
    const isAhead = isJump || (optimises && this.hasOneLikelyInteger(edge, index));
    for (let at = 0, param = func.firstParam(target); param !== NO_VALUE; at++, param = func.nextParam(param)) {
      const arg = func.edgeArg(edge, at);
      const steps = closesLoop && this.isStep(arg, param);
      if (closesLoop) selection.ties.carry(arg, param);
      // If the branch or another edge still needs the old value, the step must wait until they have had it.
      selection.block = (steps ? isJump || !selection.isWanted(param) : isAhead) ? block : this.spare;
      selection.moveTo(terminator);
      this.args.push(steps ? selection.step(arg) : selection.use(arg));
      if (func.type(arg) === Type.I128) this.args.push(selection.use(arg, 1));
    }
    selection.block = block;
  }

  private hasOneLikelyInteger(edge: Edge, index: number): boolean {
    const { func, flow, rootBlock } = this.selection;
    let count = 0;
    for (let at = 0; at < func.edgeArgCount(edge); at++)
      if (func.opcode(func.edgeArg(edge, at)) <= Opcode.SlotAddr) count++;
    const isLikely = flow.frequencies.edge(rootBlock, index) * LIKELY_SHARE >= flow.frequencies.block(rootBlock);
    return count === 1 && isLikely && func.successorCount(rootBlock) === 2;
  }

  /** Whether the argument is its own parameter plus a constant, which nothing needs in a register before the edge. */
  private isStep(arg: Value, param: Value): boolean {
    const { func, survey } = this.selection;
    const isSum = func.opcode(arg) === Opcode.Add || func.opcode(arg) === Opcode.PtrAdd;
    return isSum && func.arg(arg, 0) === param && func.isInt32(func.arg(arg, 1)) && !survey.isData(arg);
  }
}
