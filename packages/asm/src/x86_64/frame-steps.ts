import type { Inst, MachineFunc } from "@rucc/mir";
import { isStandalone } from "@rucc/mir/internal";
import { type PhysReg, x86_64 } from "@rucc/target";
import { NONE, R11, RBP, RSP } from "@rucc/target/internal";
import { FrameReader } from "../frame-reader.ts";

const [PUSH, POP, MOV, ADD, SUB, SAVE, PROBE] = [
  "push_64",
  "pop_64",
  "mov_rr_64",
  "add_ri_64",
  "sub_ri_64",
  "fmov_mr_128",
  "test_mi_8",
].map((name) => x86_64.INSTRUCTIONS.get(name));

const WORD = 8;

export class X64FrameReader extends FrameReader {
  constructor(func: MachineFunc) {
    super(func, WORD);
  }

  protected describe(inst: Inst): void {
    const { func, frameDepth } = this;
    const form = func.form(inst);
    const first = func.firstOperand(inst);
    const reg = form.operands.length === 0 ? NONE : func.reg(first);
    if (form === PUSH) {
      this.depth += WORD;
      this.add("push", reg);
    } else if (form === POP) {
      this.moveStack(-WORD);
      if (reg === RBP && frameDepth !== undefined) this.add("drop-frame", reg, 0, WORD + func.poppedSize);
    } else if (form === MOV && reg === RBP && func.reg(first + 1) === RSP) {
      this.setFrame(reg);
    } else if ((form === SUB || form === ADD) && reg === RSP) {
      this.moveStack(form === SUB ? func.immediateLow(inst) : -func.immediateLow(inst));
    } else if (form === SAVE) {
      this.save(inst, reg);
    } else if (form !== PROBE && (reg !== R11 || frameDepth === undefined)) {
      // With a frame pointer, r11 may count a loop of probes.
      this.add("other");
    }
  }

  private save(inst: Inst, reg: PhysReg): void {
    const { func } = this;
    const base = isStandalone(func.addressKind(inst)) || func.scale(inst) !== 0 ? NONE : func.baseReg(inst);
    const baseDepth = base === RSP ? this.depth : base === RBP ? this.frameDepth : undefined;
    if (baseDepth === undefined) this.add("other");
    else this.add("save", reg, func.displacement(inst), baseDepth - func.displacement(inst), base);
  }
}
