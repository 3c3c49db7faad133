/**
 * Finds room for the structs that calls return.
 *
 * Each result lasts until its function returns, so it starts as an `alloca`. It then gets the least room that nothing can
 * tell from that:
 *
 * - A call that runs once, or whose earlier results nothing holds when it runs again, gets a slot.
 * - If only variables hold them, it gets a ring with one place more than there are such variables, and takes a place that
 *   none of them points into.
 * - If an address escapes, every result must stay, and the `alloca` does.
 */
import { CompileError } from "@rucc/base";
import { alignUp, Dominators, Loops, Predecessors } from "@rucc/base/internal";
import { type Block, Builder, Func, type Inst, IntCond, Opcode, Type, type Value } from "@rucc/ir";
import { type Callees, instructionsOf, PointerSearch, Reach, type Uses } from "./pointer-flow.ts";
import { returnsTwice } from "./second-return.ts";

/** A ring's places are the bits of a word. */
const MAX_HOLDERS = 63;

type Dominance = (first: Value, second: Value) => boolean;

/** Returns a new function. `name` is for an error. */
export function placeStructResults(original: Uses, callees: Callees, name: string, hasLabels: boolean): Func {
  const { func } = original;
  const dominators = new Dominators<Block>().run(func);
  const loops = new Loops<Block>().run(func, dominators, new Predecessors<Block>().run(func));
  const placer = new Placer(new Func(func.symbol).copyFrom(func));
  const insts = [...instructionsOf(func)];
  const order = new Map(insts.map((inst, place) => [func.result(inst), place]));
  const dominates: Dominance = (first, second) =>
    func.blockOf(first) === func.blockOf(second)
      ? (order.get(first) ?? -1) < (order.get(second) ?? -1)
      : dominators.dominates(func.blockOf(first), func.blockOf(second));
  const calls = insts.filter((inst) => func.opcode(inst) === Opcode.Call);
  const hasSecondReturn = calls.some((call) => returnsTwice(func, call));
  // A function with a second return keeps the order in which it was written, so what can run again comes after it.
  let isAfterSetjmp = false;
  for (const call of calls) {
    isAfterSetjmp ||= returnsTwice(func, call);
    if (func.callSignature(call).params.at(0)?.kind !== "sret" || func.isTailCall(call)) continue;
    const room = func.arg(call, 1);
    // A `goto` can make a cycle that is no loop.
    const repeats = isAfterSetjmp || hasLabels || loops.depth(func.blockOf(call)) > 0;
    const holders = repeats ? holdersOf(room, original, callees, dominates) : [];
    if (holders !== undefined) {
      placer.place(room, holders);
    } else if (hasSecondReturn) {
      throw new CompileError(
        `in ${name}, call(): the address of this struct result may be kept, and a longjmp would take its memory back; ` +
          "copy() it to a slot or to the heap, and use that",
        func.locate(call),
      );
    }
  }
  placer.func.resolveAliases();
  return placer.func;
}

function sizeOf(func: Func, room: Value): number {
  return func.constantLow(func.arg(room, 0));
}

/** What may hold an earlier result when the call runs again, or undefined if a ring cannot keep track of it. */
function holdersOf(room: Value, uses: Uses, callees: Callees, dominates: Dominance): Value[] | undefined {
  const { func } = uses;
  const derived = new PointerSearch(callees, sizeOf(func, room)).follow(uses, room)?.derived;
  if (derived === undefined) return undefined;
  // Whatever is live at the call is in a variable's slot, or comes from a block parameter or a load that dominates it.
  const holders = [...derived.keys()].filter((value) =>
    [Opcode.Param, Opcode.Load].includes(func.opcode(value)) ? dominates(value, room) : uses.isVariable(value),
  );
  const isExact = holders.every((value) => derived.get(value) !== Reach.Anywhere);
  return isExact && holders.length <= MAX_HOLDERS ? holders : undefined;
}

class Placer {
  readonly func: Func;
  private readonly builder: Builder;

  constructor(func: Func) {
    this.func = func;
    this.builder = new Builder(func);
  }

  /** Replaces an `alloca` with memory that none of the holders points into. */
  place(room: Value, holders: readonly Value[]): void {
    const { func } = this;
    const alloca = func.definition(room);
    const [size, align] = [sizeOf(func, room), func.allocaAlign(alloca)];
    const address = holders.length === 0 ? func.createSlot(size, align) : this.ring(alloca, size, align, holders);
    func.removeInst(alloca);
    func.replace(room, address);
  }

  private ring(before: Inst, size: number, align: number, holders: readonly Value[]): Value {
    const { func, builder: b } = this;
    const word = (value: number): Value => b.int(Type.I64, value);
    // The gap keeps a pointer to the end of one place out of the next.
    const stride = alignUp(size + 1, align);
    const length = stride * (holders.length + 1);
    const ring = b.slot(length, align);
    b.moveBefore(before);
    const start = b.convert(Opcode.Bitcast, Type.I64, ring);
    let free = word(-1);
    for (const holder of holders) {
      const pointer = func.opcode(holder) === Opcode.SlotAddr ? b.load(Type.Ptr, holder) : holder;
      const offset = b.binary(Opcode.Sub, b.convert(Opcode.Bitcast, Type.I64, pointer), start);
      const others = b.binary(Opcode.Rotl, word(~1), b.binary(Opcode.UDiv, offset, word(stride)));
      free = b.select(b.icmp(IntCond.Ult, offset, word(length)), b.binary(Opcode.And, free, others), free);
    }
    return b.binary(Opcode.PtrAdd, ring, b.binary(Opcode.Mul, b.unary(Opcode.CtzNonzero, free), word(stride)));
  }
}
