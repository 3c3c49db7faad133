/**
 * Gives edges their own copy of the block that they lead to, for jump threading and loop rotation.
 *
 * A value of such a block then has several definitions. So each that another block uses is first put through a stack
 * slot, after which a copy needs no care, and promoting those slots restores SSA form.
 */
import { EMPTY_TABLE, filled, IntList } from "@rucc/base/internal";
import { type Block, Builder, type Edge, type Func, type Inst, NO_BLOCK, NO_INST, NO_VALUE } from "@rucc/ir";
import { type Value } from "@rucc/ir";
import { mapUses } from "@rucc/ir/internal";
import type { ControlFlow } from "../analysis/control-flow.ts";
import { isPromotableType } from "../promote/pieces.ts";
import type { Promoter } from "../promote/promoter.ts";
import type { Copier } from "./copier.ts";

export const EVERY_EDGE = -1 as Edge;

enum Request {
  Source,
  Edge,
  Block,
  Exit,
  Stride,
}

export class Duplicator {
  private readonly flow: ControlFlow;
  private readonly copier: Copier;
  private readonly promoter: Promoter;
  private readonly requests = new IntList();
  private isCopied = EMPTY_TABLE;
  /** By value, the slot that it goes through. */
  private slots = EMPTY_TABLE;

  constructor(flow: ControlFlow, copier: Copier, promoter: Promoter) {
    this.flow = flow;
    this.copier = copier;
    this.promoter = promoter;
  }

  /** Whether each value of the block could be promoted again. */
  canCopy(func: Func, block: Block): boolean {
    for (let param = func.firstParam(block); param !== NO_VALUE; param = func.nextParam(param)) {
      if (!isPromotableType(func.type(param))) return false;
    }
    for (let inst = func.firstInst(block); inst !== NO_INST; inst = func.nextInst(inst)) {
      for (let index = 0; index < func.resultCount(inst); index++) {
        if (!isPromotableType(func.type(func.result(inst, index)))) return false;
      }
    }
    return true;
  }

  /** Asks for a copy of the block on one edge into it. The copy leaves by `exit` alone, unless that is EVERY_EDGE. */
  request(func: Func, block: Block, predecessor: number, exit: Edge): void {
    const { requests, flow } = this;
    requests.push(flow.predecessors.block(block, predecessor));
    requests.push(flow.edgeInto(func, block, predecessor));
    requests.push(block);
    requests.push(exit);
  }

  /** Makes the copies that were asked for, and says whether there were any. */
  commit(func: Func): boolean {
    const { requests, copier } = this;
    if (requests.length === 0) return false;
    const firstSlot = func.slots.length;
    this.isCopied = filled(this.isCopied, func.blockCount, 0);
    for (let at = 0; at < requests.length; at += Request.Stride) this.isCopied[requests.get(at + Request.Block)] = 1;
    this.demote(func);

    copier.begin(func, func);
    // Later blocks first, so that the copy of an earlier one inherits the edges that were redirected.
    for (let at = requests.length - Request.Stride; at >= 0; at -= Request.Stride) {
      const exit = requests.get(at + Request.Exit) as Edge;
      const source = requests.get(at + Request.Source) as Block;
      const block = requests.get(at + Request.Block) as Block;
      const copy = copier.copyBlock(block, source, exit === EVERY_EDGE ? undefined : exit);
      func.setEdgeTarget(requests.get(at + Request.Edge) as Edge, copy);
    }
    requests.clear();
    this.flow.invalidate();
    this.promoter.run(func, firstSlot);
    return true;
  }

  private demote(func: Func): void {
    const builder = new Builder(func);
    this.slots = filled(this.slots, func.nodeCount, NO_VALUE);
    mapUses(func, (value, user) =>
      this.crosses(func, value, func.blockOf(user)) ? this.reload(builder, value, user) : value,
    );
  }

  private crosses(func: Func, value: Value, user: Block): boolean {
    const home = func.blockOf(value);
    return home !== user && home !== NO_BLOCK && this.isCopied[home] !== 0;
  }

  private reload(builder: Builder, value: Value, user: Inst): Value {
    const { func } = builder;
    const type = func.type(value);
    if (this.slots[value] === NO_VALUE) {
      builder.moveBefore(func.lastInst(func.blockOf(value)));
      builder.store(value, (this.slots[value] = builder.slotFor(type)));
    }
    builder.moveBefore(user);
    return builder.load(type, this.slots[value] as Value);
  }
}
