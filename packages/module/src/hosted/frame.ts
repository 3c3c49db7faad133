/**
 * The frame: the memory through which values cross between JavaScript and native code. One serves all of a thread's calls,
 * however they nest, since arguments are read before a function runs and results are written after.
 */
import { Builder, type Func, Opcode, type Signature, signature, Type } from "@rucc/ir";

export const Frame = {
  /** Two addresses, as f64, which JavaScript writes without making a bigint. */
  Gate: 0,
  Target: 8,
  /** After a fault: the number of its site and whether it was a throw, as i32, and the thrown word. */
  Site: 16,
  Threw: 20,
  Word: 24,
  /** The arguments, or the results from the first slot on. */
  Slots: 32,
} as const;

export const SLOT_SIZE = 16;
export const MAX_SLOTS = 4096;
export const FRAME_SIZE = Frame.Slots + MAX_SLOTS * SLOT_SIZE;
/** Native code itself fills this many of the first slots, with the addresses of the typed arrays that it is given. */
export const MAX_VIEWS = 4;

/** It takes the slots and the function to call. */
export const GATE = signature([Type.Ptr, Type.Ptr]);

/** The slot of each parameter. Pointers come first. */
export function slotsOf({ params }: Signature): number[] {
  let pointers = 0;
  let others = params.filter(({ type }) => type === Type.Ptr).length;
  return params.map(({ type }) => (type === Type.Ptr ? pointers++ : others++));
}

/** A gate moves values between the slots and the places that the calling convention wants. */
export function buildGate(func: Func, callee: Signature): void {
  const b = new Builder(func);
  const [slots, target] = b.begin();
  const args = slotsOf(callee).map((slot, index) =>
    b.load(callee.params[index].type, b.offset(slots, slot * SLOT_SIZE)),
  );
  // JavaScript's memory may not be aligned as a struct result must be.
  const first = callee.params.at(0);
  const layout = first?.kind === "sret" ? first.layout : undefined;
  const result = layout && b.slot(layout.size, layout.align);
  const call = b.callAddress(callee, target, result === undefined ? args : args.with(0, result));
  if (layout !== undefined && result !== undefined)
    b.bulk(Opcode.MemCopy, args[0], result, b.int(Type.I64, layout.size));
  callee.results.forEach((_, index) => b.store(func.result(call, index), b.offset(slots, index * SLOT_SIZE)));
  b.ret();
}
