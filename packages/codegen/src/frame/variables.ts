/**
 * The `variables` pass: where each variable of the source is in the finished code, for a debugger. It changes nothing.
 *
 * One in a slot is always there. One that is a virtual register is followed through the moves, as the allocation checker
 * does: a location holds a value where every path agrees that it does. So a debugger may be told too little, but nothing
 * false.
 */
import { classOfReg, DepthFirst, isDef, maskOfReg } from "@rucc/base/internal";
import type { Block, Inst, MachineFunc, VReg } from "@rucc/mir";
import { AddressKind, NO_BLOCK, NO_INST, NO_REG, Role, type Span, type Whereabouts } from "@rucc/mir/internal";
import type { PhysReg } from "@rucc/target";
import { Flow } from "@rucc/target/internal";
import type { TargetFrame } from "../backend.ts";
import type { Frame } from "./frame.ts";

/** Any more are said to be optimised out, which keeps the pass linear. */
const MAX_FOLLOWED = 32;
/** No store is wider than a pair of vectors. */
const MAX_STORE = 32;

/** A register, or a displacement in the frame as a string. */
type Location = PhysReg | `${number}`;
type State = Map<Location, VReg>;

export function locateVariables(func: MachineFunc, frame: Frame, target: TargetFrame): void {
  const vregs = func.declarations.flatMap(({ holder }) => (holder && "vreg" in holder ? holder.vreg : []));
  const spans = new Follower(func, frame, target, new Set(vregs.slice(0, MAX_FOLLOWED))).run();
  const inFrame = (depth: number): Whereabouts => ({ reg: frame.base, displacement: frame.baseDepth - depth });
  for (const { position, holder } of func.declarations) {
    let places: Whereabouts | Span[] = [];
    if (holder?.kind === "slot") {
      const isRealigned = holder.align > func.slots[holder.slot].align;
      places = { ...inFrame(frame.slotDepth(holder.slot)), align: isRealigned ? holder.align : 1 };
    } else if (holder?.kind === "incoming") places = inFrame(-holder.offset);
    else if (holder !== undefined) {
      const isAddress = holder.kind === "address";
      places = (spans.get(holder.vreg) ?? []).map((span) => ({ ...span, where: { ...span.where, isAddress } }));
    }
    func.variables.push({ position, places });
  }
}

class Follower {
  private readonly func: MachineFunc;
  private readonly frame: Frame;
  private readonly target: TargetFrame;
  private readonly followed: ReadonlySet<VReg>;

  constructor(func: MachineFunc, frame: Frame, target: TargetFrame, followed: ReadonlySet<VReg>) {
    this.func = func;
    this.frame = frame;
    this.target = target;
    this.followed = followed;
  }

  run(): Map<VReg, Span[]> {
    const { func } = this;
    const spans = new Map([...this.followed].map((vreg): [VReg, Span[]] => [vreg, []]));
    // Copies of a computed goto list no successors, and a second return has no edge.
    if (spans.size === 0 || func.labels.size > 0 || func.returnsTwice) return spans;
    const entryStates = this.solve();
    const open = new Map<VReg, readonly [Location, Inst]>();
    const advance = (state: State, inst: Inst): void => {
      for (const [vreg, [location, from]] of open) {
        if (state.get(location) === vreg) continue;
        const where =
          typeof location === "number" ? { reg: location } : { reg: this.frame.base, displacement: Number(location) };
        spans.get(vreg)?.push({ from, to: inst, where });
        open.delete(vreg);
      }
      for (const [location, vreg] of state) if (!open.has(vreg)) open.set(vreg, [location, inst]);
    };
    for (let block = func.entry; block !== NO_BLOCK; block = func.nextBlock(block))
      this.runBlock(block, new Map(entryStates.get(block)), advance);
    advance(new Map(), NO_INST);
    return spans;
  }

  private solve(): Map<Block, State> {
    const { func } = this;
    const { postorder } = new DepthFirst<Block>().run(func);
    const states = new Map<Block, State>([[func.entry, new Map()]]);
    for (const changed = new Set([func.entry]); changed.size > 0;) {
      for (let place = postorder.length - 1; place >= 0; place--) {
        const block = postorder.get(place);
        if (!changed.delete(block)) continue;
        const state = this.runBlock(block, new Map(states.get(block)));
        // A landing pad is entered from its call, and not from the end of that block.
        const isPadded = func.form(func.lastInst(block)).flow === Flow.Jump;
        for (let edge = 0; edge < func.successorCount(block); edge++) {
          const [target, given] = [
            func.successor(block, edge),
            isPadded && edge > 0 ? new Map<Location, VReg>() : state,
          ];
          const known = states.get(target);
          const agreed = new Map([...(known ?? given)].filter(([location, vreg]) => given.get(location) === vreg));
          if (agreed.size !== known?.size) changed.add(target);
          states.set(target, agreed);
        }
      }
    }
    return states;
  }

  /** `observe` sees what holds throughout each instruction, which for a call is what its caller's frame still has. */
  private runBlock(block: Block, state: State, observe?: (state: State, inst: Inst) => void): State {
    const { func } = this;
    for (let inst = func.firstInst(block); inst !== NO_INST; inst = func.nextInst(inst)) {
      const destroyed = func.form(inst).flow === Flow.Call ? func.destroyedBy(inst) : undefined;
      const isDestroyed = (reg: PhysReg): boolean => ((destroyed?.[classOfReg(reg)] ?? 0) & maskOfReg(reg)) !== 0;
      if (destroyed !== undefined) forget(state, (location) => typeof location === "number" && isDestroyed(location));
      if (func.role(inst) !== Role.Body) forget(state, (location) => typeof location === "string");
      observe?.(state, inst);
      this.step(state, inst);
    }
    return state;
  }

  private step(state: State, inst: Inst): void {
    const { func, target, frame } = this;
    const [form, first] = [func.form(inst), func.firstOperand(inst)];
    const isFixed = func.addressKind(inst) === AddressKind.Fixed;
    const isPlain = isFixed && func.baseReg(inst) === frame.base && func.scale(inst) === 0;
    const place: Location | undefined = isPlain ? `${func.displacement(inst)}` : undefined;
    const source = target.copy.includes(form) ? func.reg(first + 1) : target.load.includes(form) ? place : undefined;
    const moved = source === undefined ? undefined : state.get(source);
    if (isFixed && form.defCount === 0) {
      const isNear = (other: string): boolean => !isPlain || Math.abs(Number(other) - Number(place)) < MAX_STORE;
      const isExact = isPlain && target.store.includes(form);
      forget(state, (other) => typeof other === "string" && (isExact ? other === place : isNear(other)));
      // The program may store a copy in one of its own slots, and change it there.
      const stored = isExact && func.vreg(first) === NO_REG ? state.get(func.reg(first)) : undefined;
      if (stored !== undefined) state.set(place as Location, stored);
    }
    for (let operand = first; operand < first + func.operandCount(inst); operand++) {
      if (!isDef(func.constraint(operand))) continue;
      const vreg = this.followed.has(func.vreg(operand)) ? func.vreg(operand) : moved;
      if (func.reg(operand) === frame.base) forget(state, (other) => typeof other === "string");
      if (vreg === undefined) state.delete(func.reg(operand));
      else state.set(func.reg(operand), vreg);
    }
  }
}

function forget(state: State, isLost: (location: Location) => boolean): void {
  for (const location of state.keys()) if (isLost(location)) state.delete(location);
}
