/**
 * Proves an allocation right by running it on symbols.
 *
 * The state says which values each location is known to hold. A definition or a move sets a location, a clobber empties
 * one, and an edge adds each parameter wherever its argument is. Where paths meet, only what all agree on is kept. The
 * allocation is right if every use finds its value, and every operand meets its constraint.
 *
 * Facts only shrink as paths are added, so a fault seen before the fixed point is real. Dead values are dropped at each
 * edge, which keeps states small and can never hide a fault.
 *
 * An operand whose value is NONE is one that a client added when it rewrote the code. As a definition it empties its
 * location, and as a use it is ignored.
 */
import {
  classOfReg,
  DepthFirst,
  detailOf,
  isDef,
  isThroughout,
  lowestBit,
  maskOfReg,
  Predecessors,
} from "@rucc/base/internal";
import { physReg, Policy, policyOf } from "@rucc/base/internal";
import {
  type Allocation,
  formatLocation,
  isRegister,
  isSlot,
  type Location,
  RECOMPUTED,
  slotIndex,
} from "./allocation.ts";
import {
  type AllocFunction,
  AllocationError,
  type Environment,
  type Names,
  namesOf,
  NONE,
  type VReg,
} from "./function.ts";
import { Liveness } from "./liveness.ts";

type State = Map<Location, readonly VReg[]>;

/** Throws an AllocationError for the first fault in the allocation of a valid function. */
export function check(func: AllocFunction, environment: Environment, allocation: Allocation): void {
  new Checker(func, environment, allocation).run();
}

/** The live values that each location holds as each block starts. */
export function contentsAtBlockStarts(
  func: AllocFunction,
  environment: Environment,
  allocation: Allocation,
): ReadonlyMap<number, State> {
  const checker = new Checker(func, environment, allocation);
  checker.run();
  return checker.entryStates;
}

class Checker {
  private readonly func: AllocFunction;
  private readonly environment: Environment;
  private readonly allocation: Allocation;
  private readonly names: Names;
  private readonly liveness: Liveness;
  private readonly firstEdits: Int32Array;
  readonly entryStates = new Map<number, State>();
  /** By value, the last crossing of an edge at which it was live. */
  private readonly liveAt: Int32Array;
  private crossings = 0;
  private readonly recomputable = new Set<VReg>();

  constructor(func: AllocFunction, environment: Environment, allocation: Allocation) {
    this.func = func;
    this.environment = environment;
    this.allocation = allocation;
    this.names = namesOf(func);
    this.liveness = new Liveness().run(func, new Predecessors().run(func));
    this.firstEdits = new Int32Array(func.blockCount);
    this.liveAt = new Int32Array(func.vregCount);
  }

  run(): void {
    const { func } = this;
    this.checkConstraints();
    const { postorder } = new DepthFirst().run(func);
    const changed = new Set([func.entry]);
    while (changed.size > 0) {
      for (let position = postorder.length - 1; position >= 0; position--) {
        const block = postorder.get(position);
        if (!changed.delete(block)) continue;
        const state = this.runBlock(block);
        for (let edge = 0; edge < func.successorCount(block); edge++) {
          const target = func.successor(block, edge);
          if (this.merge(target, this.crossEdge(state, block, edge))) changed.add(target);
        }
      }
    }
  }

  private checkConstraints(): void {
    const { func, allocation } = this;
    for (let block = func.entry; block !== NONE; block = func.nextBlock(block)) {
      for (let inst = func.firstInst(block); inst !== NONE; inst = func.nextInst(inst)) {
        if (func.operandCount(inst) === 1 && func.isRecomputable(inst))
          this.recomputable.add(func.vreg(func.firstOperand(inst)));
      }
    }
    let edit = 0;
    for (let block = func.entry; block !== NONE; block = func.nextBlock(block)) {
      this.firstEdits[block] = edit;
      for (let inst = func.firstInst(block); inst !== NONE; inst = func.nextInst(inst)) {
        for (; edit < allocation.editCount && allocation.editBefore(edit) === inst; edit++) this.checkEdit(edit, inst);
        for (let index = 0; index < func.operandCount(inst); index++) this.checkOperand(inst, index);
      }
    }
    if (edit < allocation.editCount)
      throw new AllocationError("the edits are not in order", allocation.editBefore(edit));
  }

