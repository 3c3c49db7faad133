/**
 * Follows a pointer through a function and into those that it calls, to find what can hold it and whether it escapes.
 *
 * Each question has a budget, and past it the pointer is taken to escape. So many questions take linear time together.
 */
import { type Func, type GlobalSymbol, type Inst, NO_BLOCK, NO_INST, Opcode, Type, type Value } from "@rucc/ir";

const BUDGET = 4096;
/** Of entering a callee, which bounds the recursion too. */
const CALL_COST = 8;

/** How far a pointer may be from the start of the memory that is being followed. */
export enum Reach {
  Start,
  /** Up to its end. */
  Within,
  Anywhere,
}

export interface Flow {
  /** The values that may point into the memory. The address of a variable's slot stands for what it holds. */
  readonly derived: Map<Value, Reach>;
  isReturned: boolean;
}

/** What is known of a callee: its body, or that it keeps no pointer, or nothing. */
export type Callees = (symbol: GlobalSymbol) => Uses | "borrows" | undefined;

export class Uses {
  readonly func: Func;
  /** The instructions that have a value as an operand, and the block parameters that it is passed to. */
  readonly users = new Map<Value, { readonly inst: Inst; readonly index: number }[]>();
  readonly receivers = new Map<Value, Value[]>();
  private readonly exposed = new Set<Value>();

  /** Only pointers are recorded. */
  constructor(func: Func) {
    this.func = func;
    for (const inst of instructionsOf(func)) {
      for (let index = 0; index < func.argCount(inst); index++) {
        const arg = func.arg(inst, index);
        if (func.type(arg) !== Type.Ptr) continue;
        append(this.users, arg, { inst, index });
        if (func.opcode(inst) !== (index === 0 ? Opcode.Load : Opcode.Store)) this.exposed.add(arg);
      }
      for (let index = 0; inst === func.lastInst(func.blockOf(inst)) && index < func.edgeCount(inst); index++) {
        const edge = func.edge(inst, index);
        func.params(func.edgeTarget(edge)).forEach((param, place) => {
          if (func.type(param) !== Type.Ptr) return;
          append(this.receivers, func.edgeArg(edge, place), param);
          this.exposed.add(func.edgeArg(edge, place));
        });
      }
    }
  }

  /** Whether this is a slot that is only loaded from and stored to. */
  isVariable(address: Value): boolean {
    return this.func.opcode(address) === Opcode.SlotAddr && !this.exposed.has(address);
  }
}

export function* instructionsOf(func: Func): Generator<Inst> {
  for (let block = func.entry; block !== NO_BLOCK; block = func.nextBlock(block))
    for (let inst = func.firstInst(block); inst !== NO_INST; inst = func.nextInst(inst)) yield inst;
}

function append<Item>(lists: Map<Value, Item[]>, key: Value, item: Item): void {
  if (lists.get(key)?.push(item) === undefined) lists.set(key, [item]);
}

/** One question. */
export class PointerSearch {
  private readonly callees: Callees;
  private readonly size: number;
  private budget = BUDGET;
  /** Whether each parameter that has been entered may be returned. One that is still being followed may. */
  private readonly entered = new Map<Uses, Map<number, boolean>>();

  constructor(callees: Callees, size: number) {
    this.callees = callees;
    this.size = size;
  }

  /** Gives undefined if the pointer may get into memory, an integer or an unknown function. */
  follow(uses: Uses, start: Value): Flow | undefined {
    const { func } = uses;
    const flow: Flow = { derived: new Map([[start, Reach.Start]]), isReturned: false };
    const work = [start];
    const derive = (value: Value, reach: Reach): void => {
      if (reach <= (flow.derived.get(value) ?? -1)) return;
      flow.derived.set(value, reach);
      work.push(value);
    };
    for (const value of work) {
      const reach = flow.derived.get(value) as Reach;
      const [receivers = [], users = []] = [uses.receivers.get(value), uses.users.get(value)];
      if ((this.budget -= receivers.length + users.length) < 0) return undefined;
      for (const param of receivers) derive(param, reach);
      for (const { inst, index } of users) {
        switch (func.opcode(inst)) {
          case Opcode.Load:
            if (!uses.isVariable(value)) break;
            if (func.type(inst) !== Type.Ptr) return undefined;
            derive(func.result(inst), reach);
            break;
          case Opcode.Store:
            if (index === 1) break;
            if (!uses.isVariable(func.arg(inst, 1))) return undefined;
            derive(func.arg(inst, 1), reach);
            break;
          case Opcode.Select:
            derive(func.result(inst), reach);
            break;
          case Opcode.PtrAdd:
            derive(func.result(inst), this.moved(func, reach, func.arg(inst, 1)));
            break;
          case Opcode.Call: {
            const isReturned = this.enter(func, inst, index - 1);
            if (isReturned === undefined) return undefined;
            for (let at = 0; isReturned && at < func.resultCount(inst); at++)
              if (func.type(func.result(inst, at)) === Type.Ptr) derive(func.result(inst, at), Reach.Anywhere);
            break;
          }
          case Opcode.Return:
            flow.isReturned = true;
            break;
          case Opcode.Icmp:
          case Opcode.MemCopy:
          case Opcode.MemMove:
          case Opcode.MemSet:
            break;
          default:
            return undefined;
        }
      }
    }
    return flow;
  }

  private moved(func: Func, reach: Reach, offset: Value): Reach {
    const isWithin = func.opcode(offset) === Opcode.Const && func.constantBits(offset) <= this.size;
    return reach === Reach.Start && isWithin ? Reach.Within : Reach.Anywhere;
  }

  /** Whether a call may return one of its arguments, or undefined if it may keep it. */
  private enter(func: Func, call: Inst, index: number): boolean | undefined {
    if (index < 0) return undefined;
    if (func.callSignature(call).params[index].kind !== "scalar") return false;
    const address = func.arg(call, 0);
    const callee = func.opcode(address) === Opcode.SymbolAddr ? this.callees(func.symbolOf(address)) : undefined;
    if (callee === undefined || callee === "borrows") return callee && true;

    const entered = this.entered.get(callee) ?? new Map<number, boolean>();
    this.entered.set(callee, entered);
    if (entered.has(index)) return entered.get(index);
    entered.set(index, true);
    this.budget -= CALL_COST;
    const param = callee.func.params(callee.func.entry).at(index);
    const flow = param === undefined ? undefined : this.follow(callee, param);
    if (flow !== undefined) entered.set(index, flow.isReturned);
    return flow?.isReturned;
  }
}
