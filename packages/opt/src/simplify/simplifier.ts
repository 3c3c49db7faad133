/**
 * The `simplify` pass: one sweep that folds constants, applies the rules, decides branches and drops block parameters
 * that can have only one value.
 *
 * Definitions come before uses, and edges that turn out dead are ignored from then on, so a constant goes through any
 * number of branches and joins in the one sweep. What it leaves unused is for `dead-code` to remove.
 */
import { EMPTY_TABLE, filled, grown, IntList } from "@rucc/base/internal";
import { type Block, Builder, type Edge, type Func, type Inst, NO_INST, NO_VALUE, Opcode, Type } from "@rucc/ir";
import type { Value } from "@rucc/ir";
import { INT_CONDS, integerType, isEquality, isVector, Trait } from "@rucc/ir/internal";
import type { ControlFlow } from "../analysis/control-flow.ts";
import { type Globals, isNearOffset } from "../analysis/globals.ts";
import { removeReplacedParams } from "../edit/blocks.ts";
import { repeatByte } from "../promote/promoter.ts";
import { edgeTaken, simplifyBranch } from "./branches.ts";
import { evaluate, exactReciprocal, isNumber } from "./evaluate.ts";
import { Rewriter } from "./rewriter.ts";
import { simplifyVector } from "./vectors.ts";

/** The results of a rewrite are simplified in their turn, up to this many times for one instruction. */
const MAX_REWRITES = 16;
const MAX_OFFSETS = 8;

export class Simplifier {
  private readonly flow: ControlFlow;
  private readonly globals: Globals;
  private readonly rewriter = new Rewriter();
  private func!: Func;
  private builder!: Builder;
  private isDead = EMPTY_TABLE;
  /** The live edges into the block at hand. */
  private readonly entries = new IntList<Edge>();
  /** By instruction: a hash of it and of all that it is made from, when it was last found to be as simple as can be. */
  private stamps = EMPTY_TABLE;
  private stampCount = 0;
  private changed = false;
  private paramsReplaced = false;
  private edgesChanged = false;

  constructor(flow: ControlFlow, globals: Globals) {
    this.flow = flow;
    this.globals = globals;
  }

  /** To be called before each new function. */
  forget(): void {
    this.stampCount = 0;
  }

  run(func: Func): boolean {
    const { order } = this.flow.update(func);
    this.func = func;
    this.builder = new Builder(func);
    this.rewriter.begin(this.builder);
    this.isDead = filled(this.isDead, func.blockCount, 0);
    if (this.stamps.length < func.nodeCount) this.stamps = grown(this.stamps, func.nodeCount);
    this.stamps.fill(0, this.stampCount, func.nodeCount);
    this.stampCount = func.nodeCount;
    this.changed = this.paramsReplaced = this.edgesChanged = false;
    for (let index = 0; index < order.length; index++) {
      const block = order.get(index);
      if (index === 0 || this.enter(block)) this.visitBlock(block);
      else this.isDead[block] = 1;
    }
    return this.finish();
  }

  private finish(): boolean {
    if (this.paramsReplaced) removeReplacedParams(this.func);
    this.func.resolveAliases();
    if (this.edgesChanged) {
      this.flow.invalidate();
      this.flow.update(this.func);
    }
    return this.changed || this.paramsReplaced || this.edgesChanged;
  }

  /** Says whether the block can still run, and if so replaces the parameters that it can. */
  private enter(block: Block): boolean {
    const { func, flow, entries } = this;
    const { predecessors, dominators } = flow;
    if (this.isDead[dominators.parent(block)] !== 0) return false;
    let isEntered = false;
    let hasSideEntry = false;
    entries.clear();
    for (let index = predecessors.count(block) - 1; index >= 0; index--) {
      const source = predecessors.block(block, index);
      if (this.isDead[source] !== 0) continue;
      const terminator = func.lastInst(source);
      // A branch that was simplified has fewer edges than the table knows of.
      const edge = func.edge(terminator, Math.min(predecessors.edge(block, index), func.edgeCount(terminator) - 1));
      if (func.edgeTarget(edge) !== block) continue;
      entries.push(edge);
      if (flow.rank(source) < flow.rank(block)) isEntered = true;
      else hasSideEntry ||= !dominators.dominates(block, source);
    }
    if (!isEntered) return hasSideEntry;
    let param = func.firstParam(block);
    for (let index = 0; param !== NO_VALUE; index++, param = func.nextParam(param)) {
      const only = this.onlyArgument(param, index);
      if (only === NO_VALUE) continue;
      func.replace(param, only);
      this.paramsReplaced = true;
    }
    return true;
  }

