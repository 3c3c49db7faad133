/** Encodes a function's UNWIND_INFO, its entry in `.xdata`. */
import type { ByteBuffer } from "@rucc/base/internal";
import type { FrameStep } from "../compiled-function.ts";

enum Operation {
  Push = 0,
  AllocateLarge = 1,
  AllocateSmall = 2,
  SetFrame = 3,
  SaveXmm = 8,
  SaveXmmFar = 9,
}

const VERSION = 1;
/** It is asked both in the search and in the unwinding. */
const HANDLER_FLAGS = 3 << 3;
const MAX_SMALL_ALLOCATION = 128;
const MAX_SLOT = 0xffff;

/** A handler's address and its data must come next. */
export function writeUnwindInfo(out: ByteBuffer, steps: readonly FrameStep[], hasHandler: boolean): void {
  const slots = steps.toReversed().flatMap(slotsOf);
  out.u8(hasHandler ? VERSION | HANDLER_FLAGS : VERSION);
  out.u8(steps[steps.length - 1].end);
  out.u8(slots.length);
  out.u8(steps.find(({ action }) => action === "set-frame")?.reg ?? 0);
  for (const slot of slots) out.u16(slot);
  out.align(4);
}

/** A code is one 16-bit slot. An operand follows it, scaled in one slot or whole in two. */
function slotsOf({ action, end, reg, bytes }: FrameStep): number[] {
  const code = (operation: Operation, info: number): number => end | (operation << 8) | ((info & 15) << 12);
  const whole = [bytes & MAX_SLOT, bytes >>> 16];
  switch (action) {
    case "push":
      return [code(Operation.Push, reg)];
    case "set-frame":
      return [code(Operation.SetFrame, 0)];
    case "save":
      return bytes / 16 <= MAX_SLOT
        ? [code(Operation.SaveXmm, reg), bytes / 16]
        : [code(Operation.SaveXmmFar, reg), ...whole];
    default:
      if (bytes <= MAX_SMALL_ALLOCATION) return [code(Operation.AllocateSmall, bytes / 8 - 1)];
      return bytes / 8 <= MAX_SLOT
        ? [code(Operation.AllocateLarge, 0), bytes / 8]
        : [code(Operation.AllocateLarge, 1), ...whole];
  }
}
