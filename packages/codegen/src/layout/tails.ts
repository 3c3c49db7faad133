/**
 * Keeps one copy of the instructions that several blocks end with, where those blocks jump to the same place or all stop.
 *
 * Blocks are grouped by a hash of their successor and last instructions, and each is compared with a few earlier ones of
 * its group. It then jumps into the one that it shares most with, which is split there.
 */
import { type Block, type Inst, type MachineFunc } from "@rucc/mir";
import { AddressKind, MAX_FREQUENCY, NO_BLOCK, NO_INST, Role } from "@rucc/mir/internal";
import { type InstForm } from "@rucc/target";
import { Flow } from "@rucc/target/internal";

/** Fewer would not pay for the jump that sharing them may add. */
const MIN_LENGTH = 2;
const MAX_CANDIDATES = 4;

export class TailMerger {
  private readonly groups = new Map<number, Block[]>();
  private func!: MachineFunc;

  run(func: MachineFunc, jump: InstForm): void {
    this.func = func;
    if (this.groups.size > 0) this.groups.clear();
    for (let block = func.nextBlock(func.entry), next; block !== NO_BLOCK; block = next) {
      next = func.nextBlock(block);
      const { flow } = func.form(func.lastInst(block));
      // What is left of a block may be shared in turn with others that jump to the same tail.
      if ((flow === Flow.Jump || flow === Flow.Stop) && func.successorCount(block) < 2) while (this.share(block, jump));
    }
  }

  /** Says whether the block gave up its tail. If not, it becomes a candidate for later blocks. */
  private share(block: Block, jump: InstForm): boolean {
    const { func } = this;
    let hash = func.successorCount(block) === 0 ? NO_BLOCK : (func.successor(block, 0) as number);
    for (let count = 0, inst = func.lastInst(block); count < MIN_LENGTH; count++) {
      inst = func.prevInst(inst);
      if (inst === NO_INST) return false;
      hash = Math.imul(hash + this.hashOf(inst), 0x9e37_79b1) >> 2;
    }
    let group = this.groups.get(hash);
    if (group === undefined) this.groups.set(hash, (group = []));

    let best = NO_BLOCK;
    let length = MIN_LENGTH - 1;
    for (const candidate of group) {
      const shared = this.sharedLength(block, candidate);
      if (shared > length) [best, length] = [candidate, shared];
    }
    if (best === NO_BLOCK) {
      if (group.push(block) > MAX_CANDIDATES) group.shift();
      return false;
    }
    const tail = this.splitOff(best, length, jump);
    group[group.indexOf(best)] = tail;
    this.replaceTail(block, length, tail, jump);
    if (tail !== best) this.share(best, jump);
    return true;
  }

  /** How many instructions two blocks have in common before their terminators. */
  private sharedLength(block: Block, other: Block): number {
    const { func } = this;
    let left = func.lastInst(block);
    let right = func.lastInst(other);
    if (func.form(left) !== func.form(right)) return 0;
    if (func.successorCount(block) > 0 && func.successor(block, 0) !== func.successor(other, 0)) return 0;
    for (let length = 0; ; length++) {
      left = func.prevInst(left);
      right = func.prevInst(right);
      if (left === NO_INST || right === NO_INST || !this.areSame(left, right)) return length;
    }
  }

  /** Returns a block that is the last `length` instructions and the terminator. */
  private splitOff(block: Block, length: number, jump: InstForm): Block {
    const { func } = this;
    let first = func.lastInst(block);
    for (let count = 0; count < length; count++) first = func.prevInst(first);
    if (first === func.firstInst(block)) return block;
    const tail = func.createBlock();
    func.placeBlock(tail, block);
    func.setFrequency(tail, func.frequency(block));
    if (func.successorCount(block) > 0) func.addEdge(tail, func.successor(block, 0));
    for (let inst = first, next; inst !== NO_INST; inst = next) {
      next = func.nextInst(inst);
      func.removeInst(inst, block);
      func.insertInst(inst, tail);
    }
    this.endWithJump(block, tail, jump);
    return tail;
  }

  private replaceTail(block: Block, length: number, tail: Block, jump: InstForm): void {
    const { func } = this;
    for (let count = 0; count <= length; count++) func.removeInst(func.lastInst(block), block);
    func.setFrequency(tail, Math.min(func.frequency(tail) + func.frequency(block), MAX_FREQUENCY));
    this.endWithJump(block, tail, jump);
  }

  private endWithJump(block: Block, target: Block, jump: InstForm): void {
    const { func } = this;
    func.insertInst(func.createInst(jump), block);
    func.clearEdges(block);
    func.addEdge(block, target);
  }

  private hashOf(inst: Inst): number {
    const { func } = this;
    const { id, immediate } = func.form(inst);
    const register = func.operandCount(inst) === 0 ? 0 : func.reg(func.firstOperand(inst));
    const constant = immediate === undefined ? func.displacement(inst) : func.immediateLow(inst);
    return (id + (register << 10) + Math.imul(constant ^ this.referenceOf(inst), 0x1_0001)) | 0;
  }

  /** That of a Register address is a virtual register, which no longer means anything. */
  private referenceOf(inst: Inst): number {
    const { func } = this;
    const kind = func.addressKind(inst);
    return func.form(inst).hasSymbol || (kind !== AddressKind.None && kind !== AddressKind.Register)
      ? func.reference(inst)
      : 0;
  }

  private areSame(left: Inst, right: Inst): boolean {
    const { func } = this;
    const form = func.form(left);
    const count = func.operandCount(left);
    if (form !== func.form(right) || count !== func.operandCount(right)) return false;
    if (func.role(left) !== Role.Body || func.role(right) !== Role.Body) return false;
    if (func.collects(left) || func.collects(right)) return false;
    for (let index = 0; index < count; index++)
      if (func.reg(func.firstOperand(left) + index) !== func.reg(func.firstOperand(right) + index)) return false;
    if (form.immediate !== undefined) {
      if (func.immediateLow(left) !== func.immediateLow(right)) return false;
      if (func.immediateHigh(left) !== func.immediateHigh(right)) return false;
    }
    return (
      func.addressKind(left) === func.addressKind(right) &&
      this.referenceOf(left) === this.referenceOf(right) &&
      func.displacement(left) === func.displacement(right) &&
      func.scale(left) === func.scale(right) &&
      func.indexWidth(left) === func.indexWidth(right)
    );
  }
}
