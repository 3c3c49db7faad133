/**
 * The `lower` pass: IR to machine instructions in virtual registers, in one backward walk.
 *
 * Blocks are taken in postorder and instructions from last to first, so every use is seen before its definition. A
 * machine block has the number of the IR block that it comes from.
 */
import type { Interner } from "@rucc/base";
import type { DepthFirst } from "@rucc/base/internal";
import {
  type Block,
  CallFlag,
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
import type { Machine } from "../machine.ts";
import type { Level } from "../pipeline.ts";
import { Edges, machineBlock } from "./edges.ts";
import { Matcher } from "./matcher.ts";
import { patternType } from "./rule-table.ts";
import { Selection } from "./selection.ts";

export class Lowering {
  private readonly matcher: Matcher;
  readonly selection: Selection;
  private readonly out: mir.MachineFunc;
  private readonly search: DepthFirst<Block>;
  private readonly edges: Edges;

  constructor(out: mir.MachineFunc, machine: Machine) {
    const { backend } = machine;
    this.out = out;
    this.selection = new Selection(out, machine);
    this.matcher = new Matcher(this.selection, backend.rules());
    this.edges = new Edges(this.selection, backend.jump);
    this.search = this.selection.flow.dominators.search;
  }

  run(func: Func, names: Interner, level: Level): void {
    const { out, selection, search } = this;
    out.reset(func.symbol.name);
    out.convention = selection.machine.conventionOf(func.signature);
    out.source = func.source;
    out.start = func.start;
    selection.begin(func, names, level);
    if (!selection.optimises) search.run(func);
    this.createBlocks(func);
    if (selection.optimises) selection.survey.classify();
    for (let index = 0; index < search.postorder.length; index++) this.lowerBlock(func, search.postorder.get(index));
    selection.moveTo(NO_INST);
    selection.target.calls.receiveArguments();
    // No jump can go to an unreachable label, but its address may still be taken.
    for (const [block, { name }] of func.labels) {
      out.addLabel(search.isReachable(block) ? machineBlock(block) : out.entry, name);
    }
  }

  private createBlocks(func: Func): void {
    const { out, selection } = this;
    while (out.blockCount < func.blockCount) out.createBlock();
    this.edges.begin();
    for (let block = func.entry; block !== NO_BLOCK; block = func.nextBlock(block)) {
      if (!this.search.isReachable(block)) continue;
      out.placeBlock(machineBlock(block));
      selection.survey.count(block);
      if (selection.optimises) out.setFrequency(machineBlock(block), selection.flow.frequencies.block(block));
      if (block === func.entry) continue;
      for (let param = func.firstParam(block); param !== NO_VALUE; param = func.nextParam(param)) {
        const vreg = selection.reserve(param);
        out.appendParam(machineBlock(block), vreg);
        if (func.type(param) === Type.I128) out.appendParam(machineBlock(block), vreg + 1);
      }
    }
  }

  private lowerBlock(func: Func, block: Block): void {
    const { selection } = this;
    selection.rootBlock = block;
    selection.block = machineBlock(block);
    const terminator = func.lastInst(block);
    const isTailCall = func.opcode(terminator) === Opcode.Return && this.selectTailCall(func, terminator);
    if (!isTailCall) this.lowerTerminator(func, terminator);
    for (
      let inst = func.prevInst(isTailCall ? func.prevInst(terminator) : terminator);
      inst !== NO_INST;
      inst = func.prevInst(inst)
    ) {
      if (hasEffect(func.opcode(inst)) || this.isWanted(func, inst)) this.select(func, inst);
    }
  }

  private selectTailCall(func: Func, ret: Inst): boolean {
    const { selection } = this;
    const call = func.prevInst(ret);
    if (call === NO_INST || func.opcode(call) !== Opcode.Call) return false;
    selection.moveTo(call);
    if ((func.callFlags(call) & CallFlag.Tail) === 0)
      return selection.optimises && !selection.survey.keepsFrame && selection.target.calls.siblingCall(call, ret);
    selection.target.calls.tailCall(call);
    return true;
  }

  private lowerTerminator(func: Func, terminator: Inst): void {
    const { selection } = this;
    this.select(func, terminator);
    this.edges.run(terminator);
    selection.moveTo(terminator);
    selection.makeHoisted();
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
    const { target } = selection;
    if (
      target.select(inst) ||
      this.matcher.select(inst) ||
      target.calls.select(inst) ||
      target.selectUnmatched?.(inst) === true
    )
      return;
    throw selection.unsupported(`${opcodeName(func.opcode(inst))} on ${typeName(patternType(func, inst))}`);
  }
}
