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
  type Declaration,
  type Func,
  type Inst,
  NO_BLOCK,
  NO_INST,
  NO_VALUE,
  Opcode,
  Type,
} from "@rucc/ir";
import { mnemonic, Trait, typeName } from "@rucc/ir/internal";
import type * as mir from "@rucc/mir";
import type { InstForm } from "@rucc/target";
import type { ControlFlow } from "../analysis/control-flow.ts";
import { isLandingBranch } from "../analysis/landings.ts";
import { Survey } from "../analysis/survey.ts";
import type { Backend, SystemLowering, TargetSelection } from "../backend.ts";
import { Cursor } from "../context/cursor.ts";
import { Folding } from "../context/folding.ts";
import type { Platform } from "../context/platform.ts";
import { Values } from "../context/values.ts";
import type { Flags } from "../options.ts";
import { patternType } from "../rules/rule-table.ts";
import { Calls } from "./calls.ts";
import { CarefulEdges } from "./careful-edges.ts";
import { CarefulFolding } from "./careful-folding.ts";
import { Edges, machineBlock } from "./edges.ts";
import { Matcher } from "./matcher.ts";
import { Ties } from "./ties.ts";

export class Lowering {
  readonly values: Values;
  private readonly platform: Platform;
  readonly cursor: Cursor;
  private readonly survey = new Survey();
  private readonly folding: Folding;
  /** The same, where it is the careful one. */
  private readonly careful: CarefulFolding | undefined;
  private readonly target: TargetSelection;
  private readonly calls: Calls;
  private readonly matcher: Matcher;
  private readonly edges: Edges;
  private readonly jump: InstForm;

  /** With `flow`, which must have been run on each function before it comes here, selection takes more care. */
  constructor(out: mir.MachineFunc, platform: Platform, backend: Backend, system: SystemLowering, flow?: ControlFlow) {
    const { survey } = this;
    const cursor = (this.cursor = new Cursor(out));
    const careful = (this.careful = flow && new CarefulFolding(cursor, survey, flow, backend));
    const folding = (this.folding = careful ?? new Folding(cursor));
    const values = (this.values = new Values(cursor, folding));
    const selection = { platform, cursor, values, folding, survey };
    this.platform = platform;
    this.jump = backend.jump;
    this.target = backend.createSelection(selection, system);
    values.constants = this.target.constants;
    this.calls = new Calls(selection, this.target.calls, backend.varargs, system);
    this.matcher = new Matcher(selection, backend.rules(platform), () => backend.vectorRules(platform), this.target);
    if (careful === undefined) {
      this.edges = new Edges(selection, backend.jump);
    } else {
      careful.ties = new Ties(cursor, values, careful.flow);
      this.edges = new CarefulEdges(selection, backend.jump, careful.flow, careful.ties);
    }
  }

  run(func: Func, names: Interner, { level = 0, tlsModel, debugInfo }: Flags): void {
    const { cursor, careful } = this;
    const { out } = cursor;
    out.reset(func.symbol.name);
    out.convention = this.platform.conventionOf(func.signature);
    out.source = func.source;
    out.start = func.start;
    cursor.begin(func, names, tlsModel === "initial-exec");
    if (careful !== undefined) careful.hoists = level > 1;
    const search = this.folding.begin();
    this.values.begin();
    this.survey.begin(func);
    this.calls.begin();
    this.target.begin?.();
    this.createBlocks(func, search);
    if (careful !== undefined) this.survey.classify();
    for (let index = 0; index < search.postorder.length; index++) this.lowerBlock(func, search.postorder.get(index));
    cursor.moveTo(NO_INST);
    this.calls.receiveArguments();
    if (debugInfo === true) for (const declaration of func.declarations) this.declare(func, declaration);
    // No jump can go to an unreachable label, but its address may still be taken.
    for (const [block, { name }] of func.labels) {
      out.addLabel(search.isReachable(block) ? machineBlock(block) : out.entry, name);
    }
  }

