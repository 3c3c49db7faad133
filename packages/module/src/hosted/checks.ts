/**
 * Turns the faults of a program into calls of the runtime, which goes back to JavaScript. spec/13-hosted.md has the design.
 *
 * Traps, throws and divisions are dealt with before the optimiser, which takes a bad division for impossible, and then
 * removes the checks that cannot fail. The stack and the time are checked after it, in the calls and loops that are left.
 */
import { NO_POSITION } from "@rucc/base/internal";
import { type Block, Builder, CallFlag, Func, GlobalSymbol, type Inst, IntCond, type Module } from "@rucc/ir";
import { NO_BLOCK, NO_INST, Opcode, signature, Type, type Value } from "@rucc/ir";
import { bitsOf, isVector, laneOf, repeatLane, Trait } from "@rucc/ir/internal";
import type { MachineFunc } from "@rucc/mir";
import type { Cause, Sites } from "./sites.ts";
import { addedData, rewriting, runtimeFunction, unusedName, viewOf } from "../view.ts";

/** Each takes the number of a site. */
export const [FAULT, NOTE_THROW, POLL] = ["__rucc_fault", "__rucc_note_throw", "__rucc_poll"];
const TAKES_SITE = signature([Type.I32]);

/** A frame up to this size is made first and checked afterwards. */
const SMALL_FRAME = 64 * 1024;
/** What must be left of the stack: for a small frame above and below the check, and for the C library. */
const RESERVE = 3 * SMALL_FRAME;
/** The turns of loops between two looks at the clock. One that calls out of the module may be slow, and counts for more. */
const [FUEL, FUEL_TO_CALL_OUT] = [4096, 512];

export interface CheckOptions {
  readonly sites: Sites;
  /** The lowest address of the stack, or the name of a word that holds it. Undefined leaves out all but the timeout. */
  readonly stackEnd: bigint | string | undefined;
  readonly hasTimeout: boolean;
}

export class Checks {
  private readonly module: Module;
  private readonly options: CheckOptions;
  private readonly fault: GlobalSymbol;
  private readonly fuel: GlobalSymbol | undefined;

  constructor(module: Module, options: CheckOptions) {
    this.module = module;
    this.options = options;
    this.fault = Object.assign(runtimeFunction(module, FAULT, TAKES_SITE), { cold: true });
    this.fuel = options.hasTimeout ? addedData(module, "__rucc_fuel") : undefined;
  }

  /** A view of the module, or of a view of that. */
  addEarly(module: Module): Module {
    const word = { size: 4, align: 4, constant: false, bytes: new Uint8Array(), relocations: [] };
    const data = this.fuel === undefined ? module.data : [...module.data, { ...word, symbol: this.fuel }];
    if (this.options.stackEnd === undefined) return viewOf(module, { data });
    const functions = rewriting(
      module,
      (func) => instsWhere(func, mayStop).length > 0,
      (func) => {
        const b = new Builder(func);
        for (const inst of instsWhere(func, mayStop)) this.checkStop(b, inst);
      },
    );
    return viewOf(module, { data, functions });
  }

  addLate(func: Func): Func {
    const b = new Builder(func);
    const isCall = (_: Func, inst: Inst): boolean =>
      func.opcode(inst) === Opcode.Call && calleeOf(func, inst) !== this.fault;
    const calls = instsWhere(func, isCall);
    if (this.options.stackEnd !== undefined) {
      for (const alloca of instsWhere(func, (_, inst) => func.opcode(inst) === Opcode.Alloca))
        this.checkAlloca(b, alloca);
    }
    if (this.fuel !== undefined) this.addPolls(b, calls);
    if (this.options.stackEnd !== undefined && calls.some((call) => !func.isTailCall(call))) this.checkFrame(b, 0);
    return func;
  }

