/**
 * The `unroll-loops` pass: a loop with a few turns, whose number is a constant, gets a copy of its body for each.
 *
 * The copies go in front of the loop, and `simplify` then finds that the last of them always leaves. So the count decides
 * only whether this pays, and never whether it is right.
 */
import { type Block, type Func, type Inst, NO_VALUE, Opcode, type Value } from "@rucc/ir";
import { Trait } from "@rucc/ir/internal";
import { costOf } from "../analysis/cost.ts";
import { argsOf } from "../edit/blocks.ts";
import { MAX_SLOT_SIZE } from "../promote/pieces.ts";
import { edgeTaken } from "../simplify/branches.ts";
import { evaluate, isNumber } from "../simplify/evaluate.ts";
import type { LoopContext } from "./context.ts";
import type { Loop } from "./loop.ts";

const MAX_TURNS = 32;
/** The most that the copies may cost, not counting what becomes constant in them. */
const BUDGET = 120;
/** A slot that is indexed by constants alone can be promoted, which is worth more. */
const SLOT_BUDGET = 300;
/** Before vectorising, a loop with more turns than this is left for that. */
const MAX_EARLY_TURNS = 7;

export function unrollLoops(func: Func, context: LoopContext, isEarly: boolean): boolean {
  return context.transform(func, (loop) => {
    const trial = rehearse(loop);
    if (trial === undefined) return undefined;
    if (trial.cost > (trial.indexesSlot ? SLOT_BUDGET : BUDGET)) return undefined;
    if (isEarly && trial.turns > MAX_EARLY_TURNS && !trial.indexesSlot) return undefined;
    return (editor) => {
      for (let turn = 0; turn < trial.turns; turn++) {
        const copy = editor.copy(loop);
        func.setEdgeTarget(loop.entry, copy.block(loop.header));
        loop.entry = copy.back;
      }
      return true;
    };
  });
}

/** Runs the loop on what is constant, until it leaves. */
function rehearse(loop: Loop): { turns: number; cost: number; indexesSlot: boolean } | undefined {
  const { func } = loop;
  const params = func.params(loop.header).filter((param) => isNumber(func, loop.initial(param)));
  let known = new Map(params.map((param) => [param, loop.initial(param)]));
  const numberOf = (value: Value): Value => (isNumber(func, value) ? value : (known.get(value) ?? NO_VALUE));
  if (!loop.blocks.some((block) => testsNumbers(loop, block))) return undefined;
  let cost = 0;
  let indexesSlot = false;
  for (let turns = 1; turns <= MAX_TURNS && cost <= SLOT_BUDGET; turns++) {
    for (const inst of loop.insts) {
      const args = argsOf(func, inst).map(numberOf);
      const [opcode, block] = [func.opcode(inst), func.blockOf(inst)];
      if (args.length === 0 || args.includes(NO_VALUE)) {
        const isFixedOffset = opcode === Opcode.PtrAdd && args[1] !== NO_VALUE;
        indexesSlot ||= isFixedOffset && known.has(func.arg(inst, 1)) && isInSmallSlot(func, func.arg(inst, 0));
        if (!isFixedOffset) cost += costOf(func, inst);
      } else if (opcode === Opcode.BrIf) {
        if (loop.runsEveryTurn(block) && loop.exitsOf(block).includes(edgeTaken(func, inst, args[0])))
          return { turns, cost, indexesSlot };
      } else if (isFoldable(func, inst)) {
        known.set(
          func.result(inst),
          evaluate(func, opcode, func.type(inst), func.immediateA(inst), args[0], args[args.length - 1]),
        );
      } else cost += costOf(func, inst);
    }
    known = new Map(params.map((param) => [param, numberOf(loop.next(param))]));
  }
  return undefined;
}

function isFoldable(func: Func, inst: Inst): boolean {
  return (
    func.is(inst, Trait.Arithmetic | Trait.Converts | Trait.Compares) &&
    func.resultCount(inst) === 1 &&
    func.argCount(inst) <= 2
  );
}

/** A quick test of whether the block may leave the loop on a constant. */
function testsNumbers(loop: Loop, block: Block): boolean {
  const { func } = loop;
  const isKnown = (value: Value, depth: number): boolean => {
    if (!loop.defines(value) || loop.isCarried(value))
      return isNumber(func, loop.isCarried(value) ? loop.initial(value) : value);
    return (
      depth > 0 &&
      isFoldable(func, func.definition(value)) &&
      argsOf(func, value).every((arg) => isKnown(arg, depth - 1))
    );
  };
  const branch = func.lastInst(block);
  return func.opcode(branch) === Opcode.BrIf && loop.exitsOf(block).length > 0 && isKnown(func.arg(branch, 0), 5);
}

function isInSmallSlot(func: Func, pointer: Value): boolean {
  let root = pointer;
  for (let step = 0; step < 3 && func.opcode(root) === Opcode.PtrAdd; step++) root = func.arg(root, 0);
  return func.opcode(root) === Opcode.SlotAddr && func.slot(func.slotOf(root)).size <= MAX_SLOT_SIZE;
}