  private onlyArgument(param: Value, index: number): Value {
    const { func, entries } = this;
    let only = NO_VALUE;
    for (let entry = 0; entry < entries.length; entry++) {
      const arg = func.resolve(func.edgeArg(entries.get(entry), index));
      if (arg === param || arg === only) continue;
      if (only !== NO_VALUE) return NO_VALUE;
      only = arg;
    }
    return only;
  }

  private visitBlock(block: Block): void {
    const { func } = this;
    const terminator = func.lastInst(block);
    let fuel = MAX_REWRITES;
    // `pending` is the first instruction that was there before the sweep and has yet to be visited.
    for (let inst = func.firstInst(block), pending = inst; inst !== terminator;) {
      if (inst === pending) {
        pending = func.nextInst(inst);
        fuel = MAX_REWRITES;
      }
      const previous = func.prevInst(inst);
      const stamp = this.resolveOperands(inst);
      const isOld = inst < this.stampCount;
      const isSettled = isOld && this.stamps[inst] === stamp;
      if (isOld) this.stamps[inst] = stamp;
      if (!isSettled && fuel > 0 && this.simplify(inst)) {
        fuel--;
        this.changed = true;
        func.removeInst(inst);
        inst = previous === NO_INST ? func.firstInst(block) : func.nextInst(previous);
      } else inst = func.nextInst(inst);
    }
    this.resolveOperands(terminator);
    const opcode = func.opcode(terminator);
    if (opcode !== Opcode.BrIf && opcode !== Opcode.Switch) return;
    if (isNumber(func, func.arg(terminator, 0))) {
      func.keepOnlyEdge(terminator, edgeTaken(func, terminator, func.arg(terminator, 0)));
      this.edgesChanged = true;
    } else if (simplifyBranch(func, terminator)) this.changed = true;
  }

  /** Returns the instruction's stamp. Two that are the same by chance cost only a rewrite that is not made. */
  private resolveOperands(inst: Inst): number {
    const { func, stamps, stampCount } = this;
    let stamp = func.immediateB(inst) + 1;
    for (let index = func.argCount(inst) - 1; index >= 0; index--) {
      let arg = func.arg(inst, index);
      if (func.opcode(arg) === Opcode.Alias) func.setArg(inst, index, (arg = func.resolve(arg)));
      stamp = Math.imul(stamp ^ (stamp >>> 15) ^ arg, 0x9e37_79b1) + (arg < stampCount ? stamps[arg] : 0);
    }
    return stamp | 0;
  }

  /** Says whether the instruction has been replaced, and is to be removed. */
  private simplify(inst: Inst): boolean {
    const { func } = this;
    const opcode = func.opcode(inst);
    if (func.is(inst, Trait.Bulk)) return this.simplifyBulk(inst);
    if (func.is(inst, Trait.Effect) || func.argCount(inst) === 0 || func.resultCount(inst) !== 1) return false;
    const isOfVectors =
      func.is(inst, Trait.Lanes) ||
      (isVector(func.type(func.arg(inst, 0))) && opcode !== Opcode.Freeze) ||
      (opcode === Opcode.Bitcast && isVector(func.type(inst)));
    let result = isOfVectors ? simplifyVector(this.builder, inst) : this.fold(inst, opcode);
    if (result === NO_VALUE && !isOfVectors) result = this.rewriter.rewrite(inst);
    if (result === NO_VALUE) return false;
    func.replace(func.result(inst), result);
    return true;
  }

