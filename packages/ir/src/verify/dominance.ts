/** Checks that every definition dominates its uses, in a function whose blocks and operands are known to be sound. */
import type { Interner } from "@rucc/base";
import { Dominators, EMPTY_TABLE, filled } from "@rucc/base/internal";
import type { Func } from "../func.ts";
import { type Block, type Inst, NO_BLOCK, NO_INST, type Value } from "../nodes.ts";
import { Opcode } from "../opcode.ts";
import { Reporter } from "../reporter.ts";

/** One object serves many functions. */
export class DominanceVerifier {
  private readonly names: Interner;
  private readonly dominators = new Dominators<Block>();
  /** Many functions use nothing across blocks but what the entry defines, and need no tree. */
  private hasTree = false;
  /** By instruction, whether the walk has passed it. */
  private passed = EMPTY_TABLE;

  constructor(names: Interner) {
    this.names = names;
  }

  run(func: Func): void {
    this.hasTree = false;
    this.passed = filled(this.passed, func.nodeCount, 0);
    for (let block = func.entry; block !== NO_BLOCK; block = func.nextBlock(block)) {
      for (let inst = func.firstInst(block); inst !== NO_INST; inst = func.nextInst(inst)) {
        for (let index = func.argCount(inst) - 1; index >= 0; index--)
          this.use(func, func.arg(inst, index), inst, block);
        this.passed[inst] = 1;
      }
      const terminator = func.lastInst(block);
      for (let index = func.edgeCount(terminator) - 1; index >= 0; index--) {
        const edge = func.edge(terminator, index);
        for (let arg = func.edgeArgCount(edge) - 1; arg >= 0; arg--)
          this.use(func, func.edgeArg(edge, arg), terminator, block);
      }
    }
  }

  private use(func: Func, value: Value, user: Inst, block: Block): void {
    const home = func.blockOf(value);
    if (home === block) {
      if (this.passed[value] === 0) this.checkOrder(func, value, user, block);
    } else if (home !== NO_BLOCK && home !== func.entry && !this.tree(func).dominates(home, block)) {
      this.fail(func, value, user, "is not defined on every path to this use; pass it as a block argument");
    }
  }

  private checkOrder(func: Func, value: Value, user: Inst, block: Block): void {
    if (func.opcode(value) === Opcode.Param || this.passed[func.definition(value)] !== 0) return;
    if (this.tree(func).search.isReachable(block)) {
      this.fail(func, value, user, "is used before it is defined; move its definition up");
    }
  }

  private tree(func: Func): Dominators<Block> {
    if (!this.hasTree) this.dominators.run(func);
    this.hasTree = true;
    return this.dominators;
  }

  private fail(func: Func, value: Value, user: Inst, fault: string): never {
    const report = new Reporter(func, this.names);
    throw report.error(user, `${report.value(value)} ${fault}`);
  }
}
