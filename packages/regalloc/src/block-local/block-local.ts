/**
 * What the block-local allocators share: each block is scanned from the top, with no value in a register between
 * blocks. A value that crosses blocks is stored once, where it is defined, and block parameters live in slots.
 */
import { classOfReg } from "@rucc/base/internal";
import type { Allocation, Location } from "../allocation.ts";
import { type AllocFunction, type Environment, movesGoAtEnd, NONE, type VReg } from "../function.ts";
import { ParallelMoves } from "../parallel-moves.ts";
import { Scan } from "../scan/scan.ts";
import { Lookahead } from "./lookahead.ts";

export abstract class BlockLocalAllocator extends Scan {
  private readonly ahead = new Lookahead(this.advice);
  private readonly moves = new ParallelMoves();

  run(func: AllocFunction, environment: Environment): Allocation {
    this.begin(func, environment);
    this.ahead.run(func);
    this.moves.begin(this.allocation, environment);
    for (let block = func.entry; block !== NONE; block = func.nextBlock(block)) this.allocateBlock(block);
    return this.allocation;
  }

  private allocateBlock(block: number): void {
    const { func, predecessors } = this;
    if (func.paramCount(block) > 0 && !movesGoAtEnd(func, predecessors.block(block, 0))) {
      this.passArguments(predecessors.block(block, 0), predecessors.edge(block, 0), func.firstInst(block));
    }
    for (let inst = func.firstInst(block); inst !== NONE; inst = func.nextInst(inst)) this.allocateInst(inst);
    if (movesGoAtEnd(func, block)) this.passArguments(block, 0, func.lastInst(block));
    this.state.dropAll(this.environment);
  }

  private passArguments(block: number, edge: number, before: number): void {
    const { func, state, moves } = this;
    const target = func.successor(block, edge);
    const count = func.paramCount(target);
    if (count === 0) return;
    for (let index = 0; index < count; index++) {
      const param = func.param(target, index);
      const arg = func.edgeArg(block, edge, index);
      const regClass = func.classOf(param);
      if (this.ahead.isUsed(param))
        moves.add(state.source(arg, regClass), state.ownSlot(param, regClass), arg, regClass);
    }
    moves.resolve(before, this.environment.preferred);
  }

  protected isInMemory(vreg: VReg): boolean {
    return this.state.isStored(vreg) || this.ahead.isGlobal(vreg);
  }

  protected save(vreg: VReg): void {
    this.state.store(vreg);
  }

  protected slotOfDef(vreg: VReg, regClass: number): Location {
    return this.ahead.isGlobal(vreg) ? this.state.ownSlot(vreg, regClass) : this.state.slot(vreg, regClass);
  }

  protected settleDef(operand: number): void {
    const { state } = this;
    const vreg = this.func.vreg(operand);
    const reg = state.register(vreg);
    if (reg !== NONE && this.ahead.isGlobal(vreg)) state.move(vreg, reg, state.ownSlot(vreg, classOfReg(reg)));
    if (this.advice.dies(operand)) this.release(vreg);
  }

  protected release(vreg: VReg): void {
    const { state } = this;
    state.drop(vreg);
    if (state.isStored(vreg) && !this.ahead.isGlobal(vreg) && !this.func.returnsTwice) state.retireSlot(vreg);
  }
}
