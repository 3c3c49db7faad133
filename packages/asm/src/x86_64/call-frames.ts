/** Call frame information. The CFA is the caller's stack pointer, and a depth is a distance below it. */
import { type Inst, type MachineFunc, Role } from "@rucc/mir";
import { Flow, x86_64 } from "@rucc/target";
import { RBP, RSP } from "@rucc/target/internal";
import type { Unwinder, UnwindSink } from "../architecture.ts";

const { INSTRUCTIONS, REGS } = x86_64;
const [PUSH, POP, MOV, ADD, SUB] = ["push_64", "pop_64", "mov_rr_64", "add_ri_64", "sub_ri_64"].map((name) =>
  INSTRUCTIONS.get(name),
);

const WORD = 8;
const DWARF_STACK_POINTER = REGS.dwarfNumber(RSP);
export const DWARF_RETURN_ADDRESS = 16;

export function describeEntry(sink: UnwindSink): void {
  sink.defineCfa(DWARF_STACK_POINTER, WORD);
  sink.saved(DWARF_RETURN_ADDRESS, WORD);
}

export class X64Unwinder implements Unwinder {
  private readonly sink: UnwindSink;
  /** The depth of the stack pointer, now and in the body. */
  private depth = WORD;
  private bodyDepth = WORD;
  private byFramePointer = false;
  private inEpilogue = false;

  constructor(sink: UnwindSink) {
    this.sink = sink;
  }

  /** Only prologues, epilogues and returns change anything. */
  after(func: MachineFunc, inst: Inst): void {
    const { sink } = this;
    const form = func.form(inst);
    if (form.flow === Flow.Return && this.inEpilogue) {
      sink.restoreState();
      this.depth = this.bodyDepth;
      this.inEpilogue = false;
    }
    if (func.role(inst) === Role.Body || form.operands.length === 0) return;
    if (func.role(inst) === Role.Epilogue && !this.inEpilogue) {
      sink.rememberState();
      this.bodyDepth = this.depth;
      this.inEpilogue = true;
    }

    const reg = func.reg(func.firstOperand(inst));
    if (form === PUSH) {
      this.moveStack(WORD);
      sink.saved(REGS.dwarfNumber(reg), this.depth);
    } else if (form === POP) {
      this.moveStack(-WORD);
      if (reg === RBP && this.byFramePointer) sink.defineCfa(DWARF_STACK_POINTER, WORD);
    } else if (form === MOV && reg === RBP) {
      sink.defineCfaRegister(REGS.dwarfNumber(RBP));
      this.byFramePointer = true;
    } else if ((form === SUB || form === ADD) && reg === RSP) {
      this.moveStack(form === SUB ? func.immediateLow(inst) : -func.immediateLow(inst));
    }
  }

  private moveStack(bytes: number): void {
    this.depth += bytes;
    if (!this.byFramePointer) this.sink.defineCfaOffset(this.depth);
  }
}
