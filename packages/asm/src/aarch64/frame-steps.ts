/** There is no red zone, so an epilogue says when each register is back, since a signal may then overwrite where it was. */
import type { Inst, MachineFunc } from "@rucc/mir";
import { aarch64 } from "@rucc/target";
import { a64 } from "@rucc/target/internal";
import { FrameReader } from "../frame-reader.ts";
import { formOf } from "./forms.ts";

export class A64FrameReader extends FrameReader {
  private readonly lea = aarch64.instructions().get("lea");

  constructor(func: MachineFunc) {
    super(func, 0);
  }

  protected describe(inst: Inst): void {
    const { func } = this;
    const form = formOf(func, inst);
    const { access, operands, defCount, movesStack } = form;
    const registers = operands.map((_, index) => func.reg(func.firstOperand(inst) + index));
    if (form === this.lea && registers[0] === a64.FP) this.setFrame(a64.FP);
    else if (form === this.lea && registers[0] === a64.SP) this.moveStack(-func.displacement(inst));
    if (access === 0) return;

    if (registers.includes(a64.FP) && defCount > 0 && this.frameDepth !== undefined)
      this.add("drop-frame", a64.FP, 0, (this.depth = func.poppedSize));
    else if (movesStack) this.moveStack(-func.immediateLow(inst));
    registers.forEach((reg, index) => {
      const offset = func.displacement(inst) + index * access;
      if (defCount > 0) this.add("restore", reg);
      else this.add("save", reg, offset, (this.frameDepth ?? this.depth) - offset, a64.SP);
    });
  }
}
