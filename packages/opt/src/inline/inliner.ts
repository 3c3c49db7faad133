/** The `inline` pass: puts a copy of a callee's body in the place of a call, where that is worth its size. */
import { EMPTY_TABLE, filled, IntList } from "@rucc/base/internal";
import { type Block, Builder, CallFlag, type Func, type Inst, NO_BLOCK, NO_INST, NO_VALUE, Opcode } from "@rucc/ir";
import { Type, type Value } from "@rucc/ir";
import { copiedExtent, sameSignature, Trait } from "@rucc/ir/internal";
import type { ControlFlow } from "../analysis/control-flow.ts";
import { costOf, costOfFunc } from "../analysis/cost.ts";
import { appendJump } from "../edit/blocks.ts";
import type { Copier } from "../edit/copier.ts";
import { type Callee, type Callees, type Personality, personalityOf } from "./callee.ts";
import { leadExceptionsTo } from "./exceptions.ts";
import { InlinedPositions } from "./positions.ts";

/** What a callee may cost beyond the call that it replaces. The bonuses add up. */
const BUDGET = 20;
const HINT_BONUS = 30;
const LOOP_BONUS = 20;
const CONSTANT_BONUS = 8;
/** The most that any callee may cost unless it is marked `always`. One that has no other use may cost all of it. */
export const MAX_OPTIONAL_COST = 600;
/** A callee's slots join every frame of the caller, which may be recursive. */
const MAX_FRAME = 512;
/** A caller takes no more once it costs this much. */
const MAX_CALLER = 12_000;

/** These bind `always` too, or a chain of calls would take quadratic time and a tree of them exponential. */
const HARD_MAX_CALLER = 150_000;
const HARD_MAX_HEIGHT = 32;

export class Inliner {
  private readonly flow: ControlFlow;
  private readonly copier: Copier;
  private readonly calls = new IntList<Inst>();
  private readonly chosen: Callee[] = [];
  /** By slot of the callee. */
  private hasMarkers = EMPTY_TABLE;
  /** The slots that live for just the call at hand. */
  private readonly locals = new IntList<Value>();

  private readonly debugInfo: boolean;

  constructor(flow: ControlFlow, copier: Copier, debugInfo: boolean) {
    this.debugInfo = debugInfo;
    this.flow = flow;
    this.copier = copier;
  }

  run(func: Func, callees: Callees): boolean {
    const { calls, chosen } = this;
    this.choose(func, callees);
    if (calls.length === 0) return false;
    // Last first, so that splitting a block moves only what lies before the previous split.
    while (calls.length > 0) this.inline(func, calls.pop(), (chosen.pop() as Callee).body, callees);
    func.resolveAliases();
    this.flow.invalidate();
    return true;
  }

  private choose(func: Func, callees: Callees): void {
    const { order } = this.flow.update(func);
    let size = costOfFunc(func);
    let personality: Personality;
    for (let index = 0; index < order.length; index++) {
      for (let inst = func.firstInst(order.get(index)); inst !== NO_INST; inst = func.nextInst(inst)) {
        if (func.opcode(inst) !== Opcode.Call || (func.callFlags(inst) & CallFlag.ReturnsTwice) !== 0) continue;
        const callee = callees.find(func, inst);
        if (callee === undefined || !this.isWorthInlining(func, inst, callee, size)) continue;
        const needed = callee.unwinding.personality;
        if (needed !== undefined && needed !== (personality ??= personalityOf(func) ?? needed)) continue;
        size += callee.cost - costOf(func, inst);
        this.calls.push(inst);
        this.chosen.push(callee);
        callees.noteInlined(func, callee);
      }
    }
  }