  /** What follows from operands that are constants. Failing that, it moves a constant to the right. */
  private fold(inst: Inst, opcode: Opcode): Value {
    const { func } = this;
    const type = func.type(inst);
    const left = func.arg(inst, 0);
    const right = func.arg(inst, func.argCount(inst) - 1);
    if (opcode === Opcode.ObjectSize) return this.foldObjectSize(left);
    if (opcode === Opcode.SelectorOf) return NO_VALUE;
    if (func.is(inst, Trait.Snapshot)) return isNumber(func, left) ? this.builder.snapshot(left) : NO_VALUE;
    if (opcode === Opcode.Freeze)
      return func.is(left, Trait.Constant) || func.opcode(left) === opcode ? left : NO_VALUE;
    if (opcode === Opcode.FDiv && !isNumber(func, left)) {
      const reciprocal = exactReciprocal(func, right);
      if (reciprocal === NO_VALUE) return NO_VALUE;
      this.builder.moveBefore(inst);
      return this.builder.binary(Opcode.FMul, left, reciprocal);
    }
    if (!func.is(left, Trait.Constant)) {
      const isRoundTrip =
        opcode === Opcode.Bitcast && func.opcode(left) === opcode && func.type(func.arg(left, 0)) === type;
      return isRoundTrip ? func.resolve(func.arg(left, 0)) : NO_VALUE;
    }
    if (!isNumber(func, left)) return this.foldAddress(inst, left, right);
    if (opcode === Opcode.Select || opcode === Opcode.Load) return NO_VALUE;
    if (isNumber(func, right)) return evaluate(func, opcode, type, func.immediateA(inst), left, right);
    if (opcode === Opcode.Icmp) func.setImmediates(inst, INT_CONDS[func.intCond(inst)].mirrored, 0);
    else if (!func.is(inst, Trait.Commutative)) return NO_VALUE;
    func.setArg(inst, 0, right);
    func.setArg(inst, 1, left);
    return NO_VALUE;
  }

  private foldAddress(inst: Inst, address: Value, right: Value): Value {
    const { func } = this;
    const opcode = func.opcode(inst);
    const symbol = func.opcode(address) === Opcode.SymbolAddr ? func.symbolOf(address) : undefined;
    if (opcode === Opcode.Icmp) {
      const isNullTest = isEquality(func.intCond(inst)) && right === func.constant(Type.Ptr, 0, 0);
      const mayBeNull = symbol !== undefined && (symbol.linkage === "weak" || func.symbolOffset(address) !== 0);
      return isNullTest && !mayBeNull ? func.constant(Type.I1, func.intCond(inst), 0) : NO_VALUE;
    }
    if (symbol === undefined) return NO_VALUE;
    if (opcode === Opcode.Load) return this.globals.load(func, func.type(inst), address);
    if (opcode !== Opcode.PtrAdd || !func.isInt32(right)) return NO_VALUE;
    const offset = func.symbolOffset(address) + func.constantLow(right);
    return isNearOffset(offset) ? func.symbolAddress(symbol, offset) : NO_VALUE;
  }

  /** One that stays may yet be inlined to where its object is known. */
  private foldObjectSize(pointer: Value): Value {
    const { func } = this;
    let base = pointer;
    let offset = 0;
    for (let depth = 0; depth < MAX_OFFSETS && func.opcode(base) === Opcode.PtrAdd; depth++) {
      if (!func.isInt32(func.arg(base, 1))) return NO_VALUE;
      offset += func.constantLow(func.arg(base, 1));
      base = func.arg(base, 0);
    }
    let size: number | undefined;
    if (func.opcode(base) === Opcode.SlotAddr) size = func.slot(func.slotOf(base)).size;
    else if (func.opcode(base) === Opcode.SymbolAddr) {
      size = this.globals.dataOf(func.symbolOf(base))?.size;
      offset += func.symbolOffset(base);
    }
    return size === undefined ? NO_VALUE : this.builder.int(Type.I64, offset < 0 ? 0 : Math.max(size - offset, 0));
  }

  /** A copy or a fill that fits in a register is a load and a store, which the other passes see through. */
  private simplifyBulk(inst: Inst): boolean {
    const { func, builder } = this;
    const source = func.arg(inst, 1);
    const size = func.isInt32(func.arg(inst, 2)) ? func.constantLow(func.arg(inst, 2)) : -1;
    if (size === 0) return true;
    const isFill = func.opcode(inst) === Opcode.MemSet;
    if ((size !== 1 && size !== 2 && size !== 4 && size !== 8) || (isFill && !func.isInt32(source))) return false;
    const type = integerType(size * 8);
    builder.moveBefore(inst);
    builder.store(
      isFill ? repeatByte(func, type, func.constantLow(source)) : builder.load(type, source),
      func.arg(inst, 0),
    );
    return true;
  }
}