  private checkEdit(edit: number, inst: number): void {
    const from = this.allocation.editFrom(edit);
    const to = this.allocation.editTo(edit);
    const vreg = this.allocation.editVReg(edit);
    const isRepeat = from === RECOMPUTED && this.recomputable.has(vreg);
    const regClass = isRepeat ? this.func.classOf(vreg) : this.classOfLocation(from);
    if (regClass === NONE || regClass !== this.classOfLocation(to) || (!isRegister(from) && isSlot(to))) {
      const [source, target] = [from, to].map((location) => formatLocation(location, this.names));
      throw new AllocationError(`there is no move from ${source} to ${target}`, inst);
    }
  }

  private checkOperand(inst: number, index: number): void {
    const { func } = this;
    const operand = func.firstOperand(inst) + index;
    if (func.vreg(operand) === NONE) return;
    const location = this.allocation.location(operand);
    if (location === RECOMPUTED && isDef(func.constraint(operand)) && this.recomputable.has(func.vreg(operand))) return;
    const isOfClass = this.classOfLocation(location) === func.classOf(func.vreg(operand));
    if (isOfClass && this.meetsPolicy(inst, operand)) return;
    const which = `operand ${index} (${this.names.value(func.vreg(operand))})`;
    if (!isRegister(location) && !isSlot(location))
      throw new AllocationError(`${which} has been given no location`, inst);
    const why = isOfClass ? `it must be in ${this.wanted(operand)}` : "that is not on offer for its class";
    throw new AllocationError(`${which} may not be in ${formatLocation(location, this.names)}: ${why}`, inst);
  }

  private wanted(operand: number): string {
    const constraint = this.func.constraint(operand);
    if (policyOf(constraint) === Policy.Fixed) return this.names.register(detailOf(constraint));
    if (policyOf(constraint) === Policy.Reuse) return `the register of operand ${detailOf(constraint)}`;
    return policyOf(constraint) === Policy.Stack ? "a slot" : "a register";
  }

  private meetsPolicy(inst: number, operand: number): boolean {
    const constraint = this.func.constraint(operand);
    const location = this.allocation.location(operand);
    switch (policyOf(constraint)) {
      case Policy.Register:
        return !isSlot(location) || this.func.canFoldReload(inst, operand);
      case Policy.Fixed:
        return location === detailOf(constraint);
      case Policy.Reuse:
        return location === this.allocation.location(this.func.firstOperand(inst) + detailOf(constraint));
      case Policy.Anywhere:
        return true;
      case Policy.Stack:
        return isSlot(location);
    }
  }

  /** The class that a location holds, or NONE if the allocator may not use it. */
  private classOfLocation(location: Location): number {
    if (location < 0) return NONE;
    if (isSlot(location)) {
      return slotIndex(location) < this.allocation.slotCount ? this.allocation.slotClass(slotIndex(location)) : NONE;
    }
    const regClass = classOfReg(location);
    return (this.environment.allocatable[regClass] & maskOfReg(location)) === 0 ? NONE : regClass;
  }

  private runBlock(block: number): State {
    const { func, allocation } = this;
    const state: State = new Map(this.entryStates.get(block));
    let edit = this.firstEdits[block];
    for (let inst = func.firstInst(block); inst !== NONE; inst = func.nextInst(inst)) {
      for (; edit < allocation.editCount && allocation.editBefore(edit) === inst; edit++) {
        const from = allocation.editFrom(edit);
        state.set(allocation.editTo(edit), from === RECOMPUTED ? [allocation.editVReg(edit)] : (state.get(from) ?? []));
      }
      this.define(state, inst, true);
      this.read(state, inst, (constraint) => !isDef(constraint));
      func.clobbers(inst)?.forEach((mask, regClass) => {
        for (let rest = mask; rest !== 0; rest &= rest - 1) state.delete(physReg(regClass, lowestBit(rest)));
      });
      if (func.collects?.(inst) === true) this.collect(state, inst);
      this.define(state, inst, false);
      // Late uses must have survived, and so must every result, even one that nothing reads.
      this.read(state, inst, (constraint) => isDef(constraint) || isThroughout(constraint));
    }
    return state;
  }

