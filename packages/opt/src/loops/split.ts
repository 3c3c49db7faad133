/**
 * The `split-loops` pass: runs all the turns that it can in a copy of the loop that has none of its counted exits, and so
 * no bounds checks. A short loop's copy holds several turns at a time.
 */
import { Builder, type Func, type Inst, IntCond, Opcode, Type, type Value } from "@rucc/ir";
import { sizeOf, Trait, VECTOR_BYTES } from "@rucc/ir/internal";
import { isPlainAccess, typeOfAccess } from "../analysis/aliases.ts";
import type { LoopContext } from "./context.ts";
import { CountedLoop } from "./counted.ts";
import type { LoopEditor } from "./editor.ts";
import type { Loop } from "./loop.ts";

/** The most that a copy may cost if it saves checks, and that all the turns of an unrolled one may. */
const BUDGET = 80;
const UNROLLED_BUDGET = 20;
const MAX_FACTOR = 4;

export function splitLoops(func: Func, context: LoopContext): boolean {
  return context.transform(
    func,
    (loop) => {
      if (context.finished.has(loop.header) || loop.cost > BUDGET || context.isRare(loop)) return undefined;
      const counted = new CountedLoop(loop, context.aliases);
      const { exits, recurrences, latchExit } = counted;
      const counter = exits
        .flatMap(({ branch, bounds }) => (loop.runsEveryTurn(func.blockOf(branch)) ? bounds : []))
        .find(({ value }) => !recurrences.isInvariant(value));
      if (counter === undefined || !counted.canCheck() || loop.insts.some((inst) => func.opcode(inst) === Opcode.Call))
        return undefined;
      // Whoever wrote it with vectors or copies has unrolled it as far as they wanted.
      const isWide = loop.insts.some(
        (inst) =>
          func.is(inst, Trait.Bulk) || (isPlainAccess(func, inst) && sizeOf(typeOfAccess(func, inst)) >= VECTOR_BYTES),
      );
      const isStraight = !isWide && !counted.hasOtherExits && loop.blocks.every((block) => loop.runsEveryTurn(block));
      const cost = loop.cost - 2 * exits.length;
      let factor = 1;
      while (
        isStraight &&
        latchExit !== undefined &&
        factor < MAX_FACTOR &&
        2 * factor * Math.max(cost, 1) <= UNROLLED_BUDGET
      )
        factor *= 2;
      if (factor === 1 && exits.filter(({ branch }) => isCheck(loop, branch)).length === 0) return undefined;
      return (editor) => {
        split(counted, editor, factor, counter.value);
        return true;
      };
    },
    true,
  );
}

/** Whether the program ends if it leaves here. Any other exit may well be taken within a few turns. */
function isCheck(loop: Loop, branch: Inst): boolean {
  const { func } = loop;
  const [exit] = loop.exitsOf(func.blockOf(branch));
  const last = func.lastInst(func.edgeTarget(exit));
  return func.edgeCount(last) === 0 && func.opcode(last) !== Opcode.Return;
}

/** `counter` is affine, and does not wrap within the turns that are counted. */
function split(counted: CountedLoop, editor: LoopEditor, factor: number, counter: Value): void {
  const { loop, recurrences } = counted;
  const { func, header } = loop;
  const builder = new Builder(func);
  editor.usedAfter(loop);
  const start = counted.createBlock();
  builder.moveBefore(func.lastInst(loop.latch));
  builder.moveTo(start);
  const { turns } = counted.guard(builder, factor, false, []);
  const lastTurn = builder.binary(
    Opcode.Add,
    builder.binary(Opcode.And, turns, builder.int(Type.I64, -factor)),
    builder.int(Type.I64, -1),
  );
  const goal = recurrences.on(builder, lastTurn)(counter);

  const copies = Array.from({ length: factor }, () => editor.copy(loop, recurrences.pinned));
  const [first, last] = [copies[0].block(header), copies[factor - 1]];
  builder.jump({ block: first, args: func.edgeArgs(loop.entry) });
  const args = func.edgeArgs(last.back);
  const end = counted.createBlock();
  for (const [index, copy] of copies.entries()) {
    func.setEdgeTarget(copy.back, copy === last ? end : copies[index + 1].block(header));
    for (const { branch, stays } of counted.exits) {
      const own = func.lastInst(copy.block(func.blockOf(branch)));
      func.keepOnlyEdge(own, func.edge(own, stays));
    }
  }
  func.resizeEdgeArgs(last.back, 0);
  builder.moveTo(end);
  builder.brIf(builder.icmp(IntCond.Ne, last.of(counter), goal), { block: first, args }, { block: header, args });
  counted.enterAt(start);
}