  /** From level 1, slots share memory. */
  private declare(func: Func, { position, holder: given, isValue }: Declaration): void {
    const isHeld = given !== NO_VALUE && (isValue || this.careful === undefined);
    const holder = isHeld
      ? ((isValue ? undefined : this.calls.incomingHolder(func.resolve(given))) ??
        this.values.holderOf(func.resolve(given), isValue))
      : undefined;
    this.cursor.out.declarations.push({ position, holder });
  }

  private createBlocks(func: Func, search: DepthFirst<Block>): void {
    const { out } = this.cursor;
    const frequencies = this.careful?.flow.frequencies;
    while (out.blockCount < func.blockCount) out.createBlock();
    this.edges.begin();
    for (let block = func.entry; block !== NO_BLOCK; block = func.nextBlock(block)) {
      if (!search.isReachable(block)) continue;
      out.placeBlock(machineBlock(block));
      this.survey.count(block);
      if (frequencies !== undefined) out.setFrequency(machineBlock(block), frequencies.block(block));
      if (block === func.entry) continue;
      for (let param = func.firstParam(block); param !== NO_VALUE; param = func.nextParam(param)) {
        const vreg = this.values.reserve(param);
        out.appendParam(machineBlock(block), vreg);
        if (func.type(param) === Type.I128) out.appendParam(machineBlock(block), vreg + 1);
      }
    }
  }

  private lowerBlock(func: Func, block: Block): void {
    const { cursor } = this;
    cursor.rootBlock = block;
    cursor.block = machineBlock(block);
    const terminator = func.lastInst(block);
    const fused = this.matcher.checkBefore(terminator);
    const isTailCall = func.opcode(terminator) === Opcode.Return && this.selectTailCall(func, terminator);
    if (!isTailCall) this.lowerTerminator(func, terminator);
    const last = func.prevInst(isTailCall ? func.prevInst(terminator) : terminator);
    for (let inst = last; inst !== NO_INST; inst = func.prevInst(inst)) {
      if (func.is(inst, Trait.Effect) || (this.isWanted(func, inst) && inst !== fused)) this.select(func, inst);
    }
  }

  private selectTailCall(func: Func, ret: Inst): boolean {
    const call = func.prevInst(ret);
    if (call === NO_INST || func.opcode(call) !== Opcode.Call) return false;
    this.cursor.moveTo(call);
    if (func.isTailCall(call)) return this.calls.tailCall(call);
    return this.careful !== undefined && !this.survey.keepsFrame && this.calls.siblingCall(call, ret);
  }

  private lowerTerminator(func: Func, terminator: Inst): void {
    if (func.callLandings().length > 0 && isLandingBranch(func, terminator)) {
      // It costs nothing to go on, and only the unwinder takes the other way.
      this.cursor.moveTo(terminator);
      this.cursor.emit(this.jump);
      this.edges.run(terminator);
      this.cursor.out.swapSuccessors(this.cursor.block);
    } else {
      this.select(func, terminator);
      this.edges.run(terminator);
    }
    if (this.careful === undefined) return;
    this.cursor.moveTo(terminator);
    this.values.makeHoisted();
  }

  private isWanted(func: Func, inst: Inst): boolean {
    const { values } = this;
    return values.isWanted(func.result(inst)) || (func.resultCount(inst) > 1 && values.isWanted(func.result(inst, 1)));
  }

  private select(func: Func, inst: Inst): void {
    const { cursor, target } = this;
    cursor.moveTo(inst);
    this.careful?.ties.visit(inst);
    if (target.select(inst) || this.matcher.select(inst) || this.calls.select(inst)) return;
    if (target.selectUnmatched?.(inst) !== true)
      throw cursor.unsupported(`${mnemonic(func.opcode(inst))} on ${typeName(patternType(func, inst))}`);
  }
}
