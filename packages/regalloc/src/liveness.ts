/**
 * The values that are live into each block.
 *
 * From each use it walks up the graph until it meets the definition, one value at a time, so the work is the size of
 * the answer and there is no blocks-by-values table. A block's own parameters are not live into it.
 */
import { EMPTY_TABLE, filled, IntList, isDef, type Predecessors } from "@rucc/base/internal";
import { type AllocFunction, NONE, type VReg } from "./function.ts";

/** In rewritten code, a recomputed value is defined in many places. It is taken to be live above them all. */
const REPEATED = -2;

/** Many short lists of integers, chained through one table. Each is read newest first. */
class Chains {
  private heads = EMPTY_TABLE;
  private readonly items = new IntList();
  private readonly links = new IntList();

  reset(count: number): void {
    this.heads = filled(this.heads, count, NONE);
    this.items.clear();
    this.links.clear();
  }

  /** Adds an item unless it is the list's newest, and says whether it did. */
  add(list: number, item: number): boolean {
    const head = this.heads[list];
    if (head !== NONE && this.items.get(head) === item) return false;
    this.heads[list] = this.items.length;
    this.items.push(item);
    this.links.push(head);
    return true;
  }

  first(list: number): number {
    return this.heads[list];
  }

  next(entry: number): number {
    return this.links.get(entry);
  }

  item(entry: number): number {
    return this.items.get(entry);
  }
}

export class Liveness {
  /** By block, the values live into it. */
  readonly liveIn = new Chains();

  /** By value, the blocks that use it. */
  private readonly users = new Chains();
  private definedIn = EMPTY_TABLE;
  private readonly pending = new IntList();

  run(func: AllocFunction, predecessors: Predecessors): this {
    this.liveIn.reset(func.blockCount);
    this.users.reset(func.vregCount);
    this.definedIn = filled(this.definedIn, func.vregCount, NONE);
    for (let block = func.entry; block !== NONE; block = func.nextBlock(block)) this.scanBlock(func, block);
    for (let vreg = 0; vreg < func.vregCount; vreg++) this.walkUp(vreg, predecessors);
    return this;
  }

  private scanBlock(func: AllocFunction, block: number): void {
    for (let index = 0; index < func.paramCount(block); index++) this.definedIn[func.param(block, index)] = block;
    for (let inst = func.firstInst(block); inst !== NONE; inst = func.nextInst(inst)) {
      const first = func.firstOperand(inst);
      for (let operand = first; operand < first + func.operandCount(inst); operand++) {
        const vreg = func.vreg(operand);
        if (vreg === NONE) continue;
        if (isDef(func.constraint(operand))) this.definedIn[vreg] = this.definedIn[vreg] === NONE ? block : REPEATED;
        else this.noteUse(vreg, block);
      }
    }
    for (let edge = 0; edge < func.successorCount(block); edge++) {
      const count = func.paramCount(func.successor(block, edge));
      for (let index = 0; index < count; index++) this.noteUse(func.edgeArg(block, edge, index), block);
    }
  }

  private noteUse(vreg: VReg, block: number): void {
    if (this.definedIn[vreg] !== block) this.users.add(vreg, block);
  }

  private walkUp(vreg: VReg, predecessors: Predecessors): void {
    const { pending, users } = this;
    for (let entry = users.first(vreg); entry !== NONE; entry = users.next(entry)) pending.push(users.item(entry));
    while (pending.length > 0) {
      const block = pending.pop();
      if (block === this.definedIn[vreg] || !this.liveIn.add(block, vreg)) continue;
      for (let index = 0; index < predecessors.count(block); index++) pending.push(predecessors.block(block, index));
    }
  }
}
