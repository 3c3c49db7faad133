/**
 * What Windows asks of x86-64 code.
 *
 * It unwinds by a description of the prologue, which must be under 256 bytes of straight code, and recognises an epilogue
 * by its instructions. So the frame pointer is set after the registers have their places, and whatever comes after it is
 * free.
 */
import { Address } from "@rucc/mir";
import { AddressKind, NO_INST } from "@rucc/mir/internal";
import { Flow } from "@rucc/target/internal";
import type { SystemLowering } from "../backend.ts";
import type { FrameWriter } from "../context/frame-writer.ts";
import { PAGE_SIZE } from "../context/platform.ts";
import { form, LOAD_WORD } from "./forms.ts";
import { FRAME, isPushed, lowerStack, lowerStackInLoop, moveFloats, popIntegers, probe } from "./frame.ts";
import { probesInLoop, pushedDepth, pushFramePointer, pushIntegers, raiseStack, setFramePointer } from "./frame.ts";
import { addThreadOffset, threadPointer } from "./threads.ts";

/** With the slots, at most 13 pages, whose probes fit in a prologue. */
const MAX_SPILLS = 2048;

function prologue(writer: FrameWriter): void {
  const { frame } = writer;
  const { framePointer } = writer.func;
  const size = frame.depth - (framePointer ? frame.savedDepth : pushedDepth(writer));
  const loops = probesInLoop(writer, size);
  if (loops) writer.prependBlock();
  if (framePointer) pushFramePointer(writer);
  pushIntegers(writer);
  if (framePointer) {
    lowerStack(writer, frame.savedDepth - pushedDepth(writer));
    setFramePointer(writer);
    moveFloats(writer, "store");
  }
  if (loops) {
    lowerStackInLoop(writer, size);
  } else {
    for (let page = PAGE_SIZE; page <= size; page += PAGE_SIZE) probe(writer, -page);
    lowerStack(writer, size);
  }
  if (!framePointer) moveFloats(writer, "store");
}

function epilogue(writer: FrameWriter): void {
  const { func, frame } = writer;
  if (frame.saved.every(isPushed) && mayFollowCall(writer)) writer.emit(form("nop"));
  moveFloats(writer, "load");
  raiseStack(writer, func.framePointer);
  popIntegers(writer);
}

/** A return address at the start of an epilogue would be taken to mean that the function was already leaving. */
function mayFollowCall({ func, before }: FrameWriter): boolean {
  const previous = func.prevInst(before);
  return previous === NO_INST ? func.hasCalls : func.form(previous).flow === Flow.Call;
}

export const WINDOWS: SystemLowering = {
  /** Nothing can take a definition's place. */
  isNear: (symbol) => symbol.defined || (symbol.dll !== "import" && symbol.isNear()),
  /** An import has no code in this image, and an absent weak function is at null. */
  isOutOfReach: ({ defined, dll, linkage }) => !defined && (dll === "import" || linkage === "weak"),

  /** A thread has a table of blocks, one for each module. The loader puts this module's place in `_tls_index`. */
  threadLocal(cursor, symbol) {
    if (symbol.dll === "import") throw cursor.unsupported("a thread-local from another DLL");
    const table = threadPointer(cursor);
    const address = new Address().set(AddressKind.Symbol, cursor.names.intern("_tls_index"));
    const index = cursor.computeWithAddress(form("mov_rm_32"), address);
    const block = cursor.computeWithAddress(LOAD_WORD, address.set(AddressKind.Register, table).indexed(index, 8));
    return addThreadOffset(cursor, block, symbol);
  },

  hidesPops: true,

  frame: {
    ...FRAME,
    // A return address at a jump could be taken for the end of an epilogue.
    afterListedCall: form("nop"),
    prologue,
    epilogue,
    framePointerDepth: ({ savedDepth }) => savedDepth,
    maxSpillsWithoutFramePointer: MAX_SPILLS,
  },
};
