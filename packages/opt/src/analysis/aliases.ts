/**
 * Which writes can change what a load reads.
 *
 * An address is a *base* plus a constant *offset*, and has a *root*: what is left when every `ptradd` is taken off. Two
 * accesses are apart if they have one base and ranges that do not meet, if their roots are different objects, or if one
 * root is a slot or a `noalias` parameter whose address never *escapes* to where another pointer could come from. So are two
 * whose regions are.
 */
import { EMPTY_TABLE, filled, sized } from "@rucc/base/internal";
import { Fact, type Func, type Inst, NO_INST, NO_VALUE, Opcode, Type, type Value } from "@rucc/ir";
import { areApart, sizeOf, Trait } from "@rucc/ir/internal";
import type { ControlFlow } from "./control-flow.ts";
import { type Globals, isNearOffset } from "./globals.ts";

/** How many steps of a pointer are followed round a loop. */
const MAX_STEPS = 4;

export class Aliases {
  readonly globals: Globals;
  private func!: Func;
  private bases = EMPTY_TABLE;
  private offsets = EMPTY_TABLE;
  private roots = EMPTY_TABLE;
  /** By root. */
  private escapes = EMPTY_TABLE;

  constructor(globals: Globals) {
    this.globals = globals;
  }

  run(func: Func, flow: ControlFlow): void {
    const { order } = flow;
    this.func = func;
    this.bases = sized(this.bases, func.nodeCount);
    this.roots = sized(this.roots, func.nodeCount);
    this.offsets = filled(this.offsets, func.nodeCount, 0);
    this.escapes = filled(this.escapes, func.nodeCount, 0);
    for (let value = 0; value < func.nodeCount; value++) this.bases[value] = this.roots[value] = value;
    for (let index = 0; index < order.length; index++) {
      const block = order.get(index);
      for (let param = func.firstParam(block), place = 0; param !== NO_VALUE; param = func.nextParam(param), place++)
        if (index > 0 && func.type(param) === Type.Ptr) this.join(flow, param, place);
      for (let inst = func.firstInst(block); inst !== NO_INST; inst = func.nextInst(inst))
        if (func.opcode(inst) === Opcode.PtrAdd) this.derive(inst);
    }
    if (func.slots.length === 0 && !func.params(func.entry).some((param) => this.isOwn(param))) return;
    for (let index = 0; index < order.length; index++)
      for (let inst = func.firstInst(order.get(index)); inst !== NO_INST; inst = func.nextInst(inst))
        this.noteEscapes(inst);
  }

  baseOf(address: Value): Value {
    return this.bases[address] as Value;
  }

  offsetOf(address: Value): number {
    return this.offsets[address];
  }

  rootOf(address: Value): Value {
    return this.roots[address] as Value;
  }

  hasEscaped(slot: Value): boolean {
    return this.escapes[slot] !== 0;
  }

  /** Whether an instruction that writes can touch the bytes of a plain load or store. */
  mayChange(write: Inst, access: Inst): boolean {
    const { func } = this;
    switch (func.opcode(write)) {
      case Opcode.Store:
      case Opcode.VolatileStore:
        return this.mayMeet(write, access);
      case Opcode.MemCopy:
      case Opcode.MemMove:
      case Opcode.MemSet: {
        const size = func.arg(write, 2);
        const isKnown = func.isInt32(size) && func.constantLow(size) >= 0;
        return this.mayOverlap(func.arg(write, 0), isKnown ? func.constantLow(size) : Infinity, access);
      }
      case Opcode.LifetimeStart:
      case Opcode.LifetimeEnd:
        return this.mayOverlap(func.arg(write, 0), Infinity, access);
      case Opcode.Call:
        return (
          !this.isPrivate(this.rootOf(addressOf(func, access))) &&
          this.globals.mayWrite(func, write, typeOfAccess(func, access))
        );
      default:
        return true;
    }
  }

  /** Whether two loads or stores can touch the same bytes, as their addresses now are. */
  mayMeet(first: Inst, second: Inst): boolean {
    const { func } = this;
    if (areApart(func.facts(first), func.facts(second))) return false;
    return this.mayOverlap(addressOf(func, first), sizeOf(typeOfAccess(func, first)), second);
  }

  /** The same for any two turns of a loop. */
  mayEverMeet(first: Inst, second: Inst): boolean {
    const { func } = this;
    if (areApart(func.facts(first), func.facts(second))) return false;
    return this.mayShareObject(this.rootOf(addressOf(func, first)), this.rootOf(addressOf(func, second)));
  }

  readsConstant(load: Inst): boolean {
    const root = this.roots[this.func.arg(load, 0)] as Value;
    return (
      this.func.opcode(root) === Opcode.SymbolAddr && this.globals.dataOf(this.func.symbolOf(root))?.constant === true
    );
  }

  /** Whether the load is within a slot or within data. */
  cannotTrap(load: Inst): boolean {
    const { func } = this;
    const base = this.bases[func.arg(load, 0)] as Value;
    let start = this.offsets[func.arg(load, 0)];
    let size = 0;
    if (func.opcode(base) === Opcode.SlotAddr) size = func.slot(func.slotOf(base)).size;
    else if (func.opcode(base) === Opcode.SymbolAddr) {
      start += func.symbolOffset(base);
      size = this.globals.dataOf(func.symbolOf(base))?.size ?? 0;
    }
    return start >= 0 && start + sizeOf(func.type(load)) <= size;
  }

