import type { Block, MachineFunc } from "@rucc/mir";
import { Flow } from "@rucc/target/internal";

/** Where the jump at the end of a block goes, if it needs one: a jump, or a branch that is not taken, may fall through. */
export function trailingJump(func: MachineFunc, block: Block): Block | undefined {
  const { flow } = func.form(func.lastInst(block));
  if (flow !== Flow.Jump && flow !== Flow.Branch) return undefined;
  const target = func.successor(block, flow === Flow.Jump ? 0 : 1);
  return target === func.nextBlock(block) ? undefined : target;
}
