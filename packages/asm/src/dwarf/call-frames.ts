/** Frame steps as DWARF's call frame instructions. The CFA is the caller's stack pointer. */
import type { FrameStep } from "../compiled-function.ts";
import type { InstructionWriter } from "../instruction-writer.ts";

/** Registers have their DWARF numbers, and a depth is a distance below the CFA. */
export interface UnwindSink {
  defineCfa(reg: number, offset: number): void;
  defineCfaRegister(reg: number): void;
  defineCfaOffset(offset: number): void;
  saved(reg: number, depth: number): void;
  restored(reg: number): void;
  rememberState(): void;
  restoreState(): void;
}

const WORD = 8;

/** Says what holds on entry to a function. The caller's stack pointer is as it will be once the function has returned. */
export function describeEntry(sink: UnwindSink, architecture: InstructionWriter, poppedSize = 0): void {
  const { registers, stackPointer, returnAddress, returnAddressDepth } = architecture;
  sink.defineCfa(registers.dwarfNumber(stackPointer), returnAddressDepth + poppedSize);
  if (returnAddressDepth > 0) sink.saved(returnAddress, returnAddressDepth + poppedSize);
}

/** Follows one function. */
export class CallFrames {
  private readonly sink: UnwindSink;
  private readonly architecture: InstructionWriter;
  private hasFramePointer = false;

  constructor(sink: UnwindSink, architecture: InstructionWriter, poppedSize: number) {
    this.sink = sink;
    this.architecture = architecture;
    if (poppedSize > 0) describeEntry(sink, architecture, poppedSize);
  }

  describe({ action, reg, bytes, depth }: FrameStep): void {
    const { sink } = this;
    const { registers, stackPointer } = this.architecture;
    const number = registers.dwarfNumber(reg);
    if ((action === "push" || action === "move-stack") && !this.hasFramePointer) sink.defineCfaOffset(depth);
    // The format counts depths in whole words.
    if ((action === "push" || action === "save") && depth > 0 && depth % WORD === 0) sink.saved(number, depth);
    else if (action === "restore") sink.restored(number);
    else if (action === "set-frame" && bytes !== 0) sink.defineCfa(number, depth);
    else if (action === "set-frame") sink.defineCfaRegister(number);
    else if (action === "drop-frame") sink.defineCfa(registers.dwarfNumber(stackPointer), depth);
    else if (action === "leave") sink.rememberState();
    else if (action === "resume") sink.restoreState();
    this.hasFramePointer ||= action === "set-frame";
  }
}
