/**
 * The `lower` pass: IR to machine instructions in virtual registers, in one backward walk.
 *
 * Blocks are taken in postorder and instructions from last to first, so every use is seen before its definition. A
 * machine block has the number of the IR block that it comes from.
 */
import type { Interner } from "@rucc/base";
import { DepthFirst, IntList } from "@rucc/base/internal";
import { type Block, type Edge, type Func, type Inst, NO_BLOCK, NO_INST, NO_VALUE, Type, typeName } from "@rucc/ir";
import { hasEffect, opcodeName } from "@rucc/ir/internal";
import * as mir from "@rucc/mir";
import type { InstForm } from "@rucc/target";
import type { Backend } from "../backend.ts";
import { splitEdge } from "../split-edges.ts";
import { Matcher } from "./matcher.ts";
import { patternType } from "./rule-table.ts";
import { Selection } from "./selection.ts";

const machineBlock = (block: Block): mir.Block => block as number as mir.Block;

export class Lowering {
  private readonly matcher: Matcher;
  readonly selection: Selection;
  private readonly out: mir.MachineFunc;
  private readonly jump: InstForm;
  private readonly search = new DepthFirst<Block>();
  /** For the edges of one terminator: all their arguments, and the block that each needs for constants, if any. */
  private readonly args = new IntList();
  private readonly edgeBlocks = new IntList<mir.Block>();
  /** A block that is still empty, on offer to the next edge. */
  private spare = mir.NO_BLOCK;

  constructor(out: mir.MachineFunc, backend: Backend) {
    this.out = out;
    this.jump = backend.jump;
    this.selection = new Selection(out, backend.createSelection);
    this.matcher = new Matcher(this.selection, backend.rules());
  }

  run(func: Func, names: Interner): void {
    const { out, selection, search } = this;
    out.reset(func.symbol.name);
    out.source = func.source;
    out.start = func.start;
    selection.begin(func, names);
    search.run(func);
    this.createBlocks(func);
    for (let index = 0; index < search.postorder.length; index++) this.lowerBlock(func, search.postorder.get(index));
    selection.moveTo(NO_INST);
    selection.target.receiveArguments();
    // No jump can go to an unreachable label, but its address may still be taken.
    for (const [block, { name }] of func.labels) {
      out.addLabel(search.isReachable(block) ? machineBlock(block) : out.entry, name);
    }
  }

  private createBlocks(func: Func): void {
    const { out, selection } = this;
    while (out.blockCount < func.blockCount) out.createBlock();
    this.spare = out.createBlock();
    for (let block = func.entry; block !== NO_BLOCK; block = func.nextBlock(block)) {
      if (!this.search.isReachable(block)) continue;
      out.placeBlock(machineBlock(block));
      selection.survey(block);
      if (block === func.entry) continue;
      for (let param = func.firstParam(block); param !== NO_VALUE; param = func.nextParam(param)) {
        out.appendParam(machineBlock(block), selection.define(param));
        if (func.type(param) === Type.I128) out.appendParam(machineBlock(block), selection.define(param) + 1);
      }
    }
  }

  private lowerBlock(func: Func, block: Block): void {
    const { selection } = this;
    selection.rootBlock = block;
    selection.block = machineBlock(block);
    const terminator = func.lastInst(block);
    this.select(func, terminator);
    this.lowerEdges(func, terminator);
    for (let inst = func.prevInst(terminator); inst !== NO_INST; inst = func.prevInst(inst)) {
      if (hasEffect(func.opcode(inst)) || this.isWanted(func, inst)) this.select(func, inst);
    }
  }

  private isWanted(func: Func, inst: Inst): boolean {
    const { selection } = this;
    return (
      selection.isWanted(func.result(inst)) || (func.resultCount(inst) > 1 && selection.isWanted(func.result(inst, 1)))
    );
  }

  private select(func: Func, inst: Inst): void {
    const { selection } = this;
    selection.moveTo(inst);
    if (selection.target.select(inst) || this.matcher.select(inst)) return;
    // Name a type that has no registers, where that is the cause.
    for (let index = 0; index < func.argCount(inst); index++) selection.classOfType(func.type(func.arg(inst, index)));
    throw selection.unsupported(`${opcodeName(func.opcode(inst))} on ${typeName(patternType(func, inst))}`);
  }

  /** An edge out of a branch gets a block of its own for any constants, so that the other edges do not pay for them. */
  private lowerEdges(func: Func, terminator: Inst): void {
    const { out, selection, args, edgeBlocks } = this;
    const { block } = selection;
    const count = func.edgeCount(terminator);
    const isJump = out.form(out.lastInst(block)) === this.jump;
    args.clear();
    edgeBlocks.clear();
    for (let index = 0; index < count; index++) {
      selection.block = isJump ? block : this.spare;
      selection.moveTo(terminator);
      this.collectArguments(func, func.edge(terminator, index));
      edgeBlocks.push(out.firstInst(this.spare) === mir.NO_INST ? mir.NO_BLOCK : this.spare);
      if (edgeBlocks.get(index) !== mir.NO_BLOCK) this.spare = out.createBlock();
    }
    selection.block = block;

    for (let index = 0, taken = 0; index < count; index++) {
      const target = machineBlock(func.edgeTarget(func.edge(terminator, index)));
      out.addEdge(block, target);
      for (let param = out.paramCount(target); param > 0; param--) out.addEdgeArg(args.get(taken++));
    }
    for (let index = count - 1; index >= 0; index--) {
      if (edgeBlocks.get(index) !== mir.NO_BLOCK) splitEdge(out, block, index, edgeBlocks.get(index), this.jump);
    }
  }

  private collectArguments(func: Func, edge: Edge): void {
    for (let index = 0; index < func.edgeArgCount(edge); index++) {
      const arg = func.edgeArg(edge, index);
      this.args.push(this.selection.use(arg));
      if (func.type(arg) === Type.I128) this.args.push(this.selection.use(arg, 1));
    }
  }
}