  /**
   * A large frame would pass the end of the stack before its check. So its code goes under another name, `body`, and
   * `func` takes its place, to look first and then jump there. Unnamed arguments cannot be passed on in that way.
   */
  guardFor(symbol: GlobalSymbol, compiled: MachineFunc): { func: Func; body: GlobalSymbol } | undefined {
    if (compiled.frameSize <= SMALL_FRAME || this.options.stackEnd === undefined) return undefined;
    const func = Object.assign(new Func(symbol), { source: compiled.source, start: compiled.start });
    const { params, results, namedCount } = func.signature;
    if (namedCount !== undefined) return undefined;
    const name = unusedName(this.module, `${this.module.names.text(symbol.name)}.body`);
    const body = Object.assign(runtimeFunction(this.module, name, func.signature), {
      linkage: "internal",
      defined: true,
    });
    const b = Object.assign(new Builder(func), { position: func.start });
    const args = b.begin();
    const flags = params.every(({ kind }) => kind === "scalar") ? CallFlag.Tail | CallFlag.Optional : CallFlag.None;
    const call = b.callAddress(func.signature, b.address(body), args, flags);
    b.ret(results.map((_, index) => func.result(call, index)));
    this.checkFrame(b, compiled.frameSize);
    return { func, body };
  }

  private checkStop(b: Builder, inst: Inst): void {
    const { func } = b;
    const opcode = func.opcode(inst);
    b.moveBefore(inst);
    if (opcode === Opcode.Throw) {
      this.report(b, runtimeFunction(this.module, NOTE_THROW, TAKES_SITE), "throw");
    } else if (opcode === Opcode.Trap) {
      this.report(b, this.fault, "trap");
    } else {
      const [dividend, divisor] = [func.arg(inst, 0), func.arg(inst, 1)];
      this.stopIf(b, anyOf(b, equals(b, divisor, 0n)), inst, "zero");
      if (!isSignedDivision(opcode)) return;
      const least = 1n << BigInt(bitsOf(scalarTypeOf(func, divisor)) - 1);
      const overflows = b.binary(Opcode.And, equals(b, dividend, least), equals(b, divisor, -1n));
      this.stopIf(b, anyOf(b, overflows), inst, "overflow");
    }
  }

  /** Any slot's address is near enough to the stack pointer. */
  private checkFrame(b: Builder, size: number): void {
    const first = moveToStart(b);
    const isFull = b.icmp(IntCond.Ult, this.roomBelow(b, b.slot(1, 1)), b.int(Type.I64, RESERVE + size));
    this.stopIf(b, isFull, first, "stack");
  }

  private checkAlloca(b: Builder, alloca: Inst): void {
    const { func } = b;
    b.moveBefore(alloca);
    const room = this.roomBelow(b, func.result(b.inst(Opcode.StackSave, Type.Ptr)));
    const size = b.binary(Opcode.UMin, func.arg(alloca, 0), b.int(Type.I64, 2 ** 62));
    const needed = b.binary(Opcode.Add, size, b.int(Type.I64, RESERVE + func.allocaAlign(alloca)));
    this.stopIf(b, b.icmp(IntCond.Ult, room, needed), alloca, "stack");
  }

  /** On another stack this wraps around, or is more than the truth, so code there is never stopped wrongly. */
  private roomBelow(b: Builder, pointer: Value): Value {
    const stackEnd = this.options.stackEnd as bigint | string;
    const here = b.convert(Opcode.Bitcast, Type.I64, pointer);
    if (typeof stackEnd === "bigint") return b.binary(Opcode.Add, here, b.int(Type.I64, -stackEnd));
    const word = Object.assign(new GlobalSymbol(this.module.names.intern(stackEnd), "data"), { visibility: "hidden" });
    return b.binary(Opcode.Sub, here, b.load(Type.I64, b.address(word)));
  }

  /** Whatever goes on for ever passes the start of a function that calls, or a jump to an earlier block. */
  private addPolls(b: Builder, calls: readonly Inst[]): void {
    const { func } = b;
    const cost = calls.some((call) => calleeOf(func, call)?.defined !== true) ? FUEL_TO_CALL_OUT : 1;
    for (const header of loopHeaders(func)) {
      b.moveBefore(func.firstInst(header));
      this.poll(b, func.firstInst(header), cost);
    }
    if (calls.length > 0) this.poll(b, moveToStart(b), cost);
  }

  private poll(b: Builder, before: Inst, cost: number): void {
    const fuel = b.address(this.fuel as GlobalSymbol);
    const left = b.binary(Opcode.Sub, b.load(Type.I32, fuel, true), b.int(Type.I32, cost));
    b.store(left, fuel, true);
    const rest = branchRarely(b, b.icmp(IntCond.Slt, left, b.int(Type.I32, 0)), before);
    b.store(b.int(Type.I32, FUEL), fuel, true);
    this.report(b, runtimeFunction(this.module, POLL, TAKES_SITE), "timeout");
    b.jump(rest);
  }

