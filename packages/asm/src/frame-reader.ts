/** Works out a function's frame steps from its instructions, so that no unwind table can disagree with the code. */
import { type Block, type Inst, type MachineFunc } from "@rucc/mir";
import { NO_BLOCK, NO_INST, Role } from "@rucc/mir/internal";
import { type PhysReg } from "@rucc/target";
import { Flow } from "@rucc/target/internal";
import type { FrameStep } from "./compiled-function.ts";

/** An architecture says what each instruction of a prologue or an epilogue does. */
export abstract class FrameReader {
  readonly steps: FrameStep[] = [];
  /** The depth of the stack pointer, and that of the frame pointer once there is one. */
  protected depth: number;
  protected frameDepth: number | undefined = undefined;
  protected readonly func: MachineFunc;
  private bodyDepth = 0;
  private isLeaving = false;
  private inst = NO_INST;
  private block = NO_BLOCK;
  private end = 0;

  constructor(func: MachineFunc, entryDepth: number) {
    this.func = func;
    this.depth = entryDepth + func.poppedSize;
  }

  protected abstract describe(inst: Inst): void;

  /** Only prologues, epilogues and returns change anything. */
  read(inst: Inst, block: Block, end: number): void {
    const role = this.func.role(inst);
    const { flow, operands } = this.func.form(inst);
    this.inst = inst;
    this.block = block;
    this.end = end;
    if (flow === Flow.Return && this.isLeaving) {
      this.add("resume");
      this.depth = this.bodyDepth;
      this.isLeaving = false;
    }
    if (role === Role.Body || role === Role.Handover || (role === Role.Epilogue && operands.length === 0)) return;
    if (role === Role.Epilogue && !this.isLeaving) {
      this.add("leave");
      this.bodyDepth = this.depth;
      this.isLeaving = true;
    }
    this.describe(inst);
  }

  protected add(action: FrameStep["action"], reg = 0, bytes = 0, depth = this.depth, base = 0): void {
    const { func, inst, end } = this;
    const isInPrologue = func.role(inst) === Role.Prologue;
    this.steps.push({ action, reg, base, bytes, depth, inst, end, isInEntry: this.block === func.entry, isInPrologue });
  }

  protected moveStack(bytes: number): void {
    this.depth += bytes;
    this.add("move-stack", 0, bytes);
  }

  protected setFrame(reg: PhysReg, bytes = 0): void {
    this.frameDepth = this.depth - bytes;
    this.add("set-frame", reg, bytes, this.frameDepth);
  }
}