  private collect(state: State, inst: number): void {
    const { func } = this;
    const updated = new Set<string>();
    for (let index = 0, operand = func.firstOperand(inst); index < func.operandCount(inst); index++, operand++)
      if (policyOf(func.constraint(operand)) === Policy.Stack)
        updated.add(`${func.vreg(operand)} ${this.allocation.location(operand)}`);
    for (const [location, vregs] of state) {
      const fresh = vregs.filter((vreg) => func.isReference?.(vreg) !== true || updated.has(`${vreg} ${location}`));
      state.set(location, fresh);
    }
  }

  private define(state: State, inst: number, early: boolean): void {
    const { func } = this;
    const first = func.firstOperand(inst);
    for (let operand = first; operand < first + func.operandCount(inst); operand++) {
      const constraint = func.constraint(operand);
      if (isDef(constraint) && isThroughout(constraint) === early) {
        state.set(this.allocation.location(operand), func.vreg(operand) === NONE ? [] : [func.vreg(operand)]);
      }
    }
  }

  private read(state: State, inst: number, reads: (constraint: number) => boolean): void {
    const { func } = this;
    const first = func.firstOperand(inst);
    for (let operand = first; operand < first + func.operandCount(inst); operand++) {
      const vreg = func.vreg(operand);
      const location = this.allocation.location(operand);
      if (vreg !== NONE && reads(func.constraint(operand)) && state.get(location)?.includes(vreg) !== true) {
        const { names } = this;
        const [place, other] = [formatLocation(location, names), state.get(location)?.at(0)];
        const holds = other === undefined ? "nothing that is certain" : names.value(other);
        const older = holds === names.value(vreg) ? "another value of " : "";
        throw new AllocationError(
          `operand ${operand - first} is in ${place}, but ${names.value(vreg)} is not: ${place} holds ${older}${holds}`,
          inst,
        );
      }
    }
  }

  private crossEdge(state: State, block: number, edge: number): State {
    const { func, liveAt } = this;
    const { liveIn } = this.liveness;
    const target = func.successor(block, edge);
    const crossing = ++this.crossings;
    for (let entry = liveIn.first(target); entry !== NONE; entry = liveIn.next(entry)) {
      liveAt[liveIn.item(entry)] = crossing;
    }
    const paramsOfArg = new Map<VReg, VReg[]>();
    for (let index = 0; index < func.paramCount(target); index++) {
      const arg = func.edgeArg(block, edge, index);
      const params = paramsOfArg.get(arg) ?? [];
      params.push(func.param(target, index));
      paramsOfArg.set(arg, params);
    }

    const result: State = new Map();
    for (const [location, vregs] of state) {
      let held = vregs.filter((vreg) => liveAt[vreg] === crossing);
      for (const vreg of vregs) {
        const params = paramsOfArg.get(vreg);
        if (params !== undefined) held = held.concat(params);
      }
      if (held.length > 0) result.set(location, held);
    }
    return result;
  }

  /** Narrows a block's entry state to what one more path agrees with, and says whether that changed it. */
  private merge(block: number, incoming: State): boolean {
    const known = this.entryStates.get(block);
    if (known === undefined) {
      this.entryStates.set(block, incoming);
      return true;
    }
    let changed = false;
    for (const [location, vregs] of known) {
      const agreed = vregs.filter((vreg) => incoming.get(location)?.includes(vreg));
      if (agreed.length === vregs.length) continue;
      known.set(location, agreed);
      changed = true;
    }
    return changed;
  }
}
