/**
 * Copies loops, and mends SSA form afterwards.
 *
 * A value that is used after its loop then has several definitions. Each is stored to a slot, every use outside the loop
 * loads from that, and promotion does the rest.
 */
import { type Block, Builder, type Edge, type Func, type Inst, NO_INST, Opcode, type Value } from "@rucc/ir";
import { mapUses, Trait } from "@rucc/ir/internal";
import type { ControlFlow } from "../analysis/control-flow.ts";
import { edgesOf, setEdgeArgs } from "../edit/blocks.ts";
import type { Promoter } from "../promote/promoter.ts";
import type { Loop } from "./loop.ts";

export class LoopCopy {
  readonly values = new Map<Value, Value>();
  readonly blocks = new Map<Block, Block>();
  /** It still leads to the header of the original. */
  back!: Edge;

  of(value: Value): Value {
    return this.values.get(value) ?? value;
  }

  block(original: Block): Block {
    return this.blocks.get(original) as Block;
  }
}

export class LoopEditor {
  private readonly func: Func;
  private readonly flow: ControlFlow;
  private readonly promoter: Promoter;
  private readonly loopOf = new Map<Block, Loop>();
  private liveOuts: Map<Loop, Set<Value>> | undefined = undefined;
  private readonly redefinitions = new Map<Value, [copy: Value, Block][]>();

  constructor(func: Func, flow: ControlFlow, promoter: Promoter, loops: readonly Loop[]) {
    this.func = func;
    this.flow = flow;
    this.promoter = promoter;
    for (const loop of loops) for (const block of loop.blocks) this.loopOf.set(block, loop);
  }

  /** The values of a loop that other blocks use. It must first be asked while every block has its terminator. */
  usedAfter(loop: Loop): ReadonlySet<Value> {
    if (this.liveOuts === undefined) {
      const all = (this.liveOuts = new Map<Loop, Set<Value>>());
      mapUses(this.func, (value, user) => {
        const home = this.loopLeftBy(value, user);
        if (home !== undefined) all.set(home, (all.get(home) ?? new Set()).add(value));
        return value;
      });
    }
    return this.liveOuts.get(loop) ?? new Set();
  }

  /** Says that from the end of `block` on, `copy` stands for a value of a loop. */
  redefine(value: Value, copy: Value, block: Block): void {
    const all = this.redefinitions.get(value) ?? [];
    all.push([copy, block]);
    this.redefinitions.set(value, all);
  }

  /** Places a copy of the loop in front of it. An instruction in `given` is not copied, and that value is used for it. */
  copy(loop: Loop, given: ReadonlyMap<Value, Value> = new Map()): LoopCopy {
    const { func } = this;
    const liveOuts = this.usedAfter(loop);
    const copy = new LoopCopy();
    for (const block of loop.blocks) {
      const made = func.createBlock();
      func.placeBlock(made, func.prevBlock(loop.header));
      copy.blocks.set(block, made);
      for (const param of func.params(block)) copy.values.set(param, func.appendParam(made, func.type(param)));
    }
    for (const inst of loop.insts) {
      const known = given.get(func.result(inst));
      if (known === undefined) this.copyInst(loop, inst, copy);
      else copy.values.set(func.result(inst), known);
    }
    for (const value of liveOuts) this.redefine(value, copy.of(value), copy.block(func.blockOf(value)));
    return copy;
  }

  commit(): void {
    const { func, redefinitions } = this;
    const builder = new Builder(func);
    const firstSlot = func.slots.length;
    const slots = new Map([...redefinitions.keys()].map((value) => [value, builder.slotFor(func.type(value))]));
    // A copy may itself be a value of an earlier loop, so the stores are there before the uses are looked at.
    for (const [value, all] of redefinitions) {
      for (const [copy, block] of [[value, func.blockOf(value)] as const, ...all]) {
        builder.moveBefore(func.lastInst(block));
        builder.store(copy, slots.get(value) as Value);
      }
    }
    if (slots.size > 0) {
      mapUses(func, (value, user) => {
        if (!slots.has(value) || this.loopLeftBy(value, user) === undefined) return value;
        builder.moveBefore(user);
        return builder.load(func.type(value), slots.get(value) as Value);
      });
    }
    this.flow.invalidate();
    this.flow.update(func);
    this.promoter.run(func, firstSlot);
  }

  private loopLeftBy(value: Value, user: Inst): Loop | undefined {
    const home = this.func.blockOf(value);
    const loop = home === this.func.blockOf(user) ? undefined : this.loopOf.get(home);
    return loop?.contains(this.func.blockOf(user)) === false ? loop : undefined;
  }

  private copyInst(loop: Loop, inst: Inst, copy: LoopCopy): void {
    const { func } = this;
    const made = func.createInst(func.opcode(inst), func.type(inst), func.argCount(inst));
    copy.values.set(func.result(inst), func.result(made));
    for (let index = 1; index < func.resultCount(inst); index++)
      copy.values.set(func.result(inst, index), func.addResult(made, func.type(func.result(inst, index))));
    func.insertInst(made, copy.block(func.blockOf(inst)), NO_INST);
    func.setPosition(made, func.position(inst));
    for (let index = 0; index < func.argCount(inst); index++) func.setArg(made, index, copy.of(func.arg(inst, index)));
    if (!func.is(inst, Trait.Terminator)) {
      func.setImmediates(made, func.immediateA(inst), func.immediateB(inst));
      return;
    }
    for (const edge of edgesOf(func, inst)) {
      const target = func.edgeTarget(edge);
      const own = func.addEdge(made, edge === loop.back ? target : (copy.blocks.get(target) ?? target));
      if (edge === loop.back) copy.back = own;
      func.setEdgeWeight(own, func.edgeWeight(edge));
      setEdgeArgs(
        func,
        own,
        func.edgeArgs(edge).map((arg) => copy.of(arg)),
      );
    }
    if (func.opcode(inst) === Opcode.Switch) func.setCases(made, func.cases(inst));
  }
}
