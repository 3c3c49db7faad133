/**
 * Call frame information. The CFA is the caller's stack pointer, and a depth is a distance below it. There is no red
 * zone, so an epilogue says when each register is back, since a signal may then overwrite where it was kept.
 */
import { type Inst, type MachineFunc, Role } from "@rucc/mir";
import { aarch64, Flow } from "@rucc/target";
import { a64 } from "@rucc/target/internal";
import type { Unwinder, UnwindSink } from "../architecture.ts";
import { formOf } from "./jumps.ts";

export class A64Unwinder implements Unwinder {
  private readonly sink: UnwindSink;
  /** The depth of the stack pointer, now and in the body, and that of the frame pointer if there is one. */
  private depth = 0;
  private bodyDepth = 0;
  private frameDepth: number | undefined = undefined;
  private inEpilogue = false;

  constructor(sink: UnwindSink) {
    this.sink = sink;
  }

  after(func: MachineFunc, inst: Inst): void {
    const { sink } = this;
    const { name, flow, access, operands, defCount } = formOf(func, inst);
    if (flow === Flow.Return && this.inEpilogue) {
      sink.restoreState();
      this.depth = this.bodyDepth;
      this.inEpilogue = false;
    }
    if (func.role(inst) === Role.Body) return;
    if (func.role(inst) === Role.Epilogue && !this.inEpilogue) {
      sink.rememberState();
      this.bodyDepth = this.depth;
      this.inEpilogue = true;
    }

    const registers = operands.map((_, index) => func.reg(func.firstOperand(inst) + index));
    if (name === "lea") {
      if (registers[0] === a64.FP) {
        this.frameDepth = this.depth;
        sink.defineCfaRegister(a64.FP);
      } else if (registers[0] === a64.SP) this.moveStack(-func.displacement(inst));
      return;
    }
    if (access === 0) return;
    if (registers.includes(a64.FP) && defCount > 0 && this.frameDepth !== undefined) sink.defineCfa(a64.SP, 0);
    else if (/^(push|pop)/.test(name)) this.moveStack(-func.immediateLow(inst));
    const depth = (this.frameDepth ?? this.depth) - func.displacement(inst);
    registers.forEach((reg, index) => {
      if (defCount > 0) sink.restored(aarch64.REGS.dwarfNumber(reg));
      else sink.saved(aarch64.REGS.dwarfNumber(reg), depth - index * access);
    });
  }

  private moveStack(bytes: number): void {
    this.depth += bytes;
    if (this.frameDepth === undefined) this.sink.defineCfaOffset(this.depth);
  }
}
