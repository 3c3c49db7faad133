/**
 * Turns each switch into compares and jump tables: a binary search over the sorted cases, which stops at a run that is
 * short enough to test one by one or dense enough for a table.
 *
 * Afterwards a `switch` means a jump table. Its operand is an i64 that is at most its last case, its cases are sorted,
 * and the gaps between them go to its default.
 */
import { bitsOf, type Block, type Inst, IntCond, NO_BLOCK, Opcode, type SwitchCase, Type, type Value } from "@rucc/ir";
import type { Expander } from "./expander.ts";

const MIN_TABLE_CASES = 4;
/** How many entries a table may have for each case in it. */
const MAX_ENTRIES_PER_CASE = 10n;

export function expandSwitches(b: Expander): void {
  const { func } = b;
  // Backward, so that the tables made here are not met again.
  for (let block = func.lastBlock; block !== NO_BLOCK; block = func.prevBlock(block)) {
    const inst = func.lastInst(block);
    if (func.opcode(inst) === Opcode.Switch) new SwitchExpansion(b, inst).run();
  }
}

class SwitchExpansion {
  private readonly b: Expander;
  private readonly operand: Value;
  private readonly type: Type;
  /** In signed order, which keeps a run such as -1, 0, 1 together. */
  private readonly cases: SwitchCase[];
  /** For each edge, a block without parameters that leads where it did. */
  private readonly targets: Block[] = [];
  /** Whether a value that is none of the cases is allowed. */
  private readonly hasDefault: boolean;

  constructor(b: Expander, inst: Inst) {
    const { func } = b;
    const block = func.blockOf(inst);
    this.b = b;
    this.operand = func.arg(inst, 0);
    this.type = func.type(this.operand);
    this.cases = func.cases(inst).map(({ value, edge }) => ({ value: BigInt.asIntN(bitsOf(this.type), value), edge }));
    this.cases.sort((left, right) => (left.value < right.value ? -1 : 1));
    this.hasDefault = func.opcode(func.firstInst(func.successor(block, 0))) !== Opcode.Unreachable;

    b.moveBefore(inst);
    for (let index = 0; index < func.edgeCount(inst); index++) {
      const edge = func.edge(inst, index);
      const target = func.edgeTarget(edge);
      const passesArguments = func.edgeArgCount(edge) > 0;
      this.targets.push(passesArguments ? b.blockAfter() : target);
      if (!passesArguments) continue;
      b.moveTo(this.targets[index]);
      b.jump({ block: target, args: func.edgeArgs(edge) });
    }
    func.removeInst(inst);
    b.moveTo(block);
  }

  run(): void {
    this.search(0, this.cases.length);
  }

  private search(start: number, end: number): void {
    const { b, cases } = this;
    const count = end - start;
    if (count < MIN_TABLE_CASES) {
      this.chain(start, end);
    } else if (cases[end - 1].value - cases[start].value < BigInt(count) * MAX_ENTRIES_PER_CASE) {
      this.table(start, end);
    } else {
      const middle = start + (count >> 1);
      const above = b.blockAfter();
      const below = b.blockAfter();
      b.brIf(this.compare(IntCond.Slt, this.operand, cases[middle].value), below, above);
      b.moveTo(below);
      this.search(start, middle);
      b.moveTo(above);
      this.search(middle, end);
    }
  }

  private chain(start: number, end: number): void {
    const { b, targets } = this;
    if (start === end) b.jump(targets[0]);
    for (let index = start; index < end; index++) {
      const { value, edge } = this.cases[index];
      const next = index === end - 1 ? targets[0] : b.blockAfter();
      b.brIf(this.compare(IntCond.Eq, this.operand, value), targets[edge], next);
      b.moveTo(next);
    }
  }

  private table(start: number, end: number): void {
    const { b, type } = this;
    const low = this.cases[start].value;
    const index = low === 0n ? this.operand : b.withConstant(Opcode.Sub, this.operand, low);
    if (this.hasDefault) {
      const inRange = b.blockAfter();
      b.brIf(this.compare(IntCond.Ugt, index, this.cases[end - 1].value - low), this.targets[0], inRange);
      b.moveTo(inRange);
    }

    const edges = new Map([[this.targets[0], 0]]);
    const cases = this.cases.slice(start, end).map(({ value, edge }) => {
      const renumbered = edges.get(this.targets[edge]) ?? edges.size;
      edges.set(this.targets[edge], renumbered);
      return { value: value - low, edge: renumbered };
    });
    const word = type === Type.I64 ? index : b.convert(type < Type.I64 ? Opcode.ZExt : Opcode.Trunc, Type.I64, index);
    b.switch(word, [...edges.keys()], cases);
  }

  private compare(cond: IntCond, value: Value, constant: bigint): Value {
    return this.b.icmp(cond, value, this.b.int(this.type, constant));
  }
}