  private derive(ptradd: Inst): void {
    const { func, offsets } = this;
    const pointer = func.arg(ptradd, 0);
    const step = func.arg(ptradd, 1);
    this.roots[ptradd] = this.roots[pointer];
    if (!func.isInt32(step) || !isNearOffset(offsets[pointer] + func.constantLow(step))) return;
    this.bases[ptradd] = this.bases[pointer];
    offsets[ptradd] = offsets[pointer] + func.constantLow(step);
  }

  /** A parameter has a root if every edge gives it that one, or only steps the parameter itself. */
  private join(flow: ControlFlow, param: Value, place: number): void {
    const { func, roots } = this;
    const block = func.blockOf(param);
    let root: number = NO_VALUE;
    for (let index = flow.predecessors.count(block) - 1; index >= 0; index--) {
      let arg = func.edgeArg(flow.edgeInto(func, block, index), place);
      if (flow.rank(flow.predecessors.block(block, index)) < flow.rank(block)) {
        if (root !== NO_VALUE && roots[arg] !== root) return;
        root = roots[arg];
        continue;
      }
      for (let step = 0; step < MAX_STEPS && func.opcode(arg) === Opcode.PtrAdd; step++) arg = func.arg(arg, 0);
      if (arg !== param) return;
    }
    if (root !== NO_VALUE) roots[param] = root;
  }

  private noteEscapes(inst: Inst): void {
    const { func, escapes, roots } = this;
    const opcode = func.opcode(inst);
    if (
      opcode === Opcode.Load ||
      opcode === Opcode.PtrAdd ||
      opcode === Opcode.Icmp ||
      func.is(inst, Trait.Marker | Trait.Bulk)
    )
      return;
    const count = opcode === Opcode.Store ? 1 : func.argCount(inst);
    for (let index = 0; index < count; index++) escapes[roots[func.arg(inst, index)]] = 1;
    for (let index = func.is(inst, Trait.Terminator) ? func.edgeCount(inst) - 1 : -1; index >= 0; index--) {
      const edge = func.edge(inst, index);
      for (
        let param = func.firstParam(func.edgeTarget(edge)), arg = 0;
        param !== NO_VALUE;
        param = func.nextParam(param)
      ) {
        const root = roots[func.edgeArg(edge, arg++)];
        if (root !== roots[param]) escapes[root] = 1;
      }
    }
  }

  /** By addresses alone. */
  mayOverlap(written: Value, size: number, access: Inst): boolean {
    const { func, bases, offsets } = this;
    const read = addressOf(func, access);
    const base = func.resolve(bases[written] as Value);
    const other = func.resolve(bases[read] as Value);
    let distance = offsets[read] - offsets[written];
    if (this.isSameSymbol(base, other)) distance += func.symbolOffset(other) - func.symbolOffset(base);
    else if (base !== other) return this.mayShareObject(this.roots[written] as Value, this.roots[read] as Value);
    return distance < size && -distance < sizeOf(typeOfAccess(func, access));
  }

  private mayShareObject(first: Value, second: Value): boolean {
    if (first === second || this.isSameSymbol(first, second)) return true;
    if (this.isPrivate(first) || this.isPrivate(second)) return false;
    if (this.isOwn(first) || this.isOwn(second)) return !this.hasOneSource(first) || !this.hasOneSource(second);
    return !this.isData(first) || !this.isData(second);
  }

  private isPrivate(root: Value): boolean {
    const { func } = this;
    return this.escapes[root] === 0 && func.opcode(root) !== Opcode.Call && this.isOwn(root) && !isRootSlot(func, root);
  }

  /** Whether it starts an object that no pointer from before this call may be used for. */
  private isOwn(root: Value): boolean {
    const { func } = this;
    const opcode = func.opcode(root);
    if (opcode === Opcode.Call) return this.globals.allocates(func, func.definition(root));
    return opcode === Opcode.SlotAddr || (opcode === Opcode.Param && func.facts(root) === Fact.NoAlias);
  }

  /** Whether it cannot have been made from another root, as what is loaded or returned can. */
  private hasOneSource(root: Value): boolean {
    const { func } = this;
    const opcode = func.opcode(root);
    return opcode === Opcode.Param
      ? func.blockOf(root) === func.entry
      : opcode === Opcode.SymbolAddr || this.isOwn(root);
  }

  private isData(root: Value): boolean {
    return this.func.opcode(root) === Opcode.SymbolAddr && this.globals.dataOf(this.func.symbolOf(root)) !== undefined;
  }

  private isSameSymbol(first: Value, second: Value): boolean {
    const { func } = this;
    if (func.opcode(first) !== Opcode.SymbolAddr || func.opcode(second) !== Opcode.SymbolAddr) return false;
    return func.symbolOf(first) === func.symbolOf(second);
  }
}

export function addressOf(func: Func, access: Inst): Value {
  return func.arg(access, func.is(access, Trait.Stores) ? 1 : 0);
}

export function typeOfAccess(func: Func, access: Inst): Type {
  return func.type(func.is(access, Trait.Stores) ? func.arg(access, 0) : access);
}

export function isPlainAccess(func: Func, inst: Inst): boolean {
  return func.opcode(inst) === Opcode.Load || func.opcode(inst) === Opcode.Store;
}

/** A collector can reach it. */
export function isRootSlot(func: Func, address: Value): boolean {
  return func.opcode(address) === Opcode.SlotAddr && func.slot(func.slotOf(address)).holdsRoots;
}
