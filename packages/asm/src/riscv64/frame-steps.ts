/** There is no red zone, so an epilogue says when each register is back, since a signal may then overwrite where it was. */
import type { Inst, MachineFunc } from "@rucc/mir";
import { Role } from "@rucc/mir/internal";
import { riscv64 } from "@rucc/target";
import { rv } from "@rucc/target/internal";
import { FrameReader } from "../frame-reader.ts";
import { formOf } from "./forms.ts";

export class RvFrameReader extends FrameReader {
  private readonly lea = riscv64.instructions().get("lea");

  constructor(func: MachineFunc) {
    super(func, 0);
  }

  protected describe(inst: Inst): void {
    const { func, frameDepth } = this;
    const form = formOf(func, inst);
    if (!form.hasAddress || form.operands.length === 0) return;
    const reg = func.reg(func.firstOperand(inst));
    const offset = func.displacement(inst);
    const hasLeftFrame = frameDepth !== undefined && func.role(inst) === Role.Epilogue;
    if (form !== this.lea) {
      if (hasLeftFrame && reg === rv.FP) this.add("drop-frame");
      if (form.defCount > 0) this.add("restore", reg);
      else this.add("save", reg, offset, this.depth - offset, rv.SP);
    } else if (reg === rv.FP) {
      this.setFrame(reg, offset);
    } else if (hasLeftFrame && func.baseReg(inst) === rv.FP) {
      this.depth = frameDepth - offset;
    } else if (hasLeftFrame) {
      this.add("drop-frame", reg, 0, (this.depth -= offset));
    } else {
      this.moveStack(-offset);
    }
  }
}