  private isWorthInlining(func: Func, call: Inst, callee: Callee, callerSize: number): boolean {
    const { body, cost, height } = callee;
    if (!sameSignature(func.callSignature(call), body.signature) || height >= HARD_MAX_HEIGHT) return false;
    if ((callee.readsVaList || func.isTailCall(call)) && body.signature.convention !== func.signature.convention)
      return false;
    const { personality, throws, needsTailCalls } = callee.unwinding;
    // Another language's routine must see each exception, and knows of only one landing for each call.
    if (func.landing(call)?.personality !== undefined && (throws || personality !== undefined)) return false;
    if (needsTailCalls && (func.callFlags(call) & CallFlag.Optional) !== 0) return false;
    if (body.symbol.inlining === "always") return callerSize + cost <= HARD_MAX_CALLER;
    // Its buffers would lose their canary, or gain one where their author ruled that out.
    if (body.symbol.stackProtector !== func.symbol.stackProtector) return false;
    // It would lose its leave to use them, or its loops might become calls of itself.
    if (body.symbol.features?.some((name) => func.symbol.features?.includes(name) !== true) === true) return false;
    if (body.symbol.noBuiltins && !func.symbol.noBuiltins) return false;
    const growth = cost - costOf(func, call);
    if (frameSize(body) > MAX_FRAME) return false;
    if (growth <= 0) return true;
    const block = func.blockOf(call);
    const end = func.opcode(func.lastInst(block));
    const isCold = body.symbol.cold || func.symbol.cold || end === Opcode.Unreachable || end === Opcode.Throw;
    if (isCold || callerSize + growth > MAX_CALLER) return false;
    // The caller's own callers would each get a copy.
    if (callee.hasOneUse && func.symbol.inlining !== "always") return true;

    let budget = body.symbol.inlining === "hint" ? BUDGET + HINT_BONUS : BUDGET;
    if (this.flow.loops(func).depth(block) > 0) budget += LOOP_BONUS;
    for (let index = 1; index < func.argCount(call); index++) {
      if (func.is(func.arg(call, index), Trait.Constant)) budget += CONSTANT_BONUS;
    }
    return growth <= budget;
  }

  private inline(func: Func, call: Inst, body: Func, callees: Callees): void {
    const { copier, locals } = this;
    const block = func.blockOf(call);
    const rest = func.splitBlock(func.nextInst(call));
    const builder = new Builder(func);
    builder.moveBefore(call);
    copier.begin(body, func);
    copier.landing = func.landing(call);
    if (this.debugInfo) {
      const move = (copier.movePosition = InlinedPositions.forCall(func, call, body, callees.nameOf(body)));
      for (const { position } of body.declarations)
        func.declarations.push({ position: move(position), holder: NO_VALUE, isValue: false });
    }
    locals.clear();
    this.bracketSlots(builder, body);
    for (
      let param = body.firstParam(body.entry), index = 0;
      param !== NO_VALUE;
      param = body.nextParam(param), index++
    ) {
      const copied = copiedExtent(body.signature.params[index]);
      let arg = func.arg(call, index + 1);
      if (copied !== undefined) {
        const copy = this.startLocal(builder, builder.slot(copied.size, copied.align));
        builder.bulk(Opcode.MemCopy, copy, arg, builder.int(Type.I64, copied.size));
        arg = copy;
      }
      copier.bind(param, arg);
    }
    // In place of a tail call, the callee's returns and tail calls become the caller's own.
    const exit = func.isTailCall(call) ? NO_BLOCK : rest;
    func.removeInst(call);
    appendJump(func, block, copier.copyBody(block, exit), 0);
    if (copier.landing !== undefined) leadExceptionsTo(rest, new Builder(func), call, block, copier.caught);
    this.finishCall(builder, call, rest);
  }

  /** A slot with no markers lived for the callee's whole call, and must not now live for the caller's. */
  private bracketSlots(builder: Builder, body: Func): void {
    if (body.slots.length === 0) return;
    this.hasMarkers = filled(this.hasMarkers, body.slots.length, 0);
    for (let node = 0 as Inst; node < body.nodeCount; node++) {
      if (body.is(node, Trait.Marker)) this.hasMarkers[body.slotOf(body.arg(node, 0))] = 1;
    }
    for (const [slot, { address }] of body.slots.entries()) {
      if (this.hasMarkers[slot] === 0) this.startLocal(builder, this.copier.copyOf(address));
    }
  }

  private startLocal(builder: Builder, address: Value): Value {
    builder.inst(Opcode.LifetimeStart, Type.Void, [address]);
    this.locals.push(address);
    return address;
  }

  private finishCall(builder: Builder, call: Inst, rest: Block): void {
    const { func } = builder;
    for (let index = 0; index < func.resultCount(call); index++) {
      func.replace(func.result(call, index), func.appendParam(rest, func.type(func.result(call, index))));
    }
    builder.moveBefore(func.firstInst(rest));
    while (this.locals.length > 0) builder.inst(Opcode.LifetimeEnd, Type.Void, [this.locals.pop()]);
  }
}

/** The slots of a callee, and the copies of its arguments. */
function frameSize({ slots, signature }: Func): number {
  const copies = signature.params.reduce((sum, param) => sum + (copiedExtent(param)?.size ?? 0), 0);
  return slots.reduce((sum, { size }) => sum + size, copies);
}
