/**
 * Gives the edges of computed gotos a place for their moves.
 *
 * Such an edge cannot be split after the fact, because the jump goes to an address held in data. So each label moves to
 * a landing block that exactly one `br_indirect` reaches. Branches with the same targets share one dispatch block,
 * which changes no dominator; a branch to a label that another group has claimed compares the address instead.
 */
import { DepthFirst } from "@rucc/base/internal";
import { type Block, type Edge, type Inst, IntCond, NO_BLOCK, Opcode, Type, type Value } from "@rucc/ir";
import type { Rewriter } from "../context/rewriter.ts";
import { emptyDeadBlocks } from "./dead-blocks.ts";

export function expandIndirectBranches(b: Rewriter): void {
  const { func } = b;
  if (func.labels.size === 0) return;
  // A switch may have cut a branch off. Any landing blocks that it claimed would go when it did.
  emptyDeadBlocks(b, new DepthFirst<Block>());
  const labels = new Map(func.labels);
  const groups = groupByTargets(b);
  for (const branches of groups) {
    const { address, targets } = merge(b, branches);
    const landings: Block[] = [];
    for (const [block, args] of targets) {
      const label = labels.get(block);
      if (label === undefined) throw new Error("the target of a computed goto has no label");
      const dispatch = b.block;
      if (func.labels.delete(block)) {
        b.moveTo(func.prevBlock(block));
        b.moveTo(b.blockAfter());
        // Addresses can be told apart only if each landing block takes some bytes, which any instruction ensures.
        if (groups.length > 1) b.inst(Opcode.Prefetch, Type.Void, [b.address(label)]);
        b.jump({ block, args });
        func.labels.set(b.block, label);
        landings.push(b.block);
        b.moveTo(dispatch);
      } else {
        const next = b.blockAfter();
        b.brIf(b.icmp(IntCond.Eq, address, b.address(label)), { block, args }, next);
        b.moveTo(next);
      }
    }
    b.brIndirect(address, landings);
  }
}

function groupByTargets(b: Rewriter): Inst[][] {
  const { func } = b;
  const groups = new Map<string, Inst[]>();
  for (let block = func.entry; block !== NO_BLOCK; block = func.nextBlock(block)) {
    const inst = func.lastInst(block);
    if (func.opcode(inst) !== Opcode.BrIndirect) continue;
    const key = [...edgesByTarget(b, inst).keys()].sort((left, right) => left - right).join();
    const group = groups.get(key) ?? [];
    group.push(inst);
    groups.set(key, group);
  }
  return [...groups.values()];
}

function edgesByTarget({ func }: Rewriter, branch: Inst): Map<Block, Edge> {
  const edges = Array.from({ length: func.edgeCount(branch) }, (_, index) => func.edge(branch, index));
  return new Map(edges.map((edge) => [func.edgeTarget(edge), edge]));
}

/** Removes the branches, and leaves the builder in the open block that they now all reach. */
function merge(b: Rewriter, branches: readonly Inst[]): { address: Value; targets: Map<Block, Value[]> } {
  const { func } = b;
  const order = [...edgesByTarget(b, branches[0]).keys()];
  const rows = branches.map((branch) => {
    const edges = edgesByTarget(b, branch);
    return [func.arg(branch, 0), ...order.flatMap((target) => func.edgeArgs(edges.get(target) as Edge))];
  });
  const dispatch = branches.length === 1 ? NO_BLOCK : b.createBlock();
  // Targets that are always passed the same value share a parameter, or every goto would copy it once for each of them.
  const params = new Map<string, Value>();
  const columns: number[] = [];
  const values = rows[0].map((value, column) => {
    if (dispatch === NO_BLOCK) return value;
    const key = rows.map((row) => row[column]).join();
    if (!params.has(key)) {
      params.set(key, func.appendParam(dispatch, func.type(value)));
      columns.push(column);
    }
    return params.get(key) as Value;
  });
  branches.forEach((branch, index) => {
    b.moveBefore(branch);
    b.moveTo(func.blockOf(branch));
    func.removeInst(branch);
    if (dispatch !== NO_BLOCK) b.jump({ block: dispatch, args: columns.map((column) => rows[index][column]) });
  });
  if (dispatch !== NO_BLOCK) b.moveTo(dispatch);
  let taken = 1;
  const targets = new Map(order.map((target) => [target, values.slice(taken, (taken += func.paramCount(target)))]));
  return { address: values[0], targets };
}