  /** The builder is in front of `before`, and is there again afterwards. */
  private stopIf(b: Builder, condition: Value, before: Inst, cause: Cause): void {
    branchRarely(b, condition, before);
    this.report(b, this.fault, cause);
    b.inst(Opcode.Unreachable, Type.Void);
    b.moveBefore(before);
  }

  private report(b: Builder, handler: GlobalSymbol, cause: Cause): void {
    const { symbol, source, start } = b.func;
    const position = b.position === NO_POSITION ? start : b.position;
    const site = this.options.sites.add({ cause, module: this.module, symbol, source, position });
    b.call(handler, [b.int(Type.I32, site)], CallFlag.NoCollect);
  }
}

/** Last to first, so that each cut of a block moves only what lies before the one that came earlier. */
function instsWhere(func: Func, test: (func: Func, inst: Inst) => boolean): Inst[] {
  const found: Inst[] = [];
  for (let block = func.lastBlock; block !== NO_BLOCK; block = func.prevBlock(block))
    for (let inst = func.lastInst(block); inst !== NO_INST; inst = func.prevInst(inst))
      if (test(func, inst)) found.push(inst);
  return found;
}

function mayStop(func: Func, inst: Inst): boolean {
  const opcode = func.opcode(inst);
  if (!func.is(inst, Trait.Divides)) return opcode === Opcode.Trap || opcode === Opcode.Throw;
  const divisor = func.arg(inst, 1);
  if (func.opcode(divisor) !== Opcode.Const || isVector(func.type(divisor))) return true;
  const value = BigInt.asIntN(bitsOf(func.type(divisor)), func.constantBits(divisor));
  return value === 0n || (value === -1n && isSignedDivision(opcode));
}

function isSignedDivision(opcode: Opcode): boolean {
  return opcode === Opcode.SDiv || opcode === Opcode.SRem;
}

function calleeOf(func: Func, call: Inst): GlobalSymbol | undefined {
  const callee = func.arg(call, 0);
  return func.opcode(callee) === Opcode.SymbolAddr ? func.symbolOf(callee) : undefined;
}

function loopHeaders(func: Func): Set<Block> {
  const [seen, headers] = [new Set<Block>(), new Set<Block>()];
  for (let block = func.entry; block !== NO_BLOCK; block = func.nextBlock(block)) {
    seen.add(block);
    for (let index = 0; index < func.successorCount(block); index++)
      if (seen.has(func.successor(block, index))) headers.add(func.successor(block, index));
  }
  return headers;
}

function moveToStart(b: Builder): Inst {
  const first = b.func.firstInst(b.func.entry);
  b.moveBefore(first);
  b.position = b.func.start;
  return first;
}

/** Cuts the block in front of `before`, and moves to a new one for when the condition holds. Returns the second part. */
function branchRarely(b: Builder, condition: Value, before: Inst): Block {
  const head = b.func.blockOf(before);
  const [rest, rare] = [b.func.splitBlock(before), b.createBlock()];
  b.moveTo(head);
  b.brIfRarely(condition, rare, rest);
  b.moveTo(rare);
  return rest;
}

function scalarTypeOf(func: Func, value: Value): Type {
  return isVector(func.type(value)) ? laneOf(func.type(value)) : func.type(value);
}

/** An i1, or for a vector a mask. */
function equals(b: Builder, value: Value, constant: bigint): Value {
  const type = b.func.type(value);
  if (!isVector(type)) return b.icmp(IntCond.Eq, value, b.int(type, constant));
  const lanes = b.func.constantFromBits(type, repeatLane(type, BigInt.asUintN(bitsOf(laneOf(type)), constant)));
  return b.operation(Opcode.VIcmp, [value, lanes], IntCond.Eq);
}

function anyOf(b: Builder, holds: Value): Value {
  if (b.func.type(holds) === Type.I1) return holds;
  return b.icmp(IntCond.Ne, b.operation(Opcode.BitMask, [holds]), b.int(Type.I32, 0));
}
