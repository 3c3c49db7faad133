/** Where a catching call is inlined, every way out of the callee joins in one block, which takes all the call's results. */
import { type Block, type Builder, type Inst, Opcode, Type, type Value } from "@rucc/ir";
import { setEdgeArgs } from "../edit/blocks.ts";

/** The copy of the callee lies between `before` and `rest`. Its returns jump to `rest`, and `caught` are its calls. */
export function leadExceptionsTo(rest: Block, b: Builder, call: Inst, before: Block, caught: readonly Inst[]): void {
  const { func } = b;
  const ownCount = func.callSignature(call).results.length;
  const zeros = Array.from({ length: func.resultCount(call) }, (_, index) =>
    func.constantFromBits(func.type(func.result(call, index)), 0n),
  );
  const thrown = (what: readonly Value[]): Value[] => [...zeros.slice(0, ownCount), b.int(Type.I1, 1), ...what];
  for (let block = func.nextBlock(before); block !== rest; block = func.nextBlock(block)) {
    const last = func.lastInst(block);
    if (func.opcode(last) === Opcode.Throw) {
      b.moveBefore(last);
      b.jump({ block: rest, args: thrown([func.arg(last, 0)]) });
      func.removeInst(last);
    } else if (func.opcode(last) === Opcode.Jump && func.successor(block, 0) === rest) {
      setEdgeArgs(func, func.edge(last, 0), [...func.edgeArgs(func.edge(last, 0)), ...zeros.slice(ownCount)]);
    }
  }
  for (const inner of caught.toReversed()) {
    const threw = func.threw(inner);
    const next = func.splitBlock(func.nextInst(inner));
    const what = zeros.slice(ownCount + 1).map((_, index) => (threw + 1 + index) as Value);
    b.moveTo(func.blockOf(inner));
    b.position = func.position(inner);
    b.brIfRarely(threw, { block: rest, args: thrown(what) }, next);
  }
}
