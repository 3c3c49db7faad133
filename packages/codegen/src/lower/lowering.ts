/**
 * The `lower` pass: IR to machine instructions in virtual registers, in one backward walk.
 *
 * Blocks are taken in postorder and instructions from last to first, so every use is seen before its definition. A
 * machine block has the number of the IR block that it comes from.
 */
import type { Interner } from "@rucc/base";
import { type DepthFirst, IntList } from "@rucc/base/internal";
import {
  type Block,
  type Edge,
  type Func,
  type Inst,
  NO_BLOCK,
  NO_INST,
  NO_VALUE,
  Opcode,
  Type,
  typeName,
} from "@rucc/ir";
import { hasEffect, opcodeName } from "@rucc/ir/internal";
import * as mir from "@rucc/mir";
import type { InstForm } from "@rucc/target";
import type { Backend } from "../backend.ts";
import type { Level } from "../pipeline.ts";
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
  private readonly search: DepthFirst<Block>;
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
    this.search = this.selection.flow.dominators.search;
  }

  run(func: Func, names: Interner, level: Level): void {
    const { out, selection, search } = this;
    out.reset(func.symbol.name);
    out.source = func.source;
    out.start = func.start;
    selection.begin(func, names, level);
    if (!selection.optimises) search.run(func);
    this.createBlocks(func);
    if (selection.optimises) selection.survey.classify();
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
      selection.survey.count(block);
      if (selection.optimises) out.setFrequency(machineBlock(block), selection.flow.frequencies.block(block));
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
    const isSiblingCall = selection.optimises && this.selectSiblingCall(func, terminator);
    if (!isSiblingCall) this.lowerTerminator(func, terminator);
    for (
      let inst = func.prevInst(isSiblingCall ? func.prevInst(terminator) : terminator);
      inst !== NO_INST;
      inst = func.prevInst(inst)
    ) {
      if (hasEffect(func.opcode(inst)) || this.isWanted(func, inst)) this.select(func, inst);
    }
  }

  private selectSiblingCall(func: Func, ret: Inst): boolean {
    const { selection } = this;
    const call = func.prevInst(ret);
    if (func.opcode(ret) !== Opcode.Return || call === NO_INST || func.opcode(call) !== Opcode.Call) return false;
    selection.moveTo(call);
    return !selection.survey.keepsFrame && selection.target.selectSiblingCall(call, ret);
  }

  private lowerTerminator(func: Func, terminator: Inst): void {
    const { selection } = this;
    if (selection.optimises) this.prepareArguments(func, terminator);
    this.select(func, terminator);
    this.lowerEdges(func, terminator);
    selection.moveTo(terminator);
    selection.makeHoisted();
  }

  /** Notes what goes round a loop, and puts each step of a counter last, so that old and new are not live together. */
  private prepareArguments(func: Func, terminator: Inst): void {
    const { flow, ties, survey, rootBlock } = this.selection;
    for (let index = 0; index < func.edgeCount(terminator); index++) {
      const edge = func.edge(terminator, index);
      const target = func.edgeTarget(edge);
      if (flow.loops.headerOf(target) !== target || !flow.loops.contains(target, rootBlock)) continue;
      for (let at = 0, param = func.firstParam(target); param !== NO_VALUE; at++, param = func.nextParam(param)) {
        const arg = func.edgeArg(edge, at);
        ties.carry(arg, param);
        const isSum = func.opcode(arg) === Opcode.Add || func.opcode(arg) === Opcode.PtrAdd;
        if (!isSum || func.arg(arg, 0) !== param || !func.isInt32(func.arg(arg, 1)) || !survey.hasOneUse(arg)) continue;
        if (flow.loops.headerOf(rootBlock) !== target) continue;
        func.removeInst(func.definition(arg));
        func.insertInst(func.definition(arg), rootBlock, terminator);
      }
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
    if (selection.optimises) selection.ties.visit(inst);
    if (selection.target.select(inst) || this.matcher.select(inst)) return;
    // Name a type that has no registers, where that is the cause.
    for (let index = 0; index < func.argCount(inst); index++) selection.classOfType(func.type(func.arg(inst, index)));
    throw selection.unsupported(`${opcodeName(func.opcode(inst))} on ${typeName(patternType(func, inst))}`);
  }

  /**
   * An edge out of a branch gets a block of its own for any constants, so that the other edges do not pay for them. Where
   * frequencies are known a critical one does too, since only a block can have one.
   */
  private lowerEdges(func: Func, terminator: Inst): void {
    const { out, selection, args, edgeBlocks } = this;
    const { block, rootBlock, flow } = selection;
    const count = func.edgeCount(terminator);
    const isJump = out.form(out.lastInst(block)) === this.jump;
    args.clear();
    edgeBlocks.clear();
    for (let index = 0; index < count; index++) {
      selection.block = isJump ? block : this.spare;
      selection.moveTo(terminator);
      this.collectArguments(func, func.edge(terminator, index));
      const isCritical =
        selection.optimises && !isJump && flow.predecessors.count(func.successor(rootBlock, index)) > 1;
      edgeBlocks.push(isCritical || out.firstInst(this.spare) !== mir.NO_INST ? this.spare : mir.NO_BLOCK);
      if (edgeBlocks.get(index) === mir.NO_BLOCK) continue;
      if (selection.optimises) out.setFrequency(this.spare, flow.frequencies.edge(rootBlock, index));
      this.spare = out.createBlock();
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
